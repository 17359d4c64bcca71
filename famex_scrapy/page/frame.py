"""Tell whether an element stands in a sidebar, a menu or a footer rather than in the article."""

from famex_scrapy.page.parser import Element
from famex_scrapy.vocabulary import FRAME


def is_in_frame(element: Element, *article: Element, frame: str = FRAME) -> bool:
    """A class such as "has-sidebar" may stand on a wrapper of the whole page, which is no frame.

    Such a wrapper holds a part of the *article* or, if none is known, the page's main heading.
    """
    place = element.closest(frame)
    if place is None or place.tag == "body":
        return False
    if not article:
        return place.select_one("main,h1") is None
    return not any(place == part or place in set(part.ancestors) for part in article)
