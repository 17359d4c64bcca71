"""Name a text's language by its ISO 639-1 code."""

import re
from collections.abc import Sequence

from famex_scrapy.page.toolkit import detect_language

# This much of a body is enough, and keeps the cost flat.
_SAMPLE_LENGTH = 240
_BLOCKS_READ = 12
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]+")
_HANGUL = re.compile(r"[\uac00-\ud7a3]+")
_HAN = re.compile(r"[\u4e00-\u9fff]+")
_MOSTLY_HAN = re.compile(r"(?:[^\u4e00-\u9fff]{0,20}[\u4e00-\u9fff]{4,}+){4}")
_KANA_OR_HANGUL = re.compile(r"[\u3041-\u30fa\uac00-\ud7a3]")
# Code and names in Latin letters often outnumber the characters of an East Asian text.
_EAST_ASIAN_SHARE = 0.08
# Below this confidence the page's own declaration wins, although templates often leave it at "en".
_SURE = 0.9
_LIKELY = 0.3
# The detector mistakes technical English for other languages, and these words settle it sooner.
_ENGLISH = re.compile(r" (?:the|and|that|with|this|from|which) ")
_ENGLISH_WORDS = 2
# From the detector's ISO 639-3.
_CODES = """
afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de
ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it
jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne
nld:nl nob:nb ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es
srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu
"""
_TWO_LETTERS = dict(pair.split(":") for pair in _CODES.split())
_DECLARED = re.compile(r"[a-z]{2,3}(?![a-z0-9])")


def language_of(blocks: Sequence[str], title: str | None, declared: str) -> str | None:
    # A body may open with a credit, and its longest block may be code: take some of each.
    early, half = blocks[:_BLOCKS_READ], _SAMPLE_LENGTH // 2
    opening = " ".join([block[:half] for block in early[:4]])[:half]
    sample = f"{(title or '')[:half]} {opening} {max(early, key=len, default='')[-half:]}"
    if _MOSTLY_HAN.match(sample) and not _KANA_OR_HANGUL.search(sample):
        return "zh"  # the common case, without counting
    if not sample.isascii():
        han, kana, hangul = (
            len("".join(script.findall(sample))) for script in (_HAN, _KANA, _HANGUL)
        )
        if han + kana + hangul >= _EAST_ASIAN_SHARE * len(sample):
            return "ko" if hangul > han + kana else "ja" if kana * 10 > han else "zh"
    elif len(_ENGLISH.findall(sample)) >= _ENGLISH_WORDS:
        return "en"
    match = detect_language(sample)
    stated = _DECLARED.match(declared.lower())
    if match.confidence >= (_SURE if stated else _LIKELY):
        return _TWO_LETTERS.get(match.language or "", match.language)
    return stated[0] if stated else None
