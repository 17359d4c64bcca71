"""Conventions that the files of generated/ don't show, and what only looks like notation."""

import pytest
import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st

from famex_scrapy import extract
from tests import sites
from tests.render.test_generators import READER


def item_with(markup, after="", head=""):
    content = f"<p>{sites.body(1)}</p>{markup}<p>{sites.body(2)}</p>"
    page = head + sites.article(1, content, after=after)
    return extract([("https://a.example/", page)], formats=["markdown", "html"])[0]


def middle(text):
    start = text.index(sites.paragraphs(1)[-1]) + len(sites.paragraphs(1)[-1])
    return text[start : text.index(sites.paragraphs(2)[0])].strip()


@pytest.mark.parametrize(
    "markup",
    [
        '<span class="mwe-math-element"><span style="display: none;"><math alttext="{\\displaystyle x_i^2}"><mi>x</mi></math></span><img alt="{\\displaystyle x_i^2}" src="a.svg"></span>',
        '<img class="latex" src="a.png" alt="x_i^2" height="12">',
        '<img class="formulaInl" src="a.png" alt="$ x_i^2 $">',
        '<span class="ztext-math" data-tex="x_i^2">x_i^2</span>',
        '<span class="ql-formula" data-value="x_i^2"><span class="katex">xi2</span></span>',
        '<math-renderer class="js-inline-math">$x_i^2$</math-renderer>',
        '<script type="math/mml"><math><msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup></math></script>',
        '<mjx-container jax="SVG"><svg><g data-mml-node="math"><g data-mml-node="msubsup"><g data-mml-node="mi"><use data-c="1D465"/></g><g data-mml-node="mn"><use data-c="32"/></g><g data-mml-node="mi"><use data-c="1D456"/></g></g></g></svg></mjx-container>',
        "\\(x_i^2\\)",
        "$x_i^2$",
    ],
    ids=range(10),
)
def test_each_way_to_write_a_formula_gives_its_tex(markup):
    item = item_with(f"<p>So {markup} holds.</p>")
    assert (middle(item["text"]), middle(item["markdown"])) == ("So $x_i^2$ holds.",) * 2
    assert item["pictures"] == []


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<mroot><mi>y</mi><mn>3</mn></mroot>", r"\sqrt[3]{y}"),
        ("<mi>sin</mi><mo>&#x2061;</mo><mi>θ</mi><mi>x</mi>", r"\sin\theta x"),
        ("<mi>x</mi><mo>∈</mo><msup><mi>ℝ</mi><mi>n</mi></msup>", r"x\in\mathbb{R}^n"),
        ("<mfenced><mi>a</mi><mi>b</mi></mfenced><mtext>50% off</mtext>", r"(a, b)\text{50\% off}"),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr></mtable>",
            r"\begin{matrix} 1 & 0 \end{matrix}",
        ),
        ("<mrow>" * 400 + "<mi>x</mi>", "x"),
    ],
    ids=range(6),
)
def test_mathml_without_an_annotation_is_converted(mathml, tex):
    assert middle(item_with(f"<p>So <math>{mathml}</math></p>")["text"]) == f"So ${tex}$"


def test_a_displayed_formula_may_have_line_breaks():
    item = item_with("<p>So:<br>$$<br>a^2 = b<br>$$<br>holds.</p>")
    assert middle(item["markdown"]) == "So:\n\n$$a^2 = b$$\n\nholds."


@pytest.mark.parametrize(
    "text", ["It costs $5 or $6.", "Set $HOME/$USER first.", r"Match \(ab\)* here."]
)
def test_prices_variables_and_patterns_are_no_formulas(text):
    item = item_with(f"<p>{text}</p><p>So $x^2$ holds.</p>")
    assert middle(item["text"]) == f"{text}\nSo $x^2$ holds."
    assert [e.text for e in turbohtml.parse(READER.render(item["markdown"])).select(".math")] == [
        "x^2"
    ]


def test_superscripts_and_subscripts_keep_their_meaning():
    item = item_with(
        "<p>10<sup>-9</sup> H<sub>2</sub>O e<sup>a+b</sup> x<sub>i</sub> 2<sup>nd</sup> 40<sup>[3]</sup></p>"
    )
    assert middle(item["text"]) == "10⁻⁹ H₂O e^(a+b) x_i 2nd 40[3]"
    assert "10<sup>-9</sup> H<sub>2</sub>O e<sup>a+b</sup>" in item["html"]
    assert middle(item["markdown"]) == r"10⁻⁹ H₂O e^(a+b) x\_i 2nd 40\[3\]"


ROWS = '<tr><td class="{0}">1</td><td class="{1}">if a:</td></tr><tr><td class="{0}">2</td><td class="{1}">\tb()</td></tr>'


@pytest.mark.parametrize(
    "markup",
    [
        f'<div class="type-python"><table>{ROWS.format("blob-num", "blob-code blob-code-inner")}</table></div>',
        f'<pre><code class="hljs python"><table>{ROWS.format("hljs-ln-line hljs-ln-numbers", "hljs-ln-line")}</table></code></pre>',
        '<figure class="highlight python"><table><tr><td class="gutter"><pre>1<br>2<br></pre></td><td class="code"><pre><span class="line">if a:</span><br><span class="line">\tb()</span><br></pre></td></tr></table></figure>',
        '<pre class="prettyprint lang-python"><ol class="linenums"><li>if a:</li><li>\tb()</li></ol></pre>',
        '<pre class="brush: python; gutter: true">if a:\n\tb()</pre>',
        '<div class="language-python"><span class="lang">python</span><a class="copy-btn">Copy</a><pre><span data-line>if a:</span><span data-line>\tb()</span></pre></div>',
        '<div><code class="language-python">if a:<br>\tb()</code></div>',
        '<div class="cm-content" data-language="python"><div class="cm-line">if a:</div>\n<div class="cm-line">\tb()</div></div>',
    ],
    ids=range(8),
)
def test_each_highlighter_gives_plain_code(markup):
    item = item_with(markup)
    assert middle(item["text"]) == "if a:\n\tb()"
    assert middle(item["markdown"]) == "```python\nif a:\n\tb()\n```"


