"""A host that runs after the others."""

from kubefix.findings import Remark, Safety
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.run import planner
from tests.bulk.repos import NEW, OLD, POLICY
from tests.support.run import kubefix, read_tree, write_tree


def sign_roles(engine, workspace, files):
    proposal = Proposal()
    for source in map(workspace.read, files):
        if NEW in source.text:
            remark = Remark("signed", Safety.SAFE, "Signed.", position=source.text.index("kind: Role"), fixed=True)
            proposal.add(Proposal([source.finding(remark)], source.change(source.text + "# signed\n")))
    return proposal


def test_it_works_on_the_result_and_reports_the_lines_of_the_original(tmp_path, monkeypatch):
    monkeypatch.setattr(planner, "FOLLOW_UPS", [Host("sign", lambda _, files: [Unit(tuple(files), sign_roles)])])
    generated = "# DO NOT EDIT\n" + NEW
    write_tree(tmp_path, {"a.yaml": f"{POLICY}---\n{OLD}", "b.yaml": NEW, "c.yaml": generated})

    findings = kubefix("rewrite", "--format=json", cwd=tmp_path).findings

    after = {name: data.decode().removeprefix("---\n") for name, data in read_tree(tmp_path).items()}
    assert "PodSecurityPolicy" in after.pop("strict.yaml")
    assert after == {"a.yaml": NEW + "# signed\n", "b.yaml": NEW + "# signed\n", "c.yaml": generated}
    assert [(f["path"], f["line"]) for f in findings if f["rule"] == "signed"] == [("a.yaml", 9), ("b.yaml", 2)]
