"""Every option, declared once: setting FAMEX_FAMILY_SIZE, keyword family_size, --family-size."""

import difflib
import json
import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from famex_scrapy.errors import OptionError
from famex_scrapy.page.urls import ascii_host

METHODS = ("auto", "dictionary", "punctuation")
FORMATS = (
    *("text", "blocks", "markdown", "html", "file_urls", "image_urls"),
    *("posts", "comments", "entries", "linked_data"),
)
DROPPABLE = ("duplicate", "listing", "empty")
# The fields of every item. `FORMATS` names the optional ones.
ITEM_FIELDS = (
    *("url", "family", "kind", "title", "published", "author", "source", "language", "text"),
    *("pictures", "attachments", "method", "duplicate_of", "similarity", "error", "confidence"),
    *("properties", "change", "parts"),
)
_PREFIX = "FAMEX_"
_CREDENTIALS = re.compile(r"(?<=://).*@|(?<=:)(?!//).*@|(?<=password=)[^&]*")
_REDIS_URL = re.compile(r"rediss?://", re.I)
# What is meant as a URL, but mistyped, must not become a file that is named for a password.
_LIKE_A_URL = re.compile(r"://|^rediss?(?::|//)|^[^/\\]*:[^/\\]*@", re.I)


@dataclass(frozen=True, slots=True)
class Check:
    """What an option allows, in words, and the function that reads a value or raises."""

    allowed: str
    read: Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class HostSelectors:
    body: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _number(allowed: str, kind: type, within: Callable[[float], bool]) -> Check:
    def read(value: Any) -> Any:
        number = float(value)
        _require(not isinstance(value, bool) and math.isfinite(number) and within(number))
        _require(kind(number) == number)
        return kind(number)

    return Check(allowed, read)


def _one_of(choices: tuple[str, ...]) -> Check:
    def read(value: Any) -> str:
        return choices[choices.index(value.strip().lower())]

    return Check(f"one of {', '.join(choices)}", read)


def _some_of(choices: tuple[str, ...]) -> Check:
    def read(value: Any) -> tuple[str, ...]:
        if isinstance(value, str):
            value = json.loads(value) if value.startswith("[") else filter(None, value.split(","))
        return tuple(dict.fromkeys(map(_one_of(choices).read, value)))

    return Check(f"a list of any of {', '.join(choices)}", read)


def _switch(value: Any) -> bool:
    return {"1": True, "true": True, "0": False, "false": False}[str(value).lower()]


def _text(value: Any) -> str:
    _require(isinstance(value, str))
    return str(value)


def _path(value: Any) -> str | None:
    return _text(os.fspath(value)) if value not in (None, "") else None


def _store(value: Any) -> str | None:
    place = _path(value)
    if place and (scheme := _REDIS_URL.match(url := place.strip())):
        return scheme[0].lower() + url[scheme.end() :]
    _require(not (place and _LIKE_A_URL.search(place.strip())))
    return place


def _mapping(value: Any) -> dict[Any, Any]:
    return {**(json.loads(value) if isinstance(value, str) else value or {})}


def _field_map(value: Any) -> dict[str, str]:
    mapping = {ours: _text(theirs) for ours, theirs in _mapping(value).items()}
    _require(mapping.keys() <= {*ITEM_FIELDS, *FORMATS})
    return mapping


def _selectors(value: Any) -> dict[str, HostSelectors]:
    def listed(selectors: Any) -> tuple[str, ...]:
        return (selectors,) if isinstance(selectors, str) else tuple(map(_text, selectors))

    by_host = {}
    for host, parts in _mapping(value).items():
        _require("/" not in host)
        selectors = HostSelectors(**{name: listed(s) for name, s in parts.items()})
        by_host[ascii_host(host.lower())] = selectors
    return by_host


def _option(default: Any, check: Check, meaning: str) -> Any:
    return field(
        default_factory=lambda: check.read(default), metadata={"check": check, "meaning": meaning}
    )


