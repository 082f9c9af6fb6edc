"""The finding for a type or a class that stands for one outdated API."""

from dataclasses import replace

from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety


def bound_to(route: Route, rule: str, name: str, kind: str, position: int) -> Remark:
    return replace(
        route.remark,
        rule=rule,
        safety=Safety.NOTE if route.remark.safety is Safety.NOTE else Safety.MANUAL,
        message=f"{name} is bound to an outdated API: {route.remark.message}",
        position=position,
        subject=kind,
    )
