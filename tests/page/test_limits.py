import pytest

from famex_scrapy import extract


@pytest.mark.parametrize(
    ("piece", "count", "unit"),
    [
        ("<p>a", 450_001, "elements"),
        ("a</p>", 460_000, "elements"),
        ("<a href=b>a</a>", 200_001, "links and images"),
        ("Some words. ", 1_100_000, "characters of text"),
    ],
)
def test_a_page_past_a_limit_is_refused_and_costs_no_other(piece, count, unit):
    pages = [
        ("https://a.example/1", "<p>" + piece * count),
        ("https://a.example/2", "<p>Some text."),
    ]
    large, small = extract(pages)
    assert (large["kind"], f" {unit}. " in large["error"]) == ("refused", True)
    assert small["text"] == "Some text."


def test_a_long_page_of_little_text_is_read():
    page = f'<p>Some text.<img src="data:,{"A" * 13_000_000}">'
    assert extract([("https://a.example/1", page)])[0]["text"] == "Some text."


def test_a_page_of_endless_variety_keeps_its_text():
    names = ["".join(chr(ord("a") + int(digit)) for digit in str(n)) for n in range(25_000)]
    page = "".join(f"<div class={name}><x{name}>Text {name}.</x{name}></div>" for name in names)
    (item,) = extract([("https://a.example/1", f"<h1>All</h1>{page}")], formats=["markdown"])
    assert item["text"].split("\n") == [f"Text {name}." for name in names]
