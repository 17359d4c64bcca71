"""What a store knows of each host, and how it forgets what it has learned."""

from collections.abc import Iterator
from typing import NamedTuple

from famex_scrapy.family.families import Families
from famex_scrapy.monitoring.health import LastRun, last_run
from famex_scrapy.store.base import Store
from famex_scrapy.template.sites import Sites

# The entries that are named for a host, and those named for a family. Format 1 wrote the first.
_BY_HOST = ("host", "families", "site", "strings", "samples", "posts")
_BY_FAMILY = ("dictionary:auto", "dictionary:dictionary")


class StoredHost(NamedTuple):
    host: str
    pages: int  # in all runs since it was last forgotten
    families: int
    templates: int
    last_run: LastRun | None


def host_names(store: Store) -> list[str]:
    named = (name.partition(":") for name in store.names())
    return sorted({host for kind, _, host in named if kind in (*_BY_HOST, "health")})


def stored_hosts(store: Store) -> Iterator[StoredHost]:
    families, sites = Families(store), Sites(store)
    for host in host_names(store):
        own, templates = families.of_host(host), sites.site(host).templates
        pages = sum(family.pages for family in own)
        yield StoredHost(host, pages, len(own), len(templates), last_run(store, host))


def forget(store: Store, host: str) -> None:
    """What was seen stays: the pages' versions, the duplicate index and the last run's figures."""
    of_families = tuple(f"{kind}:{host}/" for kind in _BY_FAMILY)
    names = [name for name in store.names() if name.startswith(of_families)]
    store.delete([*names, *(f"{kind}:{host}" for kind in _BY_HOST)])
