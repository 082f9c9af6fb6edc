import re
from collections import Counter

import pytest

from tests.support.golden import cases, finding_line
from tests.support.run import kubefix, read_tree, write_tree

COMMENT = re.compile(rb"(?:^|\s)((?:#|//)[^\r\n]*)")


def comments(tree):
    return Counter(comment.strip() for data in tree.values() for comment in COMMENT.findall(data))


def untouched_documents(name, data, findings):
    """The documents of a file in which no finding is fixed, where others are."""
    lines = {finding["line"] for finding in findings if finding["path"] == name and finding["fixed"]}
    first = 1
    for document in re.split(rb"(?m)^(?=---\r?$)", data) if lines and b"{{" not in data else ():
        following = first + document.count(b"\n")
        if lines.isdisjoint(range(first, following + (not document.endswith(b"\n")))):
            yield document
        first = following


def form(data):
    """What a rewrite must keep of any file: its byte order mark and its line ends."""
    return (
        data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")),
        b"\r\n" in data,
        bool(re.search(rb"(?<!\r)\n", data)),
    )


@pytest.mark.parametrize("case", cases(), ids=str)
def test_golden(case, tmp_path):
    write_tree(tmp_path, case.before)

    result = kubefix(*case.arguments, "--format=json", cwd=tmp_path)

    after = read_tree(tmp_path)
    assert sorted(after) == sorted(case.after), result.err
    for name, data in case.after.items():
        assert after[name].decode("latin-1") == data.decode("latin-1"), name
    for name in case.before.keys() & after.keys():
        assert form(after[name]) == form(case.before[name]), name
        for document in untouched_documents(name, case.before[name], result.findings):
            assert document in after[name], name
    assert not comments(case.before) - comments(after)
    assert [finding_line(finding) for finding in result.findings] == [line for line, _ in case.findings]
    for finding, (_, words) in zip(result.findings, case.findings, strict=True):
        assert words in f"{finding['message']} {finding['next_step']}"
    assert result.code == int(any(line.endswith(" left") for line, _ in case.findings))

    again = kubefix(*case.arguments, "--format=json", cwd=tmp_path)

    assert read_tree(tmp_path) == after
    assert not [finding for finding in again.findings if finding["fixed"]]
