"""Helm's storage: each revision of a release is one Secret or ConfigMap, which holds gzipped JSON in base64."""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from kubefix.catalog.connection import Connection, resource_path
from kubefix.catalog.transport import json_object

STORES = {"secrets": "Secret", "configmaps": "ConfigMap"}
DEPLOYED, SUPERSEDED, FAILED = "deployed", "superseded", "failed"
UNINSTALLING, UNINSTALLED = "uninstalling", "uninstalled"
MAX_RECORD_BYTES = 16 * 2**20
_PREFIX = "sh.helm.release.v1."
_GZIP = b"\x1f\x8b\x08"


class CorruptRecord(Exception):
    """The text says what is wrong, and quotes nothing of the record."""


class Revision(NamedTuple):
    store: str
    namespace: str
    release: str
    number: int
    status: str

    @property
    def name(self) -> str:
        """Of its Secret or ConfigMap."""
        return f"{_PREFIX}{self.release}.v{self.number}"

    @property
    def url(self) -> str:
        return resource_path("v1", self.store, self.namespace, self.name)

    @property
    def path(self) -> str:
        """For reports."""
        return f"releases/{self.namespace}/{self.release}.v{self.number}"


History = list[Revision]  # of one release, the oldest first


def histories(connection: Connection, store: str, namespace: str | None) -> Iterator[History]:
    """From names and labels alone."""
    by_release: dict[tuple[str, str], History] = defaultdict(list)
    for item in connection.items(resource_path("v1", store, namespace), labelSelector="owner=helm"):
        metadata = item["metadata"]
        release, _, number = metadata["name"].removeprefix(_PREFIX).rpartition(".v")
        if metadata["name"].startswith(_PREFIX) and number.isdecimal():
            revision = Revision(store, metadata["namespace"], release, int(number), metadata["labels"].get("status"))
            by_release[revision.namespace, release].append(revision)
    return map(sorted, by_release.values())


def in_use(history: History) -> History:
    """The revisions whose manifests Helm reads: the deployed one to upgrade, and the last to roll back or uninstall."""
    deployed = [revision for revision in history if revision.status == DEPLOYED]
    return [] if history[-1].status == UNINSTALLED else sorted({*deployed[-1:], history[-1]})


@dataclass
class Record:
    revision: Revision
    holder: dict[str, Any]  # the Secret or ConfigMap
    release: dict[str, Any]  # all that it holds, whether or not kubefix knows it

    @classmethod
    def decoded(cls, revision: Revision, holder: dict[str, Any]) -> "Record":
        release = json_object(_unpacked(revision, holder))
        if release is None or not _is_release(release):
            raise CorruptRecord("it holds no Helm release")
        if (release.get("name"), release.get("version")) != (revision.release, revision.number):
            raise CorruptRecord("it holds another release or revision than its name says")
        record, status = cls(revision, holder, release), release["info"]["status"]
        # Helm finds the deployed revision by its label, which people patch to get past a failed one.
        status = DEPLOYED if record.label == DEPLOYED and status in (FAILED, SUPERSEDED) else status
        return cls(revision._replace(status=status), holder, release)

    @property
    def label(self) -> str:
        """The status on its holder."""
        return str(self.holder["metadata"].get("labels", {}).get("status"))

    @property
    def chart(self) -> str:
        """As `helm list` names it."""
        metadata = _mapping(_mapping(self.release.get("chart")).get("metadata"))
        return f"{metadata.get('name', 'unknown')}-{metadata.get('version', 'unknown')}"

    @property
    def hooks(self) -> list[dict[str, Any]]:
        return self.release.get("hooks") or []

    @property
    def values(self) -> list[Any]:
        """The user's and the chart's."""
        return [self.release.get("config"), _mapping(self.release.get("chart")).get("values")]

    def encoded(self) -> dict[str, Any]:
        """The holder, with this release in it."""
        text = b64encode(gzip.compress(json.dumps(self.release, separators=(",", ":")).encode(), mtime=0))
        text = b64encode(text) if self.revision.store == "secrets" else text
        return {**self.holder, "data": {**self.holder["data"], "release": text.decode()}}


def _unpacked(revision: Revision, holder: dict[str, Any]) -> bytes:
    try:
        data = b64decode(holder["data"]["release"])
        data = b64decode(data) if revision.store == "secrets" else data
        if not data.startswith(_GZIP):
            return data
        stream = zlib.decompressobj(wbits=31)
        data = stream.decompress(data, MAX_RECORD_BYTES + 1)
    except (KeyError, ValueError, zlib.error):
        raise CorruptRecord("it is not gzipped JSON in base64") from None
    if len(data) > MAX_RECORD_BYTES:
        raise CorruptRecord(f"it unpacks to more than the limit of {MAX_RECORD_BYTES // 2**20} MB")
    if not stream.eof:
        raise CorruptRecord("it is cut off")
    return data


def _is_release(release: dict[str, Any]) -> bool:
    hooks = release.get("hooks") or []
    if not isinstance(hooks, list) or not all(isinstance(hook, dict) for hook in hooks):
        return False
    texts = (_mapping(release.get("info")).get("status"), *(each.get("manifest", "") for each in (release, *hooks)))
    return all(isinstance(text, str) for text in texts)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
