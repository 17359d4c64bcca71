"""Markdown and text say what the page shows: each value in its column, each item with its mark."""

import random

import pytest
import turbohtml

from famex_scrapy import extract
from tests import sites
from tests.render.test_markup import MARKDOWN, rendered


def shown(content):
    return turbohtml.parse(MARKDOWN.render(rendered(content)["markdown"]))


def grid_of(rows):
    table = shown(f"<table>{rows}</table>")
    return [[cell.text for cell in row.select("td,th")] for row in table.select("tr")]


HEAD = "<tr><th>Region<th>Year<th>Sum"
BOTH_YEARS = [["Region", "Year", "Sum"], ["North", "2020", "11"], ["North", "2021", "12"]]


@pytest.mark.parametrize("span", ["2", "0", "'2 '", "' 2'", "+2", "2px", "99"])
def test_a_row_span_is_read_as_html_reads_it(span):
    assert (
        grid_of(f"{HEAD}<tr><td rowspan={span}>North<td>2020<td>11<tr><td>2021<td>12") == BOTH_YEARS
    )


def test_no_span_leaves_its_row_group():
    head = HEAD.replace("<th>", "<th rowspan=3>", 1)
    rows = (
        "<tr><td rowspan=0>North<td>2020<td>11<tr><td>2021<td>12<tbody><tr><td>South<td>2022<td>13"
    )
    assert grid_of(f"<thead>{head}<tbody>{rows}") == [*BOTH_YEARS, ["South", "2022", "13"]]


@pytest.mark.parametrize(("row", "span"), [("<tr></tr>", 3), ("<tr hidden><td>x<td>y", 2)])
def test_an_empty_row_counts_in_a_span_and_a_hidden_one_does_not(row, span):
    rows = (
        f"<tr><td rowspan={span}>North<td>2020<td>11{row}<tr><td>2021<td>12<tr><td>South<td>1<td>2"
    )
    assert grid_of(HEAD + rows) == [*BOTH_YEARS, ["South", "1", "2"]]


def test_the_head_comes_first_and_the_foot_last():
    rows = f"<tfoot><tr><td>Total<td>all<td>23<tbody><tr><td>North<td>2020<td>11<thead>{HEAD}"
    assert grid_of(rows) == [*BOTH_YEARS[:2], ["Total", "all", "23"]]
    assert rendered(f"<table>{rows}</table>")["text"].split()[::3] == ["Region", "North", "Total"]


@pytest.mark.parametrize("seed", range(25))
def test_every_value_stays_in_its_row_and_column(seed):
    chance = random.Random(seed)
    width, height = chance.choice([3, 6, 45]), chance.randint(2, 6)
    grid = [[None] * width for _ in range(height)]
    html = "<tr>" + "".join(f"<th>h{x}" for x in range(width))
    for y in range(height):
        html += "<tr>"
        for x in (x for x in range(width) if grid[y][x] is None):
            down = chance.randint(1, height - y) if x else 1
            across = 2 if x and grid[y][x + 1 : x + 2] == [None] and chance.random() < 0.3 else 1
            html += f"<td rowspan={down} colspan={across}>v{y}x{x}"
            for row in grid[y : y + down]:
                row[x : x + across] = [f"v{y}x{x}", ""][:across]
    assert grid_of(html)[1:] == grid


def marked(content):
    """Return each item as a reader of the rendered Markdown sees it."""
    return [
        f"{n}. {item.text.strip()}" if group.tag == "ol" else item.text.strip()
        for group in shown(content).select("ol,ul")
        for n, item in enumerate(group.select(":scope > li"), int(group.attr("start") or 1))
    ]


@pytest.mark.parametrize(
    ("opening", "second", "marks"),
    [
        ("ol", "li", "1 2 3"),
        ("ol start='5 '", "li", "5 6 7"),
        ("ol reversed", "li", "3 2 1"),
        ("ol reversed start=1", "li", "1 0 -1"),
        ("ol", "li value=7", "1 7 8"),
        ("ol type=a", "li", "a b c"),
        ("ol type=A start=26", "li", "Z AA AB"),
        ("ol type=i start=3", "li value=1994", "iii mcmxciv mcmxcv"),
        ("ol style='list-style-type: upper-roman'", "li", "I II III"),
        ("ol class='loweralpha simple'", "li", "a b c"),
    ],
)
def test_a_lists_items_keep_their_marks(opening, second, marks):
    items = marked(f"<{opening}><li>one<{second}><p>two</p><li>three</ol>")
    assert items == [
        f"{m}. {text}" for m, text in zip(marks.split(), ["one", "two", "three"], strict=True)
    ]


