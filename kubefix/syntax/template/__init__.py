"""Templated YAML: Go templates (Helm), Jinja, ERB, ytt and Terraform's.

A template stands for many documents. Each choice of branches gives a *view*: text of the same length, in which
the other branches are blank and expressions are placeholders. Views are plain YAML, so rules and the YAML writer
work on them unchanged, and the edits that the views ask for are then merged into the one source.
"""
