"""Answers "does the target serve this API?" with yes, no or unknown."""
