"""Method B, steps 4 to 7."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from famex_scrapy.duplicates import shingles
from famex_scrapy.duplicates.folding import fold, letters_of
from famex_scrapy.duplicates.index import DuplicateIndex, Text
from famex_scrapy.duplicates.keywords import Keywords, words_of
from famex_scrapy.duplicates.paragraphs import long_sentences, paragraph_tree, repeated_weight
from famex_scrapy.store.sqlite import SqliteStore
from tests import sites


def new_index():
    return DuplicateIndex(SqliteStore(None, print), 0.4)


def test_step_4_words_are_segmented_in_every_script():
    assert words_of("图书馆延长开放时间") == ["图书馆", "延长", "开放", "时间"]
    assert words_of("the reading room,opens") == ["the", "reading", "room", "opens"]
    assert words_of("ห้องสมุด") == ["ห้", "อง", "สม", "ุด"]


def test_step_4_the_key_sentence_is_the_longest_that_holds_the_heaviest_keyword():
    everywhere = b"this site is kept by the town council and by its many helpers"
    longer, shorter = (
        b"the dam was raised and the dam was sealed",
        b"nobody had seen the dam so full",
    )
    usual = [b"the day %d was as it was and so on" % n for n in range(5)]
    keywords = Keywords()
    for _ in range(5):
        keywords.key_sentences([everywhere, *usual])
    assert keywords.key_sentences([everywhere, longer, *usual, shorter])[:2] == [longer, shorter]


def test_step_4_keywords_find_a_copy_among_many_that_share_its_longest_sentences():
    index, shared = (
        new_index(),
        [sites.paragraphs("shared", 5)[n].replace(".", "") for n in range(5)],
    )

    def blocks(n):
        return [*shared, *(f"Plot p{n}x{k} went to buyer b{n}x{k} at the sale." for k in range(3))]

    assert not any(index.original_of(Text(f"https://a.example/{n}", blocks(n))) for n in range(40))
    copy = Text("https://b.example/", [*blocks(33), "An added closing remark of some length."])
    assert index.original_of(copy).url == "https://a.example/33"


def test_step_5_a_paragraphs_feature_is_its_longest_sentences():
    one, two = (
        "The first of the long sentences is this one.",
        "Here is the second long sentence of it.",
    )
    _, features = paragraph_tree(fold(f"{one} {two} Short.\nOther. {two} {one}\n{one} Short."))
    assert features[0] == features[1] != features[2]


def test_step_5_a_paragraphs_weight_is_its_share_of_the_body():
    tree = paragraph_tree(fold("a" * 90 + "\n" + "b" * 10))
    assert [repeated_weight(tree, paragraph_tree(fold(text))) for text in ("a" * 90, "b" * 10)] == [
        0.9,
        0.1,
    ]


def marks(original, copy):
    index = new_index()
    index.original_of(Text("https://a.example/1", original, "One headline"))
    return index.original_of(Text("https://b.example/2", copy, "Quite another"))


def test_step_5_digests_decide_where_similarity_alone_cannot():
    original = sites.paragraphs(1, 8)
    assert marks(original, original[:5])
    sentences = " ".join(original[:5]).split(". ")
    assert not marks(original, [". ".join(sentences[:5]) + ".", ". ".join(sentences[5:])])


def test_step_5_weights_decide_and_not_the_number_of_paragraphs():
    original = sites.paragraphs(1, 8)
    assert marks(original, [*original[:6], *"abcdefghij"])
    assert not marks(original, [*original, " ".join(sites.paragraphs(2, 6))])


def test_long_sentences_have_at_least_k_bytes():
    assert long_sentences(fold("短句。这一句正好有十个字符。")) == ["这一句正好有十个字符".encode()]


def test_step_6_similarity_is_the_share_of_shingles_in_common():
    one, other = (
        shingles.distinct_shingles(text.encode()) for text in ("一二三四五六", "二三四五六七")
    )
    assert (len(one), shingles.similarity(one, other)) == (3, 2 / 4)


def test_step_6_a_sketch_estimates_the_similarity_of_long_bodies():
    texts = sites.paragraphs(1, 60)
    one, other = (
        shingles.distinct_shingles(letters_of(fold("\n".join(part))))
        for part in (texts[:45], texts[15:])
    )
    exact = len(np.intersect1d(one, other)) / len(np.union1d(one, other))
    assert abs(shingles.similarity(*map(shingles.sketch_of, (one, other))) - exact) < 0.1


@given(st.integers(1, 10**7), st.integers(0, 10**7), st.integers(0, 10**7), st.floats(0, 1))
def test_step_6_length_classes_never_exclude_a_pair_that_reaches_the_threshold(
    both, ours, theirs, slack
):
    for threshold in (reached := both / (both + ours + theirs), max(reached * slack, 1e-9)):
        assert shingles.length_class(both + theirs) in shingles.possible_classes(
            both + ours, threshold
        )


def test_step_7_only_bodies_with_a_key_sentence_and_a_possible_length_are_compared():
    index, original = new_index(), sites.paragraphs(1, 2)
    index.original_of(Text("https://a.example/1", original))
    index.original_of(Text("https://a.example/unrelated", sites.paragraphs(2, 2)))
    index.original_of(Text("https://a.example/far-longer", original + sites.paragraphs(3, 9)))
    assert index.comparisons == 0
    assert index.original_of(Text("https://b.example/1", original)).similarity == 1
    assert index.comparisons == 1
