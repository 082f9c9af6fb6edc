"""Every report says how many Ingresses convert, and what blocks the rest."""

import json

import pytest
import yaml

from tests.hosts.ingress_nginx.test_routes import OPTIONS, PREFIX, gateway, ingress
from tests.support.run import kubefix, write_tree


@pytest.fixture
def folder(tmp_path):
    blocked = [ingress(name, host=f"{name}.example", auth_type="basic") for name in "bc"]
    files = {
        "a.yaml": yaml.dump_all([gateway(), ingress(), blocked[0]]),
        "team/.kubefix.toml": "",
        "team/c.yaml": yaml.dump(blocked[1]),
        "values.yaml": yaml.dump({"ingress": {"annotations": {PREFIX + "affinity": "cookie"}}}),
    }
    return write_tree(tmp_path, files)


@pytest.mark.parametrize("name", ["text", "markdown", "github", "gitlab", "sarif"])
def test_a_report_has_one_inventory(name, folder):
    result = kubefix("check", *OPTIONS, f"--format={name}", cwd=folder)

    assert result.out.count("that convert: 1 of 3. The rest is blocked by auth-type (2).") == 1
    assert "Those are blocked by affinity (1)." in result.out


def test_json_has_the_counts(folder):
    assert json.loads(kubefix("check", *OPTIONS, cwd=folder).out)["summary"]["ingress_nginx"] == {
        "ingresses": 3,
        "convert": 1,
        "blocked_by": {"auth-type": 2},
        "in_charts": 1,
        "charts_blocked_by": {"affinity": 1},
    }
