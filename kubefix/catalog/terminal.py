"""Text as it was copied from a terminal or a log."""

import re

# Colours and cursor moves, raw or as a log spells them, and window titles.
_CONTROL = re.compile(
    r"(?:\x1b|\\{1,4}u001[bB]|\\{1,4}x1[bB]|\\033|\^\[|␛|\ufffd)\[[0-9;?]{0,40}[A-Za-z]"
    r"|\[[0-9]{1,2}(?:;[0-9]{1,3}){0,6}m"
    r"|\x1b\][^\x07\x1b\n]{0,300}(?:\x07|\x1b\\)"
    r"|\x1b[(=>]B?"
    r"|[\ufeff\u200b]"
)


def plain_lines(text: str) -> list[str]:
    return re.split(r"\r*\n|\r", _CONTROL.sub("", text).replace("\xa0", " "))
