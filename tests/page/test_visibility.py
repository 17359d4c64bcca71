import pytest

from tests import sites
from tests.page.test_blocks import blocks

SHOWN = sites.paragraphs("shown", 4)
PAGE = "".join(f"<p>{text}</p>" for text in SHOWN)
PROSE = sites.paragraphs("folded", 1)[0]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f'<h3>Part</h3><div style="display:none"><p>{PROSE}</p></div>', PROSE),
        ('<div hidden="until-found">Yes</div>', "Yes"),
        ('<div role="tabpanel" hidden>apt install tool</div>', "apt install tool"),
        ('<div class="accordion"><div style="display: none">Two weeks</div></div>', "Two weeks"),
        ('<span id="more" style="display:none">and the rest</span>', "and the rest"),
        ('<div id="page_2" style="display:none">第二页的正文</div>', "第二页的正文"),
        ("<div hidden><pre>make all</pre></div>", "make all"),
        ("<details><summary>Why?</summary>Because</details>", "Because"),
        ('<div style="backface-visibility:hidden">A card</div>', "A card"),
        ("<h3><button>Who?</button></h3>", "Who?"),
        (
            '<button aria-expanded="false">Who may apply for a grant?</button>',
            "Who may apply for a grant?",
        ),
    ],
)
def test_text_that_a_reader_can_open_stays(markup, text):
    assert blocks(PAGE + markup)[-1] == text


@pytest.mark.parametrize(
    "markup",
    [
        f'<div role="dialog" hidden><p>{PROSE}</p></div>',
        f'<div class="cookie-bar" style="display:none"><p>{PROSE}</p></div>',
        f'<div class="modal"><div class="tab-pane" hidden>{PROSE}</div></div>',
        f'<div class="panel" hidden><a href="/a">{PROSE}</a></div>',
        f'<div style="display:none"><p>{PROSE}</p><input name="mail"></div>',
        f'<div style="display:none">{SHOWN[0]}</div>',
        f'<span hidden>{{"text": "{PROSE}"}}</span>',
        '<button aria-expanded="false">Show more</button>',
    ],
)
def test_hidden_dialogs_menus_forms_and_copies_stay_out(markup):
    assert blocks(PAGE + markup) == SHOWN


@pytest.mark.parametrize(
    "control",
    [
        '<a href="#s">¶</a>',
        '<span class="x">[<a href="/w?s=1">编辑</a>]</span>',
        '<a href="/w?action=edit">bearbeiten</a>',
    ],
)
def test_controls_beside_headings_stay_out(control):
    assert blocks(f"<h2>One{control}</h2><h2>Two{control}</h2>") == ["One", "Two"]


def test_a_link_within_several_headings_stays():
    headings = "".join(f'<h2>{word} <a href="/rust">Rust</a></h2>' for word in ("Why", "Learn"))
    assert blocks(headings) == ["Why Rust", "Learn Rust"]
