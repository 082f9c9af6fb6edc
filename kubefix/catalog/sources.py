"""Reads the files of `--kinds`, each recognised by its content."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from kubefix.catalog.crds import CRD, Definition, Malformed, UnusedSource, definitions, from_json, read_definition
from kubefix.catalog.listing import Extent, Listing, Resource, merged
from kubefix.catalog.pastes import read_paste
from kubefix.catalog.snapshot import MARK, read_snapshot
from kubefix.catalog.terminal import plain_lines
from kubefix.errors import UsageError
from kubefix.syntax.document import ParseError
from kubefix.syntax.encoding import decode
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Mapping, Node, Sequence, text_at

_JSON_START = re.compile(r'^[ \t]{0,8}(?=\{\s*"|\[\s*\{)', re.MULTILINE)
_CRD_KIND = re.compile(rf"""\bkind["']?\s*:\s*["']?{CRD}""")
_YAML_LINE = re.compile(r"""\s[\s!-~]|[#\-{}\]]|\[\s*(?:[{"\]]|$)|["']?[\w./-]+["']?:(?:\s|$)|\.\.\.$|\s*$""")


def read_kinds(path: Path) -> list[Listing]:
    """A folder stands for the CRD manifests in it."""
    if path.is_dir():
        files = (file for file in sorted(path.rglob("*")) if file.suffix in (".yaml", ".yml", ".json"))
        found = [listing for file in files if file.is_file() for listing in _manifests(_text(file), file.as_posix())]
        crds, faults = (crd for each in found for crd in each.crds), (fault for each in found for fault in each.faults)
        listings = _of_crds(path.as_posix(), Extent.SOME, tuple(crds), tuple(faults))
    else:
        listings = read_listings(_text(path), path.as_posix())
    if not listings:
        raise UsageError(
            f"--kinds {path}: it holds no snapshot, no CRD, and no output of "
            "`kubectl get crd`, `kubectl api-resources` or `kubectl api-versions`."
        )
    return listings


def read_listings(text: str, origin: str) -> list[Listing]:
    text = "\n".join(plain_lines(text)) + "\n"
    if f'"{MARK}"' in text:
        snapshots = (value for value in _json_values(text, origin) if isinstance(value, dict) and MARK in value)
        return [read_snapshot(snapshot, origin) for snapshot in snapshots]
    return _manifests(text, origin) or read_paste(text, origin)


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"--kinds {path}: {str(error.strerror).lower()}.") from None


def _manifests(text: str, origin: str) -> list[Listing]:
    if not _CRD_KIND.search(text):
        return []
    roots, crds, faults = list(_roots(text, origin)), [], []
    for root, line in roots:
        for node in definitions(root):
            try:
                crds.append(read_definition(node, origin, line))
            except Malformed as error:
                faults.append(error.fault(origin, line or 1))
    is_whole = any(_is_server_list(root) for root, _ in roots) and not re.search(r"\bget crds? +[a-z]", text[:500])
    extent = Extent.CRDS if is_whole and not faults else Extent.SOME
    return _of_crds(origin, extent, tuple(filter(None, crds)), tuple(faults))


def _of_crds(
    origin: str, extent: Extent, crds: tuple[Definition, ...], faults: tuple[UnusedSource, ...]
) -> list[Listing]:
    resources = merged(Resource(crd.group, crd.kind, crd.plural, crd.served) for crd in crds)
    return [Listing(origin, extent, resources, True, crds=crds, faults=faults)] if crds or faults else []


def _is_server_list(root: Node) -> bool:
    """What `kubectl get crd -o yaml` prints, as opposed to manifests that someone keeps."""
    items = root.get("items") if isinstance(root, Mapping) else None
    return isinstance(items, Sequence) and any(text_at(entry.value, "metadata", "uid") for entry in items.entries)


def _roots(text: str, origin: str) -> Iterator[tuple[Node, int]]:
    """Each with its line, which is 0 in JSON."""
    if not re.search(r"^(?:apiVersion|kind):", text, re.MULTILINE) and _JSON_START.search(text):
        yield from ((from_json(value), 0) for value in _json_values(text, origin))
        return
    # A prompt, or another command's output, ends a document.
    text = "\n".join(line if _YAML_LINE.match(line) else "---" for line in text.split("\n"))
    line = 1
    try:
        for document in read_yaml(text):
            yield document.root, line + document.text.count("\n", 0, document.root.start)
            line += document.text.count("\n")
    except ParseError as error:
        raise UsageError(f"{origin}:{text.count(chr(10), 0, error.position) + 1}: {error}.") from None


def _json_values(text: str, origin: str) -> Iterator[object]:
    """The values that start a line, whatever stands between them."""
    end = 0
    while start := _JSON_START.search(text, end):
        try:
            value, end = json.JSONDecoder().raw_decode(text, start.end())
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{origin}: its JSON is cut off or broken: {error}.") from None
        yield value
