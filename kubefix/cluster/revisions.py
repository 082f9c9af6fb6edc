"""Adds converted revisions to a release's history.

Helm's only lock is that a revision can be created once, so that comes first. Helm takes the newest deployed revision,
so it can use the release after each step. The old one is superseded last: until then it shows that a run was cut short.
"""

import re
import time
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from kubefix.catalog.connection import Connection, StatusError, resource_path
from kubefix.cluster.records import DEPLOYED, FAILED, SUPERSEDED, UNINSTALLED, UNINSTALLING, Record, Revision

_DESCRIPTION = "kubefix converted revision "
_COPIED = ("namespace", "labels", "annotations", "ownerReferences")


class Overtaken(Exception):
    """Helm has changed the release since it was read."""


def converted_from(record: Record) -> int | None:
    """The number of the revision that kubefix made this one from."""
    match = re.match(rf"{_DESCRIPTION}(\d{{1,9}})\b", str(record.release["info"].get("description")))
    return int(match[1]) if match else None


def successor(record: Record, number: int, fields: dict[str, Any]) -> Record:
    """A new revision with these fields. All others, known or not, are the record's."""
    # An uninstall that could not read the manifest deleted nothing. As failed, the release can be upgraded again.
    status = FAILED if record.revision.status == UNINSTALLING else record.revision.status
    revision = record.revision._replace(number=number, status=status)
    info = {
        **record.release["info"],
        "status": status,
        "description": f"{_DESCRIPTION}{record.revision.number}",
        "last_deployed": datetime.now(UTC).isoformat(),
    }
    if record.revision.status == UNINSTALLING:
        info.pop("deleted", None)
    metadata = {key: value for key, value in record.holder["metadata"].items() if key in _COPIED}
    labels = {key: value for key, value in metadata["labels"].items() if key != "modifiedAt"}
    labels |= {"status": status, "version": str(number), "createdAt": str(int(time.time()))}
    holder = {**record.holder, "metadata": {**metadata, "name": revision.name, "labels": labels}}
    return Record(revision, holder, {**record.release, **fields, "version": number, "info": info})


def commit(connection: Connection, last: Revision, new: list[Record], stale: list[Revision]) -> None:
    """Raises `Overtaken` or `StatusError`. `last` is the revision that was the newest when the release was read."""
    created = []
    for record in new:
        try:
            url = resource_path("v1", last.store, last.namespace)
            created.append((record.revision, connection.send("POST", url, record.encoded())["metadata"]))
        except StatusError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
            if not created:
                raise Overtaken from None
            break  # Helm has already gone on from the first of them
    if created and _is_being_uninstalled(connection, last, created[-1][0]):
        for revision, metadata in reversed(created):  # Helm would purge all but these, and leave a ghost
            preconditions = {key: metadata[key] for key in ("uid", "resourceVersion")}
            connection.send("DELETE", revision.url, {"preconditions": preconditions})
        raise Overtaken
    for revision in stale:
        _supersede(connection, revision)


def _is_being_uninstalled(connection: Connection, last: Revision, newest: Revision) -> bool:
    if holder := _holder(connection, last):
        return holder["metadata"]["labels"].get("status") in {UNINSTALLING, UNINSTALLED} - {last.status}
    return not _holder(connection, newest._replace(number=newest.number + 1))  # else an upgrade has pruned it


def _supersede(connection: Connection, revision: Revision) -> None:
    """The holder's resourceVersion goes with it, so nothing that Helm writes meanwhile is lost."""
    holder = _holder(connection, revision)
    if holder and (record := Record.decoded(revision, holder)).revision.status == DEPLOYED:
        record.release["info"]["status"] = SUPERSEDED
        holder["metadata"]["labels"] |= {"status": SUPERSEDED, "modifiedAt": str(int(time.time()))}
        try:
            connection.send("PUT", revision.url, record.encoded())
        except StatusError as error:
            if error.status not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                raise
            raise Overtaken from None


def _holder(connection: Connection, revision: Revision) -> dict[str, Any] | None:
    try:
        return connection.get(revision.url)
    except StatusError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
    return None
