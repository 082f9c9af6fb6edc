"""Lists, reads and commits the files of a run. Nothing else opens a user's manifests."""
