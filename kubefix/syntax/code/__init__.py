"""Manifests in source code: literals of HCL, TypeScript and Python, and YAML in their strings. Nothing is run."""
