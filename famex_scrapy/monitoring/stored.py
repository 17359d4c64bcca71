"""What a store knows of each host, and how it forgets what it has learned."""

from collections.abc import Iterator
from typing import NamedTuple

from famex_scrapy.family.families import Families
from famex_scrapy.learning.sites import Sites
from famex_scrapy.monitoring.health import LastRun, last_run
from famex_scrapy.store.base import Store

# The entries that are named for a host, and the one that is named for a family.
_BY_HOST = ("families", "site", "strings", "samples")
_BY_FAMILY = "dictionary:dictionary"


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
        own, templates = families.of_host(host), sites.templates(host)
        pages = sum(family.pages for family in own)
        yield StoredHost(host, pages, len(own), len(templates), last_run(store, host))


def forget(store: Store, host: str) -> None:
    """What was seen stays: the pages' versions, the duplicate index and the last run's figures."""
    names = [name for name in store.names() if name.startswith(f"{_BY_FAMILY}:{host}/")]
    store.delete([*names, *(f"{kind}:{host}" for kind in _BY_HOST)])
