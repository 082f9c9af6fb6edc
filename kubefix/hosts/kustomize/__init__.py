"""Plans Kustomize trees, in which an object and all that aims at it change together or not at all."""
