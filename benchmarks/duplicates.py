"""Score and time duplicate marking, beside trafilatura's text with MinHash.

python -m benchmarks.duplicates CORPUS [--bodies 1000000]
"""

import argparse
import random
import resource
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import datasketch
import rensa

from benchmarks.corpus import Record, read_folder, shingles, tokens
from benchmarks.peers import PEERS, text_by
from famex_scrapy import extract
from famex_scrapy.duplicates.index import DuplicateIndex
from famex_scrapy.duplicates.signature import Text
from famex_scrapy.options import Options
from famex_scrapy.store.sqlite import SqliteStore

Marks = list[str | None]
_PERMUTATIONS, _THRESHOLD = 128, 0.5
_BETWEEN = 100_000
_TIMED = 5000


def new_index() -> DuplicateIndex:
    return DuplicateIndex(SqliteStore(None, print), Options().similarity)


def texts_of(pages: list[Record]) -> list[Text]:
    items = extract([(page["url"], page["html"]) for page in pages], duplicates=False)
    return [
        Text(
            i["url"],
            i["text"].split("\n"),
            i["title"],
            i["published"],
            i["attachments"],
        )
        for i in items
        if i["kind"] == "article" and i["text"]
    ]


def minhash_marks(library: str, texts: list[str]) -> Iterator[int | None]:
    if library == "datasketch":
        index = datasketch.MinHashLSH(_THRESHOLD, _PERMUTATIONS)
    else:
        index = rensa.RMinHashLSH(_THRESHOLD, _PERMUTATIONS, 32)
    kept = {}
    for number, text in enumerate(texts):
        parts = [" ".join(shingle) for shingle in shingles(tokens(text))]
        if library == "datasketch":
            (sketch := datasketch.MinHash(_PERMUTATIONS)).update_batch(
                [part.encode() for part in parts]
            )
        else:
            (sketch := rensa.RMinHash(_PERMUTATIONS, 1)).update(parts)
        similar = [
            n for n in index.query(sketch) if parts and sketch.jaccard(kept[n]) >= _THRESHOLD
        ]
        if not similar:
            index.insert(number, kept.setdefault(number, sketch))
        yield min(similar, default=None)


def peer_marks(library: str, pages: list[Record]) -> Marks:
    texts = [text_by(PEERS["trafilatura"], page["url"], page["html"]) for page in pages]
    return [None if n is None else pages[n]["url"] for n in minhash_marks(library, texts)]


def famex_marks(pages: list[Record]) -> Marks:
    return [item["duplicate_of"] for item in extract([(p["url"], p["html"]) for p in pages])]


def score(name: str, files: list[list[Record]], mark: Callable[[list[Record]], Marks]) -> None:
    right = marked = copies = 0
    for pages in files:
        groups = {page["url"]: page["group"] for page in pages}
        copies += len(pages) - len(set(groups.values()))
        for page, original in zip(pages, mark(pages), strict=True):
            marked += original is not None
            right += original is not None and groups[original] == page["group"]
    f1 = 2 * right / (marked + copies)
    print(
        f"{name:40} F1 {f1:.3f}  precision {right / marked:.3f}  recall {right / copies:.3f}",
        flush=True,
    )


def other_bodies(seed: int) -> Iterator[Text]:
    """Yield different bodies without end. One in ten has the same long closing sentence."""
    chance = random.Random(seed)
    characters = [chr(0x4E00 + chance.randrange(3000)) for _ in range(3000)]
    words = ["".join(chance.choices(characters, k=2)) for _ in range(20_000)]
    closing = "".join(words[:40]) + "。"
    while True:
        sentences = [
            "".join(chance.choices(words, k=chance.randint(8, 25))) + "。"
            for _ in range(chance.randint(3, 12))
        ]
        sentences += [closing] * (chance.random() < 0.1)
        yield Text(f"https://other.example/{chance.random()}", sentences, sentences[0][:12])


def marks_across_a_gap(files: list[list[Record]]) -> Callable[[list[Record]], Marks]:
    """Enter each group's first page, then the other bodies, then the copies."""
    index, marks, copies = new_index(), {}, []
    for number, pages in enumerate(files):
        firsts = {page["group"]: page["url"] for page in reversed(pages)}.values()
        for text in texts_of(pages):
            if text.url in firsts:
                index.original_of(text)
            else:
                copies.append((number, text))
    for _, text in zip(range(_BETWEEN), other_bodies(0), strict=False):
        index.original_of(text)
    for number, text in copies:
        if (original := index.original_of(text)) and any(
            p["url"] == original.url for p in files[number]
        ):
            marks[number, text.url] = original.url
    return lambda pages: [marks.get((files.index(pages), page["url"])) for page in pages]


def time_and_savings(texts: list[Text]) -> None:
    new_index().original_of(Text("", ["先载入分词的词典，再开始计算时间。" * 9]))
    index, start = new_index(), time.process_time()
    for text in texts:
        index.original_of(text)
    ours = time.process_time() - start
    for library in ("datasketch", "rensa"):
        start = time.process_time()
        list(minhash_marks(library, ["\n".join(text.blocks) for text in texts]))
        theirs = time.process_time() - start
        print(f"{1000 * ours / len(texts):.3f} ms a body, {ours / theirs:.2f} × {library}")

    store = SqliteStore(None, print)
    search = store.search_and_enter
    store.search_and_enter = lambda page, keys, _, decide: search(page, keys, range(256), decide)
    unclassed, pairs, originals = DuplicateIndex(store, Options().similarity), 0, 0
    for text in texts:
        pairs += originals
        originals += not unclassed.original_of(text)
    print(f"comparisons for {len(texts)} bodies: {pairs} with every original,", end=" ")
    print(f"{unclassed.comparisons} with feature codes, {index.comparisons} with classes too")


def growth(most: int) -> None:
    index, bodies, entered = new_index(), other_bodies(1), 0
    for size in (size for size in (10_000, 100_000, 1_000_000) if size <= most):
        for _ in range(size - entered):
            index.original_of(next(bodies))
        batch, start = [next(bodies) for _ in range(_TIMED)], time.perf_counter()
        for text in batch:
            index.original_of(text)
        each, entered = 1000 * (time.perf_counter() - start) / _TIMED, size + _TIMED
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"at {size} bodies: {each:.3f} ms a body, peak memory {peak} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds the folders duplicates and sites")
    parser.add_argument("--bodies", type=int, default=100_000, help="how far the index grows")
    arguments = parser.parse_args()
    growth(arguments.bodies)  # first, before the corpus takes memory
    files = list(read_folder(arguments.corpus / "duplicates").values())
    score("famex", files, famex_marks)
    score(f"famex, {_BETWEEN} bodies in between", files, marks_across_a_gap(files))
    for library in ("datasketch", "rensa"):
        score(f"trafilatura and {library}", files, partial(peer_marks, library))
    time_and_savings(
        [
            text
            for pages in read_folder(arguments.corpus / "sites").values()
            for text in texts_of(pages)
        ]
    )


if __name__ == "__main__":
    main()
