"""Estimate the probability that a body is right, from what its method knows about it."""

from itertools import compress

from famex_scrapy.body import Body
from famex_scrapy.learning.forest import forest
from famex_scrapy.page.text import rough_size, which_end_sentences


def confidence_features(body: Body) -> dict[str, float]:
    blocks = body.content.blocks
    lengths, is_sentence = list(map(len, blocks)), which_end_sentences(blocks)
    return {
        **body.verdict.signals,
        "size": rough_size(blocks),
        "not_sentences": 1 - sum(compress(lengths, is_sentence)) / (sum(lengths) or 1),
        "blocks": len(blocks),
        "longest": max(lengths, default=0),
        "short_edges": (is_sentence[:2] + is_sentence[-3:]).count(False),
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
