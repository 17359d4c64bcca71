"""What a page offers to a reader without JavaScript, and whether it offers anything."""

import re
from copy import deepcopy

from famex_scrapy.page.links import image_source
from famex_scrapy.page.parser import Element, parse_fragment
from famex_scrapy.page.text import size_of
from famex_scrapy.vocabulary import FRAME, OVERLAYS

_ASKS_FOR_SCRIPTS = re.compile(r"java\s?script|\bJS\b|启用脚本", re.I)
# What a shell shows until its script has run.
PLACEHOLDER = re.compile(
    rf"{_ASKS_FOR_SCRIPTS.pattern}|loading|加载|載入|読み込み|로딩|загрузка|\.\.\.|…|\{{\{{", re.I
)
# In bytes: a request for scripts is shorter than the first, and a body longer than the second.
_LONGEST_REQUEST, _SHORTEST_BODY = 700, 150
# In bytes: a shell has no more text than this besides its menus and its footer.
_MOST_IN_A_SHELL = 50
# Where the common frameworks draw a page.
_MOUNTS = (
    "#app,#root,#__next,#__nuxt,#___gatsby,#svelte,#q-app,#app-mount,app-root,[data-reactroot],"
    "[ng-view],[ui-view],[id$='-root'],[id$='-app']"
)
_NAMES = f"{OVERLAYS}|menu|nav|copyright|loading".split("|")
_NAMED = ",".join(f"[class*={word} i],[id*={word} i]" for word in _NAMES)
_AROUND_A_SHELL = f"{FRAME},header,[role=dialog],{_NAMED}"
_NOT_THE_PAGES_OWN = f"a,h1,script,style,noscript,template,svg,button,{_AROUND_A_SHELL}"
_MAIN = "h1,main,article"
# With this many links outside its frame, a page is a listing.
_FEWEST_ENTRIES = 5
_MOST_FALLBACKS = 500


def use_fallbacks(body: Element) -> None:
    """Put what <noscript> offers into the page: a lazy picture, or the body."""
    own_size = None
    for fallback in body.find_all("noscript", limit=_MOST_FALLBACKS):
        if len(markup := fallback.text) < _SHORTEST_BODY and "<img" not in markup:
            continue
        content = parse_fragment(markup).remove("script,style,iframe")
        text = "".join(content.stripped_strings)
        if not text and (image := content.find("img")):
            _use_picture(fallback, image)
        elif size_of(text) >= _SHORTEST_BODY and not _is_request(text):
            own_size = size_of(_own_text(body)) if own_size is None else own_size
            if size_of(_own_text(content)) > max(own_size, _SHORTEST_BODY / 2):
                fallback.replace_with(*content)


def asks_for_scripts(root: Element) -> bool:
    markups = (fallback.text for fallback in root.find_all("noscript", limit=_MOST_FALLBACKS))
    return any(
        _is_request("".join(parse_fragment(markup).remove("style").stripped_strings))
        for markup in filter(_ASKS_FOR_SCRIPTS.search, markups)
    )


def _is_request(text: str) -> bool:
    return size_of(text) <= _LONGEST_REQUEST and bool(_ASKS_FOR_SCRIPTS.search(text))


def is_shell(body: Element, *, asks_for_scripts: bool) -> bool:
    """Tell whether a script would draw all of the page's own text."""
    has_mount = any(len(mount.text.strip()) < _MOST_IN_A_SHELL for mount in body.select(_MOUNTS))
    if not (asks_for_scripts or has_mount):
        return False
    own = _own_text(body)
    is_short_page = own and body.find("h1") and not PLACEHOLDER.search(own)
    if is_short_page or size_of(own) >= _MOST_IN_A_SHELL:
        return False
    return sum(not link.closest(_AROUND_A_SHELL) for link in body.find_all("a")) < _FEWEST_ENTRIES


def _use_picture(fallback: Element, image: Element) -> None:
    """A lazy loader puts its placeholder beside the real picture."""
    for siblings in (fallback.previous_siblings, fallback.next_siblings):
        neighbour = next((e for e in siblings if isinstance(e, Element)), None)
        if neighbour and (twin := next(neighbour.iter_elements("img", include_self=True), None)):
            if image_source(twin) == image_source(image):
                return
            if twin == neighbour and (twin.attr("alt") or "") == (image.attr("alt") or ""):
                twin.attrs["data-src"] = image_source(image)
                return
    fallback.insert_before(image)


def _own_text(root: Element) -> str:
    return "".join(own_strings(root))


def own_strings(root: Element) -> list[str]:
    """Return what stands outside the frame, the headline and all links."""
    own = deepcopy(root)
    for part in own.select(_NOT_THE_PAGES_OWN):
        # A class such as "has-sidebar" may stand on a wrapper of the whole page.
        if part.tag not in {"div", "section", "main", "article"} or not part.select_one(_MAIN):
            part.clear()
    return list(own.stripped_strings)
