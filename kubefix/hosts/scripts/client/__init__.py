"""Scripts that use the official Python client, whose classes vanish with their APIs."""
