"""Finds the failures in pasted text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kubefix.catalog.apis import group_of, version_of
from kubefix.catalog.known import kind_of_plural
from kubefix.explain.cleaning import unescaped, without_borders, without_prefixes
from kubefix.explain.model import Client, Failure, Form, Mention

_GAP = r"\s{0,200}"
_REACH = 1500  # how far from a failure its details may stand


def _wording(template: str) -> re.Pattern[str]:
    """A pattern for words that may be wrapped anywhere.

    `{name}` stands for a bare value and `{"name"}` for one in quotes; `<...>` holds a regular expression.
    """
    parts = []
    for regex, quoted, bare, letter in re.findall(r'<(.*?)>(?!>)|\{"(\w+)"\}|\{(\w+)\}|(\S)', template):
        if quoted:
            parts.append(
                rf"""(?:["'`]{{1,2}}(?P<{quoted}>[^"'`]{{0,400}}?)(?:["'`]|$(?![^"'`\s]{{0,1}}\s*[^"'`\s]{{0,99}}["'`])))"""
            )
        elif bare:
            parts.append(rf"(?P<{bare}>[\w./-]{{0,300}}(?:\n[ ]{{0,200}}[\w./-]{{1,300}}(?=[\]\",:]))?)")
        else:
            parts.append(regex or re.escape(letter))
    return re.compile(_GAP.join(parts), re.MULTILINE)


_NO_MATCHES = 'no matches for kind {"kind"} in'
_WORDINGS = [
    (_wording(template), form, client)
    for template, form, client in (
        (_NO_MATCHES + ' version<(?:s\\s?\\[)?> {"api"}', Form.REFUSED, None),
        (_NO_MATCHES + ' group {"group"}', Form.REFUSED, None),
        ("no matches for kind {kind}<\\b> in version<\\s>{api}", Form.REFUSED, None),
        ("no matches for {api}, Kind={kind}", Form.REFUSED, None),
        ("no matches for {api}, Resource={plural}", Form.REFUSED, None),
        ('no kind {"kind"} is registered for version {"api"}', Form.REFUSED, None),
        ('apiVersion {"api"} in {file} is not available', Form.REFUSED, None),
        ("server APIs: {api}: the server could not find the requested resource", Form.REFUSED, None),
        ("failed to discover server resources for group version {api}: the server could not", Form.REFUSED, None),
        ('failed to find API group {"group"}', Form.REFUSED, None),
        ("cannot select exact GV from REST mapper", Form.REFUSED, Client.KUBERNETES_PROVIDER),
        ("resource [{path}] isn<'{1,2}>t valid for cluster", Form.REFUSED, Client.KUBECTL_PROVIDER),
        ("Kubernetes API could not find {group_kind} for requested resource {name}", Form.REFUSED, Client.ARGO_CD),
        ('not find version {"version"} of {group_kind} for requested resource {name}', Form.REFUSED, Client.ARGO_CD),
        ("Resource not found in cluster: {path}:{name}", Form.NOT_FOUND, Client.ARGO_CD),
        ("not find the requested resource<'[^\\n]{0,300}?>kind={kind} name={name}", Form.NOT_FOUND, Client.ARGO_CD),
        ("no matches for Id {patched}", Form.PATCH, None),
        ("no matches for OriginalId {old_id}|<[^|\\s]{0,99}>|{name}", Form.PATCH, None),
    )
]  # fmt: skip
_UNKNOWN_TYPES = _wording('unknown resource type<s?>:<"?>')
_TYPE = re.compile(
    r"""[ ,]{0,4}\n?[ ]{0,200}([A-Z]\w{0,99})((?:\n?[\w.-]{1,300}(?=[",])|[\w.-]{0,300}){1,2})(?=(,)?)"""
)
_OBJECT = _wording('not found for name: {"name"} namespace: {"namespace"} from {"file"}')
_RECOGNIZE = _wording('unable to recognize {"file"}')
_FLUX = re.compile(r"\b(?P<kind>[A-Z]\w{0,99})/(?:[\w.-]{1,99}/)?(?P<name>[\w.:-]{1,253})\s+dry-run\s+failed")
_RELEASE = re.compile(
    r"(?P<stored>current\s+release\s+manifest|objects\s+for\s+delete)|from\s+(?:new\s+)?release\s+manifest"
)
_ADDRESS = re.compile(
    r"\bwith\s+((?:[\w-]{1,200}(?:\[[^\]\n]{0,200}\])?\.){1,30}[\w-]{1,300}(?:\[[^\]\n]{0,200}\])?)(?:,|\s+\()"
)
_SOURCE = re.compile(r"\bon\s+(\S{1,400}\.(?:tf|tofu|json))\s+line\s+(\d{1,9})")
_DECLARED = re.compile(r'in\s+resource\s+"(\w{1,99})"\s+"([\w-]{1,300})"')
_INSTALLED = re.compile(r'[.\s]{0,200}Version\s+"(\w{1,40})"\s+of')


def find_failures(text: str) -> dict[Failure, list[Mention]]:
    """Each distinct failure, in the order of the text, with all its occurrences."""
    text = without_borders(unescaped(text))
    found = _failures(text)
    # A message that was wrapped under a prefix on every line reads whole only without it.
    for failure, mentions in _failures(without_prefixes(text)).items():
        if not any((failure.kind, failure.api) == (other.kind, other.api) for other in found):
            found[failure] = mentions
    named = [failure for failure in found if failure.kind]
    return {
        failure: mentions
        for failure, mentions in found.items()
        if failure.kind or not any(failure.api in (other.api, other.group) for other in named)
    }


def _failures(text: str) -> dict[Failure, list[Mention]]:
    found: dict[Failure, list[Mention]] = {}
    previous_end = 0
    for start, end, failure, mention in sorted(_occurrences(text), key=lambda occurrence: occurrence[:2]):
        low = max(0, start - _REACH)
        heading = max(low, text.rfind("Error:", low, start))
        lead = text[max(heading, min(previous_end, start)) : start]
        if failure.form is Form.REFUSED and _is_stored_release(text, start):
            failure = replace(failure, form=Form.STORED_RELEASE)
        if (flux := _FLUX.search(lead)) and failure.kind in (None, flux["kind"]):
            failure, mention = replace(failure, kind=flux["kind"]), Mention(Client.FLUX, flux["name"])
        mention = _with_object(mention, lead)
        mention = _with_terraform(mention, text[heading:start], text[end : end + _REACH].partition("Error:")[0])
        if installed := _INSTALLED.match(text, end):
            mention = replace(mention, installed=installed[1])
        found.setdefault(failure, []).append(mention)
        previous_end = end
    return found


def _occurrences(text: str) -> Iterator[tuple[int, int, Failure, Mention]]:
    for pattern, form, client in _WORDINGS:
        for match in pattern.finditer(text):
            values = {key: re.sub(r"\s*\n\s*", "", value) for key, value in match.groupdict().items()}
            failure, name = _named(values)
            if failure.kind != "" and (failure.kind or failure.api or not values):
                mention = Mention(client or Client.OTHER, name, values.get("file", ""))
                yield match.start(), match.end(), replace(failure, form=form), mention
    for match in _UNKNOWN_TYPES.finditer(text):
        end = match.end()
        while listed := _TYPE.match(text, end):
            kind, _, group = (listed[1] + listed[2]).replace("\n", "").rstrip(".").partition(".")
            yield listed.start(), listed.end(), Failure(kind, group, None), Mention(Client.GITLAB_AGENT)
            end = listed.end() if listed[3] else len(text)


def _named(values: dict[str, str]) -> tuple[Failure, str]:
    """The API and the object's name, from whichever way a tool spells them."""
    kind, group, version = values.get("kind"), values.get("group"), values.get("version")
    api, name = values.get("api"), values.get("name", "").rstrip(".").rpartition("/")[2]
    if "path" in values:
        api, _, kind = values["path"].rpartition("/")
    elif "group_kind" in values:
        group, _, kind = values["group_kind"].rpartition("/")
    elif "patched" in values:  # Kind.version.group/name.namespace
        what, _, name = values["patched"].replace("[noGrp]", "").partition("/")
        kind, version, group = [*what.split(".", 2), "", ""][:3]
        name = name.rpartition(".")[0] or name
    elif "old_id" in values:  # group_version_Kind
        group, version, kind = ["", "", *values["old_id"].rsplit("_", 2)][-3:]
    if api is not None:
        group, version = group_of(api.strip()), version_of(api.strip()).rstrip(".")
    if "plural" in values:
        kind = kind_of_plural(group or "", values["plural"]) or None
    return Failure(kind, group, version or None), name


def _is_stored_release(text: str, start: int) -> bool:
    """Helm lists all of a manifest's failures under one heading, a line or two each."""
    low = max(0, start - 20 * _REACH)
    heading = max(low, text.rfind("release", low, start) - 40, text.rfind("delete", low, start) - 40)
    last = list(_RELEASE.finditer(text, max(low, min(heading, start - _REACH)), start))[-1:]
    return bool(last and last[0]["stored"] and "Error:" not in text[last[0].end() : start])


def _with_object(mention: Mention, lead: str) -> Mention:
    match = _OBJECT.search(lead) or _RECOGNIZE.search(lead)
    if match is None:
        return mention
    values = {key: re.sub(r"\s*\n\s*", "", value) for key, value in match.groupdict().items()}
    return replace(mention, name=values.get("name", ""), file="" if values["file"] == "STDIN" else values["file"])


def _with_terraform(mention: Mention, above: str, below: str) -> Mention:
    """Terraform puts the address under the heading. The heading may be the failure itself."""
    block = above if _SOURCE.search(above) or _ADDRESS.search(above) else below if "Error:" in above else ""
    address, source, declared = (pattern.search(block) for pattern in (_ADDRESS, _SOURCE, _DECLARED))
    if address or declared:
        mention = replace(mention, address=address[1] if address else ".".join(declared.groups()) if declared else "")
    if source:
        mention = replace(mention, file=source[1], line=int(source[2]))
    if "kubernetes_manifest." in mention.address or re.search(
        r"GroupVersion(?:Resource\s+for|Kind\s+from)\s+manifest", above
    ):
        return replace(mention, client=Client.KUBERNETES_PROVIDER)
    return mention
