"""Find a labelled page's body among its blocks, and put another in its place."""

import html
import random

import numpy as np
import turbohtml

from benchmarks.corpus import Record, shingles, tokens
from famex_scrapy.learning import Floats
from famex_scrapy.learning.table import strings_of_blocks
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.cleaning import cleaned
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import host_of

# Sites have whole sections of such bodies, but a corpus has too few of them to learn from.
SHORT_FORMS = {
    "line": "<p>{line}</p>",
    "phrase": "<p>{phrase}</p>",
    "attachment": '<p><a href="/files/{size}.doc">{phrase}.doc</a></p>',
    "table": "<table><tr><td>No.<td>Name<td>Amount<tr><td>1<td>{phrase}<td>{size}"
    "<tr><td>2<td>{more}<td>{size}.5</table>",
    "product": "<p>{line}</p>",  # with specifications beside the container
}
_LABELLED_FORMS = (
    ("<table>{}</table>", "<tr><th>{}<td>{}"),
    ("<dl>{}</dl>", "<dt>{}<dd>{}"),
    ("<ul>{}</ul>", "<li>{}: {}"),
    ("{}", '<div class="field"><h4>{}</h4><p>{}</p></div>'),
)
_LABELS = ("Material", "Size", "Weight", "Venue", "Level", "型号", "规格", "产地")
_LOG_IN_BOX = (
    '<div class="login-box"><h3>Members only</h3><p>Please log in to read this page. If you have'
    ' no account yet, you can register for free.</p><form><label>Name <input name="name"></label>'
    '<label>Password <input type="password"></label></form></div>'
)


def body_shares(texts: list[str], page: Record) -> Floats:
    """Return the share of each block that the page's right text holds."""
    words = list(map(tokens, texts))
    flat = [word for block in words for word in block]
    right = tokens(page["text"])
    unspent = shingles(right)
    width = max(1, min(4, len(right)))
    runs: list[list[int]] = []
    for start in range(len(flat) - width + 1):
        if tuple(flat[start : start + width]) in unspent:
            if runs and runs[-1][-1] == start - 1:
                runs[-1].append(start)
            else:
                runs.append([start])
    covered = np.zeros(len(flat) + 1)
    # Longest runs first, so that a teaser or a contents entry can't claim the body's words.
    for run in sorted(runs, key=len, reverse=True):
        for start in run:
            shingle = tuple(flat[start : start + width])
            if unspent[shingle] > 0:
                unspent[shingle] -= 1
                covered[start : start + width] = 1
    headline = tokens(page.get("title"))
    shares, start = [], 0
    for block in words:
        end = start + len(block)
        share = covered[start:end].mean() if block else min(covered[start - 1], covered[start])
        shares.append(0 if block and block == headline else share)
        start = end
    return np.array(shares)


def with_body(page: Record, markup: str, beside: str = "") -> Record:
    """Return the page with other *markup* in its container, and more body *beside* it."""
    body = cleaned(Tree(page["url"], page["html"])).body
    blocks = read_blocks(body)
    _, parents, block_of = strings_of_blocks(body, blocks)
    is_body = body_shares(blocks.texts, page)[block_of] > 0.5
    parts = [parent for parent, chosen in zip(parents, is_body, strict=True) if chosen] or [body]
    above_last = {parts[-1], *parts[-1].ancestors}
    container = next(e for e in (parts[0], *parts[0].ancestors) if e in above_last)
    container = container.closest("div,td,article,section,main,body")
    # What else the container holds, such as the headline, stays.
    children = [
        next(e for e in (part, *part.ancestors) if e.parent == container)
        for part in dict.fromkeys(parts)
        if container in part.ancestors
    ]
    if children and container not in parts:
        children[0].insert_adjacent_html("beforebegin", markup)
        for child in children:
            child.extract()
    else:
        container.set_inner_html(markup)
    container.insert_adjacent_html("afterend" if container != body else "beforeend", beside)
    head = "".join(e.html for e in turbohtml.parse(page["html"]).select("head title,head meta"))
    text = "\n".join(read_blocks(cleaned(Tree("", markup + beside)).body).texts)
    return page | {"html": head + body.html, "text": text}


def behind_log_in(page: Record) -> Record:
    """Return the page as a visitor sees it who must log in. It has no right text."""
    walled = with_body(page, _LOG_IN_BOX)
    return walled | {"url": page["url"] + "?log-in", "text": "", "kind": "log-in"}


def shortened(page: Record, form: str) -> Record:
    """Return the page with a body of one of the `SHORT_FORMS`, made of its own words."""
    lines = [html.escape(line) for line in page["text"].split("\n") if line != page.get("title")]
    line = max(lines[:4] or [""], key=len)
    cut = 16 if len(line.encode()) > 2 * len(line) else 40
    parts = {"line": line[: 4 * cut], "phrase": line[:cut], "more": line[cut : 2 * cut]}
    markup = SHORT_FORMS[form].format(**parts, size=len(page["text"]))
    return with_body(
        page, markup, _specifications(page, line[2 * cut :]) if form == "product" else ""
    )


def _specifications(page: Record, words: str) -> str:
    """Constant labels beside varying values, in a form and under a name that the site keeps."""
    chance, size = random.Random(host_of(page["url"])), len(page["text"])
    wrapper, row = chance.choice(_LABELLED_FORMS)
    values = words[:14] or "steel", f"{size % 90}.5 cm", words[14:40] or "none", f"{size} g"
    labels = chance.sample(_LABELS, len(values))
    rows = "".join(row.format(*pair) for pair in zip(labels, values, strict=True))
    name = chance.choice(("specs", "details", "facts", "attributes", "box", "side-details"))
    return f'<div class="{name}"><h3>Details</h3>{wrapper.format(rows)}</div>'
