"""Remove what no reader sees, and give code, formulas and footnotes one form each.

A page that matches a template has only its body cleaned. Each step runs only if the tags or
classes that it deals with are there.
"""

from contextlib import suppress
from operator import attrgetter

from turbohtml.clean import strip_comments_node

from famex_scrapy.page import intrusions, visibility
from famex_scrapy.page.blocks import excerpt
from famex_scrapy.page.limits import check_contents, check_elements
from famex_scrapy.page.notation import code, footnotes, formulas
from famex_scrapy.page.notation.code import label_panels
from famex_scrapy.page.notation.formulas import mark_raw_tex
from famex_scrapy.page.notation.scripts import spell_scripts
from famex_scrapy.page.parser import CODE_TAGS, Element, Sought, class_names
from famex_scrapy.page.scripted import asks_for_scripts, use_fallbacks
from famex_scrapy.page.styles import mark_hidden
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.visibility import MAYBE_HIDDEN, NO_TEXT

_TELLING_TAGS = (*NO_TEXT, *CODE_TAGS, *formulas.SIGNAL_TAGS, "code", "sup", "sub", "img", "a")
_TELLING_TAGS += ("thead", "tfoot", "aside", "blockquote")
_TAGS_TO_CLEAN = (*NO_TEXT, *formulas.SIGNAL_TAGS, "sup", "sub")
_MAY_NEED_CLEANING = Sought(f"{MAYBE_HIDDEN.selectors},{formulas.SIGNS.selectors}")
_TAG = attrgetter("tag")


def cleaned(tree: Tree) -> Tree:
    """Clean all of a bare tree, in place."""
    check_elements(tree.body, tree.html, tree.base_url)
    _ = tree.meta  # some of it stands in hidden elements
    tree.asks_for_scripts = asks_for_scripts(tree.root)
    mark_hidden(tree.body, tree.style_sheet)
    tree.notes, tree.is_clean = clean(tree.body, tree), True
    return tree


def readable(element: Element, tree: Tree) -> Element:
    """Return a small part of a page, such as its headline, or a clean copy where that differs."""
    if tree.is_clean or element.find() is None or not _needs_cleaning(element):
        return element
    with suppress(footnotes.NotesOutsideError):
        clean(copies := excerpt([element]), tree)
    return copies.select_one(":scope > * > *") or copies


def _needs_cleaning(element: Element) -> bool:
    for part in list(element.iter_elements(_TAGS_TO_CLEAN)):
        if part.tag == "script" and "math" not in (part.attr("type") or ""):
            part.clear()  # many date lines have nothing to clean but their counter's script
        elif part.text.strip():
            return True
    return bool(_MAY_NEED_CLEANING.within(element, class_names(element)))


def clean(body: Element, tree: Tree) -> dict[str, Element]:
    """*body* is the tree's own, or an `excerpt` of it. Return its footnotes by their numbers."""
    strip_comments_node(body)
    tags = set(map(_TAG, body.iter_elements(_TELLING_TAGS)))
    if "noscript" in tags:
        use_fallbacks(body)
        tags = set(map(_TAG, body.iter_elements(_TELLING_TAGS)))
    classes = class_names(body)
    formulas.mark_formulas(body, classes, tags)
    has_code = "code" in tags or not CODE_TAGS.isdisjoint(tags) or code.SIGNS.within(body, classes)
    if has_code:
        label_panels(body, classes)
    if not NO_TEXT.isdisjoint(tags):
        visibility.empty_non_text(body)
    if "a" in tags:
        visibility.remove_heading_controls(body)
    removed = visibility.remove_hidden(body, classes, tree.body)
    if body == tree.body:
        tree.hidden = [string for node in removed for string in node.stripped_strings]
    check_contents(body, tree.html)
    intrusions.remove_advert_labels(body)
    intrusions.remove_pull_quotes(body, classes, tags)
    for offer in filter(intrusions.is_offer, intrusions.OFFERS.within(body, classes)):
        tree.has_offer = True
        offer.clear()
    if has_code:
        code.flatten_code(body, classes)
    mark_raw_tex(body, tree.html)
    has_marks = "a" in tags and ("sup" in tags or body.select_one(footnotes.SIGNS))
    notes = footnotes.mark_footnotes(body, tree.body) if has_marks else {}
    if "thead" in tags or "tfoot" in tags:
        _order_rows(body)
    if "sup" in tags or "sub" in tags:
        spell_scripts(body.iter_elements(("sup", "sub")))
    return notes


def _order_rows(body: Element) -> None:
    """A table's head shows first and its foot last, wherever they are written."""
    for group in body.select("tbody ~ thead,tfoot:not(:last-child)"):
        if isinstance(table := group.parent, Element):
            table.append(group) if group.tag == "tfoot" else table.insert(0, group)
