"""The small immutable tree in which every syntax presents a manifest, and the paths into it."""
