"""Step 4: weigh words by TF-IDF, and choose the key long sentences that make the feature code."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log

lazy import rjieba  # its dictionary takes a moment, and 30 MB

# A body's feature code has this many sentences, so that a copy may lose or edit most of them.
KEY_SENTENCES = 5
# Segmenting is the dearest step. Key sentences are long ones, so it reads only so many of the
# longest, and so many bytes of each.
_SEGMENTED, _SENTENCE_SIZE = 8, 45
# Past this many words the frequencies restart from the commoner half, which bounds their memory.
_VOCABULARY = 40_000

_HAN = re.compile(r"[\u4e00-\u9fff]")
# Kana, Thai, Lao, Myanmar and Khmer have no spaces, and no dictionary here: pairs stand for words.
_UNSPACED = "\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_WORD = re.compile(rf"[{_UNSPACED}\u4e00-\u9fff]{{1,2}}|[^\s,{_UNSPACED}\u4e00-\u9fff]+")


def words_of(sentence: str) -> list[str]:
    if not sentence.isascii():
        if _HAS_UNSPACED.search(sentence):
            return _WORD.findall(sentence)
        if _HAN.search(sentence):
            return [word for word in rjieba.cut(sentence, False) if len(word) > 1]
    return sentence.replace(",", " ").split()


class Keywords:
    """Document frequencies drift, so only storing uses them: a look-up tries all long sentences."""

    def __init__(self) -> None:
        self._bodies = 0
        self._bodies_with: Counter[str] = Counter()

    def key_sentences(self, longest_first: Sequence[bytes]) -> list[bytes]:
        """Return the longest sentence that holds each keyword, heaviest keyword first."""
        if len(longest_first) <= KEY_SENTENCES:
            return list(longest_first)  # whichever the keywords are
        words: list[str] = []
        longest_with: dict[str, bytes] = {}
        for sentence in reversed(longest_first[:_SEGMENTED]):
            own = words_of(sentence[:_SENTENCE_SIZE].decode(errors="ignore"))
            longest_with |= dict.fromkeys(own, sentence)
            words = own + words
        weights = self._weigh(Counter(words))
        heaviest_first = sorted(weights, key=weights.__getitem__, reverse=True)
        return list(dict.fromkeys(map(longest_with.__getitem__, heaviest_first)))[:KEY_SENTENCES]

    def _weigh(self, counts: Counter[str]) -> dict[str, float]:
        self._bodies += 1
        self._bodies_with.update(counts.keys())
        bodies, bodies_with = self._bodies + 1, self._bodies_with
        weights = {word: count * log(bodies / bodies_with[word]) for word, count in counts.items()}
        if len(bodies_with) > _VOCABULARY:
            self._bodies_with = Counter(dict(bodies_with.most_common(_VOCABULARY // 2)))
        return weights
