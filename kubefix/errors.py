"""The failure that ends a run with exit code 2."""

from collections.abc import Iterable


class UsageError(Exception):
    """Wrong usage, or an I/O or cluster failure. Its text is the one line that the user sees."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing if no choice is close."""
    from difflib import get_close_matches

    close = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
