"""Turn elements into ordered blocks of text, inside the parser's C code."""

from collections.abc import Iterable
from dataclasses import dataclass

from famex_scrapy.page.text import tidy, without_controls
from famex_scrapy.page.tree import Element, Text

# The commonest come first: selectors are tried in order.
BLOCK_TAGS = tuple(
    "p div br td li tr ul h1 h2 h3 h4 h5 h6 dd dt dl th table tbody pre ol section "
    "blockquote address article aside body caption center details dir fieldset figcaption "
    "figure footer form header hgroup hr legend listing main marquee menu nav plaintext "
    "summary tfoot thead xmp".split()
)
CODE_TAGS = frozenset({"pre", "listing", "plaintext", "xmp"})
_INLINE = f":not({','.join(BLOCK_TAGS)})"
# As the common syntax highlighters name them.
_LINE_NUMBERS = "td.gutter,.linenos,.lineno,pre .lnt,pre .ln,.line-numbers-wrapper"
_LINES_OF_CODE = frozenset({"br", "div", "li", "p", "tr"})

# The parser lets no NUL into a text, so a page cannot forge these marks.
_PICTURE_MARK = "\0p"
_CODE_MARK = "\0c"


@dataclass(frozen=True, slots=True)
class Blocks:
    """Text in reading order. Each image stands with the number of blocks that precede it."""

    texts: list[str]
    images: list[tuple[int, Element]]


def read_blocks(containers: Iterable[Element]) -> Blocks:
    """Return the blocks of *containers*. Their inline markup is used up."""
    texts: list[str] = []
    images: list[tuple[int, Element]] = []
    for container in containers:
        waiting = iter(_mark(container))
        container.strip_tags(_INLINE).normalize()
        for string in container.stripped_strings:
            if "\0" in string:
                images += [(len(texts), next(waiting)) for _ in range(string.count(_PICTURE_MARK))]
                string = string.replace(_PICTURE_MARK, "")
                if string.startswith(_CODE_MARK):
                    if code := _trim_code(string.removeprefix(_CODE_MARK)):
                        texts.append(code)
                    continue
            if text := tidy(string):
                texts.append(text)
    return Blocks(texts, images)


def labelled_blocks(
    root: Element, labels: list[tuple[Element, str]]
) -> list[tuple[str, str | None]]:
    """Return the blocks of *root*, each with the label of the nearest labelled element above it."""
    by_element = dict(labels)
    for element in by_element:
        element.tag = element.tag if element.tag in BLOCK_TAGS else "div"
    for code in list(root.iter_elements(CODE_TAGS)):
        code.text = code_text(code)
    root.strip_tags(_INLINE).normalize()
    blocks = []
    for node in root.descendants:
        if isinstance(node, Text) and tidy(node.data):
            above = [element for element in node.ancestors if isinstance(element, Element)]
            text = _trim_code(node.data) if above[0].tag in CODE_TAGS else tidy(node.data)
            blocks.append((text, next(filter(None, map(by_element.get, above)), None)))
    return blocks


def code_text(element: Element) -> str:
    """Return the text of a code block, whose lines a highlighter may have made elements."""
    for line in list(element.iter_elements(_LINES_OF_CODE)):
        if line.tag == "br" or not line.text.endswith("\n"):
            line.insert_after(Text("\n"))
    return element.text


def drop_line_numbers(container: Element) -> None:
    if container.find("pre"):
        container.remove(_LINE_NUMBERS)


def _mark(container: Element) -> list[Element]:
    """Put marks in the text for code and images, which merging inline markup would hide."""
    for code in list(container.iter_elements(CODE_TAGS, include_self=True)):
        code.text = _CODE_MARK + code_text(code)
    images = list(container.iter_elements("img"))
    for image in images:
        image.replace_with(Text(_PICTURE_MARK))
    return images


def _trim_code(code: str) -> str:
    """Drop blank lines at the ends, but not the first line's indentation."""
    code = without_controls(code).replace("\xa0", " ").rstrip()
    return code[code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1 :]
