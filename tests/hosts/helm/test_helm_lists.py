"""The conditions in a long list are tried together, and each still decides for its own item alone."""

import random

import pytest

from kubefix.engine.engine import Engine
from tests.support.helm import CHART, render
from tests.support.run import kubefix, write_tree

INGRESS = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: shop}\nspec:\n  rules:\n  - http:\n"
PATH = """\
      - path: /#
        backend:
          serviceName: shop
          servicePort: {{ .Values.port# }}
        {{- if .Values.exact# }}
        pathType: Exact
        {{- end }}
"""


def chart(folder, count, item):
    paths = "".join(item.replace("#", str(index)) for index in range(count))
    values = "".join(f"port{index}: 80\n" for index in range(count))
    return write_tree(folder, CHART | {"values.yaml": values, "templates/a.yaml": f"{INGRESS}      paths:\n{paths}"})


@pytest.mark.parametrize("item", [PATH, "      {{- if .Values.port# }}\n" + PATH + "      {{- end }}\n"])
def test_each_item_follows_its_own_values(item, tmp_path):
    assert kubefix("rewrite", cwd=chart(tmp_path, 12, item)).code == 0

    chance = random.Random(0)
    chosen = [(chance.choice([80, "http"]), chance.random() < 0.5) for _ in range(12)]
    settings = (f"--set=port{index}={port},exact{index}={exact}" for index, (port, exact) in enumerate(chosen))
    (ingress,) = render(tmp_path, *settings)

    paths = ingress["spec"]["rules"][0]["http"]["paths"]
    assert [(path["backend"]["service"]["port"], path["pathType"]) for path in paths] == [
        ({"number": 80} if port == 80 else {"name": port}, "Exact" if exact else "ImplementationSpecific")
        for port, exact in chosen
    ]


def test_a_longer_list_takes_no_more_runs_of_the_rules(tmp_path, monkeypatch):
    runs, migrate = [], Engine.migrate
    monkeypatch.setattr(Engine, "migrate", lambda *arguments: runs.append(1) or migrate(*arguments))

    kubefix("check", cwd=chart(tmp_path / "short", 6, PATH))
    short = len(runs)
    kubefix("check", cwd=chart(tmp_path / "long", 60, PATH))

    assert len(runs) == 2 * short > 0


def test_a_document_with_too_many_branches_is_refused(tmp_path):
    branches = "".join(f"{{{{- else if .Values.a{index} }}}}\n      - path: /{index}\n" for index in range(400))
    template = f"{INGRESS}      paths:\n{{{{- if .Values.a }}}}\n{branches}{{{{- end }}}}\n"

    (finding,) = kubefix(
        "check", "--format=json", cwd=write_tree(tmp_path, CHART | {"templates/a.yaml": template})
    ).findings

    assert (finding["rule"], "limit of 400 branches" in finding["message"]) == ("unreadable", True)