@dataclass(frozen=True)
class Options:
    method: str = _option("auto", _one_of(METHODS), "How the body is chosen")
    family_size: int = _option(
        10,
        _number("a whole number from 1 to 1000", int, lambda n: 1 <= n <= 1000),
        "The distinct content pages needed before a family is learned and released",
    )
    max_wait: float = _option(
        300,
        _number("a number of seconds, 0 or more", float, lambda n: n >= 0),
        "Seconds after which a smaller family is released with what it has",
    )
    threshold: float = _option(
        1,
        _number("a count of pages, or a share between 0 and 1", float, lambda n: n > 0),
        "For the dictionary method: a string on more pages than this is boilerplate",
    )
    separator: str = _option("\n", Check("a string", _text), "What joins the blocks in text")
    formats: tuple[str, ...] = _option(["text"], _some_of(FORMATS), "The forms of the body")
    fields: Mapping[str, str] = _option(
        None,
        Check(
            f"a dict from any of {', '.join((*ITEM_FIELDS, *FORMATS[1:]))} to a field's name",
            _field_map,
        ),
        "Which of our fields go into which fields of your own items",
    )
    selectors: Mapping[str, HostSelectors] = _option(
        None,
        Check('a dict like {"example.org": {"body": "div.text", "drop": [".ad"]}}', _selectors),
        "Your own selectors, by host",
    )
    join_pages: bool = _option(
        False,
        Check("True or False", _switch),
        "Make one item of an article that is split over pages",
    )
    duplicates: bool = _option(True, Check("True or False", _switch), "Mark near-duplicates")
    similarity: float = _option(
        0.4,
        _number("a number from 0.1 to 1", float, lambda n: 0.1 <= n <= 1),
        "The least similarity of a near-duplicate",
    )
    drop: tuple[str, ...] = _option([], _some_of(DROPPABLE), "The items to drop")
    store: str | None = _option(
        None,
        Check("the path of an SQLite file, or a redis:// URL", _store),
        "Where to keep what is learned across crawls",
    )
    report: str | None = _option(None, Check("a path", _path), "Where to write an HTML report")
    max_page_size: int = _option(
        32 * 1024 * 1024,
        _number("a whole number of bytes, 1 or more", int, lambda n: n >= 1),
        "Larger pages are refused",
    )

    @classmethod
    def read(cls, values: Mapping[str, Any], spell: Callable[[str], str] = str) -> Self:
        """Check *values*. *spell* gives an option's name as the user wrote it."""
        checks = {option.name: option.metadata["check"] for option in fields(cls)}
        checked = {}
        for name, value in values.items():
            if name not in checks:
                likely = difflib.get_close_matches(name.lower(), checks, n=1)
                raise OptionError(
                    f"{spell(name)} is not an option."
                    + "".join(f" Did you mean {spell(close)}?" for close in likely)
                    + f" The options are {', '.join(map(spell, checks))}."
                )
            try:
                checked[name] = checks[name].read(value)
            except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
                shown = without_password(repr(value))
                message = f"{spell(name)} is {shown}, but must be {checks[name].allowed}."
                raise OptionError(message) from None
        options = cls(**checked)
        if "duplicate" in options.drop and not options.duplicates:
            raise OptionError(f"{spell('drop')} has duplicate, but {spell('duplicates')} is off.")
        if "parts" in options.fields and not options.join_pages:
            raise OptionError(f"{spell('fields')} has parts, but {spell('join_pages')} is off.")
        return options

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Self:
        ours = [name for name in settings if str(name).startswith(_PREFIX)]
        values = {name.removeprefix(_PREFIX).lower(): settings[name] for name in ours}
        return cls.read(values, setting_name)

    @property
    def quorum(self) -> int:
        """Pages that make a template trusted. Fewer than N: a release may mix several layouts."""
        return (self.family_size + 1) // 2

    @cached_property
    def wanted(self) -> tuple[str, ...]:
        """The optional fields that `formats` or `fields` asks for."""
        return tuple(name for name in FORMATS[1:] if name in self.formats or name in self.fields)


def setting_name(option: str) -> str:
    return _PREFIX + option.upper()


def without_password(url: str) -> str:
    return _CREDENTIALS.sub(lambda found: "***@" if found[0].endswith("@") else "***", url)
