"""What the architecture promises of the code."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import grimp

from tests.support.run import ROOT

MODULES = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text()) for path in ROOT.glob("kubefix/**/*.py")}
DISK_CALLS = {
    *("open", "FileIO", "read_text", "read_bytes", "write_text", "write_bytes", "iterdir", "glob", "rglob", "scandir"),
    *("exists", "lexists", "is_dir", "isdir", "isfile", "find_files", "listdir"),
}


def nodes(kind, *folders):
    chosen = (each for each in MODULES.items() if each[0].startswith(tuple(f"kubefix/{name}" for name in folders)))
    return [(name, node) for name, tree in chosen for node in ast.walk(tree) if isinstance(node, kind)]


def test_no_two_classes_share_a_name():
    names = Counter(node.name for _, node in nodes(ast.ClassDef, ""))

    assert [name for name, count in names.items() if count > 1] == []


def test_hosts_read_only_through_the_workspace():
    calls = ((name, ast.unparse(node.func)) for name, node in nodes(ast.Call, "hosts/", "plan/"))
    own = ("BUNDLED", "tarfile.", "gzip.", "workspace.")
    direct = [each for each in calls if each[1].split(".")[-1] in DISK_CALLS and not any(w in each[1] for w in own)]

    assert direct == []


def test_one_place_reads_the_flags_for_unsafe_fixes():
    uses = nodes(ast.Attribute, "hosts/", "plan/", "engine/", "run/")
    readers = {name for name, node in uses if ast.unparse(node).endswith("settings.unsafe")}

    assert readers == {"kubefix/engine/engine.py"}


def test_no_import_circle_even_through_a_late_import():
    graph = grimp.build_graph("kubefix", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}

    assert set(TopologicalSorter(imports).static_order()) == graph.modules
