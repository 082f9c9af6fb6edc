"""Converts the add-on objects in folders of manifests, and judges the results against CRDs on a real API server.

A result is wrong if the server refuses it for a fault that the original did not have under its own schema, or if it
lacks a value of the original that no rule maps or drops by name. So is an old object that is left without a finding.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

from kubefix.catalog.apis import KUBERNETES
from kubefix.rulebook import steps
from kubefix.run.engines import build_engine
from kubefix.settings import Settings
from kubefix.tree.paths import Glob
from tests.support.apiserver import ApiServers
from tests.support.run import kubefix
from tools.crd_server import CrdServer, read_crds

WRONG = ("refused", "lost a value", "left in silence")


def objects_in(data):
    """The objects of a document, those in lists and templates included."""
    if isinstance(data, dict) and isinstance(data.get("apiVersion"), str) and isinstance(data.get("kind"), str):
        inner = data.get("items") if data["kind"].endswith("List") else data.get("objects")
        if isinstance(inner, list):
            yield from (found for item in inner for found in objects_in(item))
        else:
            yield data


def leaves(data, keys=()):
    """Each value with the keys that lead to it."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from leaves(value, (*keys, str(key)))
    elif isinstance(data, list):
        for item in data:
            yield from leaves(item, keys)
    elif data is not None:
        yield keys, data


def verbs(rules, *kinds):
    return [step.verb for rule in rules for step in steps.all_steps(rule.steps) if type(step.verb) in kinds]


def keys_of(paths):
    keys = ([getattr(key, "pattern", key) for key in path if isinstance(key, str | Glob)] for path in paths)
    return list(filter(None, keys))


def lost_values(before, after, rules):
    """The places whose value is nowhere in the result, and which no step drops or rewrites."""
    kept = Counter(repr(value) for _, value in leaves(after))
    if verbs(rules, steps.EmbedYaml):
        embedded = (yaml.safe_load(value) for keys, value in leaves(after) if keys[-1] == "patch")
        kept.update(repr(value) for patch in embedded for _, value in leaves(patch))
    dropped = keys_of(path for verb in verbs(rules, steps.DropFields) for path in verb.paths)
    rewritten = [verb.path for verb in verbs(rules, steps.MapValues, steps.ReplaceText, steps.SetField)]
    # A value that moves and is then rewritten goes by its old name here.
    edited = keys_of(rewritten + [verb.source for verb in verbs(rules, steps.MoveField) if verb.to in rewritten])
    references = (verb.arguments for verb in verbs(rules, steps.CallAlgorithm) if verb.name == "follow")
    edited += [[key] for fields in references for key in fields.values() if isinstance(key, str)]
    for keys, value in leaves({**before, "apiVersion": None, "kind": None}):
        is_named = any(_ends_with(keys, path) for path in edited) or any(
            _ends_with(keys[:length], path) for path in dropped for length in range(len(keys) + 1)
        )
        if not is_named:
            kept[repr(value)] -= 1
            if kept[repr(value)] < 0:
                yield ".".join(keys)


def _ends_with(keys, path):
    tail = keys[len(keys) - len(path) :]
    return len(keys) >= len(path) and all(fnmatchcase(a.lower(), b.lower()) for a, b in zip(tail, path, strict=True))


def is_old(fault, old_faults):
    """Whether the original had this fault: in a field of that name, wherever it stood, or in one around it."""
    field, reason = fault
    return any(
        reason == old_reason and (field.rpartition(".")[2] == old.rpartition(".")[2] or field.startswith(f"{old}."))
        for old, old_reason in old_faults
    )


def judge(before, after, findings, rules, crds):
    """A verdict and its details."""
    if (before["apiVersion"], before["kind"]) == (after["apiVersion"], after["kind"]):
        said = {finding["rule"] for finding in findings if not finding["fixed"]}
        return ("reported", ", ".join(sorted(said))) if said else ("left in silence", "")
    # A named step says in a note which field it drops.
    noted = {name for finding in findings for name in re.findall(r"`(\w+)`.* dropped", finding["message"])}
    if lost := [place for place in lost_values(before, after, rules) if place.partition(".")[0] not in noted]:
        return "lost a value", ", ".join(lost)
    faults = crds.faults(after, newest_only=True)
    if not faults:
        return "converted, no schema" if faults is None else "converted, valid", ""
    details = "; ".join(sorted(" ".join(fault) for fault in faults))
    # Where the old name is only another one for the same object, its schema is the same too.
    is_alias = any(rule.same_object for rule in rules) and after == {**before, "apiVersion": after["apiVersion"]}
    old_faults = faults if is_alias else crds.faults(before, newest_only=False) or ()
    return "converted, invalid as before" if all(is_old(fault, old_faults) for fault in faults) else "refused", details


def verdicts(crds, folders, options=()):
    """The file, the object, the verdict and its details, for each object on an add-on's old API."""
    engine = build_engine(Settings(target=("latest",)))
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.suffix not in (".yaml", ".yml", ".json") or path.is_dir():
            continue
        # Policies stay in place, so that the objects before and after pair up.
        arguments = ("rewrite", "-", "--target=latest", "--unsafe", "--ignore=psp-split", "--format=json", *options)
        result = kubefix(*arguments, stdin=path.read_bytes())
        try:
            pairs = [
                [found for document in yaml.load_all(data, yaml.CSafeLoader) for found in objects_in(document)]
                for data in (path.read_bytes(), result.stdout)
            ]
        except yaml.YAMLError:
            continue
        for before, after in zip(*pairs, strict=True):
            api = engine.catalog.api(before["apiVersion"], before["kind"])
            if api and api.project != KUBERNETES and engine.router.route(api.api_version, api.kind):
                pack = (rule for rule in engine.book.rules.values() if rule.project == api.project)
                rules = [rule for rule in pack if api.kind in rule.kinds]
                name = "/".join(filter(None, (api.kind, str((before.get("metadata") or {}).get("name", "")))))
                findings = [finding for finding in result.findings if finding["object"] == name]
                yield path, name, *judge(before, after, findings, rules, crds)


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.check_crds", description=__doc__)
    parser.add_argument("crds", type=Path, help="a folder of CRDs; results are held to the newest release of each")
    parser.add_argument("manifests", type=Path, nargs="+", help="folders of manifests, which are not changed")
    parser.add_argument("--select", default="default", help="as for kubefix rewrite")
    parser.add_argument(
        "--verbose", action="store_true", help="also list what was left, or has an old fault or no schema"
    )
    given = parser.parse_args()
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder, ApiServers(Path(folder)) as servers:
        crds = CrdServer(servers["1.34"], read_crds(given.crds))
        for path, name, verdict, details in verdicts(crds, given.manifests, [f"--select={given.select}"]):
            counts[verdict] += 1
            if verdict in WRONG or (given.verbose and verdict != "converted, valid"):
                print(f"{path}: {name}: {verdict} {details}")
    for verdict, count in sorted(counts.items()):
        print(f"{count:5}  {verdict}")
    converted = sum(count for verdict, count in counts.items() if verdict.startswith("converted"))
    wrong = sum(counts[verdict] for verdict in WRONG)
    print(f"{converted} of {counts.total()} old add-on objects converted; {wrong} wrong.")
    return 1 if wrong or not counts else 0


if __name__ == "__main__":
    sys.exit(main())
