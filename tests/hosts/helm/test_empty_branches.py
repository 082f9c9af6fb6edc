"""A fix leaves no branch with nothing in it."""

import pytest

from tests.support.helm import CHART, render
from tests.support.run import kubefix, write_tree

CLAIM = (
    "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n{}spec:\n  accessModes: [ReadWriteOnce]\n"
)
CLASS = "    volume.beta.kubernetes.io/storage-class: {{ .Values.class }}\n"
OTHER = "    team: shop\n"
ANNOTATIONS = "  annotations:\n"
IF, ELSE, END = "  {{- if .Values.class }}\n", "  {{- else }}\n", "  {{- end }}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (IF + ANNOTATIONS + CLASS + END, ""),
        (ANNOTATIONS + IF + CLASS + END, ""),
        (ANNOTATIONS + OTHER + IF + CLASS + END, ANNOTATIONS + OTHER),
        (ANNOTATIONS + OTHER + IF + IF + CLASS + END + END, ANNOTATIONS + OTHER),
        (ANNOTATIONS + IF + CLASS + ELSE + OTHER + END, ANNOTATIONS + IF.replace("if", "if not") + OTHER + END),
        (
            ANNOTATIONS + IF.replace("if", "if not") + OTHER + ELSE + CLASS + END,
            ANNOTATIONS + IF.replace("if", "if not") + OTHER + END,
        ),
    ],
)
def test_the_condition_moves_with_the_field(before, after, tmp_path):
    write_tree(tmp_path, CHART | {"values.yaml": "class: fast\n", "templates/a.yaml": CLAIM.format(before)})

    run = kubefix("rewrite", "--select=default,fields", cwd=tmp_path)

    assert run.code == 0, run.out
    assert (tmp_path / "templates/a.yaml").read_text().startswith(CLAIM.format(after))
    classes = [render(tmp_path, f"--set=class={each}")[0]["spec"].get("storageClassName") for each in ("fast", "")]
    assert classes == ["fast", None]
