"""Scripts for those who work on kubefix. Run each from the repository's root, as `python -m tools.NAME`."""
