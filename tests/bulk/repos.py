"""Real git repositories to migrate, and stand-ins for gh and glab."""

import json
import subprocess
import sys
import time
from pathlib import Path

from tests.support.run import kubefix, write_tree

BRANCH = "kubefix/kubernetes-1.34"
OLD = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata:\n  name: reader\nrules: []\n"
NEW = OLD.replace("v1beta1", "v1")
BROKEN = "apiVersion: v1\nkind: [\n"
UNSAFE = """\
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: guard
webhooks:
  - name: guard.example.com
    clientConfig:
      url: https://guard.example.com
"""
POLICY = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata:\n  name: strict\nspec:\n  privileged: false\n"


def git(folder, *arguments, data=None):
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, input=data, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder, files, message="Change"):
    git(write_tree(folder, files), "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(folder, "rev-parse", "HEAD")


def checkout(name, files=None, branch="main"):
    folder = Path(name).absolute()
    git(".", "init", "--quiet", f"--initial-branch={branch}", folder)
    commit(folder, {"role.yaml": OLD} if files is None else files, "Start")
    return folder


def remote(name, files=None, branch="main"):
    """A bare repository, NAME.git."""
    bare = Path(f"{name}.git").absolute()
    git(".", "clone", "--quiet", "--bare", checkout(f".sources/{name}", files, branch), bare)
    return bare


def clone(bare, name):
    git(".", "clone", "--quiet", bare, name)
    return Path(name).absolute()


def branches(folder):
    return git(folder, "for-each-ref", "--format=%(refname:short)", "refs/heads").split()


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def bulk(*arguments):
    return kubefix("bulk", "--target=1.34", "--format=json", *arguments)


def results(run):
    return {Path(result["name"]).name: result for result in run.report["repositories"]}


def only(run):
    (result,) = run.report["repositories"]
    return result


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Forge:
    """Installs fake_forge.py under a program's name, and reads what it was asked."""

    def __init__(self, program):
        self.store = Path(f"{program}-store").absolute()
        self.store.mkdir()
        fake = Path(__file__).with_name("fake_forge.py")
        script(Path("bin") / program, f'exec "{sys.executable}" -S "{fake}" {program} "{self.store}" "$@"')

    @property
    def requests(self):
        return [json.loads(path.read_text()) for path in sorted(self.store.iterdir())]
