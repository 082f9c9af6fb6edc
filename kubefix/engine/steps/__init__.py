"""The few true algorithms, which a rule calls by name. Each is imported when first called."""

from importlib import import_module

from kubefix.engine.scope import NamedStep

NAMED_STEPS = {
    "binding-subjects": "bindings",
    "embedded-json": "embedded",
    "extend-grants": "grants",
    "grade": "grades",
    "infer-class": "classes",
    "infer-signer": "signers",
    "route-matchers": "matchers",
    "split-grants": "grants",
    "structural-schema": "schemas",
    "unserved-resources": "matches",
}


def named_step(name: str) -> NamedStep:
    step: NamedStep = getattr(import_module(f"{__name__}.{NAMED_STEPS[name]}"), name.replace("-", "_"))
    return step
