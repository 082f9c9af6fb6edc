"""Presents a plan's findings."""
