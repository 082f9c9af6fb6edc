"""Migrates many repositories, and reports on the fleet."""
