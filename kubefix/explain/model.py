"""What a paste says went wrong, and what kubefix makes of it."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from kubefix.catalog.apis import join_api_version


class Client(Enum):
    OTHER = auto()  # kubectl, Helm, and whatever passes their words on
    KUBERNETES_PROVIDER = auto()
    KUBECTL_PROVIDER = auto()
    ARGO_CD = auto()
    FLUX = auto()
    GITLAB_AGENT = auto()
    PROGRAM = auto()  # one that has the API compiled in, through client-go
    KYVERNO = auto()  # about a kind that a policy names


class Form(Enum):
    REFUSED = auto()  # the client found no such API
    STORED_RELEASE = auto()  # while it read Helm's record of an earlier release
    UNINSTALL = auto()  # Helm could not delete a release, and does not say why
    PATCH = auto()  # Kustomize found no object for a patch
    NOT_FOUND = auto()  # either the API or just the object is missing
    STORED_VERSION = auto()  # a CRD may not drop a version in which objects were stored
    WARNING = auto()  # the API is served, and deprecated


@dataclass(frozen=True)
class Failure:
    """The API that an error names. None stands for a part that it leaves out."""

    kind: str | None
    group: str | None
    version: str | None
    form: Form = Form.REFUSED
    plural: str = field(default="", compare=False)  # where it stands for the kind

    @property
    def api(self) -> str:
        return join_api_version(self.group or "", self.version) if self.version else self.group or ""


@dataclass(frozen=True)
class Mention:
    """What stands around one occurrence of a failure."""

    client: Client = Client.OTHER
    name: str = ""  # of the object
    file: str = ""
    line: int = 0
    address: str = ""  # of the Terraform resource
    installed: str = ""  # the version that the client found instead


@dataclass(frozen=True)
class Place:
    path: str
    line: int
    api_version: str
    kind: str
    name: str
    address: str


class Cause(StrEnum):
    REMOVED = "removed-api"
    MISTYPED = "mistyped-name"
    CRD_MISSING = "crd-missing"
    VERSION_MISSING = "version-missing"
    CRD_LATE = "crd-too-late"
    STALE = "stale-client"
    STORED_RELEASE = "stored-helm-release"
    STORED_VERSION = "stored-version"
    DEPRECATED = "deprecated-api"
    PATCH = "patch-target"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class NextStep:
    text: str
    command: str = ""


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    summary: str
    evidence: tuple[str, ...]
    steps: tuple[NextStep, ...]
    settle: NextStep | None = None  # what would decide, or confirm, the cause


@dataclass(frozen=True)
class Explanation:
    failure: Failure
    mentions: tuple[Mention, ...]
    places: tuple[Place, ...]
    diagnosis: Diagnosis
