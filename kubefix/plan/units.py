"""Groups files into units of work: those that must be read, and changed, together."""


from kubefix.engine.engine import Engine
from kubefix.plan.aside import Shelf
from kubefix.plan.code import code_units
from kubefix.plan.manifests import plan_manifest
from kubefix.plan.model import Outcome, Source, Unreadable, unreadable
from kubefix.plan.unit import Unit
from kubefix.plan.walk import Found

MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")


def find_units(found: Found) -> list[Unit]:
    units = code_units(found)
    claimed = {path for unit in units for path in unit.files}
    manifests = (path for path in found.files if path.suffix.lower() in MANIFEST_SUFFIXES or path in found.named)
    return units + [Unit(_plan_file, (path,)) for path in manifests if path not in claimed]


def _plan_file(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    try:
        return plan_manifest(engine, Source.read(unit.files[0]), shelf)
    except Unreadable as error:
        return unreadable(unit.files[0], str(error))
