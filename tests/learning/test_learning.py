"""Each stage of learning by itself. From the pooling on, the verdicts on the slots are given."""

import json
from dataclasses import replace

import numpy as np
import pytest

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning.containers import ContainerScores, choose_container
from famex_scrapy.learning.features import slot_features
from famex_scrapy.learning.forest import Forest
from famex_scrapy.learning.hints import find_landmarks, slot_page
from famex_scrapy.learning.judging import judge
from famex_scrapy.learning.learn import learn, pooled_probabilities
from famex_scrapy.learning.rarity import count_page, rarity_of
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.selectors import css, page_patterns
from famex_scrapy.learning.table import block_table
from famex_scrapy.template.template import select_outermost
from tests import sites
from tests.page.test_blocks import clean_tree, parsed_page


def counted(htmls):
    urls = [f"https://town.example/{n}" for n in range(len(htmls))]
    tables = [block_table(parsed_page(html, url)) for url, html in zip(urls, htmls, strict=True)]
    dictionary = Dictionary()
    for table in tables:
        count_page(table, dictionary)
    return tables, dictionary


def path(slots, slot):
    return css(slots.path(slot))


def slot_at(slots, ending):
    return next(slot for slot in range(len(slots.steps)) if path(slots, slot).endswith(ending))


def judged(htmls):
    tables, dictionary = counted(htmls)
    return [judge(table, dictionary) for table in tables]


def with_verdicts(samples, verdicts):
    """Give each slot the probability of the last of *verdicts* that is part of its path."""

    def probability(text):
        return [0.01, *(value for part, value in verdicts.items() if part in text)][-1]

    return [
        replace(
            s,
            body_probability=np.array([probability(path(s.slots, n)) for n in range(len(s.size))]),
        )
        for s in samples
    ]


def learned(content, verdicts, **parts):
    pages = [sites.article(n, content(n), **parts) for n in range(6)]
    (layout,) = learn(with_verdicts(judged(pages), {"div.text": 0.95} | verdicts))
    return layout.template


def prose(n):
    return "".join(f"<p>{text}</p>" for text in sites.paragraphs(n))


ARTICLES = [sites.article(n) for n in range(6)]


def test_rarity_compares_a_page_with_its_peers_and_not_with_strangers():
    strangers = [f"<p>{sites.body(n + 50)}</p>" for n in range(20)]
    tables, dictionary = counted(ARTICLES + strangers)
    rarity = rarity_of(tables[0], dictionary)
    common = dict(zip(tables[0].texts, rarity.common, strict=True))
    assert (rarity.peers, common[sites.DISCLAIMER], common[sites.paragraphs(0)[0]]) == (6, 1, 0)


def test_slots_merge_like_siblings_and_drop_a_name_that_one_page_has():
    pages = [
        page.replace('class="story"', f'class="story" id="{"abcdef"[n]}"')
        for n, page in enumerate(ARTICLES)
    ]
    tables, dictionary = counted(pages)
    slots = slot_page(tables[0], dictionary).slots
    paragraphs = slot_at(slots, "div.page > div.story > div.text > p")
    assert slots.elements[paragraphs] == 3
    assert slots.below(slots.elements)[slots.parents[paragraphs]] == 4


def test_landmarks_are_not_misled_by_long_comments():
    comments = f'<div id="comments">{prose(90)}{prose(91)}{prose(92)}</div>'
    (table,), dictionary = counted([sites.article(1, after=comments)])
    page = slot_page(table, dictionary)
    landmarks = find_landmarks(page)
    assert table.texts[landmarks.headline] == sites.headline(1)
    assert path(page.slots, landmarks.core).endswith("div.text > p")


def test_features_measure_a_slot_and_its_relatives():
    tables, dictionary = counted(ARTICLES)
    page = slot_page(tables[0], dictionary)
    features = slot_features(page, dictionary)
    menu, text = slot_at(page.slots, "ul > li"), slot_at(page.slots, "div.text > p")
    assert [features[name][menu] for name in ("own_pointing", "own_common", "own_prose")] == [
        1,
        1,
        0,
    ]
    assert [features[name][text] for name in ("own_unique", "parent_blocks", "steps_up")] == [
        1,
        3,
        0,
    ]
    assert all(np.isfinite(column).all() for column in features.values())


def test_a_forest_adds_up_its_trees():
    forest = Forest([["a", 0.5, -1.0, ["b", 2, 0.0, 3.0]], 1.0])
    table = {"a": np.array([0.0, 1, 1]), "b": np.array([9.0, 2, 3])}
    expected = 1 / (1 + np.exp(-np.array([0, 1, 4])))
    assert forest.probabilities(table, np.arange(3)) == pytest.approx(expected)
    assert forest.probability({"a": 1}) == pytest.approx(expected[1])


def test_judging_gives_slots_their_roles():
    sample = judged(ARTICLES)[0]
    best = {role: max(scores, key=scores.get) for role, scores in sample.roles.items() if scores}
    assert {role: sample.slots.steps[slot].css for role, slot in best.items()} == {
        "headline": "h1",
        "date": "div.info",
        "byline": "div.info",
    }
    (body,) = np.flatnonzero(sample.body_probability > 0.5)
    assert path(sample.slots, body).endswith("div.text > p")


def test_a_page_without_a_body_of_its_own_teaches_nothing():
    walled = [sites.article(n, "<p>Please log in to read on.</p>") for n in range(6)]
    assert [sample.teaches for sample in judged([*walled, sites.article(9)])] == [False] * 6 + [
        True
    ]


