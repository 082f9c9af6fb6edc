"""Finds the failures in pasted text."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from kubefix.catalog.apis import group_of, version_of
from kubefix.catalog.known import kind_of_plural
from kubefix.explain import wordings
from kubefix.explain.cleaning import unescaped, without_borders, without_prefixes
from kubefix.explain.model import Client, Failure, Form, Mention

_REACH = 1500  # how far from a failure its details may stand
_VERSION = r"v\d\w*"


def find_failures(text: str) -> dict[Failure, list[Mention]]:
    """Each distinct failure, in the order of the text, with all its occurrences."""
    text = without_borders(unescaped(text))
    found = _failures(text)
    seen = {(failure.kind, failure.api) for failure in found}
    # A message that was wrapped under a prefix on every line reads whole only without it.
    found |= {key: value for key, value in _failures(without_prefixes(text)).items() if (key.kind, key.api) not in seen}
    # A message without a kind often only repeats one that has it.
    named = {api for failure in found if failure.kind for api in (failure.api, failure.group) if api}
    if any(failure.form is Form.STORED_RELEASE for failure in found):
        found.pop(Failure(None, None, None, Form.UNINSTALL), None)
    # A warning adds nothing to an error about the same API.
    for failure in [each for each in found if each.form is not Form.WARNING]:
        found.pop(replace(failure, form=Form.WARNING), None)
    return {failure: mentions for failure, mentions in found.items() if _adds_to(named, failure)}


def _adds_to(named: set[str], failure: Failure) -> bool:
    return bool(failure.kind) or failure.form is Form.STORED_VERSION or failure.api not in named


def _failures(text: str) -> dict[Failure, list[Mention]]:
    found: dict[Failure, list[Mention]] = {}
    headings = list(wordings.HEADING.finditer(text))
    previous_end = 0
    for start, end, failure, mention in sorted(_occurrences(text), key=lambda occurrence: occurrence[:2]):
        low = max(0, start - _REACH)
        above = text[max(low, text.rfind("Error:", low, start)) : start]
        lead = text[max(start - len(above), previous_end) : start]
        if (flux := wordings.FLUX_OBJECT.search(lead)) and failure.kind in (None, flux["kind"]):
            failure, mention = replace(failure, kind=flux["kind"]), Mention(Client.FLUX, flux["name"])
        mention = _with_object(mention, lead)
        # Helm has no file to name, so a failure that names one is another client's.
        index = bisect_left(headings, start, key=lambda heading: heading.start())
        if index and headings[index - 1]["stored"] and failure.form is Form.REFUSED and not mention.file:
            failure = replace(failure, form=Form.STORED_RELEASE)
        mention = _with_terraform(mention, above, text[end : end + _REACH].partition("Error:")[0])
        if installed := wordings.INSTALLED.match(text, end):
            mention = replace(mention, installed=installed[1])
        found.setdefault(failure, []).append(mention)
        previous_end = end
    return found


def _occurrences(text: str) -> Iterator[tuple[int, int, Failure, Mention]]:
    for pattern, form, client in wordings.FAILURES:
        for match in pattern.finditer(text):
            values = wordings.values_of(match)
            if "go_type" in values and (resource := wordings.RESOURCE.match(text, match.end())):
                values["group"] = resource[1]
            failure, name = _named(values)
            if form is Form.WARNING and not re.fullmatch(_VERSION, failure.version or ""):
                continue  # another tool's warning
            if failure.kind != "" and (failure.kind or failure.api or failure.group is None):
                yield *match.span(), replace(failure, form=form), Mention(client, name, values.get("file", ""))
    for match in wordings.UNKNOWN_TYPES.finditer(text):
        listed = wordings.UNKNOWN_TYPE.match(text, match.end())
        while listed:
            kind, _, group = listed[1].replace("\n", "").rstrip(".").partition(".")
            yield *listed.span(), Failure(kind, group, None), Mention(Client.GITLAB_AGENT)
            listed = wordings.UNKNOWN_TYPE.match(text, listed.end()) if listed[2] else None


def _named(values: dict[str, str]) -> tuple[Failure, str]:
    """The API and the object's name, from whichever way a tool spells them."""
    kind, group, version = values.get("kind"), values.get("group"), values.get("version")
    api, name = values.get("api"), values.get("name", "").rstrip(".").rpartition("/")[2]
    if "path" in values:
        api, _, kind = values["path"].rpartition("/")
    elif "dotted" in values:  # apiVersion.Kind
        api, _, kind = values["dotted"].rpartition(".")
    elif "go_type" in values:  # package.Kind
        package, _, kind = values["go_type"].rpartition(".")
        version = package if re.fullmatch(_VERSION, package) else None
        kind = kind if version and kind != "PartialObjectMetadata" else None
    elif "group_kind" in values:
        group, _, kind = values["group_kind"].rpartition("/")
    elif "patched" in values:  # Kind.version.group/name.namespace
        what, _, name = values["patched"].replace("[noGrp]", "").partition("/")
        kind, version, group = [*what.split(".", 2), "", ""][:3]
        name = name.rpartition(".")[0] or name
    elif "old_id" in values:  # group_version_Kind
        group, version, kind = ["", "", *values["old_id"].rsplit("_", 2)][-3:]
    elif "crd" in values:  # plural.group
        values["plural"], _, group = values["crd"].partition(".")
    elif kind and api and re.fullmatch(_VERSION, kind):  # as in "Alert v1beta1 is deprecated"
        kind, api = api, kind
    if api is not None:
        group, version = group_of(api.strip()), version_of(api.strip()).rstrip(".")
    if "plural" in values:
        kind = kind_of_plural(group or "", values["plural"]) or None
    return Failure(kind, group, version or None, plural=values.get("plural", "")), name


def _with_object(mention: Mention, lead: str) -> Mention:
    match = wordings.OBJECT.search(lead) or wordings.OLD_OBJECT.search(lead)
    if match is None:
        return mention
    values = wordings.values_of(match)
    return replace(mention, name=values.get("name", ""), file="" if values["file"] == "STDIN" else values["file"])


def _with_terraform(mention: Mention, above: str, below: str) -> Mention:
    """Terraform puts the address under the heading. The heading may be the failure itself."""
    is_above = wordings.SOURCE.search(above) or wordings.ADDRESS.search(above) or "Error:" not in above
    block = above if is_above else below
    if address := wordings.ADDRESS.search(block):
        mention = replace(mention, address=address[1])
    if source := wordings.SOURCE.search(block):
        mention = replace(mention, file=source[1], line=int(source[2]))
    is_plan = "kubernetes_manifest." in mention.address or wordings.PLAN_HEADING.search(above)
    return replace(mention, client=Client.KUBERNETES_PROVIDER) if is_plan else mention
