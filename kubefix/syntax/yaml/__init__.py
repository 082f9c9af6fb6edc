"""YAML and JSON, read as Kubernetes reads them and edited in place."""
