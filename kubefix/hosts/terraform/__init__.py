"""Terraform and OpenTofu configurations, where a change of API is a change of state too."""
