"""Times kubefix beside kubectl-convert and the bare C parser, in one run.

    python benchmarks/speed.py [FOLDER]

Without a folder it generates manifests. Of a folder it takes ten copies of the files that kubectl-convert accepts.
kubectl-convert comes from PATH or from `.ci/tools`.
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from manifests import conditional_env, conditional_paths, custom_resource_definition, generate, long_list, overlay_chain

import kubefix

KUBEFIX = [sys.executable, "-m", "kubefix"]
TARGET = "--target=1.34"
TOOLS = Path(os.environ.get("KUBEFIX_TOOLS", Path.home() / ".cache" / "kubefix-tools"))
DRAIN = """
import pathlib, sys
from _ruamel_yaml import CParser
for path in pathlib.Path(sys.argv[1]).rglob("*.*"):
    parser = CParser(path.read_text())
    while parser.get_event():
        pass
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def cost(command: list[str | Path], codes: Iterable[int] = (0, 1)) -> Cost:
    started = time.perf_counter()
    environment = {**os.environ, "KUBECONFIG": os.devnull}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in codes:
        sys.exit(f"{command} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def compare(title: str, ours: list[str | Path], peer: list[str | Path], rounds: int = 5) -> None:
    """The two take turns, and each counts with its best round."""
    mine, theirs = map(min, zip(*((cost(ours), cost(peer)) for _ in range(rounds)), strict=True))
    times = f"{mine.seconds:.2f} s, {mine.megabytes:.0f} MB | {theirs.seconds:.2f} s, {theirs.megabytes:.0f} MB"
    print(f"| {title} | {times} | {mine.seconds / theirs.seconds:.2f} |", flush=True)


def write(folder: Path, texts: Iterable[str]) -> Path:
    return write_files(folder, {f"{index // 100}/{index}.yaml": text for index, text in enumerate(texts)})


def write_files(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def accepted(folder: Path, convert: list[str | Path]) -> list[str]:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml", ".json"))
    return [path.read_text() for path in files if not subprocess.run([*convert, path], capture_output=True).returncode]


def main() -> None:
    program = shutil.which("kubectl-convert", path=f"{TOOLS / '1.34' / 'bin'}{os.pathsep}{os.environ['PATH']}")
    convert: list[str | Path] = [
        program or sys.exit("kubectl-convert is missing: run .ci/tools"),
        "--local",
        "-R",
        "-f",
    ]
    compileall.compile_dir(Path(kubefix.__file__).parent, quiet=1)  # as an installation does
    texts = accepted(Path(sys.argv[1]), convert) if sys.argv[1:] else list(generate(570))
    dry_run: list[str | Path] = [*KUBEFIX, "rewrite", "--dry-run", TARGET]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        tenth, tree, clean = write(root / "tenth", texts), write(root / "tree", texts * 10), root / "clean"
        cost([*KUBEFIX, "rewrite", TARGET, "--unsafe", shutil.copytree(tree, clean)])
        small = write(root / "small", generate(1)) / "0" / "0.yaml"
        bundles = [write(root / f"bundle{size}", ["---\n".join(generate(size))]) for size in (5000, 500)]
        definitions = [write(root / f"crd{size}", [custom_resource_definition(size)]) for size in (20_000, 2000)]
        print(f"{len(texts) * 10} files, {sum(map(len, texts)) / 1e5:.1f} MB, {os.cpu_count()} cores\n")
        print("| Work | kubefix | Peer | Ratio |\n|---|--:|--:|--:|")
        compare("Dry run of the tree, beside kubectl-convert", [*dry_run, tree], [*convert, tree])
        compare("One small file, beside kubectl-convert", [*dry_run, small], [*convert, small], rounds=15)
        drain: list[str | Path] = [sys.executable, "-c", DRAIN, clean]
        compare("`check` of the migrated tree, beside the C parser", [*KUBEFIX, "check", TARGET, clean], drain)
        for title, (large, little) in (("files", (tree, tenth)), ("documents", bundles), ("CRD", definitions)):
            compare(f"Ten times the {title}, beside a tenth", [*dry_run, large], [*dry_run, little])
        for title, files, size in (
            ("conditional Ingress paths", conditional_paths, 100),
            ("conditional `env` entries", conditional_env, 200),
            ("overlays in a chain", overlay_chain, 100),
        ):
            large, little = (write_files(root / f"{files.__name__}{n}", files(n)) for n in (size * 10, size))
            compare(f"{size * 10:,} {title}, beside {size}", [*dry_run, large], [*dry_run, little], 15)
        refused = write_files(root / "refused", long_list(3_100_000))
        drain = [sys.executable, "-c", DRAIN, refused]
        compare("Refusing a file past the limit of items, beside the C parser", [*dry_run, refused], drain)


if __name__ == "__main__":
    main()
