"""Finds what a cluster itself holds on outdated APIs, and converts the releases that Helm has stored there."""
