"""Method A, step by step, on a worked example."""

from famex_scrapy import Extractor, extract
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.methods.dictionary import body_boundaries, is_boilerplate
from tests import sites

PAGES = [
    [
        "Home",
        "News",
        "The dam is full.",
        "Read also",
        "It rained.",
        "Read also",
        "Sports",
        "Contact",
    ],
    ["Home", "News", "The road is shut.", "Read also", "Sports", "Contact"],
    ["Home", "News", "The fair is on.", "Contact"],
]


def counted():
    dictionary = Dictionary()
    for page in PAGES:
        dictionary.count_page(page)
    return dictionary


def extracted(**options):
    pages = [
        (f"https://a.example/{n}", "<div>" + "</div><div>".join(p)) for n, p in enumerate(PAGES)
    ]
    return extract(pages, method="dictionary", **options)


def test_step_1_a_string_is_frequent_only_within_its_family():
    shop = ("Basket", "Offers", "Delivery", "Returns", "Help")
    items = extract(
        sites.articles(range(3)) + sites.articles([9], navbar=shop), method="dictionary"
    )
    assert [sites.DISCLAIMER in item["text"] for item in items] == [False, False, False, True]


def test_step_2_a_page_is_the_ordered_list_of_its_strings():
    page = "<ul><li>Home<li>News</ul><p>The <b>dam</b> is full.<br>It rained."
    (item,) = extract([("https://a.example/", page)], method="dictionary", formats=["blocks"])
    assert item["blocks"] == ["Home", "News", "The dam is full.", "It rained."]


def test_step_3_a_string_counts_once_a_page():
    counts = counted().counts
    assert (counts["Home"], counts["Read also"], counts["It rained."]) == (3, 2, 1)


def test_step_4_a_count_above_the_threshold_is_boilerplate():
    assert [is_boilerplate("Read also", counted(), t) for t in (1, 2, 0.5, 0.7)] == [
        True,
        False,
        True,
        False,
    ]


def test_step_5_the_body_runs_from_the_first_rare_string_to_the_last():
    assert body_boundaries(PAGES[0], counted(), 1) == (2, 5)
    assert body_boundaries(PAGES[0], counted(), 2) == (2, 7)
    assert body_boundaries(["Home", "Contact"], counted(), 1) == (0, 0)


def test_step_6_frequent_strings_between_are_output_as_a_list_or_joined():
    item = extracted(formats=["blocks"], separator=" / ")[0]
    assert item["blocks"] == ["The dam is full.", "Read also", "It rained."]
    assert (item["text"], item["method"]) == (
        "The dam is full. / Read also / It rained.",
        "dictionary",
    )
    assert extracted(threshold=2)[1]["text"] == "The road is shut.\nRead also\nSports"


def test_the_dictionary_goes_on_counting_after_n_pages():
    def page(n):
        return "https://a.example/", f"<p>Home<p>Story number {n}.<p>{'New footer' * (n >= 3)}"

    with Extractor(method="dictionary", family_size=3) as extractor:
        texts = [item["text"] for n in range(6) for item in extractor.feed(*page(n))]
    assert texts[3:] == ["Story number 3.\nNew footer", "Story number 4.", "Story number 5."]
