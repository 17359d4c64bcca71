"""List a page's text nodes with their paths of tags."""

from typing import Any

from famex_scrapy.page.tags import Element, Text

Path = tuple[str, ...]


def text_paths(body: Element) -> list[tuple[Text, Path]]:
    """Method B, step 1. A path runs from the root to the text node itself."""
    # Equal paths are one tuple, or a deep page would need memory for each node's.
    paths: list[Path] = [("html", "body", "#text")]
    numbers: dict[tuple[int, str], int] = {}
    number_of: dict[Any, int] = {body: 0}
    for element in body.iter_elements():
        parent = number_of[element.parent]
        number = number_of[element] = numbers.setdefault((parent, element.tag), len(paths))
        if number == len(paths):
            paths.append((*paths[parent][:-1], element.tag, "#text"))
    return [
        (node, paths[number_of[node.parent]])
        for node in body.descendants
        if isinstance(node, Text) and not node.data.isspace()
    ]
