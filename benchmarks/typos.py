"""Measures typo repair on seeded mistakes, and on names that must stay. docs/benchmarks.md has the method.

Usage: python benchmarks/typos.py [SEED]
"""

import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kubefix.catalog.apis import KUBERNETES, group_of, join_api_version, version_of
from kubefix.catalog.known import known_groups, known_kinds
from kubefix.catalog.listing import Extent, Listing
from kubefix.engine.engine import Engine
from kubefix.findings import TYPO, Safety
from kubefix.run.engines import build_engine
from kubefix.settings import Settings

KEYBOARD = ("1234567890-", "qwertyuiop", "asdfghjkl;", "zxcvbnm,./")
COMPANIES = ("acme", "globex", "initech", "umbrella", "hooli", "vandelay", "stark", "wonka", "ibx", "my-org")
PRIVATE_GROUPS = (
    "{first}.{company}.com",
    "{first}.{company}.io",
    "{company}.io",
    "{company}-{group}",
    "{stem}.{company}.{suffix}",
    "{group}.{company}.com",
    "{first}.platform.{company}.dev",
    "{first}.{company}.internal",
)


def neighbour(chance, letter):
    """A key beside this one."""
    for y, row in enumerate(KEYBOARD):
        if (x := row.find(letter.lower())) >= 0:
            near = [keys[max(0, x - 1) : x + 2] for keys in KEYBOARD[max(0, y - 1) : y + 2]]
            key = chance.choice("".join(near).replace(letter.lower(), ""))
            return key.upper() if letter.isupper() else key
    return letter


SLIPS = {
    "dropped key": lambda chance, word, at: word[:at] + word[at + 1 :],
    "doubled key": lambda chance, word, at: word[: at + 1] + word[at:],
    "extra key": lambda chance, word, at: word[:at] + neighbour(chance, word[at]) + word[at:],
    "wrong key": lambda chance, word, at: word[:at] + neighbour(chance, word[at]) + word[at + 1 :],
    "swapped keys": lambda chance, word, at: word[:at] + word[at : at + 2][::-1] + word[at + 2 :],
    "letter case": lambda chance, word, at: word[:at] + word[at].swapcase() + word[at + 1 :],
}


def slips(chance, api_version, kind):
    """One of each sort, at any place in the apiVersion or the kind."""
    for sort, slip in SLIPS.items():
        at = chance.randrange(len(api_version) + len(kind))
        if at < len(api_version):
            yield sort, slip(chance, api_version, at), kind
        else:
            yield sort, api_version, slip(chance, kind, at - len(api_version))


def mistakes(chance, api_version, kind):
    labels, version = group_of(api_version).split("."), version_of(api_version)
    if len(labels) > 1:
        at = chance.randrange(len(labels))
        groups = {
            "missing label": labels[:at] + labels[at + 1 :],
            "extra label": [*labels[:at], chance.choice(("k8s", "api")), *labels[at:]],
            "wrong suffix": [*labels[:-1], chance.choice(("io", "com", "org", "dev"))],
            "missing group": [],
        }
        yield from ((sort, join_api_version(".".join(group), version), kind) for sort, group in groups.items())


def cluster_with(engine, resources):
    listing = Listing("the cluster", Extent.ADD_ONS, tuple(resources), has_all_versions=True)
    return Engine(engine.book, replace(engine.catalog, listings=(listing,)), engine.settings)


def served_names(engine):
    catalog = engine.catalog
    built_in = [
        name
        for name, api in catalog.apis.items()
        if api.project == KUBERNETES and api.use == "stored" and api.is_served(catalog.target)
    ]
    add_ons = [(join_api_version(r.group, v), r.kind) for r in known_kinds().values() for v in sorted(r.versions)]
    return [name for name in built_in + add_ons if not engine.naming.names.is_exempt(*name)]


def outcome(engine, written, meant):
    """What `kubefix rewrite` does to a name. Only a safe repair is applied."""
    verdict = engine.naming.verdict(*written)
    if verdict is None or verdict.remark.rule != TYPO:
        return "left"
    if verdict.remark.safety is not Safety.SAFE:
        return "suggested"
    return "repaired" if (verdict.api_version, verdict.kind) == meant else "wrong"


def positives(engine, chance, make, every):
    """The cluster serves every known kind, so all look-alikes compete."""
    engine = cluster_with(engine, known_kinds().values())
    names = served_names(engine)
    real = {*names, *engine.catalog.apis}
    for meant in names[::every]:
        for sort, *written in make(chance, *meant):
            if tuple(written) not in real:
                yield sort, tuple(written), outcome(engine, written, meant)


def look_alikes(engine, every, is_listed):
    """A real group with the kinds of its two nearest groups, on a cluster that has all groups but this one."""
    by_group = defaultdict(list)
    for resource in known_kinds().values():
        by_group[resource.group].append(resource)
    groups = sorted(group for group in known_groups() if "." in group and (is_listed or group not in by_group))
    for group in groups[::every]:
        others = [other for other in by_group if other != group]
        lacking = cluster_with(engine, (resource for other in others for resource in by_group[other]))
        if not is_listed:
            lacking.naming.names.groups -= {group}
        for near, *_ in process.extract(group, others, scorer=OSA.distance, limit=2):
            for resource in by_group[near][:3]:
                written = (f"{group}/{min(resource.versions)}", resource.kind)
                yield (
                    f"real group{', unknown to the tables' * (not is_listed)}",
                    written,
                    outcome(lacking, written, None),
                )


def private_groups(engine, chance, every):
    engine = cluster_with(engine, known_kinds().values())
    for api_version, kind in served_names(engine)[::every]:
        group = group_of(api_version) or "core"
        stem, _, suffix = group.rpartition(".") if "." in group else (group, "", "io")
        for pattern in PRIVATE_GROUPS:
            parts = {"first": group.split(".")[0], "group": f"{stem}.{suffix}", "stem": stem, "suffix": suffix}
            written = (f"{pattern.format(company=chance.choice(COMPANIES), **parts)}/{version_of(api_version)}", kind)
            yield "invented private group", written, outcome(engine, written, None)


def measure(seed, every=1):
    """Lists of (sort, written name, outcome), by section. `every` thins the names out."""
    engine, chance = build_engine(Settings()), random.Random(seed)
    return {
        "single slips": list(positives(engine, chance, slips, every)),
        "larger mistakes": list(positives(engine, chance, mistakes, every)),
        "must stay": [*look_alikes(engine, every, True), *private_groups(engine, chance, every)],
        "held out": list(look_alikes(engine, every, False)),
    }


def main(seed):
    outcomes = ("repaired", "suggested", "left", "wrong")
    print(f"{'':36}{'names':>7}" + "".join(f"{name:>10}" for name in outcomes))
    for section, results in measure(seed).items():
        rows = {section: Counter(result for _, _, result in results)}
        for sort, _, result in results:
            rows.setdefault(f"  {sort}", Counter())[result] += 1
        for name, counts in rows.items():
            share = f"{counts['repaired'] / counts.total():8.1%}" if counts["repaired"] else ""
            print(f"{name:36}{counts.total():7}" + "".join(f"{counts[each]:10}" for each in outcomes) + share)
        for written in (written for _, written, result in results if result == "wrong"):
            print("    wrong:", *written)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
