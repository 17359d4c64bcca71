"""The body of a page that a script would draw: from its JSON-LD, or else none."""

import html
import re
from collections.abc import Collection
from dataclasses import replace

from famex_scrapy.body import Body
from famex_scrapy.metadata.linked_data import LinkedData
from famex_scrapy.metadata.publication import read_credits
from famex_scrapy.methods.selected import body_of_markup
from famex_scrapy.page.scripted import is_shell
from famex_scrapy.page.tree import Tree

# In characters: the most that a shell's footer has, and the least that is a body.
_LONGEST_FOOTER, _SHORTEST_BODY = 1500, 100
# A stated body is sought in the page by this many runs of this many letters.
_PROBES, _PROBE_LENGTH = 10, 16
_NEEDS_SCRIPTS = (
    "the page needs JavaScript to show its text. Download it with a browser, as scrapy-playwright"
    " does"
)
_NO_LETTER = re.compile(r"[\W_]+")
_TAG = re.compile(r"</?(?:p|div|br|h[1-6]|ul|a|span|strong|em)\b[^<>]*>")


def scripted_body(found: Body, tree: Tree, formats: Collection[str]) -> Body:
    """Return what the method has *found*, unless the page's HTML lacks its text."""
    if not tree.has_scripts:
        return found
    length = sum(map(len, found.blocks))
    if markup := _missing_body(tree, length):
        body = body_of_markup(markup, "linked_data", found, tree.base_url, formats)
        if found.method is None or found.listing:  # no credits have been read then
            body.published, body.author, body.source = read_credits(
                tree, "", "", "", None, alone=False
            )
        return body
    is_confirmed = found.method == "template" and length >= _SHORTEST_BODY and not found.doubt
    if length < _LONGEST_FOOTER and not (found.attachments or is_confirmed):
        if is_shell(tree.body, asks_for_scripts=tree.asks_for_scripts):
            empty = Body(None, [], title=found.title, why_empty=_NEEDS_SCRIPTS)
            return replace(empty, published=found.published, author=found.author)
    return found


def _missing_body(tree: Tree, shown_length: int) -> str | None:
    """Return the stated body as markup, if the page shows less than half of it."""
    if not any("articleBody" in text and len(text) > shown_length for text in tree.json_ld):
        return None
    stated = next(LinkedData(tree).texts("articleBody"), "")
    if len(stated) < _SHORTEST_BODY or shown_length > max(len(stated) / 2, _LONGEST_FOOTER):
        return None
    if not _TAG.search(stated):
        stated = "".join(
            f"<p>{html.escape(html.unescape(line))}</p>" for line in stated.split("\n")
        )
    letters = _NO_LETTER.sub("", html.unescape(re.sub(r"<[^<>]*>", "", stated)))
    page = _NO_LETTER.sub("", tree.body.text)
    starts = [n * (len(letters) - _PROBE_LENGTH) // _PROBES for n in range(_PROBES)]
    shown = sum(letters[start : start + _PROBE_LENGTH] in page for start in starts)
    return stated if 2 * shown < _PROBES else None
