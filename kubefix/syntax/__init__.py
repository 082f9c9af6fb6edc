"""Syntaxes: each finds documents in text, presents them as trees, and writes changed trees back."""
