"""Validates objects against a folder of CRDs, on a real API server."""

import json
import re
import time

import yaml

from tests.support.run import kubefix

_UNKNOWN_FIELD = re.compile(r'unknown field "([^"]*)"')
_NO_BODY = {"apiVersion", "metadata", "status"}
_VERSION = re.compile(r"v(\d+)(?:(alpha|beta)(\d+))?")


def read_crds(folder, pattern="*"):
    """Every definition in a folder, as apiextensions.k8s.io/v1."""
    for path in sorted(path for path in folder.rglob(pattern) if path.suffix in (".yaml", ".yml", ".json")):
        # Definitions taken from a chart have actions in their labels.
        text = re.sub(r"(?m)^\s*\{\{.*\}\}\s*$", "", path.read_text("utf-8"))
        for crd in yaml.load_all(text, yaml.CSafeLoader):
            if isinstance(crd, dict) and crd.get("kind") == "CustomResourceDefinition":
                crd = {**crd, "metadata": {"name": crd["metadata"]["name"]}}
                if crd["apiVersion"].endswith("v1beta1"):
                    crd = yaml.safe_load(kubefix("rewrite", "-", "--unsafe", stdin=yaml.safe_dump(crd)).out)
                yield crd


def _maturity(version):
    match = _VERSION.fullmatch(version["name"])
    return (int(match[1]), match[2] or "stable", int(match[3] or 0)) if match else (0, "", 0)


def _recency(crd):
    """A later release of a definition serves a newer version, or has stopped serving an older one."""
    served = [_maturity(version) for version in crd["spec"]["versions"] if version["served"]]
    return max(served, default=()), min(served, default=())


class CrdServer:
    """Each schema is installed when first needed, under a group of its own, so that releases can stand side by side."""

    def __init__(self, server, crds):
        self.server = server
        self._releases = {}
        self._installed = {}
        # Of two that serve the same versions, the one in the earlier file counts as the newer.
        for crd in sorted(crds, key=_recency, reverse=True):
            self._releases.setdefault((crd["spec"]["group"], crd["spec"]["names"]["kind"]), []).append(crd)

    def faults(self, manifest, newest_only):
        """Why the server refuses an object, as pairs of a field and a reason. None if it has no schema for it."""
        group, _, version = manifest["apiVersion"].rpartition("/")
        releases = self._releases.get((group, manifest["kind"]), [])
        for crd in releases[:1] if newest_only else releases:
            for served in crd["spec"]["versions"]:
                if served["name"] == version and served["served"]:
                    return self._create({**manifest, "apiVersion": self._install(crd, served)})
        if releases:
            return {("apiVersion", "is not served")} if newest_only else None
        return self._create(manifest)

    def stored(self, crd, version, manifest):
        """The body that the server keeps under one version's schema. None if strict validation refuses it."""
        manifest = {**manifest, "apiVersion": self._install(crd, version)}
        path = self.server.path_of(manifest["apiVersion"], manifest["kind"])
        status, reply = self.server.request("POST", f"{path}?dryRun=All&fieldValidation=Strict", manifest)
        return {key: reply[key] for key in reply.keys() - _NO_BODY} if status == 201 else None

    def _install(self, crd, version):
        key = id(crd), version["name"]
        if key not in self._installed:
            group, spec = f"n{len(self._installed)}.kubefix.test", crd["spec"]
            names = {key: spec["names"][key] for key in ("kind", "plural")}
            versions = [{**version, "storage": True}]
            definition = {
                **crd,
                "metadata": {"name": f"{names['plural']}.{group}"},
                "spec": {"group": group, "names": names, "scope": spec["scope"], "versions": versions},
                "status": None,
            }
            status, reply = self.server.create(definition)
            if status != 201:
                raise RuntimeError(f"The server refuses {crd['metadata']['name']}: {reply['message'][:500]}")
            self._installed[key] = f"{group}/{version['name']}"
            deadline = time.monotonic() + 60
            while not self.server.path_of(self._installed[key], names["kind"]) and time.monotonic() < deadline:
                time.sleep(0.05)
        return self._installed[key]

    def _create(self, manifest):
        path = self.server.path_of(manifest["apiVersion"], manifest["kind"])
        if path is None:
            return None
        # A template's parameters are filled in before any server sees them.
        manifest = json.loads(re.sub(r"\$\{\w+\}", "x", json.dumps(manifest, default=str)))
        if isinstance(manifest.get("metadata"), dict):
            manifest["metadata"].pop("namespace", None)
            manifest["metadata"].pop("resourceVersion", None)
        faults = set()
        # A strict request stops at unknown fields, so a second one looks for the other faults.
        for validation in ("Strict", "Ignore"):
            status, reply = self.server.request("POST", f"{path}?dryRun=All&fieldValidation={validation}", manifest)
            if status == 201:
                break
            unknown = {(field, "is unknown") for field in _UNKNOWN_FIELD.findall(reply["message"])}
            causes = {
                (cause.get("field", ""), cause["reason"])
                for cause in reply.get("details", {}).get("causes", ())
                if "rules were not checked" not in cause["message"]
            }
            faults |= unknown or causes or {("", reply["message"].rpartition(": ")[2])}
        return faults
