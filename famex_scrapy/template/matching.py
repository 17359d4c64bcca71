"""Match a page with a template: find its containers, and copy the body out of them."""

from dataclasses import dataclass, replace

from famex_scrapy.page.blocks import excerpt
from famex_scrapy.page.notation.footnotes import MARK, NOTE, NOTE_LABEL
from famex_scrapy.page.pager import PAGER
from famex_scrapy.page.tags import Element
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.template import Template


@dataclass(frozen=True, slots=True)
class Match:
    template: Template
    containers: list[Element]  # in the page's tree
    body: Element  # a copy of them, whose dropped slots are empty
    dropped: dict[str, list[str]]  # the strings that each drop selector took out
    is_rebuilt: bool = False  # `body` was put together from a thread's posts


def match(tree: Tree, template: Template, *, exact: bool = True) -> Match | None:
    """Return nothing if the page has another layout. If *exact*, that includes two containers."""
    containers = select_outermost(tree, template.body)
    if not containers or (exact and len(containers) > 1 and not template.repeats):
        return None
    if template.extras:
        containers = select_outermost(tree, ",".join([template.body, *template.extras]))
    body = excerpt(containers)
    dropped: dict[str, list[str]] = {}
    for selector, parts in dropped_parts(_copies_in(body), template).items():
        for part in parts:
            dropped.setdefault(selector, []).extend(part.stripped_strings)
            part.clear()
    for pager in body.select(f"[{PAGER}]") if tree.pager else ():
        pager.clear()
    return Match(template, containers, _with_notes(body, tree) if tree.notes else body, dropped)


def _with_notes(body: Element, tree: Tree) -> Element:
    """A body's footnotes belong to it, wherever the page puts them."""
    marks = dict.fromkeys(mark.attr(NOTE) or "" for mark in body.iter_elements(MARK))
    present = {note.attr(NOTE) for note in body.select(f"[{NOTE}]:has({NOTE_LABEL})")}
    if missing := [tree.notes[number] for number in marks if number not in present]:
        body.append(excerpt(missing))
    return body


def without_drops(found: Match) -> Match:
    return Match(replace(found.template, drop={}), found.containers, excerpt(found.containers), {})


def _copies_in(body: Element) -> list[Element]:
    return body.select(":scope > * > *")


def dropped_parts(containers: list[Element], template: Template) -> dict[str, list[Element]]:
    """Return what each of a template's drop selectors finds in *containers*."""
    return {
        selector: [part for container in containers for part in container.select(selector)]
        for selector in template.drop
    }


def select_outermost(tree: Tree, selector: str) -> list[Element]:
    if selector == "body" or selector.startswith("body,"):
        return [tree.body]
    found = tree.body.select(selector)
    if len(found) < 2:
        return found
    chosen = set(found)
    outermost = [element for element in found if chosen.isdisjoint(element.ancestors)]
    return [e for e in outermost if next(e.stripped_strings, None)] or outermost[:1]
