"""Rule files, loaded into rules and version tables."""
