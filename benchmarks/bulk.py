"""Times `kubefix bulk` beside plain git and one `kubefix rewrite`, and compares its memory for two sizes of fleet.

Run it with the Python that has kubefix: python benchmarks/bulk.py [REPOSITORIES]
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KUBEFIX = [sys.executable, "-m", "kubefix"]
TARGET = "--target=1.34"
ROUNDS = 3
DEPLOYMENT = """\
apiVersion: {api}
kind: Deployment
metadata:
  name: {name}
spec:
  replicas: 2  # one for each zone
  selector:
    matchLabels:
      app: {name}
  template:
    metadata:
      labels:
        app: {name}
    spec:
      containers:
        - name: {name}
          image: registry.example.com/{name}:1.0
"""
INGRESS = """\
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: {name}
spec:
  rules:
    - host: {name}.example.com
      http:
        paths:
          - path: /
            backend:
              serviceName: {name}
              servicePort: 80
"""
SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\nspec:\n  ports:\n    - port: 80\n"


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def generate(folder, count):
    """Bare repositories with two to six services each: three manifests and five other files a service."""
    chance = random.Random(7)
    for number in range(count):
        source = folder / "sources" / f"repo-{number}"
        for name in (f"app-{number}-{service}" for service in range(chance.randint(2, 6))):
            api = chance.choice(["extensions/v1beta1", "apps/v1beta2", "apps/v1"])
            files = {"deployment.yaml": DEPLOYMENT, "ingress.yaml": INGRESS, "service.yaml": SERVICE}
            files |= {f"part_{part}.go": f"// Part {part} of {name}.\n" * 100 for part in range(5)}
            (source / name).mkdir(parents=True)
            for file, text in files.items():
                (source / name / file).write_text(text.format(api=api, name=name))
        git("init", "--initial-branch=main", source)
        git("-C", source, "add", ".")
        git("-C", source, "commit", "--message=Start")
        git("clone", "--bare", source, folder / f"repo-{number}.git")
    return [(folder / f"repo-{number}.git").as_uri() for number in range(count)]


def measured(*arguments):
    """kubefix's seconds, the peak memory of its largest process in MB, and its JSON report."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen([*KUBEFIX, *arguments, TARGET, "--format=json"], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0
        output.seek(0)
        return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), json.load(output)["summary"]


def baseline(urls, folder):
    started = time.perf_counter()
    for number, url in enumerate(urls):
        git("clone", url, folder / str(number))
        (folder / str(number) / "change.txt").write_text("One change.\n")
        git("-C", folder / str(number), "add", "change.txt")
        git("-C", folder / str(number), "commit", "--message=Change")
    git_seconds = time.perf_counter() - started
    seconds, _, summary = measured("rewrite", folder)
    return git_seconds, seconds, summary["fixed"]


def bulk(urls, folder, *options):
    seconds, memory, summary = measured("bulk", *urls, "--output", folder, *options)
    assert summary["statuses"]["fixed"] == len(urls)
    return seconds, memory, sum(tally["fixed"] for tally in summary["rules"].values())


def one_round(urls):
    with tempfile.TemporaryDirectory() as name:
        git_seconds, rewrite_seconds, fixed = baseline(urls, Path(name, "plain"))
        seconds, memory, fixed_in_bulk = bulk(urls, Path(name, "all"))
        assert fixed_in_bulk == fixed
        serial_seconds = bulk(urls, Path(name, "serial"), "--jobs=1")[0]
        small_memory = bulk(urls[: len(urls) // 10], Path(name, "few"))[1]
    return git_seconds, rewrite_seconds, seconds, serial_seconds, small_memory, memory


def main(count):
    os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    os.environ |= {f"GIT_{role}_{part}": "bench" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    print(f"{count} repositories, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, median of {ROUNDS} rounds")
    with tempfile.TemporaryDirectory() as name:
        urls = generate(Path(name), count)
        rounds = [one_round(urls) for _ in range(ROUNDS)]
    git_seconds, rewrite_seconds, seconds, serial, small, large = map(statistics.median, zip(*rounds, strict=True))
    peer = git_seconds + rewrite_seconds
    print(f"git clone and commit {git_seconds:.1f} s + kubefix rewrite {rewrite_seconds:.1f} s = {peer:.1f} s")
    print(f"kubefix bulk           {seconds:.1f} s, {seconds / peer:.2f} times that")
    print(f"kubefix bulk --jobs 1  {serial:.1f} s, {serial / peer:.2f} times that")
    print(f"largest process: {small:.1f} MB for {count // 10} repositories, {large:.1f} MB for {count}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
