"""Estimate the probability that a body is right, from what its method knows about it."""

from famex_scrapy.body import Body
from famex_scrapy.page.sentences import ends_sentence, size_of
from famex_scrapy.template.check import Check
from famex_scrapy.template.learning.forest import forest
from famex_scrapy.template.matching import Match


def template_signals(found: Match, checked: Check, agreement: float | None) -> dict[str, float]:
    """*agreement* is the page's own, if its slots were judged."""
    template, size = found.template, checked.body_size + 1
    own = template.agreement if agreement is None else agreement
    dropped = size_of("".join(map("".join, found.dropped.values())))
    linked = "".join([link.text.strip() for link in found.body.iter_elements("a")])
    return {
        "support": min(template.support, 10),
        "alone": template.support <= 1,
        "disagreement": 100 * (1 - template.agreement),
        "own_disagreement": 100 * (1 - own),
        "doubtful_share": 100 * template.doubtful_size / size,
        "doubtful_usual_share": 100 * template.doubtful_size / (template.usual_size + 1),
        "unexplained": 100 * checked.unexplained / (checked.unexplained + size),
        "doubted": checked.doubt is not None,
        "doubts": template.doubts,
        "shorter_than_usual": max(0, template.usual_size / size - 1),
        "containers": len(found.containers),
        "drops": len(found.dropped),
        "dropped": 100 * dropped / (dropped + size),
        "set_aside": 100 * checked.set_aside / (checked.set_aside + size),
        "extras": len(template.extras),
        "repeats": template.repeats,
        "link_share": 100 * size_of(linked) / size,
        "longer_than_usual": max(0, size / (template.usual_size + 1) - 1),
        "no_headline": not template.headline,
    }


def confidence_features(body: Body) -> dict[str, float]:
    sentences = sum(map(len, filter(ends_sentence, body.blocks)))
    text = "".join(body.blocks)
    return body.signals | {
        "size": size_of(text),
        "not_sentences": 1 - sentences / max(1, len(text)),
        "blocks": len(body.blocks),
        "longest": max(map(len, body.blocks), default=0),
        "short_edges": sum(not ends_sentence(b) for b in body.blocks[:2] + body.blocks[-3:]),
        "attachments": bool(body.attachments),
    }


def confidence_model(body: Body) -> str:
    return "confidence_template" if "support" in body.signals else "confidence_plain"


def confidence_of(body: Body) -> float:
    if body.method is None:  # refused, or without any text
        return 0.0
    if body.method == "selector":  # the user has chosen, and the selector found something
        return 1.0
    return round(forest(confidence_model(body)).probability(confidence_features(body)), 3)
