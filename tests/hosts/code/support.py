from textwrap import dedent

from tests.support.run import kubefix, read_tree, write_tree


def rewrite(folder, files, *options):
    """The files after a rewrite, which a second one must keep, and the findings of the first."""
    write_tree(folder, files)
    result = kubefix("rewrite", "--format=json", *options, cwd=folder)
    after = read_tree(folder)
    kubefix("rewrite", *options, cwd=folder)
    assert read_tree(folder) == after
    return {name: data.decode(errors="replace") for name, data in after.items()}, result.findings


def becomes(folder, name, before, after, *options):
    files, findings = rewrite(folder, {name: before}, *options)
    assert files[name] == dedent(after).lstrip("\n"), findings
    return findings


def stays(folder, name, text, *options):
    return becomes(folder, name, text, text, *options)


def summary(findings):
    return [f"{finding['class']} {finding['rule']}" for finding in findings if finding["class"] != "note"]


def words(findings):
    return " ".join(f"{finding['message']} {finding['next_step']}" for finding in findings)
