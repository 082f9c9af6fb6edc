"""Units are shared among processes."""

import pytest

from tests.support.run import kubefix, write_tree

ROLE = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata: {name: a}\n"


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_each_unit_is_decided_once(tmp_path, jobs):
    roles = [*(f"{index}.yaml" for index in range(53)), *(f"chart{index}/templates/a.yaml" for index in range(3))]
    charts = {f"chart{index}/Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n" for index in range(3)}
    write_tree(tmp_path, dict.fromkeys(roles, ROLE) | charts)

    result = kubefix("check", "--format=json", f"--jobs={jobs}", cwd=tmp_path)

    assert [finding["path"] for finding in result.findings if finding["rule"] == "rbac-v1"] == sorted(roles)
