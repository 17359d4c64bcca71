"""`famex sites` and `famex forget`: look into a store, and make it learn hosts anew."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from famex_scrapy.errors import OptionError, StoreError
from famex_scrapy.monitoring.stored import StoredHost, forget, host_names, stored_hosts
from famex_scrapy.options import Options
from famex_scrapy.page.urls import ascii_host, host_of
from famex_scrapy.store.base import Store
from famex_scrapy.store.opening import open_store

LOCAL_FILES = "(files)"
_COLUMNS = ("host", "pages", "families", "templates", "last run", "articles", "confidence")


def list_sites(place: str) -> Iterator[str]:
    """Yield the lines of a table."""
    with closing(_open(place)) as store:
        rows = [_COLUMNS, *map(_row, stored_hosts(store))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for host, *values in rows:
        yield "  ".join([host.ljust(widths[0]), *map(str.rjust, values, widths[1:])])


def forget_hosts(place: str, given: Sequence[str]) -> list[str]:
    """Return the hosts that were forgotten. If one is unknown, none is."""
    with closing(_open(place)) as store:
        known = host_names(store)
        hosts = list(dict.fromkeys(host for name in given for host in _meant_by(name, known)))
        for host in hosts:
            forget(store, host)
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


def _row(stored: StoredHost) -> tuple[str, ...]:
    counts = map(str, (stored.pages, stored.families, stored.templates))
    last = ["-"] * 3
    if stored.last_run:
        time, figures = stored.last_run
        last = [time[:10], str(figures.articles), f"{figures.confidence or 0:.2f}"]
    host = "".join(filter(str.isprintable, stored.host))
    return host or LOCAL_FILES, *counts, *last
