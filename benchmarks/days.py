"""Play 60 days of `--revisit 30` on sites that change, served on loopback under a set clock.

python -m benchmarks.days CORPUS [--seed N] [--sites N] [--days N]

Each site has the layout and the sentences of one of the corpus's whole sites. Its articles are made
from those, as no site there has enough pages, and stand in paged columns under a front page.
"""

import argparse
import asyncio
import html
import json
import random
import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from unittest.mock import patch

import scrapy
from scrapy import signals
from scrapy.crawler import AsyncCrawlerRunner
from xxhash import xxh32_hexdigest

from benchmarks.corpus import Record, Site, read_sites
from benchmarks.labels import with_body
from famex_scrapy.revisiting import schedule
from tests import servers
from tests.servers import Reply

REVISIT, _FIRST_DAY = 30, 21_000
_COLUMNS, _ROWS = 4, 20
_BODY, _TITLE = "BODYPLACE", "TITLEPLACE"
_WALL = "<title>Attention required</title><p>Your request was blocked by our firewall.</p>"
_LOG_IN = "<p>Please log in to read this page.</p>"
_TROUBLES = ("down", "forbidden", "firewall", "all not found", "a column behind a log-in")
_SETTINGS = {
    "SPIDER_MIDDLEWARES": {"famex_scrapy.FamilyMiddleware": 10},
    "FAMEX_REVISIT": REVISIT,
    "FAMEX_DROP": "unchanged,listing,empty",
    "TWISTED_REACTOR_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "RETRY_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
}


class Follower(scrapy.Spider):
    name = "days"

    def parse(self, response):
        # The layout's own links lead to pages that the corpus's copy of the site lacks.
        yield from response.follow_all(css="a[href^='/made/']")


@dataclass
class Article:
    title: str
    paragraphs: list[str]
    born: int
    is_removed: bool = False


