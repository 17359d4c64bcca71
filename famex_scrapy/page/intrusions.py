"""Remove what a site puts between a body's paragraphs: advert labels, pull quotes and offers."""

import re

from famex_scrapy import vocabulary as words
from famex_scrapy.page.parser import Element, Sought, text_nodes
from famex_scrapy.page.text import only_letters, size_of
from famex_scrapy.page.visibility import is_hidden

_ADVERT_LABELS = frozenset(
    form.format(spelling)
    for label in words.ADVERTS.split("|")
    for spelling in (label, label.upper(), label.capitalize())
    for form in ("{}", "- {} -", "{}:")
)
# Such a word is the text's own in a heading, a list or a table of data.
_STRUCTURES = "h1,h2,h3,li,dt,dd,th,td + td,td:has(+ td),pre,figcaption"
_QUOTES = Sought("[class*=quote i],[class*=pull i],[class*=exergue],[class*=zitat i]")
# In bytes: a shorter phrase may stand twice by chance, and a longer one is no pull quote.
_QUOTE_SIZES = range(24, 600)
_MOST_QUOTES = 50
OFFERS = Sought("[class*=paywall i],[class*=regwall i],[class*=subscri i],[class*=premium i]")
_OF_SUBSCRIPTIONS = re.compile(words.SUBSCRIPTIONS)
_READ_ON = re.compile(words.WALLS["paywall"])
# In bytes. Sites also name the paid text "paywall", but an offer speaks of subscribing this often.
_LONGEST_OFFER, _SIZE_A_WORD = 2000, 150


def remove_advert_labels(body: Element) -> None:
    if _ADVERT_LABELS.isdisjoint(body.stripped_strings):
        return
    for node in text_nodes(body):
        if (label := node.data.strip()) in _ADVERT_LABELS and isinstance(node.parent, Element):
            line = node.parent.closest("p,div,aside,section,td,body")
            if line and line.text.strip() == label and not node.parent.closest(_STRUCTURES):
                node.data = ""


def remove_pull_quotes(body: Element, classes: str, tags: set[str]) -> None:
    """One repeats a part of a paragraph beside it, so no text is lost with it."""
    possible = [*filter(None, [_QUOTES.possible(classes)]), *tags & {"aside", "blockquote"}]
    for quote in body.select(",".join(possible))[:_MOST_QUOTES] if possible else ():
        text, parent = quote.text.strip(), quote.parent
        if size_of(text) in _QUOTE_SIZES and isinstance(parent, Element):
            probe, letters = text[len(text) // 3 :][:8], only_letters(text)
            others = (p.text for p in parent.select(":scope > p") if p != quote)
            sources = (only_letters(other) for other in others if probe in other)
            if letters and any(letters in source for source in sources):
                quote.clear()


def is_offer(box: Element) -> bool:
    """Tell whether one of the `OFFERS` asks the reader to pay for the rest of the text."""
    text = box.text.lower()
    if (size := size_of(text.strip())) > _LONGEST_OFFER or is_hidden(box) or box.find("h1"):
        return False
    is_named = "wall" in (box.attr("class") or "").lower() or _READ_ON.search(text)
    return bool(is_named) and 0 < size <= _SIZE_A_WORD * len(_OF_SUBSCRIPTIONS.findall(text))
