"""Reads manifests with PyYAML, as a second opinion beside kubefix's own reader."""

import yaml


def objects_in(data):
    """The objects of a YAML or JSON stream, with those of its lists."""
    found = []
    for document in yaml.load_all(data, yaml.CSafeLoader):
        if document:
            found += document["items"] if document.get("kind") == "List" else [document]
    return found