class World:
    """A site, and what has happened to it that its crawler has not reported yet."""

    def __init__(self, site: Site, size: int, chance: random.Random) -> None:
        pages = [page for page in site.pages if len(page["text"]) > 300 and page["title"]]
        model = sorted(pages, key=lambda page: len(page["html"]))[len(pages) // 2]
        frame = with_body(model, f"<p>{_BODY}</p>")["html"].replace(f"<p>{_BODY}</p>", _BODY)
        self._frame = frame.replace(html.escape(model["title"], quote=False), _TITLE)
        self._frame = re.sub(r"<meta[^>]*>", "", self._frame)
        self._sentences = [
            *{s for page in pages for s in re.findall(r"[^。.\n]{12,150}[。.]", page["text"])}
        ]
        self._sentences.sort()
        self.chance, self.size, self.day, self.articles = chance, size, 0, []
        self.has_etags, self.trouble, self._is_redesigned = chance.random() < 0.5, "", False
        self.pending: dict[int, tuple[str, int]] = {}  # by article: the change, and its last day
        for _ in range(size):
            self._publish(-1000)
        self.server = servers.Site(self)

    def get(self, path: str, missing: Reply) -> Reply:
        """The server asks for its pages here."""
        failures = {"down": 503, "forbidden": 403, "all not found": 404}
        if self.trouble in failures:
            return Reply(status=failures[self.trouble])
        page = _WALL if self.trouble == "firewall" else self._page(path)
        tag = f'"{xxh32_hexdigest(page.encode(errors="replace"))}"'
        headers = {"Content-Type": "text/html; charset=utf-8"} | (
            {"ETag": tag} if self.has_etags else {}
        )
        return Reply(page.encode(errors="replace"), headers=headers) if page else missing

    def pass_a_night(self) -> None:
        chance, self.day = self.chance, self.day + 1
        is_troubled = self.trouble and chance.random() < 0.6
        self.trouble = (
            self.trouble if is_troubled else chance.choice(_TROUBLES) * (chance.random() < 0.05)
        )
        self._is_redesigned ^= chance.random() < 0.02
        for _ in range(sum(chance.random() < self.size / 4000 for _ in range(10))):
            self.pending[len(self.articles)] = "new", self.day
            self._publish(self.day)
        recent = range(len(self.articles))[-self.size // 50 :]
        for number in (chance.choice(recent), chance.randrange(len(self.articles))):
            article = self.articles[number]
            if number not in self.pending and not article.is_removed and chance.random() < 0.6:
                article.is_removed = chance.random() < 0.3
                article.paragraphs.append(self._paragraph(1))
                last_day = self.day + (0 if self.day - article.born <= 7 else REVISIT - 1)
                self.pending[number] = "gone" if article.is_removed else "changed", last_day

    def _publish(self, born: int) -> None:
        title = (
            f"{self.chance.choice(self._sentences)[:30].rstrip('。.').strip()} {len(self.articles)}"
        )
        self.articles.append(Article(title, [self._paragraph(3) for _ in range(4)], born))

    def _paragraph(self, sentences: int) -> str:
        return " ".join(self.chance.sample(self._sentences, sentences))

    def _page(self, path: str) -> str:
        live = [(n, a) for n, a in enumerate(self.articles) if not a.is_removed][::-1]
        if found := re.fullmatch(r"/made/(\d+)\.html", path):
            article = self.articles[number := int(found[1]) - 100_000]
            body = "".join(f"<p>{html.escape(text)}</p>" for text in article.paragraphs)
            body = _LOG_IN if self.trouble == _TROUBLES[-1] and number % _COLUMNS == 0 else body
            return "" if article.is_removed else self._framed(article.title, body)
        if found := re.fullmatch(r"/made/column(\d)/index(?:_(\d+))?\.html", path):
            rows = [(n, a) for n, a in live if n % _COLUMNS == int(found[1])]
            at, last = int(found[2] or 1), -(-len(rows) // _ROWS)
            pager = " ".join(
                f'<a href="/made/column{found[1]}/index{f"_{k}" * (k > 1)}.html">{k}</a>'
                for k in sorted({1, last, *range(max(1, at - 2), min(last, at + 2) + 1)} - {at})
            )
            return self._framed("News", _list(rows[(at - 1) * _ROWS : at * _ROWS]) + pager)
        columns = " ".join(
            f'<a href="/made/column{k}/index.html">More</a>' for k in range(_COLUMNS)
        )
        return self._framed("Home", _list(live[:8]) + columns) if path == "/" else ""

    def _framed(self, title: str, body: str) -> str:
        frame = (
            self._frame.replace('class="', 'class="new-') if self._is_redesigned else self._frame
        )
        return frame.replace(_TITLE, html.escape(title)).replace(_BODY, body)


def _list(rows: list[tuple[int, Article]]) -> str:
    def day(article: Article) -> str:
        return f"{datetime.fromtimestamp((_FIRST_DAY + article.born) * schedule.DAY, UTC):%F}"

    items = (
        f'<li><a href="/made/{100_000 + n}.html">{html.escape(a.title)}</a> {day(a)}</li>'
        for n, a in rows
    )
    return f"<ul>{''.join(items)}</ul>"


async def crawl(world: World, folder: Path) -> tuple[list[Record], Record]:
    """Return a day's items, and its verdict on the site."""
    files = {"FAMEX_STORE": folder / "store", "FAMEX_REPORT": folder / "health.json"}
    runner, items = AsyncCrawlerRunner(_SETTINGS | files), []

    def scraped(item: Record) -> None:
        items.append(item)

    crawler = runner.create_crawler(Follower)
    crawler.signals.connect(scraped, signals.item_scraped)
    world.server.asked.clear()
    with patch.object(schedule, "now", lambda: (_FIRST_DAY + world.day + 0.1) * schedule.DAY):
        await runner.crawl(crawler, start_urls=[world.server.url + "/"])
    return items, json.loads((folder / "health.json").read_bytes())["hosts"][0]


async def play(world: World, days: int, folder: Path) -> tuple[Counter[str], float]:
    """Return the counts, and a usual day's requests as a share of a full crawl's."""
    counts, shares = Counter[str](), []
    await crawl(world, folder)
    full = len(world.server.asked)
    for _ in range(days):
        world.pass_a_night()
        items, health = await crawl(world, folder)
        state = "broken" if world.trouble else "healthy"
        counts.update({state: 1, f"{state} flagged": health["needs_a_look"], "pages": full})
        if health["needs_a_look"] != bool(world.trouble):
            print(f"    day {world.day}, {world.trouble or 'healthy'}: {health['reasons']}")
        shares += [len(world.server.asked) / full] * (not world.trouble)
        for item in items:
            number = re.search(r"/made/(\d+)", item["url"])
            change, last_day = world.pending.pop(
                int(number[1]) - 100_000 if number else -1, ("", 0)
            )
            if not change:
                print(f"    day {world.day}, untouched: {item['url']} {item['difference']}"[:200])
            kind = "new" if change == "new" else "edits" if change else "untouched"
            counts.update(
                {kind: 1, f"{kind} in time": item["change"] == change and world.day <= last_day}
            )
        if world.trouble:  # nobody could have done better
            world.pending = {
                n: (c, max(last, world.day + 1)) for n, (c, last) in world.pending.items()
            }
    late = [change for change, last_day in world.pending.values() if last_day <= world.day]
    counts.update("new" if change == "new" else "edits" for change in late)
    return counts, median(shares)


async def play_all(sites: list[Site], days: int, chance: random.Random) -> None:
    total = Counter[str]()
    for number, site in enumerate(sites):
        world = World(site, (1000, 300)[number % 2], chance)
        with tempfile.TemporaryDirectory() as folder:
            counts, share = await play(world, days, Path(folder))
        print(
            f"{site.file}, {world.size} articles: {share:.1%} of the requests",
            dict(counts),
            flush=True,
        )
        total += counts
    print(f"new on their first day: {total['new in time']} of {total['new']}")
    print(f"edits and removals in time: {total['edits in time']} of {total['edits']}")
    print(f"items for untouched pages: {total['untouched']}, in {total['pages']} pages times days")
    for state in ("broken", "healthy"):
        print(f"{state} days flagged: {total[f'{state} flagged']} of {total[state]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sites", type=int, default=4)
    parser.add_argument("--days", type=int, default=60)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    sites = [
        s
        for s in read_sites(arguments.corpus, ["sites"])
        if s.file.startswith(("gov", "news", "blog"))
    ]
    asyncio.run(play_all(chance.sample(sites, arguments.sites), arguments.days, chance))


if __name__ == "__main__":
    main()
