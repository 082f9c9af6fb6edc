"""Searches text for the outdated APIs that no host has accounted for."""
