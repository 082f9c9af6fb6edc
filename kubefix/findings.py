"""What kubefix tells the user."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Safety(StrEnum):
    SAFE = "safe"
    UNSAFE = "unsafe"
    MANUAL = "manual"
    NOTE = "note"


class Severity(StrEnum):
    REMOVED = "removed"  # the target refuses the object as written
    DEPRECATED = "deprecated"


class Replacement(NamedTuple):
    """New text for the whole lines `first` to `last` of a file, counted from 1."""

    first: int
    last: int
    text: str


# Neither of the next two is ever changed, but frozen classes are three times slower to make.
@dataclass(slots=True, unsafe_hash=True)
class Remark:
    """A finding that is not yet tied to a file: `position` is an offset into its document."""

    rule: str
    safety: Safety
    message: str
    next_step: str = ""
    position: int = 0
    severity: Severity = Severity.DEPRECATED
    fixed: bool = False
    subject: str = ""  # Kind/name
    breaks_in: str = ""  # the Kubernetes release that removed the API
    needs: str = ""  # the oldest Kubernetes release that accepts the fix
    once: bool = False  # a run reports only the first of its kind
    add_on: str = ""  # the project whose release, which is unknown, would settle it
    kept_in: str = ""  # the file that holds the object for older clusters, if it is set aside

    @property
    def is_left(self) -> bool:
        return not self.fixed and self.safety is not Safety.NOTE


@dataclass(slots=True, unsafe_hash=True)
class Finding:
    path: str
    line: int
    column: int
    rule: str
    safety: Safety
    message: str
    next_step: str = ""
    severity: Severity = Severity.DEPRECATED
    fixed: bool = False  # the plan holds the fix, whether or not it is written
    subject: str = ""
    breaks_in: str = ""
    needs: str = ""
    once: bool = False
    replacement: Replacement | None = None
    add_on: str = ""
    kept_in: str = ""
    is_tolerated: bool = False  # by the --fail-on of its file
    in_cluster: tuple[tuple[str, object], ...] = ()  # where it is, for one that is in no file

    @property
    def is_left(self) -> bool:
        return not self.fixed and self.safety is not Safety.NOTE


# Findings that come from no rule file, by id.
UNREADABLE = "unreadable"
EXCUSED = "excused"
UNSERVED = "api-not-served"
TYPO = "api-typo"
CRD_VERSION = "crd-version"
SOURCE = "unused-source"
TYPED_RESOURCE = "terraform-typed-resource"
CRD_ORDER = "terraform-crd-order"
TYPED_CLASS = "typed-class"
PYTHON_CLIENT = "python-client"
IN_TEXT = "api-in-text"
GENERATED = "generated-file"
CHART = "helm-chart"
OVERLAYS = "kustomize-patches"
HELM_RELEASE = "helm-release"
APPLIED_API = "api-applied"
STORED_VERSION = "crd-stored-version"
REQUESTED_API = "api-requested"
INGRESS_NGINX = "ingress-nginx"
POD_SECURITY = "pod-security"
OWN_RULES = {
    UNREADABLE: "A file that looks like a manifest cannot be read or parsed.",
    EXCUSED: "A `# kubefix:` comment excuses a document.",
    UNSERVED: "The target does not serve an API, and no rule converts it.",
    TYPO: "A group, version or kind is mistyped.",
    CRD_VERSION: "A CRD has deprecated a version or stopped serving it, and no pack has a rule for that.",
    SOURCE: "A CRD or a pinned version is malformed or hidden, so it does not tell what the cluster runs.",
    TYPED_RESOURCE: "A typed Terraform resource is bound to a removed API.",
    CRD_ORDER: "A kubernetes_manifest is planned before the CRD that it needs is installed.",
    TYPED_CLASS: "A generated class in TypeScript or Python stands for a removed API.",
    PYTHON_CLIENT: "A script uses classes of the Python client for a removed API.",
    IN_TEXT: "Text that kubefix does not convert uses an outdated API.",
    GENERATED: "A generated file holds an API that must be fixed in its source.",
    CHART: "A Helm chart needs more than its templates changed, or holds what kubefix cannot read.",
    OVERLAYS: "A Kustomize patch, target or field path follows the object that it refers to.",
    HELM_RELEASE: "A release that Helm has stored in the cluster holds an outdated API.",
    APPLIED_API: "A live object was last applied or written through an outdated API.",
    STORED_VERSION: "A CRD's status.storedVersions lists a version that an upgrade drops.",
    REQUESTED_API: "Clients still call a deprecated API.",
    INGRESS_NGINX: "An Ingress is for ingress-nginx, which is retired. With --select, it gets HTTPRoutes.",
    POD_SECURITY: "A Namespace enforces no Pod Security level. With --select, it gets the labels.",
}
