"""Scripts, judged by what the real shell hands to kubectl."""

import subprocess

import pytest
import yaml

from tests.support.golden import GOLDEN, Case
from tests.support.run import kubefix, read_tree, write_tree

ROLE = "apiVersion: $API\nkind: Role\nmetadata: {name: a}\n"
OLD = "rbac.authorization.k8s.io/v1beta1"


def applied(script):
    stub = 'kubectl() { if [ "$1" = apply ]; then echo ---; cat; fi; }\n'
    run = subprocess.run(["bash", "-c", stub + script], capture_output=True, text=True, check=True)
    return run.stdout


def objects(text):
    return [each for each in yaml.safe_load_all(text) if each]


def assert_converted(before, after):
    expected = kubefix("rewrite", "--target=1.34", "-", stdin=applied(before))
    assert expected.code == 0
    assert objects(applied(after)) == objects(expected.out) != objects(applied(before))


def test_a_script_applies_the_converted_objects():
    case = Case(GOLDEN / "shell" / "heredocs")
    assert_converted(case.before["deploy.sh"].decode(), case.after["deploy.sh"].decode())


def test_so_does_a_ci_step():
    case = Case(GOLDEN / "shell" / "ci")
    steps = (yaml.safe_load(files[".gitlab-ci.yml"])["deploy"]["script"][1] for files in (case.before, case.after))
    assert_converted(*(f"CI_PROJECT_NAME=shop\n{step}" for step in steps))


def test_new_text_is_escaped_and_joined_lines_stay(tmp_path):
    script = (
        "kubectl apply -f - <<EOF\napiVersion: extensions/v1beta1\nkind: Ingress\nmetadata:\n  name: a\\\nb\n"
        "spec:\n  backend:\n    serviceName: web # costs \\$5, see \\`docs\\`\n    servicePort: 80\nEOF\n"
    )
    write_tree(tmp_path, {"a.sh": script.encode()})

    assert kubefix("rewrite", "--target=1.34", cwd=tmp_path).code == 0
    after = read_tree(tmp_path)["a.sh"].decode()
    assert_converted(script, after)
    assert "name: a\\\nb\n" in after
    assert "# costs $5, see `docs`" in applied(after)


@pytest.mark.parametrize(
    "setting",
    ["API={}\nread API", '[ -n "$API" ] || API={}', "API={}\n. ./local.sh", "API={}\nfor API in a b; do :; done"],
)
def test_a_variable_that_may_hold_another_value_is_reported(tmp_path, setting):
    script = f"#!/bin/sh\n{setting.format(OLD)}\nkubectl apply -f - <<EOF\n{ROLE}EOF\n"
    write_tree(tmp_path, {"a.sh": script})

    assert kubefix("rewrite", cwd=tmp_path).code == 1
    assert read_tree(tmp_path) == {"a.sh": script.encode()}


@pytest.mark.parametrize("head", [f"#!/bin/sh\nexport API={OLD}", f"API={OLD}", f"#!/bin/sh\nAPI={OLD}\nlog $API"])
def test_a_variable_that_others_may_read_keeps_its_value(tmp_path, head):
    write_tree(tmp_path, {"a.sh": f"{head}\ncat <<EOF\n{ROLE}EOF\n"})

    kubefix("rewrite", cwd=tmp_path)

    new = ROLE.replace("$API", "rbac.authorization.k8s.io/v1")
    assert read_tree(tmp_path)["a.sh"].decode() == f"{head}\ncat <<EOF\n{new}EOF\n"


@pytest.mark.parametrize(
    "command",
    [
        "cat <<EOF|kubectl apply",
        "cat <<'EOF' |",
        "cat <<EOF | \\\n kubectl apply",
        "if ! kubectl apply <<\\EOF; then exit; fi",
    ],
)
def test_any_line_may_open_a_heredoc(tmp_path, command):
    rest = "kubectl apply\n" if command.endswith("|") else "echo '# <<EOF' \"# $((1<<2))\"\n"
    script = f"{command}\n{ROLE.replace('$API', OLD)}EOF\n{rest}"
    write_tree(tmp_path, {"a.sh": script})

    assert kubefix("rewrite", cwd=tmp_path).code == 0
    assert_converted(script, read_tree(tmp_path)["a.sh"].decode())


@pytest.mark.parametrize("port", ["8080", "http", '"80"'])
def test_a_port_goes_by_its_variable(tmp_path, port):
    spec = "spec:\n  backend:\n    serviceName: a\n    servicePort: ${PORT}\n"
    script = (
        f"PORT={port}\nkubectl apply <<EOF\napiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {{}}\n{spec}EOF\n"
    )
    write_tree(tmp_path, {"a.sh": script})

    assert kubefix("rewrite", "--target=1.34", cwd=tmp_path).code == 0
    after = read_tree(tmp_path)["a.sh"].decode()
    assert_converted(script, after)
    assert ": ${PORT}\n" in after


def test_a_patch_gets_no_selector_and_no_defaults(tmp_path):
    script = (
        "cat > patch.yaml <<EOF\napiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: a}\nspec:\n"
        "  template:\n    metadata:\n      labels: {tier: web}\n"
        "    spec:\n      containers: [{name: a, image: b}]\nEOF\n"
    )
    write_tree(tmp_path, {"a.sh": script})

    assert kubefix("rewrite", "--target=1.34", cwd=tmp_path).code == 1
    assert read_tree(tmp_path)["a.sh"].decode() == script
    assert kubefix("rewrite", "--target=1.34", "--unsafe", cwd=tmp_path).code == 0
    assert read_tree(tmp_path)["a.sh"].decode() == script.replace("extensions/v1beta1", "apps/v1")
