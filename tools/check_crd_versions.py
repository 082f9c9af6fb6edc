"""Judges conversions from the CRD alone on a real API server, with the packs off.

Objects are made at random from the schema of each old version, and kept if the server takes them there. A safe result
is wrong unless the server takes it under strict validation and stores the same body. A manual finding is needless if
the server takes the object under the new version.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import re2

from tests.support.apiserver import ApiServers
from tests.support.run import kubefix, write_tree
from tools.crd_server import CrdServer, read_crds

WORDS = ("shop", "5m", "https://shop.example.com", "oci://example.com/shop", "shop.example.com", "/shop", "1", "Shop")
FORMATS = {"date-time": "2024-05-01T12:00:00Z", "byte": "c2hvcA==", "duration": "5m", "uri": WORDS[2]}


def example(schema, chance, share, depth=0):
    """A value for a schema, with about this share of its optional fields."""
    kind = schema.get("type")
    if "enum" in schema:
        return chance.choice(schema["enum"])
    if kind == "array":
        return [example(schema.get("items", {}), chance, share, depth + 1)]
    if kind == "object":
        fields, others = schema.get("properties", {}), schema.get("additionalProperties")
        names = [name for name in fields if name in schema.get("required", ()) or chance.random() < share / (1 + depth)]
        body = {name: example(fields[name], chance, share, depth + 1) for name in names}
        return {"shop": example(others, chance, share, depth + 1)} if isinstance(others, dict) else body
    if kind == "string":
        fitting = (word for word in WORDS if re2.search(schema.get("pattern", ""), word))
        return FORMATS.get(schema.get("format")) or next(fitting, WORDS[0])
    return chance.random() < 0.5 if kind == "boolean" else max(schema.get("minimum", 1), 1)


def name_of(crd):
    return crd["spec"]["group"], crd["spec"]["names"]["kind"]


def pairs(folder):
    """Each CRD with each version that it retires, and the CRD that has that version's schema."""
    olds = list(read_crds(folder, "old*"))
    for crd in (*olds, *read_crds(folder, "current*")):
        versions = {version["name"]: version for version in crd["spec"]["versions"]}
        earlier = [old for old in olds if name_of(old) == name_of(crd) and crd not in olds]
        for other in (crd, *earlier):
            for version in other["spec"]["versions"]:
                is_retired = version.get("deprecated") or not version["served"]
                if is_retired if other is crd else version["name"] not in versions:
                    yield crd, other, version


def verdicts(server, crd, older, version, objects, folder):
    old = {**version, "served": True}
    schema, chance = version["schema"]["openAPIV3Schema"], random.Random(f"{name_of(crd)}{version['name']}")
    head = {"apiVersion": f"{crd['spec']['group']}/{version['name']}", "kind": name_of(crd)[1]}
    made = (example(schema["properties"].get("spec", {}), chance, index / objects) for index in range(objects))
    manifests = [{**head, "metadata": {"name": "shop"}, "spec": spec} for spec in made]
    taken = [(each, body) for each in manifests if (body := server.stored(older, old, each)) is not None]
    files = {f"files/{index}.json": json.dumps(each) for index, (each, _) in enumerate(taken)}
    write_tree(folder, {**files, "files/crd.json": json.dumps(older), "kinds.json": json.dumps(crd)})
    options = ("--select=crd-version", "--kinds=kinds.json", "--unsafe", "--format=json")
    findings = {each["path"]: each for each in kubefix("rewrite", "files", *options, cwd=folder).findings}
    for path, (manifest, before) in zip(files, taken, strict=True):
        finding = findings.get(path, {"class": "wrong: left in silence", "message": ""})
        named = re2.search(r"/(\w+) replaces it", finding["message"])
        new = next((each for each in crd["spec"]["versions"] if named and each["name"] == named[1]), None)
        after = new and server.stored(
            crd, new, json.loads((folder / path).read_text()) if finding["fixed"] else manifest
        )
        if finding["class"] == "safe":
            verdict = "safe" if after == before else "wrong: refused" if after is None else "wrong: differs"
        else:
            verdict = finding["class"] + ("" if not new else ", refused" if after is None else ", accepted")
        yield verdict, finding["message"]


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.check_crd_versions", description=__doc__)
    parser.add_argument("crds", type=Path, help="a folder with files named old* and current*")
    parser.add_argument("--objects", type=int, default=12, help="how many to make for each old version")
    parser.add_argument("--verbose", action="store_true", help="list every verdict")
    given, counts, tried = parser.parse_args(), Counter(), 0
    with tempfile.TemporaryDirectory() as scratch, ApiServers(Path(scratch)) as servers:
        server = CrdServer(servers["1.34"], ())
        for index, (crd, older, version) in enumerate(found := list(pairs(given.crds))):
            results = list(verdicts(server, crd, older, version, given.objects, Path(scratch, str(index))))
            tried += bool(results)
            for verdict, message in results:
                counts[verdict] += 1
                if given.verbose or verdict.startswith("wrong"):
                    print(f"{verdict}: {name_of(crd)[1]} {version['name']}: {message}")
    for verdict, count in sorted(counts.items()):
        print(f"{count:5}  {verdict}")
    print(f"{counts.total()} objects, for {tried} of {len(found)} old versions.")
    return int(not counts or any(verdict.startswith("wrong") for verdict in counts))


if __name__ == "__main__":
    sys.exit(main())
