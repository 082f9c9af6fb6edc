"""The CRDs among the files of a run. They are looked for only once a name is in doubt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product

from kubefix.catalog.crds import CRD, Malformed, definitions, names_in, read_definition
from kubefix.catalog.installed.documents import Excerpt, excerpts
from kubefix.catalog.installed.installation import Installation
from kubefix.catalog.listing import Resource
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import YamlDocument, document_spans
from kubefix.tree.nodes import text_at
from kubefix.workspace.workspace import Workspace

_SUFFIXES = {".yaml", ".yml", ".json", ".tpl", ".tf", ".tofu", ".py", ".ts", ".tsx", ".js", ".mjs", ".cjs"}
_DEFINES = ("ResourceDefinition", "APIService")  # Crossplane's CompositeResourceDefinition too
_KIND = re.compile(r"""kind["']?[ \t]*:\s*["']?(\w+)""")
_API_GROUP = re.compile(r"""apiVersion["']?\s*:\s*["']?([a-z0-9.-]+)/""")
_GROUP = re.compile(r"""group["']?\s*[:=]\s*["']?([a-z0-9-]+(?:\.[a-z0-9-]+)+)""")


def _defines(text: str) -> bool:
    return any(word in text for word in _DEFINES)


class _Document(Excerpt):
    """One that may define an API."""

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset(_GROUP.findall(self.text))

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(map(str.lower, _KIND.findall(self.text)))

    @cached_property
    def resources(self) -> list[Resource]:
        """Even a template or a faulty CRD shows that its names are real."""
        resources = []
        for node in definitions(self.root) if CRD in self.text else ():
            served: frozenset[str] = frozenset()
            with suppress(Malformed):
                served = crd.served if (crd := read_definition(node, self.path)) else served
            resources.append(Resource(*names_in(node), served, f"{self.path}:{self.line_of(node)}"))
        return [resource for resource in resources if resource.group and resource.kind]


class LocalCrds:
    def __init__(self, workspace: Workspace | None = None, installation: Installation | None = None) -> None:
        self.installation = installation or Installation()
        self.workspace = workspace or Workspace()
        self._names: dict[str, set[str]] = {}

    @cached_property
    def groups(self) -> frozenset[str]:
        """Found by pattern, so that a definition in any syntax protects its group. Kinds need YAML or JSON."""
        return frozenset(group for document in self._documents for group in document.groups)

    def in_group(self, group: str) -> list[Resource]:
        documents = (document for document in self._documents if group in document.groups)
        return [resource for document in documents for resource in document.resources if resource.group == group]

    def with_kind(self, kind: str) -> list[Resource]:
        """Whatever its letter case."""
        word = kind.lower()
        documents = (document for document in self._documents if word in document.kinds)
        return [resource for document in documents for resource in document.resources if resource.kind.lower() == word]

    def find(self, group: str, kind: str) -> list[Resource]:
        return [resource for resource in self.with_kind(kind) if (resource.group, resource.kind) == (group, kind)]

    def mentions(self, group: str, kind: str) -> bool:
        return (group, kind) in self._used

    @cached_property
    def _used(self) -> set[tuple[str, str]]:
        """Each group with each kind of the same document."""
        parts = (text[start:end] for _, text in self.texts() for start, end in document_spans(text))
        return {pair for part in parts for pair in product({*_API_GROUP.findall(part)}, {*_KIND.findall(part)})}

    def names_of(self, kind: str) -> set[str]:
        """The names of the files' objects of a kind."""
        if kind not in self._names:
            names = self._names[kind] = set()
            for _, text in self.texts():
                for start, end in document_spans(text) if kind in text else ():
                    with suppress(ParseError):
                        root = YamlDocument(text[start:end]).root
                        if text_at(root, "kind") == kind and (name := text_at(root, "metadata", "name")):
                            names.add(name)
        return self._names[kind]

    @cached_property
    def _documents(self) -> list[_Document]:
        found = (each for name, text in self.texts() if _defines(text) for each in excerpts(name, text, _defines))
        return [_Document(each.path, each.line, each.text) for each in found]

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each file of the run, with its name."""
        for path in self.workspace.found.files:
            if path.suffix.lower() in _SUFFIXES or path in self.workspace.found.named:
                yield path.as_posix(), self.workspace.text(path)
