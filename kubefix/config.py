"""`.kubefix.toml`. It comes with a repository, so it is untrusted: nothing in it may reach outside its tree."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Any

from kubefix.errors import UsageError, did_you_mean
from kubefix.settings import FailOn, Format, PinDefaults, Settings
from kubefix.syntax.encoding import decode

CONFIG_NAME = ".kubefix.toml"
CONFIG_VERSION = 1
Flags = dict[str, Any]  # the options that were given, by their field of `Settings`

# A type in a list stands for one value of it, or many.
KEYS: dict[str, Any] = {
    "target": [str],
    "current": [str],
    "kinds": [Path],
    "unsafe": bool,
    "unsafe-rule": [str],
    "bump-charts": bool,
    "pin-defaults": PinDefaults,
    "psp-dir": Path,
    "gateway": str,
    "select": [str],
    "ignore": [str],
    "exclude": [str],
    "rules": [Path],
    "jobs": int,
    "fail-on": FailOn,
    "format": Format,
}
_REACH_OUTSIDE = ("cluster", "context", "kubeconfig", "push", "pr")
_WANTED = {str: "text in quotes", Path: "a path in quotes", bool: "true or false", int: "a whole number from 1"}


class _BadValue(Exception):
    """The text completes a sentence that starts with the key."""


def find_config(path: Path) -> Path | None:
    """The nearest file at or above a path, within its git repository."""
    real = Path(os.path.realpath(path))
    for folder in (real, *real.parents):
        if os.path.lexists(folder / CONFIG_NAME):
            return folder / CONFIG_NAME
        if os.path.lexists(folder / ".git"):
            break
    return None


def settings_for(path: Path, flags: Flags) -> Settings:
    return settings_from(find_config(path), flags)


def settings_from(config: Path | None, flags: Flags) -> Settings:
    """A flag replaces the file's value whole."""
    values = _read(config) if config else {}
    if config and "exclude" in values and "exclude" not in flags:
        values["exclude_from"] = config.parent
    if flags.get("unsafe") is False:
        values.pop("unsafe_rule", None)
    return Settings(**(values | flags), config=config, flags=flags)


def is_in_tree(path: Path, root: Path) -> bool:
    """Whether a path, with its links followed, is under `root` and is none of git's own."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(root) and ".git" not in map(str.lower, real.relative_to(root).parts)


def _read(config: Path) -> Flags:
    name = os.path.relpath(config)
    root = next((folder for folder in config.parents if os.path.lexists(folder / ".git")), config.parent)
    if not (config.is_file() and is_in_tree(config, root)):
        raise UsageError(f"{name}: it must be a regular file in its own tree.")
    table = _parse(config, name)
    version = table.pop("version", CONFIG_VERSION)
    if str(version) != str(CONFIG_VERSION):
        raise UsageError(f"{name}: it has version {version!r}, and this kubefix reads version {CONFIG_VERSION}.")
    values = {}
    for key, value in table.items():
        if key in _REACH_OUTSIDE:
            raise UsageError(f"{name}: {key!r} reaches outside the tree, so only --{key} can set it.")
        if key not in KEYS:
            hint = did_you_mean(key, [*KEYS, "version"]) or f" The keys are {', '.join(KEYS)}."
            raise UsageError(f"{name}: unknown key {key!r}.{hint}")
        try:
            values[key.replace("-", "_")] = _value(value, KEYS[key], config.parent, root)
        except _BadValue as error:
            raise UsageError(f"{name}: {key!r} {error}.") from None
    for key, exists, noun in (("kinds", os.path.exists, "file"), ("rules", os.path.isdir, "folder")):
        for path in values.get(key, ()):
            if not exists(path):
                raise UsageError(f"{name}: {key!r} names no {noun}: {os.path.relpath(path)}.")
            if not all(is_in_tree(inner, root) for inner in path.rglob("*") if inner.is_symlink()):
                raise UsageError(f"{name}: {key!r} names a folder with a link that leaves the tree.")
    if "psp_dir" in values:  # it appears in findings
        values["psp_dir"] = Path(os.path.relpath(values["psp_dir"]))
    return values


def _parse(config: Path, name: str) -> dict[str, Any]:
    import tomllib

    try:
        # As a number, the release 1.30 would be 1.3.
        return tomllib.loads(decode(config.read_bytes()), parse_float=str)
    except OSError as error:
        raise UsageError(f"{name}: cannot read: {str(error.strerror).lower()}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name}: not valid TOML: {error}.") from None


def _value(value: Any, kind: Any, folder: Path, root: Path) -> Any:
    if isinstance(kind, list):
        return tuple(_value(item, kind[0], folder, root) for item in (value if isinstance(value, list) else [value]))
    if issubclass(kind, StrEnum):
        if value not in list(kind):
            raise _BadValue(f"must be one of {', '.join(kind)}")
        return kind(value)
    if type(value) is not (str if kind is Path else kind) or (type(value) is int and value < 1):
        raise _BadValue(f"must be {_WANTED[kind]}")
    if kind is not Path:
        return value
    if "\0" in value or len(value) > 250 or not is_in_tree(folder / value, root):
        raise _BadValue(f"must name a path inside the tree, and {value!r} is none")
    return Path(os.path.realpath(folder / value))
