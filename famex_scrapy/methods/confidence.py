"""Estimate the probability that a body is right, from what its method knows about it."""

from itertools import compress

from famex_scrapy.body import Body
from famex_scrapy.learning.forest import forest
from famex_scrapy.page.text import ends_sentence

# So many of a body's first blocks show whether it is prose.
_BLOCKS_READ = 30


def confidence_features(body: Body) -> dict[str, float]:
    blocks = body.content.blocks
    lengths = list(map(len, opening := blocks[:_BLOCKS_READ]))
    is_sentence = list(map(ends_sentence, opening))
    in_sentences = sum(compress(lengths, is_sentence))
    return {
        **body.verdict.signals,
        "length": sum(lengths),
        "not_sentences": 10 - 10 * in_sentences / (sum(lengths) or 1),
        "blocks": len(blocks),
        "longest": max(lengths, default=0),
        "short_edges": 5 - sum(is_sentence[:2]) - sum(map(ends_sentence, blocks[-3:])),
        "attachments": bool(body.fields.attachments),
    }


def confidence_model(body: Body) -> str:
    return "confidence_template" if "support" in body.verdict.signals else "confidence_plain"


def confidence_of(body: Body) -> float:
    if body.verdict.method is None:  # refused, or without any text
        return 0.0
    if body.verdict.method == "selector":  # the user has chosen, and the selector found something
        return 1.0
    return round(forest(confidence_model(body)).probability(confidence_features(body)), 3)