def test_an_empty_item_counts_and_a_hidden_one_does_not():
    assert marked("<ol><li><li>two<li hidden>no<li>three</ol>") == ["2. two", "3. three"]


def test_the_html_keeps_the_marks_too():
    html = rendered("<ol reversed type=i><li>one<li>two</ol>")["html"]
    assert html == '<ol type="i" start="2"><li>one</li><li value="1">two</li></ol>'


@pytest.mark.parametrize(
    "content",
    [
        "<p>It is <strike>void</strike> now.",
        "<p>It is <span style='TEXT-DECORATION:line-through'>void</span> now.",
        "<p style='text-decoration: line-through'>void</p><p>now",
        "<del><p>vo</p><ul><li>id</ul></del><p>now",
        "<p><s>vo<br>id</s> now",
        "<p><s>void</s><b>now</b>",
        "<table><tr><th>a<th>b<tr style='text-decoration:line-through'><td>vo<td>id</table>",
    ],
)
def test_struck_out_text_stays_struck_out(content):
    assert "".join(part.text for part in shown(content).select("s,del")) == "void"


def test_soft_hyphens_leave_every_format():
    item = rendered("<p>Rück&shy;halte&shy;becken")
    assert item["text"] == item["markdown"] == item["html"][3:-4] == "Rückhaltebecken"


@pytest.mark.parametrize(
    ("markup", "tex"),
    [
        ("<mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn>", "{}_6^{14}C"),
        ("<mi>R</mi><mi>i</mi><none/><none/><mi>j</mi>", "R_i{}^j"),
    ],
)
@pytest.mark.parametrize("prefix", ["", "mml:", "m:"])
def test_scripts_on_both_sides_keep_their_places(markup, tex, prefix):
    math = f"<math><mmultiscripts>{markup}</mmultiscripts></math>"
    math = math.replace("<", f"<{prefix}").replace(f"<{prefix}/", f"</{prefix}")
    assert rendered(f"<p>So {math} it is.")["text"] == f"So ${tex}$ it is."


@pytest.mark.parametrize(
    ("code", "markdown"),
    [
        ("<span>Ruby</span><code class=language-ruby>puts 1</code>", "```ruby\nputs 1\n```"),
        ("<div>main.rb</div><code>puts 1</code>", "main.rb\n\n```\nputs 1\n```"),
        ("<span>$ </span><code>ls</code>", "```\n$ ls\n```"),
        (
            "<div><i>8</i><div>a()</div></div><div><i>9</i><div>b()</div></div>",
            "```\na()\nb()\n```",
        ),
        ("<div><i>1</i> apple</div><div><i>2</i> pears</div>", "```\n1 apple\n2 pears\n```"),
    ],
)
def test_only_the_code_is_in_a_code_block(code, markdown):
    assert rendered(f"<pre>{code}</pre>")["markdown"] == markdown


NOTE = "This chapter was lifted from the Town Crier without leave, so please tell us where you found it."


@pytest.mark.parametrize(
    ("style", "is_hidden"),
    [
        ("<style>.x{display:none}</style>", True),
        ("<style>/* a{ */ @import 'a'; h2, .page p.x { DISPLAY : None !important }</style>", True),
        ("<style>@media print{a{color:red}} .x{visibility:hidden}</style>", True),
        ("<style>.side .x{display:none}</style>", False),
        ("<style>@media print{.x{display:none}}</style>", False),
        ("<style media=print>.x{display:none}</style>", False),
        ("<style>.x{display:none} .open .x{display:block}</style>", False),
        (
            r"<style>.x{display:none} @media(min-width:9em){.md\:block{display:block}}</style>",
            False,
        ),
        ("<style>.x:hover,.x::before,html{display:none}</style>", False),
    ],
)
def test_what_the_pages_own_style_always_hides_is_no_text(style, is_hidden):
    def page(n):
        note = f'<p class="x md:block">{n}. {NOTE}</p>'
        return sites.article(n).replace("</p><p>", f"</p>{note}<p>", 1).replace("</head>", style)

    items = extract(sites.articles(range(25), page=page))
    assert [NOTE not in item["text"] for item in items] == [is_hidden] * 25


def test_a_shadow_root_shows_its_hosts_children_in_its_slots():
    shadow = "<style>p.a{display:none}</style><p><slot name=top>x</slot><p><slot></slot><p><slot name=end>Last</slot>"
    host = f"<x-box><template shadowrootmode=open>{shadow}</template>Middle<b slot=top>First</b><i slot=no>Never</i></x-box>"
    assert rendered(f"{host}<p class=a>After")["text"] == "First\nMiddle\nLast\nAfter"
