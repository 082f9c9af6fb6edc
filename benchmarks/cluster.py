"""Times `kubefix cluster check` beside `helm list` and one `helm get manifest` for each release, on a real API server.

Run it from the repository's root, with the programs of .ci/tools: python -m benchmarks.cluster [RELEASES]...
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from base64 import b64encode
from pathlib import Path

from benchmarks.bulk import DEPLOYMENT, INGRESS, SERVICE
from tests.cluster.support import Site, release_data, secret_for
from tests.support.apiserver import ApiServers

ROUNDS = 3
REVISIONS = 3
PER_NAMESPACE = 20


def store(site, name, is_old, chance):
    """Five services, 40 kB of templates that do not compress, and a history."""
    parts = (DEPLOYMENT, SERVICE, INGRESS) if is_old else (DEPLOYMENT, SERVICE, SERVICE)
    manifest = "".join("---\n" + text.format(api="apps/v1", name=f"{name}-{n}") for n in range(5) for text in parts)
    for number in range(1, REVISIONS + 1):
        release = release_data(
            name, site.namespace, manifest, number, "superseded" if number < REVISIONS else "deployed"
        )
        release["chart"]["templates"] = [{"name": "a", "data": b64encode(chance.randbytes(40_000)).decode()}]
        assert site.server.request("POST", site.secrets, secret_for(release))[0] == 201


def check(site, count):
    """Seconds, processor seconds, and the peak memory in MB."""
    command = [sys.executable, "-m", "kubefix", "cluster", "check", "--format=json", "--kubeconfig", site.kubeconfig]
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        summary = json.load(output)["summary"]
    assert (summary["read"]["releases"], summary["fixed"]) == (count, 5 * len(range(0, count, 2)))
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def helm(sites, count):
    started = time.perf_counter()
    releases = json.loads(sites[0].helm("helm4", "list", "--all-namespaces", f"--max={count}", "--output=json"))
    assert len(releases) == count
    by_name = {site.namespace: site for site in sites}
    for release in releases:
        by_name[release["namespace"]].helm("helm4", "get", "manifest", release["name"])
    return time.perf_counter() - started


def main(counts):
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; kubefix is the median of {ROUNDS} rounds")
    chance, sites, stored = random.Random(7), [], 0
    with tempfile.TemporaryDirectory() as name, ApiServers(Path(name)) as servers:
        for count in sorted(counts):
            for number in range(stored, count):
                if number % PER_NAMESPACE == 0:
                    sites.append(Site(servers["1.34"], Path(name)))
                store(sites[-1], f"app-{number}", number % 2 == 0, chance)
            stored = count
            seconds, own, memory = map(
                statistics.median, zip(*(check(sites[0], count) for _ in range(ROUNDS)), strict=True)
            )
            peer = helm(sites, count)
            print(
                f"{count} releases: kubefix {seconds:.1f} s ({own:.1f} s of its own), {memory:.0f} MB; "
                f"helm {peer:.1f} s, {peer / seconds:.0f} times that"
            )


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [100, 1000])
