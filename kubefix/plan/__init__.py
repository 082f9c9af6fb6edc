"""What hosts propose, and the one place that decides on it. Nothing here knows a host."""
