"""`famex sites` and `famex forget`: look into a store, and make it learn hosts anew."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from famex_scrapy.errors import OptionError, StoreError
from famex_scrapy.family.families import Families
from famex_scrapy.learning.sites import Sites
from famex_scrapy.monitoring.health import last_run
from famex_scrapy.options import Options
from famex_scrapy.page.urls import ascii_host, host_of
from famex_scrapy.store.base import Store
from famex_scrapy.store.opening import open_store

LOCAL_FILES = "(files)"
_COLUMNS = ("host", "pages", "families", "templates", "last run", "articles", "confidence")
# The store's entries that are named for a host, and the one that is named for a family.
_BY_HOST, _BY_FAMILY = (
    ("families", "site", "strings", "samples", "usual", "statements"),
    "dictionary:dictionary",
)


def list_sites(place: str) -> Iterator[str]:
    """Yield the lines of a table."""
    with closing(_open(place)) as store:
        rows = [_COLUMNS, *(_row(store, host) for host in _host_names(store))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for host, *values in rows:
        yield "  ".join([host.ljust(widths[0]), *map(str.rjust, values, widths[1:], strict=True)])


def forget_hosts(place: str, given: Sequence[str]) -> list[str]:
    """Return the hosts that were forgotten. If one is unknown, none is.

    What was seen stays: the pages' versions, the duplicate index and the last run's figures.
    """
    with closing(_open(place)) as store:
        known = _host_names(store)
        hosts = list(dict.fromkeys(host for name in given for host in _meant_by(name, known)))
        for host in hosts:
            families = [name for name in store.names() if name.startswith(f"{_BY_FAMILY}:{host}/")]
            store.delete([*families, *(f"{kind}:{host}" for kind in _BY_HOST)])
        if store.misses:
            raise StoreError("The store stopped answering. Run the command again.")
    return hosts


def _open(given: str) -> Store:
    def fail(error: StoreError) -> None:
        raise error

    place = Options.read({"store": given}, str.upper).store or ""
    if "://" not in place and not Path(place).expanduser().is_file():
        raise StoreError(f"There is no store at {place}.")
    return open_store(place, fail)


def _meant_by(given: str, known: list[str]) -> list[str]:
    """A name covers its www. and its ports, unless it names one. It may be a URL."""
    wanted = ascii_host(host_of(given) or given.lower().rstrip("/")).removeprefix("www.")
    wanted = "" if given == LOCAL_FILES else wanted
    bare = {host: ascii_host(host).removeprefix("www.") for host in known}
    if hosts := [host for host, name in bare.items() if wanted in (name, name.rsplit(":", 1)[0])]:
        return hosts
    likely = "".join(f" Did you mean {h}?" for h in difflib.get_close_matches(wanted, known, n=1))
    raise OptionError(f"The store knows no host {wanted}, so nothing was forgotten.{likely}")


def _host_names(store: Store) -> list[str]:
    named = (name.partition(":") for name in store.names())
    return sorted({host for kind, _, host in named if kind in (*_BY_HOST, "health")})


def _row(store: Store, host: str) -> tuple[str, ...]:
    families, templates = Families(store).of_host(host), Sites(store).templates(host)
    counts = sum(family.pages for family in families), len(families), len(templates)
    last = ["-"] * 3
    if run := last_run(store, host):
        last = [run.time[:10], str(run.figures.articles), f"{run.figures.confidence or 0:.2f}"]
    return "".join(filter(str.isprintable, host)) or LOCAL_FILES, *map(str, counts), *last
