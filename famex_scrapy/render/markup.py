"""Write a body as sanitised HTML and as Markdown."""

import copy
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from famex_scrapy.page import parser
from famex_scrapy.page.blocks import unwrap_all_but
from famex_scrapy.page.links import Link, image_source
from famex_scrapy.page.notation.scripts import restore_scripts
from famex_scrapy.page.parser import BLOCK_TAGS, CODE_TAGS, HEADING_TAGS, Element, Text, text_nodes
from famex_scrapy.page.text import has_unspaced_break, join_unspaced, tidy, without_controls
from famex_scrapy.page.urls import absolute_url
from famex_scrapy.page.visibility import is_hidden
from famex_scrapy.render import sections, tables
from famex_scrapy.render.embeds import find_embeds, show_as_link
from famex_scrapy.render.markdown import to_markdown
from famex_scrapy.render.structures import CARRIERS, carry_notation, plain_html, plain_structures

_KEPT_BLOCKS = frozenset(
    "blockquote br caption dd dl dt figcaption h1 h2 h3 h4 h5 h6 hr li ol p pre table tbody td "
    "tfoot th thead tr ul".split()
)
_KEPT_INLINE = frozenset(["a", "b", "code", "del", "em", "i", "img", "s", "strong", "sub", "sup"])
_OTHER_BLOCKS = BLOCK_TAGS - _KEPT_BLOCKS - CODE_TAGS - CARRIERS
_KNOWN = BLOCK_TAGS | _KEPT_INLINE | CARRIERS
_NOT_IN_PARAGRAPHS = BLOCK_TAGS - {"br"}
_HEADING = ":is(h1,h2,h3,h4,h5,h6)"
_TABLE_PARTS = frozenset({"caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"})
_CONTAINERS_WITHOUT_LIST = ":scope > div > :is(li,dd,blockquote):only-child"
_VISIBLE = re.compile(r"[^\s\u200b]")
_ODD_SPACE = re.compile(r"[^\S \n]")
_ATTRIBUTES = {"a": "href", "img": "src alt", "ol": "start type", "li": "value"}
_ATTRIBUTES |= {"code": "class"}  # only ours is left: the language
_ATTRIBUTES |= dict.fromkeys(("td", "th"), "colspan rowspan") | dict.fromkeys(CARRIERS, "title")
_POLICY = parser.clean.Policy(
    tags=_KEPT_BLOCKS | _KEPT_INLINE | CARRIERS | {"div"},
    attributes={tag: frozenset(names.split()) for tag, names in _ATTRIBUTES.items()},
    url_schemes=frozenset({"http", "https", "ftp", "mailto"}),
    allow_relative_urls=False,
    on_disallowed_tag=parser.clean.OnDisallowed.STRIP,
)
_SANITIZER = parser.clean.Sanitizer(_POLICY)
# The ids that it lets through are ours: see `note_anchors`.
_WITH_IDS = dict(_POLICY.attributes) | dict.fromkeys((*HEADING_TAGS, "dt"), frozenset({"id"}))
_SANITIZER_OF_SECTIONS = parser.clean.Sanitizer(replace(_POLICY, attributes=_WITH_IDS))
_NEED_MARKUP = frozenset({"markdown", "html", "chunks", "links", "embeds"})


class Markup(NamedTuple):
    html: str = ""
    markdown: str = ""
    sections: Sequence[sections.Section] = ()
    links: Sequence[Link] = ()
    embeds: Sequence[Link] = ()


def wants_markup(formats: Collection[str]) -> bool:
    return not _NEED_MARKUP.isdisjoint(formats)


def joined_markup(parts: Sequence[Markup]) -> Markup:
    return Markup(
        "".join(part.html for part in parts),
        "\n\n".join(filter(None, (part.markdown for part in parts))),
        [*part.sections for part in parts],
        list({link["url"]: link for part in parts for link in part.links}.values()),
        [*part.embeds for part in parts],
    )


def render(
    source: Element,
    kept: range,
    pictures: Collection[str],
    base: str,
    formats: Collection[str],
    *,
    is_span: bool = False,
) -> Markup:
    """Render the *kept* characters of `source.text`. Around a span, nothing is the body's."""
    root, sanitizer, anchors = copy.deepcopy(source), _SANITIZER, None
    embeds = find_embeds(root, kept if is_span else None, base)
    if "chunks" in formats:
        sanitizer, anchors = _SANITIZER_OF_SECTIONS, sections.note_anchors(root)
    _keep_range(root, kept)
    for embed in embeds.items():
        show_as_link(*embed)
    # Parsing it again settles what irregular nesting is left, as a reader's browser would.
    markup = sanitizer.sanitize(_plain_markup(root, pictures, base))
    root = parser.clean.collapse_whitespace_node(parser.parse_fragment(markup))
    heads = sections.take_heads(root, anchors) if anchors else {}
    html, shown = plain_html(root.inner_html.strip()), list(embeds.values())
    links = _links(root, base, {link["url"] for link in shown}) if "links" in formats else []
    if anchors is None:
        return Markup(html, to_markdown(root), (), links, shown)
    starts = sections.mark_starts(root, heads)
    return Markup(html, *sections.filled(to_markdown(root), starts), links, shown)


def render_pictures(pictures: Sequence[Link], formats: Collection[str]) -> Markup:
    """Render the pictures that stand beside a body."""
    images = [Element("img", {"src": link["url"], "alt": link["label"]}) for link in pictures]
    root = Element("div", children=[Element("p", children=[image]) for image in images])
    return render(root, range(0), {link["url"] for link in pictures}, pictures[0]["url"], formats)


