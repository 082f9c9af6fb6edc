"""Finds what still applies a policy that was set aside, since the target refuses it there."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Safety
from kubefix.syntax.document import ParseError
from kubefix.syntax.encoding import decode
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Node, text_at
from kubefix.tree.paths import parse_path, select
from kubefix.workspace.source import Change
from kubefix.workspace.workspace import Workspace, absolute

_APPLIES_NOTHING = re.compile(
    r"\.(md|markdown|mdx|rst|adoc|txt|html|lock|sum|patch|diff|log|sarif)\Z|\A\.[\w.-]*(ignore|attributes|kubefix\.toml)\Z|\A(CODEOWNERS|README|CHANGELOG)",
    re.I,
)
_SEPARATOR = re.compile(r"(?m)^(?=---)")
_EXCUSE = re.compile(r"kubefix: *(?:ignore(?! ?=)|ignore ?=\S*psp-split|target ?= ?v?1\.(?:\d|1\d|2[0-4])\b)")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_VARIABLE = re.compile(r"\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)|\$\w+")
_FILE = re.compile(r"[\w.$*/-]*\.(?:ya?ml|json)\b")
_APPLY = re.compile(r"\b(?:apply|create|replace|deploy)\b")
_ARGUMENT = re.compile(r"""(?:\s-R?f|--filename)[ =]+["']?([\w.$*/"-]+)""")
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")


def still_to_do(engine: Engine, findings: list[Finding], changes: list[Change]) -> Iterator[Finding]:
    """For each policy that is kept for older clusters: a finding if the target still gets it."""
    policies = [finding for finding in findings if finding.kept_in]
    if not policies:
        return
    appliers = _Appliers([Path(policy.kept_in) for policy in policies], changes)
    for policy in policies:
        last, current = engine.book.rules[policy.rule].set_aside_for, engine.catalog.current
        if last and current and current > last:
            cause = f"The cluster runs Kubernetes {current} already, and refuses {policy.kept_in}."
            step = "Delete the policy, and what applies it."
        elif place := appliers.places.get(absolute(policy.kept_in)):
            cause = f"{place} still applies {policy.kept_in}, and the target refuses it."
            step = (
                f"Take it out there once no cluster enforces the policy. If only older clusters get {place}, "
                f"say so there with the comment `kubefix: target={last}`."
            )
        else:
            continue
        yield replace(
            policy, safety=Safety.MANUAL, fixed=False, message=cause, next_step=step, kept_in="", replacement=None
        )


class _Appliers:
    """Reads the repositories around some policies, as the changes leave them."""

    def __init__(self, policies: list[Path], changes: list[Change]) -> None:
        self._disk = Workspace()  # where the policies go, even those from standard input
        self.places: dict[Path, str] = {}  # by policy
        self._policies = {absolute(path) for path in policies if str(path) != "-"}
        changed = {absolute(change.path): change.after or b"" for change in changes}
        for root in {self._disk.project_of(path.parent) for path in self._policies}:
            self._root = root
            files = [path for path in self._disk.walk(root) if path not in self._policies]
            self._by_name: dict[str, list[Path]] = {}
            for path in (*files, *self._policies):
                self._by_name.setdefault(path.name, []).append(path)
            for path in (path for path in files if not _APPLIES_NOTHING.search(path.name)):
                self._read(path, decode(changed[path]) if path in changed else self._disk.text(path))

    def _read(self, path: Path, text: str) -> None:
        line = 1
        for document in _SEPARATOR.split(text) if "\0" not in text else ():
            is_yaml = path.suffix in (".yaml", ".yml") or path.name in _KUSTOMIZATIONS
            if not (is_yaml and _EXCUSE.search(document)):
                for offset, policy in (*self._synced(document, text), *self._named(path, document)):
                    self.places.setdefault(policy, f"{Path(os.path.relpath(path)).as_posix()}:{line + offset}")
            line += document.count("\n")

    def _named(self, path: Path, text: str) -> Iterator[tuple[int, Path]]:
        """Files that a script, a task or a list of resources names, and folders that kubectl gets."""
        if not ("-f" in text or "-Rf" in text or "*" in text or any(each.name in text for each in self._policies)):
            return
        lines, command = text.split("\n"), ""
        for number, whole in enumerate(lines):
            line = _VARIABLE.sub("$", _COMMENT.sub("", whole[:1000]))
            command = (command if command.rstrip().endswith("\\") else "") + line
            if _EXCUSE.search(whole + lines[number - 1] * bool(number)) or re.search(
                r"\b(?:delete|rm|kubefix|exclude|ignore)\b", command
            ):
                continue
            applies = _APPLY.search(command) or re.search(r"fileset|fileglob|k8s_yaml|\bfor \w+ in\b", command)
            for name in _FILE.findall(line):
                if "*" not in name:
                    yield from ((number, policy) for policy in self._policies & self._nearest(path, name))
                elif applies:
                    folder, _, glob = name.rpartition("/")
                    inside = self._in_folder(path, folder, is_recursive="**" in name)
                    yield from ((number, policy) for policy in inside if fnmatch(policy.name, glob))
            for name in _ARGUMENT.findall(line) if applies else ():
                is_recursive = re.search(r"\s-R|--recursive", command) is not None
                if name.strip('"') not in ("-", "$"):
                    yield from ((number, each) for each in self._in_folder(path, name.replace('"', ""), is_recursive))

    def _nearest(self, path: Path, name: str) -> set[Path]:
        """The files that a name may mean, where the folder that it starts from is not known."""
        tail = _tail(name)
        exact = {absolute(base / name.lstrip("$/")) for base in (path.parent, self._root)}
        files = [file for file in self._by_name.get(Path(tail).name, ()) if f"{file}".endswith(f"/{tail}")]
        if not exact.isdisjoint(files) or path.name in _KUSTOMIZATIONS:
            return exact if path.name not in _KUSTOMIZATIONS else {absolute(path.parent / name)}
        nearness = {file: len(os.path.commonpath([file, path])) for file in files}
        return {file for file in files if nearness[file] == max(nearness.values())}

    def _in_folder(self, path: Path, name: str, is_recursive: bool) -> Iterator[Path]:
        name = name.replace("**", "").rpartition("$")[2].strip("/")
        folders = {
            absolute(base / name) for base in (path.parent, self._root) if name not in ("", ".") or base == path.parent
        }
        for policy in self._policies:
            if not folders.isdisjoint(policy.parents if is_recursive else [policy.parent]):
                yield policy

    def _synced(self, text: str, file: str) -> Iterator[tuple[int, Path]]:
        """Flux applies all that lies below its path, and Argo CD what lies in it, unless a kustomization chooses."""
        if "kustomize.toolkit.fluxcd.io" not in text and "argoproj.io" not in text:
            return
        try:
            roots = [document.root for document in read_yaml(text)]
        except ParseError:
            return
        for root in roots:
            is_flux = text_at(root, "kind") == "Kustomization"
            for source in _nodes(root, "spec") if is_flux else _argo_sources(root):
                name = text_at(source, "path") or ("." if is_flux and self._is_own(source, file) else None)
                is_recursive = is_flux or any(map(_is_true, _nodes(source, "directory.recurse")))
                for policy in self._policies if name else ():
                    if self._is_synced(policy, absolute(self._root / (name or "").lstrip("/")), is_recursive, source):
                        yield text.count("\n", 0, max(0, text.find("path:", source.start))), policy

    def _is_own(self, spec: Node, file: str) -> bool:
        """Whether a Flux source may be this repository. One that stands beside its user often is another's."""
        name = text_at(spec, "sourceRef", "name")
        sources = (text for text in _SEPARATOR.split(file) if re.search(rf"name: \W?{re.escape(name or '')}\b", text))
        others = re.findall(r"url: .*/([\w.-]+?)(?:\.git)?\W*$", "".join(sources), re.MULTILINE)
        own = self._root.name + self._disk.text(self._root / ".git" / "config")
        return name == "flux-system" or bool(name and all(other in own for other in others))

    def _is_synced(self, policy: Path, folder: Path, is_recursive: bool, source: Node) -> bool:
        if folder not in (policy.parents if is_recursive else [policy.parent]):
            return False
        between = (parent for parent in policy.parents if parent.is_relative_to(folder))
        if any(self._disk.is_file(parent / name) for parent in between for name in _KUSTOMIZATIONS):
            return False
        name = policy.relative_to(folder).as_posix()
        include, exclude = (text_at(source, "directory", key) or "" for key in ("include", "exclude"))
        is_included, is_excluded = (
            any(fnmatch(name, glob.strip()) for glob in globs.strip("{}").split(","))
            for globs in (include or "*", exclude)
        )
        return is_included and not is_excluded


def _tail(name: str) -> str:
    """A path without the variables and the steps upwards that it starts with."""
    return re.sub(r"\A(?:.*\$|.*\.\./|\./)*/*", "", name)


def _nodes(root: Node, *paths: str) -> Iterator[Node]:
    return (entry.value for path in paths for entry in select(root, parse_path(path), lenient=True))


def _argo_sources(root: Node) -> Iterator[Node]:
    return _nodes(
        root, *(f"{spec}.{key}" for spec in ("spec", "spec.template.spec") for key in ("source", "sources[]"))
    )


def _is_true(node: Node) -> bool:
    return getattr(node, "value", None) is True
