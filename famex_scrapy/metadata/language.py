"""Name a text's language by its ISO 639-1 code."""

import re
from collections import Counter
from collections.abc import Sequence

from famex_scrapy.metadata.months import is_language
from famex_scrapy.page.sentences import ends_sentence
from famex_scrapy.page.toolkit import LanguageDetection, detect_language
from famex_scrapy.page.tree import Tree

# This much of a body is enough, and keeps the cost flat.
_BLOCKS_READ, _BLOCKS_SAMPLED, _BLOCK_LENGTH = 40, 4, 130
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]+")
_HANGUL = re.compile(r"[\uac00-\ud7a3]+")
_HAN = re.compile(r"[\u4e00-\u9fff]+")
_MOSTLY_HAN = re.compile(r"(?:[^\u4e00-\u9fff]{0,20}[\u4e00-\u9fff]{4,}+){4}")
_KANA_OR_HANGUL = re.compile(r"[\u3041-\u30fa\uac00-\ud7a3]")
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
# The detector mistakes technical English for other languages, and these words settle it sooner.
_ENGLISH = re.compile(r" (?:the|and|that|with|this|from|which|you|are|not|when|if|be|or) ")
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
_THREE_LETTERS = {two: three for three, two in _TWO_LETTERS.items()}
# What pages declare instead of the code: retired codes, other standards' and countries'.
_MISDECLARED = _TWO_LETTERS | dict(
    pair.split(":")
    for pair in "iw:he in:id ji:yi fil:tl zho:zh chi:zh yue:zh ger:de fre:fr cn:zh jp:ja ua:uk "
    "cz:cs dk:da gr:el kr:ko us:en".split()
)
_DECLARED = re.compile(r"\s*([a-z]{2,3})(?![a-z0-9])")


def language_of(
    blocks: Sequence[str], title: str | None, tree: Tree, of_family: Counter[str]
) -> str | None:
    """*of_family* counts the family's pages whose language was sure. This page is added to it."""
    early = [block for block in blocks[:_BLOCKS_READ] if "\n" not in block]  # others are code
    prose = sorted(early, key=lambda block: (ends_sentence(block), len(block)), reverse=True)
    sample = " ".join(block[:_BLOCK_LENGTH] for block in prose[:_BLOCKS_SAMPLED])
    length = sum(len(b) for b in prose[:_BLOCKS_SAMPLED] if ends_sentence(b) or len(b) > 100)
    if len(sample) < _ENOUGH_PROSE:  # a text file may be all one preformatted block
        sample = " ".join(" ".join(block[:400] for block in blocks[:_BLOCKS_SAMPLED]).split())
        length = len(sample) // 2
    expected = [language for language, _ in of_family.most_common(1)]
    expected += filter(None, [_declared(tree)])
    language, is_sure = _judged(f"{(title or '')[:_BLOCK_LENGTH]} {sample} ", length, expected)
    if is_sure and language:
        of_family[language] += 1
    if is_sure or expected:
        return language
    menus = " ".join(tree.body.text[:4000].split())[:600]
    return _judged(f"{sample} {menus}", length, [])[0]


def _declared(tree: Tree) -> str | None:
    meta = tree.meta
    stated = tree.declared_language or meta.get("content-language") or meta.get("og:locale", "")
    found = _DECLARED.match(stated.lower())
    code = _MISDECLARED.get(found[1], found[1]) if found else ""
    return code if is_language(code) else None


def _judged(sample: str, prose_length: int, expected: list[str]) -> tuple[str | None, bool]:
    """Return the language, and whether the text alone makes it sure."""
    if _MOSTLY_HAN.match(sample) and not _KANA_OR_HANGUL.search(sample):
        return "zh", True  # the common case, without counting
    other_script = "" if sample.isascii() else " ".join(_NOT_LATIN.findall(sample))
    is_latin = len(other_script.encode()) < _OTHER_SCRIPT_SHARE * len(sample)
    if is_latin and len(set(_ENGLISH.findall(sample))) >= _ENGLISH_WORDS:
        return "en", True
    if not is_latin:
        han, kana, hangul = (len("".join(s.findall(sample))) for s in (_HAN, _KANA, _HANGUL))
        if 3 * (han + kana + hangul) > len(other_script):
            language = "ko" if hangul > han + kana else "ja" if kana * 10 > han else "zh"
            is_sure = language != "zh" or han > 30  # a Japanese heading may be all Han
            return ("ja" if not is_sure and "ja" in expected[:1] else language), is_sure
    words = " ".join(_PLAIN_WORD.findall(sample)) if is_latin else other_script
    match = detect_language(words)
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
        duel = detect_language(words, LanguageDetection(allowed=allowed))
        is_beaten = is_enough and duel.language == match.language and duel.confidence >= _SURE
        if not is_beaten:
            return language, False
    if is_latin and not is_enough and sample.isascii() and match.confidence < _SURE:
        return ("en" if _ENGLISH.search(sample) else None), False
    return guess, False


def _can_be(words: str, language: str) -> bool:
    """Tell whether *language* is written in the script of *words*."""
    if language not in _THREE_LETTERS:
        return True
    only = LanguageDetection(allowed=frozenset({_THREE_LETTERS[language]}))
    return detect_language(words, only).language is not None
