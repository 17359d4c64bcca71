"""An invented forum in English, with user cards, signatures and buttons around its posts."""

from typing import NamedTuple

ENCODING = "utf-8"
SIGNATURES = {
    "marrow": "Plot 14, by the water tap. Ask me about rhubarb.",
    "old_spade": "Forty years of digging, and still no carrots.",
    "tansy": "Keeper of the shed key.",
}


class Post(NamedTuple):
    author: str
    date: str
    text: str


THREADS = {
    "Who has the big wheelbarrow?": (
        Post(
            "marrow",
            "2026-04-02 09:15",
            "It was by the compost bays on Sunday, and I have a ton of manure coming on Friday morning.",
        ),
        Post(
            "tansy",
            "2026-04-02 11:40",
            "It has a flat tyre, so I locked it in the shed. A new tube is on its way.",
        ),
        Post(
            "old_spade",
            "2026-04-03 07:05",
            "Borrow mine until then. It pulls to the left, but it gets there.",
        ),
    ),
    "Pigeons on the brassicas": (
        Post(
            "old_spade",
            "2026-05-11 18:20",
            "They stripped two rows of kale overnight, straight through the netting. What keeps them off?",
        ),
        Post(
            "marrow",
            "2026-05-11 19:02",
            "Raise the net on hoops. If it touches the leaves, they simply sit on it and eat.",
        ),
    ),
    "Seed swap on the first Saturday": (
        Post(
            "tansy",
            "2026-02-20 12:00",
            "Bring whatever you saved last year, in paper envelopes with the name and the year on them.",
        ),
    ),
}


def pages() -> dict[str, str]:
    paths = {title: f"/topic/{101 + number}.html" for number, title in enumerate(THREADS)}
    rows = "".join(
        f'<tr><td class="topic"><a href="{path}">{title}</a><td>{THREADS[title][0].date}'
        for title, path in paths.items()
    )
    site = {path: thread_page(title) for title, path in paths.items()}
    return site | {"/": _framed("Topics", f'<table class="topics">{rows}</table>')}


def thread_page(title: str) -> str:
    posts = "".join(
        f"""<div class="post"><div class="user-card"><a class="username" href="/">{post.author}</a>
<div>Joined: 2019-03-1{len(post.author) % 9}</div></div>
<div class="post-head"><time>{post.date}</time></div><div class="message"><p>{post.text}</p></div>
<div class="signature">{SIGNATURES[post.author]}</div><a href="/">Reply</a> <a href="/">Quote</a></div>"""
        for post in THREADS[title]
    )
    return _framed(title, f'<h1>{title}</h1><div class="forum-thread">{posts}</div>')


def _framed(title: str, content: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title} | Allotment Forum</title></head><body>
<nav><a href="/">Topics</a> <a href="/">Members</a> <a href="/">Search</a></nav>
<main>{content}</main><footer>This forum is invented, as are its members.</footer>
</body></html>"""
