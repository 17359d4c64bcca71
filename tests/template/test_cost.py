"""Count the work for one page of a learned site, so that it can't grow unnoticed. Nothing is timed.

Lower a limit when you have saved work. Raise one only for a feature that every page needs.
"""

import sys

import pytest

from famex_scrapy import Extractor
from famex_scrapy.page.parser import Element
from tests import sites

QUERIES = {"select", "select_one", "find", "find_all", "iter_elements", "xpath", "remove"}
DIALOG = f'<div class="modal" style="display:none"><p>{sites.body("dialog")}</p></div>'


def plain(n, paragraphs=3):
    return sites.article(n, "".join(f"<p>{text}</p>" for text in sites.paragraphs(n, paragraphs)))


def busy(n, paragraphs=3):
    """A page with scripts, a hidden dialog, a long menu and a slot to drop."""
    menu = "".join(f'<li><a href="/s/{k}">{sites.headline(-k)}</a></li>' for k in range(200))
    share = '<div class="share">Share this on <a href="/s">any network</a></div>'
    html = plain(n, paragraphs).replace("</p><p>", f"</p>{share}<p>", 1)
    return html.replace("</body>", f"<ul>{menu}</ul>{DIALOG}<script>count({n})</script></body>")


def work_for(page, **parts):
    """Return the calls of Python functions, the queries of the whole page, and the parses."""
    calls, queries, parses = [], [], []

    def count(frame, event, function):
        if event == "call":
            calls.append(frame.f_code.co_qualname)
            parses.extend([1] * (calls[-1] == "Tree.__init__"))
        elif event == "c_call" and function.__name__ in QUERIES:
            # A body that was cut out has a root of its own, without a parent.
            element = function.__self__
            if isinstance(element, Element) and element.tag in {"html", "body"} and element.parent:
                queries.append(function.__name__)

    with Extractor(duplicates=False) as extractor:
        for known in sites.articles(range(30), page=page):
            extractor.feed(*known)
        (last,) = sites.articles([50], page=page, **parts)
        sys.setprofile(count)
        try:
            (item,) = extractor.feed(*last)
        finally:
            sys.setprofile(None)
    assert (item["method"], item["author"]) == ("template", "Ann Example")
    assert item["text"].startswith(sites.body(50))
    return len(calls), len(queries), len(parses)


@pytest.mark.parametrize("page", [plain, busy])
def test_a_learned_page_takes_few_calls_and_queries_and_one_parse(page):
    calls, queries, parses = work_for(page)
    assert calls <= 325
    assert queries <= 11
    assert parses == 1


def test_a_hundred_further_paragraphs_take_about_one_call_each():
    short, long = work_for(plain), work_for(plain, paragraphs=103)
    assert long[0] - short[0] <= 130
    # Only a short body may be a paywall's teaser, or the caption of a document beside it.
    assert long[1:] == (short[1] - 2, short[2])