def test_a_stored_sample_teaches_the_same_template():
    samples = judged(ARTICLES)
    stored = [Sample.from_json(json.loads(json.dumps(sample.to_json()))) for sample in samples]
    one, other = (learn(them)[0].template for them in (samples, stored))
    assert (one.body, one.headline, one.asides) == (other.body, other.headline, other.asides)


def test_path_stats_correct_a_page_by_its_peers_but_leave_it_a_slot_of_its_own():
    box = '<div class="box"><p>{}</p></div>'.format
    pages = [sites.article(n, after=box(sites.body(n + 50))) for n in range(5)]
    odd = sites.article(5, after=box(sites.body(55)) + f'<div class="more">{prose(56)}</div>')
    *others, last = judged([*pages, odd])
    samples = with_verdicts(others, {"div.text": 0.95}) + with_verdicts([last], {"div.": 0.9})
    pooled = pooled_probabilities(samples)[-1]
    assert pooled[slot_at(last.slots, "div.box > p")] < 0.3
    assert pooled[slot_at(last.slots, "div.more > p")] == pytest.approx(0.9)


def test_pages_of_another_layout_do_not_follow_the_chosen_container():
    samples = judged([*ARTICLES, sites.redesigned(9)])
    samples = with_verdicts(samples, {"div.text": 0.95, "section.prose": 0.95})
    pages = [ContainerScores(sample, sample.body_probability) for sample in samples]
    choice = choose_container(pages)
    assert (css(choice.pattern), list(choice.followers)) == ("div.story > div.text", pages[:6])


@pytest.mark.parametrize(("usual", "container"), [(0.44, "div.page"), (0.1, "div.text")])
def test_only_a_close_vote_goes_to_the_wider_container(usual, container):
    box = '<div class="facts"><p>{}</p></div>'.format
    samples = judged([sites.article(n, after=box(sites.paragraphs(n + 50)[0])) for n in range(9)])
    samples = [
        *with_verdicts(samples[:7], {"div.text": 0.95, "div.facts": usual}),
        *with_verdicts(samples[7:], {"div.text": 0.95, "div.facts": 0.6}),
    ]
    choice = choose_container([ContainerScores(s, s.body_probability) for s in samples])
    assert css(choice.pattern).endswith(container)


def test_a_long_body_does_not_give_up_a_paragraph_for_a_tighter_container():
    def content(n):
        sections = "".join(f'<div class="section">{prose(f"{n} {k}")}</div>' for k in range(200))
        return f'<ul class="toc">{"<li><a href=/x>Some chapter</a>" * 200}</ul>{prose(n)}{sections}'

    template = learned(content, {"ul.toc": 0.01})
    assert (template.body, list(template.drop)) == ("div.story > div.text", ["ul.toc"])


def test_a_box_is_dropped_but_no_code_and_no_part_of_a_table():
    def content(n):
        table = f"<table><tr class=head><th>Name<th>Size<tr><td>{sites.body(n + 70)}<td>{n}</table>"
        return (
            f'{prose(n)}<div class="share">Share</div><div class="run"><pre>make</pre></div>{table}'
        )

    template = learned(content, dict.fromkeys(["div.share", "div.run", "tr.head"], 0.01))
    assert (template.body, list(template.drop)) == ("div.story > div.text", ["div.share"])


def test_text_outside_the_body_becomes_an_aside_with_an_allowance():
    pages = [sites.article(n, after=f'<div id="talk">{prose(n + 50)}</div>') for n in range(6)]
    (layout,) = learn(with_verdicts(judged(pages), {"div.text": 0.95}))
    assert 2 * len(sites.body(50)) < layout.template.asides["div#talk"] < 5 * len(sites.body(50))


def test_roles_become_selectors_and_the_sites_name_is_known():
    template = learned(prose, {})
    assert (template.headline, template.date) == (
        "div.page > div.story > h1",
        "div.story > div.info",
    )
    assert template.site_names == {"Town Crier"}


@pytest.mark.parametrize(
    "html",
    [
        "<div><p>a</div><div class=x><p>b</div><div><p>c</div>",
        "<div class='a b c'><p>a</div><div class='d e f a b c'><p>b</div>",
        "<o:p><p>a</o:p><div><p>b</div>",
        "<table><tr><td><table><tr><td>a</table><tr><td>b</table><a><div>c</div></a>",
    ],
)
def test_a_pattern_finds_in_a_sample_what_its_selector_finds_in_the_page(html):
    (sample,), tree = judged([html]), clean_tree(html)
    for slot in range(len(sample.size)):
        for pattern in page_patterns(sample.slots.path(slot)):
            size = sample.slots.below(sample.size)[sample.finder.find(pattern)].sum()
            assert size == sum(
                len(found.text) for found in select_outermost(tree.body, css(pattern))
            )


def test_a_page_does_not_follow_a_container_that_has_little_of_its_body():
    def elsewhere(n):
        return sites.article(n, "<p>Read on.</p>", after=f'<div class="long">{prose(n)}</div>')

    samples = judged([*ARTICLES, *map(elsewhere, (20, 21))])
    layouts = learn(with_verdicts(samples, {"div.text": 0.95, "div.long": 0.95}))
    assert sorted(len(layout.agreement) for layout in layouts) == [2, 6]
