"""Works out which signer a certificate request was meant for, from its subject and usages."""

import base64
from typing import Any

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Mapping, Node, Opaque, Scalar, plain
from kubefix.tree.paths import Uncertain


def infer_signer(node: Node, scope: Scope, signers: list[dict[str, Any]]) -> Node:
    """Sets `signerName` to the first of `signers` that fits. None may fit."""
    from cryptography import x509
    from cryptography.x509.oid import NameOID

    assert isinstance(node, Mapping)
    request = node.get("request")
    if isinstance(request, Opaque) or (isinstance(request, Scalar) and request.is_placeholder):
        raise Uncertain(request)
    try:
        parsed = x509.load_pem_x509_csr(base64.b64decode(str(plain(request))))
        names = [
            name for e in parsed.extensions if isinstance(e.value, x509.SubjectAlternativeName) for name in e.value
        ]
    except (ValueError, x509.InvalidVersion, x509.DuplicateExtension, x509.UnsupportedGeneralNameType):
        return node
    organizations = [name.value for name in parsed.subject.get_attributes_for_oid(NameOID.ORGANIZATION_NAME)]
    common_name = "".join(str(name.value) for name in parsed.subject.get_attributes_for_oid(NameOID.COMMON_NAME)[-1:])
    has_hosts_only = all(isinstance(name, x509.DNSName | x509.IPAddress) for name in names)
    for signer in signers:
        if (
            organizations == [signer["organization"]]
            and common_name.startswith(signer["name-prefix"])
            and set(map(str, plain(node.get("usages")) or ())) == set(signer["usages"])
            and has_hosts_only
            and bool(names) == signer["hosts"]
        ):
            return node.with_field("signerName", Scalar(signer["signer"]))
    return node