def test_a_pages_language_and_a_column_of_numbers_are_not_a_highlighters():
    item = item_with(
        '<div class="lang-en"><pre><span class="number">1</span>\n<span class="number">2</span></pre></div>'
    )
    assert middle(item["markdown"]) == "```\n1\n2\n```"


def test_tabs_of_code_keep_their_labels():
    tabs = '<div role="tablist"><button role="tab">pip</button><button role="tab">uv</button></div>'
    panels = '<div role="tabpanel"><pre>pip install a</pre></div><div role="tabpanel" hidden><pre>uv add a</pre></div>'
    assert (
        middle(item_with(f"<div>{tabs}{panels}</div>")["text"])
        == "pip\npip install a\nuv\nuv add a"
    )


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (
            '<sup id="ref-1" class="reference"><a href="#note-1">[1]</a></sup>',
            '<ol><li id="note-1"><span class="mw-cite-backlink"><b><a href="#ref-1">^</a></b></span> 12 logs agree.</li></ol>',
        ),
        (
            '<a href="#_ftn1" name="_ftnref1">[1]</a>',
            '<p><a href="#_ftnref1" name="_ftn1">[1]</a> 12 logs agree.</p>',
        ),
        (
            '<sup class="footnote-reference"><a href="#logs">1</a></sup>',
            '<div id="logs"><sup>1</sup><p>12 logs agree.</p></div>',
        ),
        (
            '<a class="footnote-reference" href="#f" id="r">1</a>',
            '<dl><dt id="f"><a href="#r">1</a></dt><dd><p>12 logs agree.</p></dd></dl>',
        ),
    ],
    ids=["MediaWiki", "Word", "mdBook", "Sphinx 4"],
)
def test_a_footnote_is_kept_even_from_outside_the_body(mark, note):
    item = item_with(f"<p>It was 40{mark}(or so).</p>", after=f'<div class="footer">{note}</div>')
    assert middle(item["markdown"]) == r"It was 40[^1]\(or so)."
    assert item["markdown"].endswith("\n\n[^1]: 12 logs agree.")
    assert item["text"].count("[1] 12 logs agree.") == 1


def test_terms_captions_and_signatures_stay_recognisable():
    item = item_with(
        '<dl><dt>Tilth</dt><dd>Fine soil.</dd><dt class="sig"><em>sow</em>(<dl><dd>seed,</dd> <dd>*depth</dd></dl>)'
        '<a><span class="viewcode-link">[source]</span></a></dt><dd>Sows.</dd></dl>'
        '<figure><img src="a.jpg"><figcaption>The bed.</figcaption></figure>'
    )
    assert middle(item["markdown"]).split("\n\n") == [
        *("**Tilth**", "Fine soil.", "`sow(seed, *depth)`", "Sows."),
        *("![](https://a.example/a.jpg)", "*The bed.*"),
    ]


def test_a_merged_cell_stands_in_each_of_its_rows():
    item = item_with("<table><tr><th>A<th>B<tr><td>1<td rowspan=2>x<tr><td>2</table>")
    assert middle(item["markdown"]).endswith("| 1 | x |\n| 2 | x |")


@pytest.mark.parametrize(
    "markup",
    [
        '<img srcset="/s.jpg 400w, /a.jpg 900w">',
        '<picture><source srcset="/a.jpg"><img src="data:image/gif;base64,R0"></picture>',
        '<img src="/blank.gif" data-lazy-srcset="/s.jpg, /a.jpg 2x">',
        '<img src="/grey.png" alt="Bed"><noscript><img src="/a.jpg" alt="Bed"></noscript>',
        '<img data-src="/a.jpg"><noscript><img src="/a.jpg"></noscript>',
        '<button aria-label="Zoom"><img src="/a.jpg"><span>Zoom</span></button>',
    ],
    ids=range(6),
)
def test_each_way_to_load_a_picture_gives_it_once(markup):
    item = item_with(f"<p>{markup}</p>")
    assert [picture["url"] for picture in item["pictures"]] == ["https://a.example/a.jpg"]
    assert (item["markdown"].count("!["), middle(item["text"])) == (1, "")


INLINE = [
    "<b>",
    "</b>",
    "<i>",
    "</i>",
    "<s>",
    "</s>",
    "<code>c</code>",
    '<a href="/">l</a>',
    "<br>",
]


@settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from([*INLINE, "word", "字", "：", "(", ".", " ", "&nbsp;", "\u3000"]),
        max_size=12,
    )
)
def test_inline_markup_leaves_no_tag_entity_or_stray_sign(pieces):
    item = item_with(f"<div>a{''.join(pieces)}z</div>")
    # Where tildes would not be read, struck-out text gets a tag rather than losing its line.
    assert not {"<", "&"} & set(item["markdown"].replace("<del>", "").replace("</del>", ""))
    read = turbohtml.parse(READER.render(item["markdown"])).text
    assert "".join(read.split()) == "".join(item["text"].split()), item["markdown"]
