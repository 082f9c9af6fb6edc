"""Finds the lines that differ between two versions of a file, in time proportional to its length.

difflib is quadratic or worse on repetitive text such as manifests, so it only gets the short stretches
between runs of equal lines.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

Lines = tuple[bytes, ...]
_RUNS = (8, 2)  # how many equal lines end a difference: at first, and then inside a long one
_SHORT = 200


class Gap(NamedTuple):
    """The old lines in one range give way to the new lines in another."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def differences(old: Lines, new: Lines) -> Iterator[Gap]:
    return _split(old, new, Gap(0, len(old), 0, len(new)), _RUNS)


def _split(old: Lines, new: Lines, within: Gap, runs: tuple[int, ...]) -> Iterator[Gap]:
    left, old_end, right, new_end = within
    while True:
        while left < old_end and right < new_end and old[left] == new[right]:
            left, right = left + 1, right + 1
        if left == old_end and right == new_end:
            return
        gap = _until_run(old, new, Gap(left, old_end, right, new_end), runs[0])
        if max(gap.old_end - left, gap.new_end - right) <= _SHORT:
            yield from _exactly(old, new, gap)
        else:
            yield from _split(old, new, gap, runs[1:]) if runs[1:] else (gap,)
        left, right = gap.old_end, gap.new_end


def _until_run(old: Lines, new: Lines, rest: Gap, run: int) -> Gap:
    """The start of `rest`, up to the nearest run of equal lines. The search widens until it finds one."""
    left, old_end, right, new_end = rest
    width = 8
    while True:
        places = {old[i : i + run]: i for i in reversed(range(left, min(left + width, old_end - run + 1)))}
        candidates = range(right, min(right + width, new_end - run + 1))
        found = [(i, j) for j in candidates if (i := places.get(new[j : j + run])) is not None]
        if found:
            i, j = min(found, key=sum)
            return Gap(left, i, right, j)
        if left + width >= old_end and right + width >= new_end:
            return rest
        width *= 4


def _exactly(old: Lines, new: Lines, gap: Gap) -> Iterator[Gap]:
    left, old_end, right, new_end = gap
    if set(old[left:old_end]).isdisjoint(new[right:new_end]):
        yield gap
        return
    matcher = SequenceMatcher(None, old[left:old_end], new[right:new_end], autojunk=False)
    for tag, old_first, old_last, new_first, new_last in matcher.get_opcodes():
        if tag != "equal":
            yield Gap(left + old_first, left + old_last, right + new_first, right + new_last)
