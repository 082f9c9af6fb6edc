"""A chart's values and named templates, as far as they can be read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from kubefix.catalog.apis import KUBERNETES, group_of
from kubefix.catalog.catalog import Catalog
from kubefix.hosts.helm.archives import unpack
from kubefix.hosts.helm.layout import CHART_FILE
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.evaluate import Evaluator
from kubefix.syntax.template.merge import edited
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.template.structure import Block, Template
from kubefix.syntax.text import Edit
from kubefix.syntax.yaml.document import YamlDocument, read_yaml
from kubefix.tree.nodes import Node, build, plain
from kubefix.tree.paths import first
from kubefix.workspace.source import Unreadable
from kubefix.workspace.workspace import Workspace, absolute

VALUES_FILE = "values.yaml"
_PORT = re.compile(r"(?m)^[ -]*(containerPort|hostPort|nodePort|port): *\{\{-? *\$?\.Values\.([\w.]+) *-?\}\}")


class Chart:
    def __init__(self, folder: Path, catalog: Catalog, workspace: Workspace, texts: dict[Path, str]) -> None:
        """`texts` stand in for the files of these paths."""
        self.folder = folder
        self.catalog = catalog
        self.workspace = workspace
        self.texts = texts
        self._overrides: dict[str, Any] = {}
        self._suffix = ""
        self.template = cache(lambda path: Template(self.text(path), path=path))
        self.document = cache(self._document)

    def text(self, path: Path) -> str:
        return self.texts.get(path) or self.packed.get(path) or self.workspace.text(path, follows_link=False)

    def texts_with(self, edits: Iterable[tuple[Path, Edit]]) -> dict[Path, str]:
        by_path = defaultdict(list)
        for path, edit in edits:
            by_path[path].append(edit)
        return {path: edited(self.text(path), each) for path, each in by_path.items()}

    def edited(self, texts: dict[Path, str], folder: Path | None = None) -> Chart:
        """With a `folder`, another chart among the same files."""
        return Chart(folder or self.folder, self.catalog, self.workspace, self.texts | texts)

    def with_release(self, overrides: dict[str, Any] | None = None, suffix: str = "") -> Chart:
        """The chart with a release's own values, or on a cluster whose version has a suffix."""
        self.definitions  # noqa: B018 - so that the copies share them
        chart = copy(self)
        vars(chart).pop("evaluator", None)
        chart._overrides, chart._suffix = overrides or {}, suffix
        return chart

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.values, self.about, self.definitions, self.catalog.target, self._has, self._suffix)

    @property
    def values(self) -> Any:
        return _overlaid(_overlaid(self.data(self.folder / VALUES_FILE), self._inherited), self._overrides)

    @cached_property
    def about(self) -> dict[str, Any]:
        return self.data(self.folder / CHART_FILE)

    @cached_property
    def dependencies(self) -> list[dict[str, Any]]:
        listed = self.about.get("dependencies") or self.data(self.folder / "requirements.yaml").get("dependencies")
        return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []

    @cached_property
    def packed(self) -> dict[Path, str]:
        """The files of packed subcharts, each of which stands for a folder. A broken one is reported elsewhere."""
        texts: dict[Path, str] = {}
        for archive in self.workspace.children(self.folder / "charts"):
            with suppress(Unreadable):
                texts |= unpack(self.workspace, archive) if archive.suffix == ".tgz" else {}
        return texts

    @cached_property
    def template_files(self) -> list[Path]:
        """Those of its subcharts, and then its own."""
        files = self._files("charts") + self._files("templates")
        return [path for path in files if "templates" in path.relative_to(self.folder).parts]

    @property
    def outermost(self) -> Chart:
        return self._parent.outermost if self._parent else self

    @cached_property
    def definitions(self) -> dict[str, tuple[Template, Block]]:
        """Named templates are shared by a chart, its subcharts and its parent. The chart's own come last, and win."""
        definitions = dict(self._parent.definitions) if self._parent else {}
        for path in self.template_files:
            if "define" in self.text(path):
                with suppress(ParseError):
                    template = self.template(path)
                    definitions |= {name: (template, block) for name, block in template.definitions.items()}
        return definitions

    def value(self, path: ValuePath) -> Node | None:
        """A value's node in values.yaml, unless the chart above overrides it."""
        if value_at(self._overrides, path) is not None:
            return build(value_at(self.values, path))
        document = self.document(self.folder / VALUES_FILE)
        is_own = value_at(self._inherited, path) is None
        entry = first(document.root, path, lenient=True) if document and is_own else None
        return entry.value if entry else None

    def names_for(self, subchart: Chart) -> list[str]:
        """The keys under which this chart's values reach a chart, if that is one of its dependencies."""
        name = subchart.about.get("name")
        entries = [each for each in self.dependencies if each.get("name") == name]
        is_inside = subchart._parent is not None and absolute(subchart._parent.folder) == absolute(self.folder)
        return [str(each.get("alias", name)) for each in entries if name] or [str(name)] * is_inside

    @cached_property
    def port_numbers(self) -> set[ValuePath]:
        """The values that the chart prints where only a port's number is valid, so that none can be a name."""
        numbers = set[ValuePath]()
        for text in map(self.text, self._files("templates")):
            is_service = re.search(r"(?m)^kind: *Service\b", text)
            numbers.update(tuple(value.split(".")) for key, value in _PORT.findall(text) if key != "port" or is_service)
        return numbers

    def _document(self, path: Path) -> YamlDocument | None:
        try:
            return next((document for document in read_yaml(self.text(path)) if not document.is_empty), None)
        except ParseError:
            return None

    def data(self, path: Path) -> dict[str, Any]:
        document = self.document(path)
        data = plain(document.root) if document else None
        return data if isinstance(data, dict) else {}

    @cached_property
    def _parent(self) -> Chart | None:
        above = (self.folder if self.folder / CHART_FILE in self.texts else absolute(self.folder)).parent
        return (
            self.edited({}, above.parent) if above.name == "charts" and self.text(above.parent / CHART_FILE) else None
        )

    @cached_property
    def _inherited(self) -> dict[str, Any]:
        return handed_down(self._parent.values, (*self._parent.names_for(self), "")[0]) if self._parent else {}

    def _files(self, name: str) -> list[Path]:
        folder = self.folder / name
        packed = {path for path in (*self.texts, *self.packed) if path.is_relative_to(folder)}
        return sorted(packed.union(self.workspace.files_under(folder)))

    def _has(self, name: str) -> bool | None:
        """The target's answer to `.Capabilities.APIVersions.Has`."""
        api_version, _, kind = name.rpartition("/")
        if not kind[:1].isupper():
            api_version, kind = name, ""
        apis = [api for api in self.catalog.apis.values() if api.use == "stored"]
        kinds = [kind] if kind else [api.kind for api in apis if api.api_version == api_version]
        answers = {self.catalog.serves(api_version, each) for each in kinds}
        if True in answers:
            return True
        built_in = {group_of(api.api_version) for api in apis if api.project == KUBERNETES}
        return False if group_of(api_version) in built_in or answers == {False} else None


def value_at(values: Any, path: ValuePath) -> Any:
    for key in path:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def handed_down(values: dict[str, Any], name: str) -> dict[str, Any]:
    """What a subchart gets of its parent's values."""
    own = values.get(name)
    return (own if isinstance(own, dict) else {}) | ({"global": values["global"]} if "global" in values else {})


def _overlaid(base: Any, top: Any) -> Any:
    if isinstance(base, dict) and isinstance(top, dict):
        return base | {key: _overlaid(base.get(key), value) for key, value in top.items()}
    return top
