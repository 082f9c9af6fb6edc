"""A chart's values and named templates, as far as they can be read."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from kubefix.catalog.apis import KUBERNETES, group_of
from kubefix.catalog.catalog import Catalog
from kubefix.plan.nearby import text_unless_link
from kubefix.plan.templates.layout import CHART_FILE
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.evaluate import Evaluator
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.template.structure import Block, Template
from kubefix.syntax.yaml.document import YamlDocument, read_yaml
from kubefix.tree.nodes import Node, plain
from kubefix.tree.paths import first

VALUES_FILE = "values.yaml"


class Chart:
    def __init__(self, folder: Path, catalog: Catalog, texts: dict[Path, str] | None = None) -> None:
        """`texts` stand in for the files of these paths."""
        self.folder = folder
        self.catalog = catalog
        self._texts = texts or {}
        self.template = cache(self._template)
        self.document = cache(self._document)

    def text(self, path: Path) -> str:
        return self._texts.get(path) or text_unless_link(path)

    @cached_property
    def evaluator(self) -> Evaluator:
        definitions: dict[str, tuple[Template, Block]] = {}
        for path in self._template_files():
            if "define" in self.text(path):
                with suppress(ParseError):
                    template = self.template(path)
                    definitions |= {name: (template, block) for name, block in template.definitions.items()}
        about = self._data(self.folder / CHART_FILE)
        values = _overlaid(self._data(self.folder / VALUES_FILE), self._inherited)
        return Evaluator(values, about, definitions, self.catalog.target, self._has)

    def path_of(self, template: Template) -> Path | None:
        return next((path for path in self._template_files() if self.text(path) == template.text), None)

    def value(self, path: ValuePath) -> Node | None:
        """A value's node in values.yaml, unless the chart above overrides it."""
        document = self.document(self.folder / VALUES_FILE)
        above: Any = self._inherited
        for key in path:
            above = above.get(key) if isinstance(above, dict) else None
        entry = first(document.root, path, lenient=True) if document and above is None else None
        return entry.value if entry else None

    def needs_number(self, path: ValuePath) -> bool:
        """Whether the chart prints a value where only a port's number is valid, so that no user can make it a name."""
        value = re.escape(".".join(("", "Values", *path)))
        use = re.compile(rf"(?m)^[ -]*(containerPort|hostPort|nodePort|port): *\{{\{{-? *\$?{value} *-?\}}\}}")
        for text in map(self.text, self._own_templates(self.folder)):
            is_service = re.search(r"(?m)^kind: *Service\b", text)
            if any(key != "port" or is_service for key in use.findall(text)):
                return True
        return False

    def _template(self, path: Path) -> Template:
        return Template(self.text(path))

    def _document(self, path: Path) -> YamlDocument | None:
        try:
            return next((document for document in read_yaml(self.text(path)) if not document.is_empty), None)
        except ParseError:
            return None

    def _data(self, path: Path) -> dict[str, Any]:
        document = self.document(path)
        data = plain(document.root) if document else None
        return data if isinstance(data, dict) else {}

    @cached_property
    def _parent(self) -> Path | None:
        above = self.folder.resolve().parent
        return above.parent if above.name == "charts" and (above.parent / CHART_FILE).is_file() else None

    @cached_property
    def _inherited(self) -> dict[str, Any]:
        values = self._data(self._parent / VALUES_FILE) if self._parent else {}
        own = values.get(str(self._data(self.folder / CHART_FILE).get("name")))
        inherited = dict(own) if isinstance(own, dict) else {}
        if "global" in values:
            inherited["global"] = values["global"]
        return inherited

    def _template_files(self) -> list[Path]:
        """Named templates are shared by a chart, its subcharts and its parent. The chart's own come last, and win."""
        family = [self._parent, *sorted(self._parent.glob("charts/*"))] if self._parent else []
        folders = [folder for folder in family if folder != self.folder.resolve()]
        folders += [*sorted(self.folder.glob("charts/*")), self.folder]
        return [path for folder in folders for path in self._own_templates(folder)]

    @staticmethod
    def _own_templates(folder: Path) -> list[Path]:
        return [] if (folder / "templates").is_symlink() else sorted((folder / "templates").rglob("*"))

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


def _overlaid(base: Any, top: Any) -> Any:
    if isinstance(base, dict) and isinstance(top, dict):
        return base | {key: _overlaid(base.get(key), value) for key, value in top.items()}
    return top
