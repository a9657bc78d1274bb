"""Telling which legacy encoding some names are in.

A few place names are too little for statistics alone. But most encodings turn them into what no language
spells, such as `Ìóêäåí` or `·оМм`, and often just one reading is left.
"""

import re
import unicodedata
import warnings
from collections.abc import Callable
from itertools import islice

from charset_normalizer import from_bytes

from lab.core.errors import BadInputError, LabWarning

_MOST_WORDS = 2000
_BALTIC = "cp1257"
_CLEAR_LEAD = 0.15
_WORDS = re.compile(r"[^\W\d_ºª²³]+")
_SIGNS = set("\xa0°º²³ª±×·«»‹›‘’‚“”„–—…•§©®€№′″　、。，．：；（）「」《》・ー々")
_ALPHABETS = (
    "àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áàâãçéêíóôõú", "àèéìòùíóúçïü", "åäöæøé", "áðéíóúýþæö", "äõöüšž",
    "ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ", "çğıöşüâi̇",
    "ąčęėįšųūž", "āčēģīķļņšūž",
)  # fmt: skip


def legacy_encoding(content: bytes, name: str) -> str:
    """The encoding of text that is not UTF-8. Where the bytes leave it open, the error shows the readings."""
    readings: dict[tuple[str, ...], str] = {}
    for encoding, spells in _ENCODINGS.items():
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        if is_spelt(text, spells):
            readings.setdefault(_foreign_words(text), encoding)
    if len(readings) > 1:
        readings = {words: code for words, code in readings.items() if _one_language(words)} or readings
    if len(readings) == 1:
        return next(iter(readings.values()))
    if len(readings) == 2 and _BALTIC in readings.values():
        # Most Western accents are also Baltic letters, and Western files are far the commoner.
        words, likely = next(iter(readings.items()))
        warnings.warn(
            f"{name} was read as {likely}, with names such as {words[0]}. "
            f"If it is Baltic, give encoding={_BALTIC!r}.",
            LabWarning,
            stacklevel=2,
        )
        return likely
    if readings and (settled := _by_statistics(content, list(readings.values()))):
        return settled
    differing = [
        next((w for w in words if not all(w in other for other in readings)), "") for words in readings
    ]
    choices = ", ".join(
        f"{code!r} reads {word}" for word, code in zip(differing, readings.values(), strict=True)
    )
    raise not_utf8(name, None, choices)


def not_utf8(name: str, encoding: str | None, choices: str = "") -> BadInputError:
    usual = (
        "'cp1252' for Western languages, 'cp1251' for Cyrillic, 'gb18030' for Chinese, 'cp932' for Japanese"
    )
    doubt = "" if encoding else ", and its names do not tell which encoding it is in"
    return BadInputError(
        f"{name} is not {encoding or 'UTF-8'} text{doubt}. Save it as UTF-8, or read it with "
        f"lab.read_layer(path, encoding=...): {choices or usual}."
    )


def is_spelt(text: str, spells: Callable[[tuple[str, ...]], bool] | None = None) -> bool:
    """Whether text reads as words of one script; by default, Latin."""
    if not all(char.isascii() or char.isalpha() or char in _SIGNS for char in set(text)):
        return False
    words = _foreign_words(text)
    return (spells or _latin)(words) if words or spells is None else spells is _latin


def _foreign_words(text: str) -> tuple[str, ...]:
    words = (match[0] for match in _WORDS.finditer(text) if not match[0].isascii())
    return tuple(dict.fromkeys(islice(words, _MOST_WORDS)))


def _cased(word: str) -> bool:
    return word.islower() or word.istitle() or word.replace("ß", "").isupper()


def _in_script(words: tuple[str, ...], script: str) -> bool:
    return all(unicodedata.name(char, "").startswith(script) for char in set("".join(words)))


def _latin(words: tuple[str, ...]) -> bool:
    def spelt(word: str) -> bool:
        accents = sum(not char.isascii() for char in word)
        return _cased(word) and (len(word) == 1 or accents < len(word)) and accents <= 4 + len(word) // 4

    return _in_script(words, "LATIN") and all(map(spelt, words))


def _cyrillic(words: tuple[str, ...]) -> bool:
    # Hebrew and Arabic bytes are Cyrillic letters all of one case, so ask for a name with a capital.
    return (
        _in_script(words, "CYRILLIC")
        and all(map(_cased, words))
        and any(w[0].isupper() and w[1:] for w in words)
    )


def _greek(words: tuple[str, ...]) -> bool:
    stressed = [
        sum(c in "άέήίόύώΐΰ" for c in w.lower()) == 1 for w in words if len(w) > 4 and not w.isupper()
    ]
    return _in_script(words, "GREEK") and all(map(_cased, words)) and all(stressed) and bool(stressed)


def _everyday(charset: str, *ranges: tuple[int, int]) -> Callable[[tuple[str, ...]], bool]:
    """Each East Asian character set keeps its everyday characters in ranges of first bytes."""

    def spells(words: tuple[str, ...]) -> bool:
        codes = [char.encode(charset, "replace") for char in "".join(words)]
        usual = [len(code) == 2 and any(low <= code[0] <= high for low, high in ranges) for code in codes]
        return sum(usual) >= 0.8 * len(codes)

    return spells


def _one_language(words: tuple[str, ...]) -> bool:
    accents = {char for char in "".join(words).lower() if not char.isascii()}
    return not _in_script(words, "LATIN") or any(accents <= set(alphabet) for alphabet in _ALPHABETS)


def _by_statistics(content: bytes, candidates: list[str]) -> str | None:
    matches = sorted(from_bytes(content, cp_isolation=candidates), key=lambda match: -match.coherence)
    if len(matches) > 1 and matches[0].coherence - matches[1].coherence >= _CLEAR_LEAD:
        return matches[0].encoding
    return None


_ENCODINGS: dict[str, Callable[[tuple[str, ...]], bool]] = {
    **dict.fromkeys(("cp1252", "cp1250", "cp1254", _BALTIC), _latin),
    **dict.fromkeys(("cp1251", "cp866"), _cyrillic),
    "koi8_r": lambda words: _cyrillic(words) and not "".join(words).isupper(),
    "cp1253": _greek,
    "gb18030": _everyday("gb2312", (0xB0, 0xD7)),
    "big5": _everyday("big5", (0xA4, 0xC6)),
    "cp932": _everyday("cp932", (0x81, 0x83), (0x88, 0x98)),
    "euc_kr": _everyday("euc_kr", (0xB0, 0xC8)),
}
