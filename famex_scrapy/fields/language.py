"""Name a text's language by its ISO 639-1 code."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse, islice

from famex_scrapy.fields.months import is_language
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.page.parser import detect
from famex_scrapy.page.text import ends_sentence
from famex_scrapy.page.tree import Tree

# This much of a body is enough, and keeps the cost flat.
_BLOCKS_READ, _BLOCKS_SAMPLED, _BLOCK_LENGTH = 40, 4, 130
# In UTF-8, a character's first bytes tell its script, and bytes are counted much faster.
_HAN, _HANGUL = bytes(range(0xE4, 0xEA)), bytes(range(0xEA, 0xEE))
_KANA = (b"\xe3\x81", b"\xe3\x82", b"\xe3\x83")
_OTHER_SCRIPTS = bytes([*range(0xCD, 0xE1), *_HAN, *_HANGUL])
# A Japanese heading may be all Han characters, but not this many.
_SURELY_CHINESE = 16
_NOT_LATIN = re.compile(r"[\u0370-\u1dff\u2e80-\ud7a3]+")
# Names and code mislead the detector: it is given only words without digits, signs or capitals.
_PLAIN_WORD = re.compile(
    r"(?<![^\s(„“«\"])[^\W\d_][^\W\d_A-Z]*(?:['’-][^\W\d_]+)?(?=[,.;:!?)”»\"]*(?:\s|$))"
)
# Code and names in Latin letters often outnumber the characters of a text in another script.
_OTHER_SCRIPT_SHARE = 0.15
# A page is surely in the language that the detector names with this confidence, from this many
# characters of sentences. Others lean on their family, and then on their declaration, which
# templates often leave at "en".
_SURE, _ENOUGH_PROSE = 0.9, 70
# The detector mistakes technical English for other languages, and two of these settle it sooner.
_ENGLISH = re.compile(r" (?:the|and|that|with|this|from|which|you|are|not|when|if|be|or) ")
# From the detector's ISO 639-3.
_CODES = """
afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de
ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it
jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne
nld:nl nob:nb ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es
srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu
"""
_TWO_LETTERS = dict(pair.split(":") for pair in _CODES.split())
_THREE_LETTERS = {two: three for three, two in _TWO_LETTERS.items()}
# What pages declare instead of the code: retired codes, other standards' and countries'.
_OTHER_CODES = """iw:he in:id ji:yi fil:tl zho:zh chi:zh yue:zh ger:de fre:fr cn:zh jp:ja ua:uk
cz:cs dk:da gr:el kr:ko us:en"""
_MISDECLARED = _TWO_LETTERS | dict(pair.split(":") for pair in _OTHER_CODES.split())
_DECLARED = re.compile(r"\s*([a-z]{2,3})(?![a-z0-9])")


def language_of(
    blocks: Sequence[str], title: str | None, page: ParsedPage, of_family: Counter[str]
) -> tuple[str | None, bool]:
    """Also tell whether the text alone makes it sure. *of_family* counts the pages where it did."""
    early = sorted(blocks[:_BLOCKS_READ], key=len, reverse=True)
    early = [block for block in early if "\n" not in block]  # the others are code
    prose = [*islice(filter(ends_sentence, early), _BLOCKS_SAMPLED)]
    prose += islice(filterfalse(ends_sentence, early), _BLOCKS_SAMPLED - len(prose))
    sample = " ".join([block[:_BLOCK_LENGTH] for block in prose])
    if is_short := len(sample) < _ENOUGH_PROSE:  # a text file may be all one preformatted block
        sample = " ".join(" ".join([block[:400] for block in blocks[:_BLOCKS_SAMPLED]]).split())
    sample = f"{(title or '')[:_BLOCK_LENGTH]} {sample} "
    guess, is_sure, is_latin = _at_a_glance(sample)
    if is_sure:
        return guess, True
    expected = [max(of_family, key=of_family.__getitem__)] if of_family else []
    expected += filter(None, [_declared(page.head)])
    if guess:
        return "ja" if "ja" in expected[:1] else guess, False
    length = sum(len(block) for block in prose if ends_sentence(block) or len(block) > 100)
    length = len(sample) // 2 if is_short else length
    return _detected(sample, is_latin, length, expected)


def _at_a_glance(sample: str) -> tuple[str | None, bool, bool]:
    """Tell the commonest languages without the detector.

    Return the language, whether it is sure, and whether the script is Latin.
    """
    if not sample.isascii():
        data = sample.encode(errors="replace")
        scripts = _OTHER_SCRIPTS, _HAN, _HANGUL
        others, han, hangul = (len(data) - len(data.translate(None, firsts)) for firsts in scripts)
        kana = sum(map(data.count, _KANA))
        if 3 * (others + kana) >= _OTHER_SCRIPT_SHARE * len(sample):
            if 3 * (han + kana + hangul) <= others + kana:
                return None, False, False
            language = "ko" if hangul > han + kana else "ja" if kana * 10 > han else "zh"
            return language, language != "zh" or han >= _SURELY_CHINESE, False
    words = _ENGLISH.finditer(sample)
    is_english = (first := next(words, None)) and any(other[0] != first[0] for other in words)
    return ("en", True, True) if is_english else (None, False, True)


def _declared(tree: Tree) -> str | None:
    meta = tree.meta
    stated = tree.declared_language or meta.get("content-language") or meta.get("og:locale", "")
    found = _DECLARED.match(stated.lower())
    code = _MISDECLARED.get(found[1], found[1]) if found else ""
    return code if is_language(code) else None


def _detected(
    sample: str, is_latin: bool, prose_length: int, expected: list[str]
) -> tuple[str | None, bool]:
    """Return the language, and whether the text alone makes it sure."""
    words = " ".join((_PLAIN_WORD if is_latin else _NOT_LATIN).findall(sample))
    match = detect.detect_language(words)
    guess = _TWO_LETTERS.get(match.language or "")
    is_enough = min(prose_length, len(words)) >= _ENOUGH_PROSE
    # Languages that share another script are close kin, which only sentences tell apart.
    if not is_latin and guess not in expected and any(_can_be(words, e) for e in expected):
        is_enough = min(prose_length, len(words)) >= 3 * _ENOUGH_PROSE
    if guess and is_enough and (match.confidence >= _SURE or guess in expected):
        return guess, True
    for language in expected:
        allowed = frozenset(filter(None, [_THREE_LETTERS.get(language), match.language]))
        if len(allowed) < 2:
            return language, False
        if not is_latin and not _can_be(words, language):
            continue
        # Among two languages the detector is surer than among seventy.
        duel = detect.detect_language(words, detect.LanguageDetection(allowed=allowed))
        is_beaten = is_enough and duel.language == match.language and duel.confidence >= _SURE
        if not is_beaten:
            return language, False
    return guess, False


def _can_be(words: str, language: str) -> bool:
    """Tell whether *language* is written in the script of *words*."""
    if language not in _THREE_LETTERS:
        return True
    only = detect.LanguageDetection(allowed=frozenset({_THREE_LETTERS[language]}))
    return detect.detect_language(words, only).language is not None
