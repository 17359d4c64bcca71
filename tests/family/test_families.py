from famex_scrapy import Extractor, extract
from famex_scrapy.family.dictionary import Dictionary
from tests import sites


def families(pages):
    return [item["family"] for item in extract(pages)]


def test_host_and_navbar_make_the_family():
    shop = ("Basket", "Offers", "Delivery", "Returns", "Help")
    first, second, other_navbar, other_host = families(
        sites.articles([1, 2]) + sites.articles([3], navbar=shop) + sites.articles([4], "b.example")
    )
    assert first == second
    assert len({first, other_navbar, other_host}) == 3


def test_nearly_equal_navbars_join():
    navbars = [
        sites.NAVBAR,
        ("Hello, Ann", "Inbox (3)", *sites.NAVBAR),
        ("Home", "» News", "Local", *sites.NAVBAR[2:]),
    ]
    assert len(set(families(page for n in navbars for page in sites.articles([1], navbar=n)))) == 1


def test_pages_without_a_navbar_share_a_family_and_learn():
    items = extract(sites.articles(range(12), navbar=()))
    assert len({item["family"] for item in items}) == 1
    assert {item["method"] for item in items} == {"template"}


def test_a_navbar_that_differs_on_every_page_makes_few_families():
    pages = [p for n in range(60) for p in sites.articles([n], navbar=[f"{c}{n}" for c in "abcde"])]
    items = extract(pages)
    assert len({item["family"] for item in items}) <= 5
    assert [item["text"] for item in items] == [sites.body(n) for n in range(60)]


def test_a_family_is_released_at_n_pages_and_later_pages_pass_at_once():
    with Extractor(family_size=4) as extractor:
        released = [len(extractor.feed(*page)) for page in sites.articles(range(6))]
        assert (released, extractor.flush()) == ([0, 0, 0, 4, 1, 1], [])


def test_copies_do_not_count_towards_n_but_do_not_wait_for_ever():
    with Extractor(family_size=3) as extractor:
        released = [
            len(extractor.feed(f"https://town.example/{n}", sites.article(1))) for n in range(9)
        ]
    assert released == [0] * 8 + [9]


def test_a_family_released_early_goes_on_learning():
    with Extractor(max_wait=0) as extractor:
        items = [item for page in sites.articles(range(8)) for item in extractor.feed(*page)]
    assert [item["text"] for item in items] == [sites.body(n) for n in range(8)]
    assert (items[0]["method"], items[-1]["method"]) == ("page", "template")


def test_more_hosts_than_stay_in_memory_keep_their_lessons():
    with Extractor(family_size=2, duplicates=False) as extractor:
        counts = [
            sum(
                len(extractor.feed(*sites.articles([n], f"h{host}.example")[0]))
                for host in range(300)
            )
            for n in range(3)
        ]
    assert counts == [0, 600, 300]


def test_the_dictionary_stays_bounded_and_keeps_its_boilerplate():
    dictionary = Dictionary()
    for page in range(500):
        dictionary.count_page(["Home", *(f"{page} {n}" for n in range(100))])
    assert len(dictionary.counts) <= 6000
    assert dictionary.counts["Home"] == 500
