"""Finds out from a repository which release of each add-on it installs."""
