"""Reads CRDs from a live cluster, if the user may."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from typing import Any

from kubefix.catalog.connection import Connection, StatusError, resource_path
from kubefix.catalog.crds import CRD, Definition, Malformed, from_json, read_definition
from kubefix.catalog.listing import LIVE, Listing
from kubefix.tree.nodes import Mapping

_GROUP, _PLURAL = "apiextensions.k8s.io", "customresourcedefinitions"
_PAGE = 25  # a single CRD may take a megabyte
_WITHHELD = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


def crd_of(listing: Listing, group: str, kind: str) -> list[Definition]:
    """Empty for a kind that an aggregated API serves, and for a CRD that the user may not read."""
    resource, api_version = listing.find(group, kind), _api_version(listing)
    if not (listing.connection and resource and api_version):
        return []
    return _named(listing.connection, api_version, f"{resource.plural}.{group}")


def every_crd(listing: Listing) -> list[Definition] | None:
    """None if the user may not list them."""
    if not (listing.connection and (api_version := _api_version(listing))):
        return []
    items = listing.connection.items(resource_path(api_version, _PLURAL), whole=_PAGE)
    try:
        return [crd for item in items for crd in _definition(item, api_version)]
    except StatusError as error:
        if error.status not in _WITHHELD:
            raise
        return None


@cache
def _named(connection: Connection, api_version: str, name: str) -> list[Definition]:
    try:
        return list(_definition(connection.get(resource_path(api_version, _PLURAL, name=name)), api_version))
    except StatusError as error:
        if error.status not in _WITHHELD:
            raise
        return []


def _definition(data: dict[str, Any], api_version: str) -> Iterator[Definition]:
    node = from_json({**data, "apiVersion": api_version})
    with suppress(Malformed):
        if isinstance(node, Mapping) and (crd := read_definition(node, LIVE)):
            yield crd


def _api_version(listing: Listing) -> str:
    resource = listing.find(_GROUP, CRD)
    return f"{_GROUP}/{'v1' if 'v1' in resource.versions else 'v1beta1'}" if resource else ""
