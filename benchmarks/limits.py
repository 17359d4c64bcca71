"""Time and memory on extreme pages, each at a tenth of its size and at the whole.

python -m benchmarks.limits
"""

import multiprocessing
import resource
import time
from collections.abc import Callable
from typing import Any

from famex_scrapy import extract
from famex_scrapy.options import METHODS
from sample_project.sites import blog


def _paragraphs(count: int) -> str:
    return "".join(
        f"<p>Paragraph {n} has <a href=/{n}>a link</a>, and <b>ends</b> here.</p>"
        for n in range(count)
    )


def _in_blog(content: str) -> str:
    return blog.post_page(0).replace('<div class="share">', content + '<div class="share">')


SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "ten times the usual page": (4000, lambda n: _in_blog(_paragraphs(n))),
    "a 10 MB page": (140_000, lambda n: _in_blog(_paragraphs(n))),
    "100,000 siblings": (100_000, lambda n: "<div>word</div>" * n),
    "100,000 named siblings": (100_000, lambda n: "".join(f"<div class={_name(k)}>Some text {k}.</div>" for k in range(n))),
    "100,000 table rows": (100_000, lambda n: "<table>" + "<tr><td>a<td>b" * n),
    "100,000 links and images": (100_000, lambda n: "".join(f"<a href={k}.pdf>File <img src={k}.jpg></a>" for k in range(n))),
    "30,000 levels of nesting": (30_000, lambda n: "<div>Some text. " * n),
    "30,000 levels of tables": (30_000, lambda n: "<table><tr><td>Some text. " * n),
    "30,000 unclosed fonts": (30_000, lambda n: "<font>Some text.<br>" * n),
    "100,000 kinds of tags": (100_000, lambda n: "".join(f"<x{_name(k)}>Some text {k}.</x{_name(k)}>" for k in range(n))),
    "the most elements": (449_000, lambda n: "".join(f"<p>Line {k} ends here." for k in range(n))),
    "the most text": (99_000, lambda n: "".join(f"<p>Paragraph {k} 😀{' goes on' * 12}." for k in range(n))),
    "a megabyte without punctuation": (340_000, lambda n: "<h1>" + "".join(chr(0x4E00 + k * k % 9973) for k in range(n))),
    "a megabyte of one digit": (1_000_000, lambda n: f"<title>{'1 ' * (n // 9)}</title><h1>{'1' * n}</h1><p class=author>{'1 ' * n}"),
    "a megabyte of line ends": (1_000_000, lambda n: "<p>字" + " \n" * (n // 2) + "字"),
}  # fmt: skip


def _name(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def _run(shape: str, size: int, options: dict[str, Any]) -> tuple[float, int]:
    html = SHAPES[shape][1](size)
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    (item,) = extract([("https://a.example/page", html)], **options)
    assert item["kind"] != "refused", item["error"]
    return time.process_time() - start, (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    ) // 1024


def main() -> None:
    extract([("https://a.example/", "<p>" + "先载入分词的词典，再开始计算时间。" * 9)])
    runs = {method: {"method": method} for method in METHODS} | {
        "markdown": {"formats": ["markdown"]}
    }
    print(f"{'seconds and MB, tenth → whole':32}" + "".join(f"{name:>28}" for name in runs))
    # A new process for each run, since peak memory only rises.
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for shape, (size, _) in SHAPES.items():
            print(f"{shape:32}", end="")
            for options in runs.values():
                tenth, whole = (pool.apply(_run, (shape, n, options)) for n in (size // 10, size))
                print(
                    f"{tenth[0]:10.2f} → {whole[0]:5.2f} {tenth[1]:3} → {whole[1]:3}",
                    end="",
                    flush=True,
                )
            print()


if __name__ == "__main__":
    main()
