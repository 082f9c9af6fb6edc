"""Pulumi's resource classes and cdk8s's constructs, each of which stands for one version of a kind."""
