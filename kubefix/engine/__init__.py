"""Applies rules to trees. It knows no syntax and no API."""
