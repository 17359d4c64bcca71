"""Score posts, comments, entries and joined articles.

python -m benchmarks.records CORPUS
"""

import argparse
import json
import re
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote, urldefrag, urljoin

from parsel import Selector

from benchmarks.corpus import Record, Site, f1_and_recall, read_sites, tokens
from benchmarks.validation import on_each_site
from famex_scrapy import extract

_SAME_POST = 0.8
_TAG = re.compile(r"</?[a-z]+[^<>]*>")  # some labels are markup


def score_posts(site: Site) -> list[tuple[Site, Counter[str]]]:
    pages = [(page["url"], page["html"]) for page in site.pages]
    items = extract(pages, formats=["posts", "comments"], duplicates=False)
    counts: Counter[str] = Counter()
    for page, item in zip(site.pages, items, strict=True):
        found = list(item["posts" if page["kind"] == "thread" else "comments"])
        counts["both sides"] += len(found) + len(page.get("posts") or [])
        for label in page.get("posts") or []:
            right: Record = {"text": _TAG.sub(" ", label["text"])}
            post = next(
                (p for p in found if f1_and_recall(p["text"], right)[0] >= _SAME_POST), None
            )
            if post:
                found.remove(post)
                counts["matches"] += 1
                counts["authors"] += bool(label["author"])
                counts["dates"] += bool(label["published"])
                counts["right authors"] += bool(label["author"]) and tokens(
                    (post["author"] or "").lower()
                ) == tokens(label["author"].lower())
                counts["right dates"] += (post["published"] or "")[:10] == label["published"]
    return [(site._replace(pages=[]), counts)]


def score_entries(site: Site, labels: Record) -> list[float]:
    """Return the mean F1 of the listings' sets of URLs, if the site has labelled ones."""
    if not (label := labels.get(site.file)):
        return []
    items, scores = extract([(p["url"], p["html"]) for p in site.pages], formats=["entries"]), []
    for page, item in zip(site.pages, items, strict=True):
        if page["kind"] == "listing" and page["url"] not in label.get("skip", ()):
            tree, links = Selector(page["html"]), label["links"]
            base = urljoin(page["url"], tree.css("base::attr(href)").get(""))
            targets = (tree.xpath if links[0] in "/(" else tree.css)(links).xpath("@href").getall()
            right = {_page_of(urljoin(base, target.strip())) for target in targets}
            found = {_page_of(entry["url"]) for entry in item["entries"]}
            scores += [2 * len(found & right) / (len(found) + len(right))] if right else []
    return [fmean(scores)] if scores else []


def _page_of(url: str) -> str:
    return unquote(urldefrag(url).url)


def score_joins(site: Site) -> list[Counter[str]]:
    items = extract([(page["url"], page["html"]) for page in site.pages], join_pages=True)
    articles: dict[str, list[str]] = {}
    for page in sorted(site.pages, key=lambda page: page["part"] or 0):
        articles.setdefault(page["article"] or page["url"], []).append(page["url"])
    split = [urls for urls in articles.values() if len(urls) > 1]
    joins = [item["parts"] for item in items if len(item["parts"]) > 1]
    false = [parts for parts in joins if not any(set(parts) <= set(urls) for urls in split)]
    return [Counter(split=len(split), exact=sum(urls in joins for urls in split), false=len(false))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    for folder in ("threads", "threads-people"):
        rows = []
        for site, counts in on_each_site(score_posts, read_sites(corpus, [folder])):
            row = [
                2 * counts["matches"] / counts["both sides"],
                *(
                    counts[f"right {n}"] / counts[n] if counts[n] else None
                    for n in ("authors", "dates")
                ),
            ]
            print(f"  {site.file:30}", *("  -  " if v is None else f"{v:.3f}" for v in row))
            rows.append(row)
        means = [fmean(v for v in column if v is not None) for column in zip(*rows, strict=True)]
        print("{:32} F1 {:.3f}, authors {:.1%}, dates {:.1%}".format(folder, *means))
    score = partial(score_entries, labels=json.loads((corpus / "entries.json").read_bytes()))
    print(f"entries: F1 {fmean(on_each_site(score, read_sites(corpus, ['sites', 'varied']))):.3f}")
    print("paged", dict(sum(on_each_site(score_joins, read_sites(corpus, ["paged"])), Counter())))


if __name__ == "__main__":
    main()
