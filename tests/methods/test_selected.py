import pytest
from pytest_twisted import ensureDeferred

from famex_scrapy import OptionError, extract
from tests import sites
from tests.crawl.running import crawl


def selected(selectors, host="town.example"):
    return extract(sites.articles(range(3), host), selectors={"town.example": selectors})[1]


@pytest.mark.parametrize(
    "body", ["div.foot", "//div[@class='foot']/p", ".foot p::text", [".foot", ".foot p", ".none"]]
)
def test_the_users_selector_chooses_the_body_and_the_metadata_stays(body):
    item = selected({"body": body})
    assert (item["text"], item["method"]) == (sites.DISCLAIMER, "selector")
    assert (item["title"], item["published"]) == (sites.headline(1), "2026-03-02")


@pytest.mark.parametrize("body", [[], "div.text"])
def test_drop_works_with_and_without_a_body_selector(body):
    item = selected({"body": body, "drop": ".text p:first-child"})
    assert item["text"] == "\n".join(sites.paragraphs(1)[1:])


def test_a_host_covers_its_subdomains_and_no_other_host():
    assert selected({"body": ".foot"}, "WWW.town.example:8080")["method"] == "selector"
    assert selected({"body": ".foot"}, "downtown.example")["method"] == "template"


def test_a_selector_that_finds_nothing_leaves_the_page_to_the_method():
    assert selected({"body": "#gone"})["text"] == sites.body(1)


def test_selected_cells_stay_apart_and_selected_text_stays_text():
    page = [("https://a.example/", "<table><tr><td>a<td>&lt;b&gt;</table>")]
    for body in ("tr", "td::text"):
        assert extract(page, selectors={"a.example": {"body": body}})[0]["text"] == "a\n<b>"


@pytest.mark.parametrize("selector", ["div[", "//div["])
def test_a_broken_selector_stops_the_run_at_its_start(selector):
    with pytest.raises(OptionError, match=r"div\[.*town\.example"):
        extract([], selectors={"town.example": {"body": selector}})


def test_title_date_and_author_have_selectors_too():
    head = '<meta name="x" content="Ann Other"><time datetime="2020-05-06">spring</time>'
    pages = sites.articles(range(3), after=f"{head}<b>By Bo Lind</b>")
    selectors = {"title": ".top span", "published": "time", "author": ["[name=x]", "b::text"]}
    item = extract(pages, selectors={"town.example": selectors})[1]
    assert [item[name] for name in (*selectors, "text")] == [
        "Today is 2027-01-02",
        "2020-05-06",
        "Ann Other; Bo Lind",
        sites.body(1),
    ]


def test_an_unknown_key_is_named():
    with pytest.raises(OptionError, match=r"a\.example have 'titel'.*Did you mean title"):
        extract([], selectors={"a.example": {"titel": "h1"}})


def test_dropping_shifts_no_position_in_the_body_selector():
    item = selected({"body": ".story > div:nth-of-type(2)", "drop": ".info"})
    assert item["text"] == sites.body(1)


@ensureDeferred
async def test_only_articles_count_as_misses(serve):
    site = serve(sites.served(12) | {"/blank": "", "/new": sites.redesigned(20)})
    _, stats = await crawl(site.urls(), FAMEX_SELECTORS={"127.0.0.1": {"body": "div.text"}})
    assert stats["famex/selector_misses"] == 1


def test_the_selected_headline_and_date_line_are_no_body():
    page = sites.article(1).replace("</h1>", '<a class="headerlink" href="#">¶</a></h1>')
    selectors = {"body": ".story", "drop": ".next", "title": "h1", "published": ".info"}
    (item,) = extract([("https://a.example/", page)], selectors={"a.example": selectors})
    assert (item["title"], item["text"]) == (sites.headline(1), sites.body(1))
