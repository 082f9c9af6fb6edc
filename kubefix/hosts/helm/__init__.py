"""Plans Helm charts and other templated YAML."""
