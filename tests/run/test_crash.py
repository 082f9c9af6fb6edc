from kubefix.hosts import manifests
from tests.support.run import kubefix, write_tree

ROLE = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\n"


def test_a_bug_that_one_file_meets_is_reported_and_the_run_goes_on(tmp_path, monkeypatch):
    plan_manifest = manifests.plan_manifest

    def fragile(engine, source, shelf):
        return plan_manifest(engine, source, shelf) if source.path.name == "b.yaml" else {}["a secret"]

    monkeypatch.setattr(manifests, "plan_manifest", fragile)
    write_tree(tmp_path, {"a.yaml": ROLE, "b.yaml": ROLE})

    result = kubefix("rewrite", "--format=json", cwd=tmp_path, may_crash=True)

    assert [(finding["rule"], finding["fixed"]) for finding in result.findings] == [
        ("unreadable", False),
        ("rbac-v1", True),
    ]
    assert (result.code, (tmp_path / "a.yaml").read_text()) == (1, ROLE)
    assert "KeyError" in result.out
    assert "a secret" not in result.out
