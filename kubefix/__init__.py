"""Repairs Kubernetes manifests. The command line is the only public interface."""

__version__ = "0.2.0"
