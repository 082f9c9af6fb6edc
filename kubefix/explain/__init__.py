"""Turns a pasted error into its cause, its place and its fix."""
