"""Every option, declared once: setting FAMEX_FAMILY_SIZE, keyword family_size, --family-size."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from famex_scrapy import option_values as values
from famex_scrapy.errors import OptionError
from famex_scrapy.option_values import Check, HostSelectors, no_choice, number, one_of, some_of

METHODS = ("auto", "dictionary", "punctuation")
# What a page states of itself.
STATED = ("description", "canonical", "modified", "tags", "lead_picture")
FORMATS = (
    *("text", "blocks", "markdown", "html", "file_urls", "image_urls"),
    *("posts", "comments", "entries", "linked_data", "chunks", *STATED, "links", "embeds"),
)
DROPPABLE = ("duplicate", "listing", "empty", "unchanged")
# The fields of every item. `FORMATS` names the optional ones.
ITEM_FIELDS = (
    *("url", "family", "kind", "title", "published", "author", "source", "language", "text"),
    *("pictures", "attachments", "method", "duplicate_of", "similarity", "error", "confidence"),
    *("properties", "change", "parts", "obstacle", "difference"),
)
_FILLABLE = ", ".join((*ITEM_FIELDS, *FORMATS[1:]))
_PREFIX = "FAMEX_"


def _field_map(value: Any) -> dict[str, str]:
    mapping = values.read_mapping(value)
    values.require(mapping.keys() <= {*ITEM_FIELDS, *FORMATS})
    return {ours: values.read_text(theirs) for ours, theirs in mapping.items()}


def _option(default: Any, check: Check, meaning: str) -> Any:
    metadata = {"check": check, "meaning": meaning}
    return field(default_factory=lambda: check.read(default), metadata=metadata)


@dataclass(frozen=True)
class Options:
    method: str = _option("auto", one_of(METHODS), "How the body is chosen")
    family_size: int = _option(
        10,
        number("a whole number from 1 to 1000", int, lambda n: 1 <= n <= 1000),
        "The distinct content pages needed before a family is learned and released",
    )
    max_wait: float = _option(
        300,
        number("a number of seconds, 0 or more", float, lambda n: n >= 0),
        "Seconds after which a smaller family is released with what it has",
    )
    threshold: float = _option(
        1,
        number("a count of pages, or a share between 0 and 1", float, lambda n: n > 0),
        "For the dictionary method: a string on more pages than this is boilerplate",
    )
    separator: str = _option("\n", values.TEXT, "What joins the blocks in text")
    formats: tuple[str, ...] = _option(["text"], some_of(FORMATS), "The forms of the body")
    chunk_size: int = _option(
        2000,
        number("a whole number of characters, 50 or more", int, lambda n: n >= 50),
        "The most characters in a chunk",
    )
    fields: Mapping[str, str] = _option(
        None,
        Check(f"a dict from any of {_FILLABLE} to a field's name", _field_map),
        "Which of our fields go into which fields of your own items",
    )
    selectors: Mapping[str, HostSelectors] = _option(None, values.HOSTS, "Your selectors, by host")
    join_pages: bool = _option(
        False, values.SWITCH, "Make one item of an article that is split over pages"
    )
    duplicates: bool = _option(True, values.SWITCH, "Mark near-duplicates")
    similarity: float = _option(
        0.4,
        number("a number from 0.1 to 1", float, lambda n: 0.1 <= n <= 1),
        "The least similarity of a near-duplicate",
    )
    drop: tuple[str, ...] = _option([], some_of(DROPPABLE), "The items to drop")
    store: str | None = _option(None, values.STORE, "Where to keep what is learned across crawls")
    revisit: float | None = _option(
        None,
        values.or_none(number("a number of days, 0 or more", float, lambda n: n >= 0)),
        "In a crawl with a store: the most days for which a known page is left alone",
    )
    report: str | None = _option(
        None, values.PATH, "Where to write the report, as HTML or as .json"
    )
    max_page_size: int = _option(
        32 * 1024 * 1024,
        number("a whole number of bytes, 1 or more", int, lambda n: n >= 1),
        "Larger pages are refused",
    )

    @classmethod
    def read(cls, given: Mapping[str, Any], spell: Callable[[str], str] = str) -> Self:
        """Check what is *given*. *spell* gives an option's name as the user wrote it."""
        checks = {option.name: option.metadata["check"] for option in fields(cls)}
        checked = {}
        for name, value in given.items():
            if name not in checks:
                raise OptionError(f"{spell(name)} {no_choice(name, checks, 'option', spell)}")
            try:
                checked[name] = checks[name].read(value)
            except OptionError:
                raise
            except AttributeError, KeyError, OverflowError, TypeError, ValueError:
                shown = values.without_password(repr(value))
                message = f"{spell(name)} is {shown}, but must be {checks[name].allowed}."
                raise OptionError(message) from None
        options = cls(**checked)
        if "duplicate" in options.drop and not options.duplicates:
            raise OptionError(f"{spell('drop')} has duplicate, but {spell('duplicates')} is off.")
        if "unchanged" in options.drop and not options.store:
            raise OptionError(f"{spell('drop')} has unchanged, which needs {spell('store')}.")
        if options.revisit is not None and not options.store:
            raise OptionError(f"{spell('revisit')} needs {spell('store')}.")
        if "parts" in options.fields and not options.join_pages:
            raise OptionError(f"{spell('fields')} has parts, but {spell('join_pages')} is off.")
        return options

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Self:
        ours = [name for name in settings if str(name).startswith(_PREFIX)]
        given = {name.removeprefix(_PREFIX).lower(): settings[name] for name in ours}
        return cls.read(given, setting_name)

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
