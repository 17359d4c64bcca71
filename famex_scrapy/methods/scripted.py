"""The body of a page that a script would draw: from its JSON-LD or its state, or else none."""

import html
import re
from collections.abc import Collection, Sequence

from famex_scrapy.body import Body, Fields, Verdict
from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.fields.sources import read_credits
from famex_scrapy.methods.selected import body_of_markup
from famex_scrapy.page import state
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.page.scripted import PLACEHOLDER, is_shell
from famex_scrapy.page.text import count_full_stops, only_letters
from famex_scrapy.page.tree import Tree

# In characters: the most that a shell's footer has, and the least that is a body.
_LONGEST_FOOTER, _SHORTEST_BODY = 1500, 100
# A stated body is sought in the page by this many runs of this many letters.
_PROBES, _PROBE_LENGTH = 10, 16
_TAG = re.compile(r"</?(?:p|div|br|h[1-6]|ul|a|span|strong|em)\b[^<>]*>")
_ANY_TAG = re.compile(r"<[^<>]*>")
_CODE = re.compile(r"\A\s*(?:[{\[]|<(?:svg|style|script))")


def scripted_body(found: Body, page: ParsedPage, formats: Collection[str]) -> Body:
    """Return what the method has *found*, unless the page's HTML lacks its text."""
    blocks, verdict, fields = found.content.blocks, found.verdict, found.fields
    length = sum(map(len, blocks))
    if page.head.json_ld and (markup := _missing_body(page, blocks, length)):
        if verdict.method is None or verdict.is_listing:  # no credits have been read then
            credits = read_credits(Clues(page.clean_tree))
            found = found._replace(fields=fields._replace(**credits))
        return body_of_markup(markup, "linked_data", found, page.head.base_url, formats)
    if length >= _LONGEST_FOOTER or fields.attachments:
        return found
    if verdict.method == "template" and not verdict.doubt:
        if length >= _SHORTEST_BODY or not PLACEHOLDER.search("".join(blocks) or "…"):
            return found
    tree = page.clean_tree
    is_empty = tree.root.find("script") and is_shell(
        tree.body, asks_for_scripts=tree.asks_for_scripts
    )
    if (is_empty or length < _SHORTEST_BODY) and state.NAMES.search(tree.html):
        if markup := _unless_shown(_body_in_state(page), page, blocks):
            found = found._replace(fields=fields._replace(**read_credits(Clues(tree))))
            return body_of_markup(markup, "linked_data", found, tree.base_url, formats)
    if is_empty:
        credited = Fields(fields.title, fields.published, fields.author)
        return Body(Verdict(obstacle="javascript"), fields=credited)
    return found


def _missing_body(page: ParsedPage, blocks: Sequence[str], shown_length: int) -> str | None:
    """Return the stated body as markup, if the page shows less than half of it."""
    least = 2 * shown_length if shown_length > _LONGEST_FOOTER else shown_length
    if not any(len(text) > least and "articleBody" in text for text in page.head.json_ld):
        return None
    stated = next(LinkedData(page.head).texts("articleBody"), "")
    if len(stated) < _SHORTEST_BODY or shown_length > max(len(stated) / 2, _LONGEST_FOOTER):
        return None
    return _unless_shown(stated, page, blocks)


def _body_in_state(page: ParsedPage) -> str:
    """Return the text with by far the most sentences. A listing's state has many alike."""
    texts = {
        t for t in state.texts_in_state(Tree(page.url, page.page.html)) if len(t) >= _SHORTEST_BODY
    }
    stops = {
        text: count_full_stops(_ANY_TAG.sub(" ", text)) for text in texts if not _CODE.search(text)
    }
    best, *others = sorted(stops, key=lambda text: (stops[text], len(text)), reverse=True) or [""]
    # A summary, or the same body in another notation, is no rival.
    letters = only_letters(_ANY_TAG.sub("", best))
    rivals = (
        stops[text]
        for text in others[:5]
        if only_letters(_ANY_TAG.sub("", text))[:30] not in letters
    )
    return best if best and stops[best] >= max(2, 2 * next(rivals, 0)) else ""


def _unless_shown(stated: str, page: ParsedPage, blocks: Sequence[str]) -> str | None:
    if not _TAG.search(stated):
        lines = html.escape(html.unescape(stated)).split("\n")
        stated = "".join(f"<p>{line}</p>" for line in lines)
    letters = only_letters(html.unescape(_ANY_TAG.sub("", stated)))
    starts = [n * (len(letters) - _PROBE_LENGTH) // _PROBES for n in range(_PROBES)]

    def is_in(text: str) -> bool:
        text = only_letters(text)
        return 2 * sum(letters[at : at + _PROBE_LENGTH] in text for at in starts) >= _PROBES

    return None if is_in("".join(blocks)) or is_in(page.clean_tree.body.text) else stated
