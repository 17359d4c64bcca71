"""Refuse a page that would take more than 1 GB. Its size in bytes alone doesn't tell."""

from itertools import islice

from famex_scrapy.page.parser import Element

_MOST_ELEMENTS = 450_000
# A page of more characters than this has less room for elements, and may have no more text.
_LONG_PAGE = 12_000_000
_MOST_ATTRIBUTES = 2_000_000
# The elements of a page of fewer characters are counted only if all of it has to be cleaned.
SHORT_PAGE = 200_000
# Each link repeats the base URL, so that length bounds them too.
_MOST_LINKS = 200_000
_LONGEST_LINKS = 25_000_000


class OverLimitError(Exception):
    def __init__(self, limit: int, unit: str) -> None:
        super().__init__(f"the page is over the limit of {limit} {unit}. Split it to read it")


def check_source(html: str) -> None:
    """Refuse most such pages before parsing."""
    most = _most_elements(html)
    tags = html.count("<") if len(html) > most else 0
    if tags > 2 * most or (tags > most and tags - html.count("</") > most):
        raise OverLimitError(most, "elements")


def check_elements(body: Element, html: str, base_url: str) -> None:
    elements, most_links = body.xpath("count(descendant::*)"), _LONGEST_LINKS // (len(base_url) + 1)
    assert isinstance(elements, float)
    if elements > (most := _most_elements(html)):
        raise OverLimitError(most, "elements")
    if elements > (most := min(_MOST_LINKS, most_links)):
        if list(islice(body.iter_elements(("a", "img")), most, most + 1)):
            raise OverLimitError(most, "links and images")


def check_contents(body: Element, html: str) -> None:
    """Scripts and embedded pictures, which make most long pages long, don't count."""
    if len(html) > _LONG_PAGE:
        if sum(map(len, body.strings)) > _LONG_PAGE:
            raise OverLimitError(_LONG_PAGE, "characters of text")
        if sum(len(element.attrs) for element in body.iter_elements()) > _MOST_ATTRIBUTES:
            raise OverLimitError(_MOST_ATTRIBUTES, "attributes")


def _most_elements(html: str) -> int:
    return _MOST_ELEMENTS * _LONG_PAGE // max(len(html), _LONG_PAGE)
