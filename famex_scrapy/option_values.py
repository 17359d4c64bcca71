"""Read an option's value as users write it in settings, keywords and flags, or refuse it."""

import difflib
import json
import math
import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from famex_scrapy.errors import OptionError
from famex_scrapy.page.urls import ascii_host

_CREDENTIALS = re.compile(r"(?<=://).*@|(?<=:)(?!//).*@|(?<=password=)[^&]*")
_SWITCH_VALUES = {"1": True, "true": True, "0": False, "false": False}
_REDIS_URL = re.compile(r"rediss?://", re.I)
# What is meant as a URL, but mistyped, must not become a file that is named for a password.
_LIKE_A_URL = re.compile(r"://|^rediss?(?::|//)|^[^/\\]*:[^/\\]*@", re.I)


class Check(NamedTuple):
    """What an option allows, in words, and the function that reads a value or raises."""

    allowed: str
    read: Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class HostSelectors:
    body: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    title: tuple[str, ...] = ()
    published: tuple[str, ...] = ()
    author: tuple[str, ...] = ()


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def number(allowed: str, kind: type, within: Callable[[float], bool]) -> Check:
    def read(value: Any) -> Any:
        amount = float(value)
        require(not isinstance(value, bool) and math.isfinite(amount) and within(amount))
        require(kind(amount) == amount)
        return kind(amount)

    return Check(allowed, read)


def or_none(check: Check) -> Check:
    return Check(check.allowed, lambda value: None if value in (None, "") else check.read(value))


def one_of(choices: tuple[str, ...]) -> Check:
    def read(value: Any) -> str:
        return choices[choices.index(value.strip().lower())]

    return Check(f"one of {', '.join(choices)}", read)


def some_of(choices: tuple[str, ...]) -> Check:
    def read(value: Any) -> tuple[str, ...]:
        if isinstance(value, str):
            value = json.loads(value) if value.startswith("[") else filter(None, value.split(","))
        return tuple(dict.fromkeys(map(one_of(choices).read, value)))

    return Check(f"a list of any of {', '.join(choices)}", read)


def read_text(value: Any) -> str:
    require(isinstance(value, str))
    return str(value)


def read_path(value: Any) -> str | None:
    return read_text(os.fspath(value)) if value not in (None, "") else None


def read_store(value: Any) -> str | None:
    place = read_path(value)
    if place and (scheme := _REDIS_URL.match(url := place.strip())):
        return scheme[0].lower() + url[scheme.end() :]
    require(not (place and _LIKE_A_URL.search(place.strip())))
    return place


def read_mapping(value: Any) -> dict[Any, Any]:
    return {**(json.loads(value) if isinstance(value, str) else value or {})}


def read_hosts(value: Any) -> dict[str, HostSelectors]:
    def listed(selectors: Any) -> tuple[str, ...]:
        return (selectors,) if isinstance(selectors, str) else tuple(map(read_text, selectors))

    by_host = {}
    for host, parts in read_mapping(value).items():
        require("/" not in host)
        keys = [key.name for key in fields(HostSelectors)]
        for key in parts.keys() - keys:
            problem = no_choice(key, keys, "key")
            raise OptionError(f"The selectors for {host} have {key!r}, which {problem}")
        selectors = HostSelectors(**{name: listed(s) for name, s in parts.items()})
        by_host[ascii_host(host.lower())] = selectors
    return by_host


def no_choice(
    name: object, choices: Collection[str], noun: str, spell: Callable[[str], str] = str
) -> str:
    likely = difflib.get_close_matches(str(name).lower(), choices, n=1)
    guess = "".join(f" Did you mean {spell(close)}?" for close in likely)
    article, listed = "an" if noun[0] == "o" else "a", ", ".join(map(spell, choices))
    return f"is not {article} {noun}.{guess} The {noun}s are {listed}."


def without_password(url: str) -> str:
    return _CREDENTIALS.sub(lambda found: "***@" if found[0].endswith("@") else "***", url)


SWITCH = Check("True or False", lambda value: _SWITCH_VALUES[str(value).lower()])
TEXT, PATH = Check("a string", read_text), Check("a path", read_path)
STORE = Check("the path of an SQLite file, or a redis:// URL", read_store)
HOSTS = Check('a dict like {"example.org": {"body": "div.text", "drop": [".ad"]}}', read_hosts)
