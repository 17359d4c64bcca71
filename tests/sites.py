"""Generated sites whose right answers are known."""

import random

_WORDS = (
    "river bridge council market school harvest winter road library clinic garden festival water "
    "repair meeting village budget report opened closed planned delayed inspected welcomed built "
    "new old northern quiet public annual local small early every after before during without "
    "the the the the and and and that with this from"
).split()
_CHARACTERS = "山河道路学校医院市场图书建设完成开放检查会议乡村城市春秋冬夏雨雪工程项目群众服务管理发展安全生产农业文化"
NAVBAR = ("Home", "News", "Services", "About us", "Contact")
DISCLAIMER = "Everything on this site is provided as it is, and may change without any warning."


def sentence(chance, words=14):
    return " ".join(chance.choices(_WORDS, k=words)).capitalize() + "."


def chinese_sentence(chance):
    return "，".join("".join(chance.choices(_CHARACTERS, k=11)) for _ in range(3)) + "。"


def paragraphs(number, count=3):
    chance = random.Random(f"body {number}")
    return [f"{sentence(chance)} {sentence(chance)}" for _ in range(count)]


def chinese_paragraphs(number, count=4):
    chance = random.Random(f"正文 {number}")
    return [chinese_sentence(chance) + chinese_sentence(chance) for _ in range(count)]


def headline(number):
    return sentence(random.Random(f"headline {number}"), 6).rstrip(".")


def body(number):
    return "\n".join(paragraphs(number))


def framed(title, content, navbar=NAVBAR):
    links = "".join(f'<li><a href="/">{label}</a></li>' for label in navbar)
    return f"""<!DOCTYPE html><html><head><title>{title} | Town Crier</title></head><body>
<div class="top"><ul>{links}</ul><span>Today is 2027-01-02</span></div>
<div class="page">{content}</div>
<div class="foot"><p>{DISCLAIMER}</p></div></body></html>"""


def article(number, content=None, *, navbar=NAVBAR, after="", title=None):
    if content is None:
        content = "".join(f"<p>{text}</p>" for text in paragraphs(number))
    title = title or headline(number)
    return framed(
        title,
        f"""<div class="story"><h1>{title}</h1>
<div class="info">Published 2026-03-{number % 28 + 1:02} by Ann Example</div>
<div class="text">{content}</div>{after}
<div class="next">Next: <a href="/a/{number + 1}.html">{headline(number + 1)}</a></div></div>""",
        navbar,
    )


def redesigned(number):
    content = "".join(f"<p>{text}</p>" for text in paragraphs(number))
    return framed(
        headline(number),
        f'<main><header><h2 class="name">{headline(number)}</h2></header>'
        f'<section class="prose">{content}</section></main>',
    )


def listing(numbers, name="News"):
    rows = "".join(
        f'<li><a href="/a/{n}.html">{headline(n)}</a> <span>2026-03-{n % 28 + 1:02}</span></li>'
        for n in numbers
    )
    return framed(name, f'<ul class="rows">{rows}</ul><a href="/">Next page</a>')


def articles(numbers, host="town.example", page=article, **parts):
    return [(f"https://{host}/a/{n}.html", page(n, **parts)) for n in numbers]


def served(count):
    """The paths and pages of a site with *count* articles and a front page that lists them."""
    pages = {f"/a/{n}.html": article(n) for n in range(count)}
    return pages | {"/": listing(range(count))}
