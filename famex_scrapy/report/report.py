"""Collect a bounded view of a run, and write it as JSON or as one self-contained HTML page."""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import starmap, takewhile
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from famex_scrapy.body import Body
from famex_scrapy.errors import OptionError
from famex_scrapy.family.families import Family
from famex_scrapy.item import BodyItem
from famex_scrapy.methods.method import Method
from famex_scrapy.methods.selected import selectors_for
from famex_scrapy.monitoring.figures import WorstPage
from famex_scrapy.monitoring.health import Health, HostHealth
from famex_scrapy.option_values import HostSelectors
from famex_scrapy.page.page import MaybePage
from famex_scrapy.page.text import size_of
from famex_scrapy.report.samples import Samples
from famex_scrapy.template.template import Template

logger = logging.getLogger(__name__)

# In bytes, of the page and of its parts. Where not all fits, the worst hosts come first.
_LARGEST_PAGE = 4_700_000
_LARGEST_TABLE = 2_000_000
_ROOM_FOR_FAMILIES = 1_000_000
_ROOM_FOR_DUPLICATES = 200_000
# The tags around each part take no more than this.
_FRAME_SIZE = 16
# So many hosts' families, rules and worst pages are shown before any other host's.
_HOSTS_IN_FULL = 30
_BOILERPLATE_SHOWN = 12
_GROUPS_SHOWN = 100
_COPIES_PER_GROUP = 10

Entry = dict[str, str | list[str]]


class Report:
    def __init__(
        self, path: Path, method: Method, health: Health, selectors: Mapping[str, HostSelectors]
    ) -> None:
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise OptionError(f"The report can't be written to {path}.")
        self._path, self._method, self._selectors = path, method, selectors
        self._is_json = path.suffix.lower() == ".json"
        self._kinds: Counter[str] = Counter()
        self._samples = Samples(health.rank)
        self._groups: dict[str, list[tuple[str, float]]] = {}
        self._duplicates = 0

    def add(
        self, family: Family, body: Body, item: BodyItem, suspect: WorstPage | None, load: MaybePage
    ) -> None:
        self._kinds[item["kind"]] += 1
        if not self._is_json:
            self._samples.add(family, body, item, suspect, load)
        if original := item["duplicate_of"]:
            self._duplicates += 1
            if original in self._groups or len(self._groups) < _GROUPS_SHOWN:
                copies = self._groups.setdefault(original, [])
                copies += [(item["url"], item["similarity"])][: _COPIES_PER_GROUP - len(copies)]

    def write(self, hosts: list[HostHealth]) -> None:
        text = self._json(hosts) if self._is_json else self._html(hosts)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(text, encoding="utf-8", errors="replace")
        except OSError as error:
            logger.error("Could not write the report: %s", error)

    def _rules(self, host: str) -> dict[str, Any]:
        own = asdict(selectors_for(host, self._selectors) or HostSelectors())
        return {
            "selectors": {key: listed for key, listed in own.items() if listed},
            "templates": [
                {"support": t.support, "rules": rules_of(t), "entry": {host: settings_entry(t)}}
                for t in sorted(self._method.templates(host), key=lambda t: -t.support)
            ],
        }

    def _json(self, hosts: list[HostHealth]) -> str:
        rows = [
            {"host": h.host, "needs_a_look": h.needs_a_look, "trouble": h.trouble}
            | {"reasons": h.reasons, **h.figures._asdict()}
            | {"last_run": (run := h.last_run) and {"time": run.time, **run.figures._asdict()}}
            | {"worst_pages": [page._asdict() for page in h.worst_pages], **self._rules(h.host)}
            for h in hosts
        ]
        totals = {"pages": self._kinds.total(), "kinds": self._kinds}
        return json.dumps(totals | {"hosts": rows}, ensure_ascii=False, indent=1) + "\n"

    def _html(self, hosts: list[HostHealth]) -> str:
        loader = PackageLoader("famex_scrapy.report", ".")
        pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        pages.trim_blocks = True
        pages.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
        parts: Any = pages.get_template("parts.html").module
        rules = [self._rules(host.host) for host in hosts]
        table = _Room(_LARGEST_TABLE)
        rows = [parts.row(n, host, len(rules[n]["templates"])) for n, host in enumerate(hosts)]
        rows = list(takewhile(table.take, rows))
        room, extra = _Room(_LARGEST_PAGE - table.used), _Room(_ROOM_FOR_DUPLICATES)
        groups = [g for g in starmap(parts.copies, self._groups.items()) if extra.take(g)]
        extra.size += _ROOM_FOR_FAMILIES
        families = {
            n: [text for text in self._families(host.host, parts) if extra.take(text)]
            for n, host in enumerate(hosts[:_HOSTS_IN_FULL])
        }
        room.used += extra.used
        sections = _sections(hosts[: len(rows)], rules, room, parts)
        return pages.get_template("report.html").render(
            kinds=self._kinds,
            duplicates=self._duplicates,
            hosts=hosts,
            rows=rows,
            sections={n: [*section, *families.get(n, ())] for n, section in sections.items()},
            is_cut=room.is_exceeded or table.is_exceeded,
            groups=groups,
        )

    def _families(self, host: str, parts: Any) -> Iterator[str]:
        for view in self._samples.of_host(host):
            dictionary = self._method.dictionary(view.family)
            yield parts.family(view, dictionary.pages, dictionary.most_frequent(_BOILERPLATE_SHOWN))


