"""The options that `check`, `rewrite` and `bulk` share. Each is a field of `Settings`."""

import inspect
from collections.abc import Callable, Collection
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from kubefix.config import Flags
from kubefix.settings import FailOn, PinDefaults

Command = Callable[..., None]
_TARGET, _FIXES, _SCOPE = "Target", "Fixes", "Scope"


def _option(kind: Any, panel: str, metavar: str | None, description: str, *names: str, **more: Any) -> Any:
    return Annotated[kind | None, Option(*names, help=description, metavar=metavar, rich_help_panel=panel, **more)]


SHARED = {
    "target": _option(
        list[str],
        _TARGET,
        "RELEASE",
        "1.29, traefik=3.0 or latest. Repeatable. Default: the cluster's release, else the newest.",
    ),
    "current": _option(
        list[str],
        _TARGET,
        "RELEASE",
        "What runs today: 1.28 or flux=2.2. Fixes that it lacks are held back. Repeatable.",
    ),
    "kinds": _option(
        list[Path], _TARGET, "FILE", "A snapshot, CRDs or pasted kubectl output. Repeatable.", exists=True
    ),
    "cluster": _option(bool, _TARGET, None, "Ask the cluster of the current context what it serves.", "--cluster"),
    "context": _option(str, _TARGET, "NAME", "Ask the cluster of this kubeconfig context."),
    "kubeconfig": _option(Path, _TARGET, "FILE", "Ask the cluster that this kubeconfig names.", dir_okay=False),
    "unsafe": _option(bool, _FIXES, None, "Apply the unsafe fixes too.", "--unsafe/--no-unsafe"),
    "bump_charts": _option(bool, _FIXES, None, "Raise the version of each chart that changes.", "--bump-charts"),
    "unsafe_rule": _option(list[str], _FIXES, "ID", "Apply the unsafe fixes of one rule. Repeatable."),
    "pin_defaults": _option(PinDefaults, _FIXES, None, "Which changed defaults to write out. Default: runtime."),
    "psp_dir": _option(
        Path, _FIXES, "DIR", "Where PodSecurityPolicies go. Default: beside their source.", file_okay=False
    ),
    "gateway": _option(str, _FIXES, "NAMESPACE/NAME", "The Gateway for the routes that replace nginx Ingresses."),
    "select": _option(list[str], _SCOPE, "ID", "Run only these rules or packs; 'default' is the usual set."),
    "ignore": _option(list[str], _SCOPE, "ID", "Skip these rules or packs."),
    "exclude": _option(list[str], _SCOPE, "GLOB", "Skip paths, written as in .gitignore. Repeatable."),
    "rules": _option(list[Path], _SCOPE, "DIR", "Load your own rules. Repeatable.", exists=True, file_okay=False),
    "jobs": _option(int, _SCOPE, "N", "How many processes to use. Default: all cores on large runs.", min=1),
    "fail_on": _option(FailOn, _SCOPE, None, "What counts for exit code 1. Default: deprecated."),
}
_TAKE_COMMAS = ("unsafe_rule", "select", "ignore")


def with_options(*names: str) -> Callable[[Command], Command]:
    """For a command that takes only some of the shared options."""
    return partial(with_shared_options, names=names)


def with_shared_options(command: Command, names: Collection[str] = SHARED) -> Command:
    """Replaces a command's parameter `flags` by the shared options, and passes those in it that were given."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        flags: Flags = {}
        for name in names:
            value = arguments.pop(name)
            if name in _TAKE_COMMAS and value:
                value = [word.strip() for item in value for word in item.split(",") if word.strip()]
            if value is not None and value != []:
                flags[name] = tuple(value) if isinstance(value, list) else value
        command(flags=flags, **arguments)

    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "flags"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    shared = [inspect.Parameter(name, keyword, default=None, annotation=SHARED[name]) for name in names]
    wrapper.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
    return wrapper
