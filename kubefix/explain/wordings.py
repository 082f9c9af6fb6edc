"""How each client says that it found no such API, and where."""

import re

from kubefix.explain.model import Client, Form

_GAP = r"\s{0,200}"
_QUOTE = r"""(?:["`]|''?)"""  # YAML doubles a single one
_QUOTED = r"""[^"'`\n]{0,400}(?:\n[ ]{0,200}[^"'`\s]{0,400}(?=["'`]))?"""
_BARE = r"""[\w./-]{0,300}(?:\n[ ]{0,200}[\w./-]{1,300}(?=[]",:]))?"""


def wording(template: str) -> re.Pattern[str]:
    """A pattern for words that may be wrapped anywhere.

    `{name}` stands for a bare value and `{"name"}` for one in quotes; `<...>` holds a regular expression.
    """
    parts = []
    for regex, quoted, bare, letter in re.findall(r'<(.*?)>|\{"(\w+)"\}|\{(\w+)\}|(\S)', template):
        if quoted:
            parts.append(f"{_QUOTE}(?P<{quoted}>{_QUOTED})(?:{_QUOTE}|$)")
        else:
            parts.append(f"(?P<{bare}>{_BARE})" if bare else regex or re.escape(letter))
    return re.compile(_GAP.join(parts), re.MULTILINE)


def values_of(match: re.Match[str]) -> dict[str, str]:
    return {name: re.sub(r"\s*\n\s*", "", value) for name, value in match.groupdict().items()}


_ABSENT = "the server could not find the requested resource"
_TEMPLATES = {
    (Form.REFUSED, Client.OTHER): (
        r'no matches for kind {"kind"} in version<(?:s\s?\[)?> {"api"}',
        'no matches for kind {"kind"} in group {"group"}',
        r"no matches for kind {kind}<\b> in version<\s>{api}",
        "no matches for {api}, Kind={kind}",
        "no matches for {api}, Resource={plural}",
        'no kind {"kind"} is registered for version {"api"}',
        'apiVersion {"api"} in {file} is not available',
        "server APIs: {api}: the server could not find the requested resource",
        "failed to discover server resources for group version {api}: the server could not",
        'failed to find API group {"group"}',
        "Failed to find exact match for {dotted} by [",
        """No matches found for <\\{><'+>api_version<'+>: {"api"}, <'+>kind<'+>: {"kind"}""",
    ),
    (Form.REFUSED, Client.PROGRAM): (
        "ailed to <(?:list|watch)> *{go_type}: " + _ABSENT,
        "ailed to <(?:list|watch)> {api}, Resource={plural}: " + _ABSENT,
        "ailed to <(?:list|watch)> {api}, Kind={kind}: " + _ABSENT,
    ),
    (Form.REFUSED, Client.KUBERNETES_PROVIDER): ("cannot select exact GV from REST mapper",),
    (Form.REFUSED, Client.KUBECTL_PROVIDER): ("resource [{path}] isn<''?>t valid for cluster",),
    (Form.REFUSED, Client.ARGO_CD): (
        "Kubernetes API could not find {group_kind} for requested resource {name}",
        'could not find version {"version"} of {group_kind} for requested resource {name}',
    ),
    (Form.NOT_FOUND, Client.ARGO_CD): (
        "Resource not found in cluster: {path}:{name}",
        "could not find the requested resource<'.{0,300}?>kind={kind} name={name}",
    ),
    (Form.PATCH, Client.OTHER): (
        "no matches for Id {patched}",
        r"no matches for OriginalId {old_id}|<[^|\s]{0,99}>|{name}",
    ),
    (Form.REFUSED, Client.KYVERNO): ("unable to convert GVK to GVR for kinds {path}, err",),
    (Form.STORED_VERSION, Client.OTHER): (
        r'{"crd"} is invalid: <(?:\[[^]]{0,400}?)?>status.storedVersions[<\d{1,3}>]: Invalid value: {"version"}',
    ),
    # The API server's words, and two ways in which CRDs put it.
    (Form.WARNING, Client.OTHER): (
        r"<(?:Warning:|warnings\.go:\d{1,4}\](?: .Warning:)?)> {api}<\s>{kind}<\s>is deprecated",
        r"<(?:Warning:|warnings\.go:\d{1,4}\](?: .Warning:)?)> {group}<\s>{version}<\s>{kind}<\s>is deprecated",
    ),
    (Form.UNINSTALL, Client.OTHER): ("Error: failed to delete release: {name}",),
}
# A row of `argocd app get`.
_ARGO_ROW = re.compile(
    r"^(?P<group>[a-z0-9.-]{0,253}) {2,99}(?P<kind>[A-Z]\w{0,99}) {2,99}(?:\S{1,63} {2,99})?(?P<name>\S{1,253})"
    r" {2,99}OutOfSync {2,99}Missing {2,99}the server could not find the requested resource",
    re.MULTILINE,
)
FAILURES = [
    *((wording(each), form, client) for (form, client), templates in _TEMPLATES.items() for each in templates),
    (_ARGO_ROW, Form.NOT_FOUND, Client.ARGO_CD),
]

# The GitLab agent follows this with a list such as `Issuer.cert-manager.io,Backup.velero.io`.
UNKNOWN_TYPES = wording('unknown resource type<s?>:<"?>')
UNKNOWN_TYPE = re.compile(r'\s{0,200}([A-Z][\w.-]{0,300}(?:\n[\w.-]{1,300}(?=[",]))?)(,?)')

OBJECT = wording('not found for name: {"name"} namespace: {"namespace"} from {"file"}')
OLD_OBJECT = wording('unable to recognize {"file"}')
FLUX_OBJECT = re.compile(r"\b(?P<kind>[A-Z]\w{0,99})/(?:[\w.-]{1,99}/)?(?P<name>[\w.:-]{1,253})\s+dry-run\s+failed")
RESOURCE = re.compile(r"\s{0,200}\(get\s+[a-z]{1,99}\.([\w.-]{1,253})\)")  # client-go may add the group
INSTALLED = re.compile(r'[.\s]{0,200}Version\s+"(\w{1,40})"\s+of')

# Helm lists all of a manifest's failures under one heading, which holds until the next.
HEADING = re.compile(
    r"(?P<stored>current\s+release\s+manifest|objects\s+for\s+delete)|from\s+(?:new\s+)?release\s+manifest|Error:"
)

_STEP = r"[\w-]{1,300}(?:\[[^]\n]{0,200}\])?"
ADDRESS = re.compile(rf"\bwith\s+((?:{_STEP}\.){{1,30}}{_STEP})(?:,|\s+\()")
SOURCE = re.compile(r"\bon\s+(\S{1,400}\.(?:tf|tofu|json))\s+line\s+(\d{1,9})")
PLAN_HEADING = re.compile(r"GroupVersion(?:Resource\s+for|Kind\s+from)\s+manifest")
