"""Refuse a page that would take more than 1 GB. Its size in bytes alone doesn't tell."""

from itertools import islice

from famex_scrapy.page.tags import Element

_MOST_ELEMENTS = 450_000
# A page of more characters than this has less room for elements, and may have no more text.
_LONG_PAGE = 12_000_000
_MOST_ATTRIBUTES = 2_000_000
# Each link repeats the base URL, so that length bounds them too.
_MOST_LINKS = 200_000
_LONGEST_LINKS = 25_000_000
# Where formatting is left open, the parser makes up to this many elements of one tag.
_ELEMENTS_PER_TAG = 20


class OverLimitError(Exception):
    def __init__(self, limit: int, unit: str) -> None:
        super().__init__(f"the page is over the limit of {limit} {unit}. Split it to read it")


def check_source(html: str) -> int:
    """Refuse most such pages before parsing. Return the number of tags."""
    tags, most = html.count("<"), _most_elements(html)
    if tags > 2 * most or (tags > most and tags - html.count("</") > most):
        raise OverLimitError(most, "elements")
    return tags


def check_elements(body: Element, html: str, tags: int, base_url: str) -> None:
    most_links = min(_MOST_LINKS, _LONGEST_LINKS // (len(base_url) + 1))
    for kinds, most, unit in (
        (None, _most_elements(html), "elements"),
        (("a", "img"), most_links, "links and images"),
    ):
        if tags * _ELEMENTS_PER_TAG > most and list(
            islice(body.iter_elements(kinds), most, most + 1)
        ):
            raise OverLimitError(most, unit)


def check_contents(body: Element, html: str) -> None:
    """Scripts and embedded pictures, which make most long pages long, don't count."""
    if len(html) > _LONG_PAGE:
        if sum(map(len, body.strings)) > _LONG_PAGE:
            raise OverLimitError(_LONG_PAGE, "characters of text")
        if sum(len(element.attrs) for element in body.iter_elements()) > _MOST_ATTRIBUTES:
            raise OverLimitError(_MOST_ATTRIBUTES, "attributes")


def _most_elements(html: str) -> int:
    return _MOST_ELEMENTS * _LONG_PAGE // max(len(html), _LONG_PAGE)