@dataclass(slots=True)
class _Room:
    size: int
    used: int = 0
    is_exceeded: bool = False

    def take(self, markup: str) -> bool:
        fits = self.used + (size := size_of(markup) + _FRAME_SIZE) <= self.size
        self.used += size * fits
        self.is_exceeded |= not fits
        return fits


def _sections(
    hosts: list[HostHealth], rules: list[dict[str, Any]], room: _Room, parts: Any
) -> dict[int, list[str]]:
    """Give each host its name and its worst page. Then add what else there is room for."""
    sections = {n: [parts.heading(host)] for n, host in enumerate(hosts)}
    sections = {n: section for n, section in sections.items() if room.take(section[0])}
    first, others = list(sections)[:_HOSTS_IN_FULL], list(sections)[_HOSTS_IN_FULL:]
    for numbers in (first, others):
        for n in numbers:
            sections[n] += filter(room.take, [parts.pages(hosts[n].worst_pages[1:])])
        for n in numbers:
            sections[n] += filter(room.take, [parts.rules(**rules[n])])
    return sections


def rules_of(template: Template) -> dict[str, list[str]]:
    rules = {
        "body": list(map(_for_parsel, [template.body, *template.extras])),
        "dropped from it": list(map(_for_parsel, template.drop)),
        "trimmed at its edges": sorted(template.edge_lines | (template.edge_shapes or set())),
        "set aside": list(map(_for_parsel, template.asides)),
        "headline": [_for_parsel(template.headline or "")],
        "cut from the title": sorted(template.site_names),
        "date": [_for_parsel(template.date or "")],
        "sources": sorted(template.sources or ()),
        "credits": list(map(_for_parsel, template.bylines)),
        "properties": list(map(_for_parsel, template.property_boxes)),
        "their labels": sorted(template.labels),
    }
    return {name: values for name, values in rules.items() if any(values)}


def settings_entry(template: Template) -> Entry:
    """Return a host's value for FAMEX_SELECTORS. A template's drops are relative, and its not."""
    containers = [template.body, *template.extras]
    entry: Entry = {
        "body": _for_parsel(", ".join(containers)),
        "drop": list(map(_for_parsel, template.drop_selectors)),
        "title": _for_parsel(template.headline or ""),
        "published": _for_parsel(template.date or ""),
    }
    return {key: value for key, value in entry.items() if value}


def _for_parsel(selector: str) -> str:
    """A browser's parser adds a tbody that parsel's doesn't."""
    return selector.replace(" > tbody > ", " ").removeprefix("tbody > ")