def _links(root: Element, base: str, embeds: Collection[str]) -> list[Link]:
    """Return those that lead to other pages, each with its first label."""
    found: dict[str, Link] = {}
    for link in root.select("a[href]"):
        if (url := link.attr("href") or "") not in embeds and not _is_here(url, base):
            entry = found.setdefault(url, {"url": url, "label": ""})
            entry["label"] = entry["label"] or tidy(link.text)
    return list(found.values())


def _is_here(url: str, base: str) -> bool:
    return url.partition("#")[0] == absolute_url(base, "")


def _plain_markup(root: Element, pictures: Collection[str], base: str) -> str:
    restore_scripts(root)
    for part in list(root.iter_elements(_TABLE_PARTS)):
        if part.closest("table") is None:  # a container was a cell or a row
            part.tag = "div"
    for wrapper in root.select(_CONTAINERS_WITHOUT_LIST):
        wrapper.tag = "div"
    _resolve_links(root, pictures, base)
    plain_structures(root)
    carry_notation(root)
    unwrap_all_but(root.strip_tags("math *,span"), _KNOWN)
    if has_unspaced_break(root.text):
        _join_unspaced_lines(root)
    _remove_empty(root)
    for table in root.select("table"):
        if tables.is_layout(table):
            tables.unwrap(table)
    # The sanitiser would write a nested heading as text. A displayed formula splits its paragraph.
    for nested in root.select(f"{_HEADING} {_HEADING},p:has(p)"):
        nested.tag = "div"
    _flatten_wrappers(root)
    return root.inner_html


def _keep_range(root: Element, kept: range) -> None:
    offset = 0
    for node in text_nodes(root):
        data = node.data
        if offset not in kept and not data.isspace():
            node.data = ""
        elif not data.replace("\n", "").isprintable():
            is_code = getattr(node.parent, "tag", None) in CODE_TAGS
            # Markdown would write a space of another kind as an entity.
            node.data = without_controls(data if is_code else _ODD_SPACE.sub(" ", data))
        offset += len(data)


def _resolve_links(root: Element, pictures: Collection[str], base: str) -> None:
    for image in root.select("img"):
        url = absolute_url(base, image_source(image))
        if url in pictures:
            image.attrs["src"] = url
            if label := image.attr("alt"):
                image.attrs["alt"] = tidy(label)
        else:
            image.extract()
    links = root.select("a")
    of_headings = set(root.select(f"{_HEADING} a,a:has(> {_HEADING})")) if links else set()
    for link in links:
        target = (link.attr("href") or "").strip()
        url = target and absolute_url(base, target, also="mailto:")
        # A heading may link to itself, or back to the page's table of contents.
        if url and not (link in of_headings and _is_here(url, base)):
            link.attrs["href"] = url
        else:
            link.tag = "span"


def _join_unspaced_lines(root: Element) -> None:
    """Drop source line breaks within Chinese, also where inline markup stands beside them."""
    code = {node for pre in root.select("pre") for node in text_nodes(pre)}
    nodes = [node for node in text_nodes(root) if node.data and node not in code]
    before = ""
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if "\n" in (data := node.data):
            after = following.data.lstrip()[:1] if following else ""
            if (joined := join_unspaced(line := before + data + after)) != line:
                node.data = joined[len(before) : len(joined) - len(after)]
        before = data.rstrip()[-1:] or before


def _remove_empty(root: Element) -> None:
    filled: set[object] = {root}
    texts = [node for node in text_nodes(root) if _VISIBLE.search(node.data)]
    for leaf in [*texts, *root.select("img")]:
        node: object = leaf
        while node not in filled:
            filled.add(node)
            node = getattr(node, "parent", root)
    groups = root.select(":is(thead,tbody,tfoot):has(> tr > [rowspan])")
    spanned = {row for group in groups for row in group.select(":scope > tr")}  # even empty ones
    for element in list(root.iter_elements()):
        if element not in filled and element.parent in filled:
            if element.tag in {"td", "th", "br"}:
                element.clear()
            elif element in spanned and not is_hidden(element):
                for cell in element.select(":scope > *"):
                    cell.clear()
            else:
                is_block = element.tag in BLOCK_TAGS  # what it kept apart stays apart
                element.replace_with(Element("div") if is_block else Text(element.text))


def _flatten_wrappers(root: Element) -> None:
    """A wrapper of text becomes a paragraph, and a wrapper of paragraphs goes."""
    for wrapper in reversed(list(root.iter_elements(_OTHER_BLOCKS))):
        wrapper.tag = "div"
        children = [child for child in wrapper if not isinstance(child, Text) or child.data.strip()]
        blocks = [child for child in children if getattr(child, "tag", "") in _NOT_IN_PARAGRAPHS]
        if children and len(blocks) == len(children):
            wrapper.unwrap()
        elif not children:
            is_in_line = _is_inline(wrapper.previous_siblings) and _is_inline(wrapper.next_siblings)
            wrapper.replace_with(Element("br")) if is_in_line else wrapper.extract()
        elif not blocks and next(wrapper.iter_elements(_NOT_IN_PARAGRAPHS), None) is None:
            wrapper.tag = "p"


def _is_inline(siblings: Iterable[object]) -> bool:
    """Tell whether the nearest of them that shows anything is part of a line."""
    for node in siblings:
        if isinstance(node, Element):
            return node.tag not in BLOCK_TAGS
        if isinstance(node, Text) and node.data.strip():
            return True
    return False
