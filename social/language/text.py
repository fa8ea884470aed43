"""Turns what people type into the plain words that cues and the model read."""

import functools
import re
import unicodedata

from social.language.lexicon import table

_KEPT_AT_EACH_END = 300
_MARKS = str.maketrans("‘’`´“”;:—–…\n", "''''\"\",,,,..", "\u200b\u200c\u200d\u00ad\ufeff")
_LEET = str.maketrans("013457@$!", "oieastasi")
_QUOTED = re.compile(r""""[^"]+"|(?<!\w)'\w.*?\S'(?!\w)""")
_SPACED_OUT = re.compile(r"(?<![\w'])(?:[a-z][ .\-]){2,}[a-z](?![\w'])", re.IGNORECASE)
_TOKEN = re.compile(r"[\w@$*#/\\]+(?:(?:['.]|!+)(?<![a-z]{3}\.)[\w@$*#/\\]+)*|[.,?!]")
_FILE_ENDING = re.compile(r"(?<=\w)\.(uasset|umap|fbx|obj|glb|png|jpg|tga|wav|ogg)\b")
_ASSET = re.compile(r".*[^\W_]_+[^\W_].*|/.+/.+|.+\\.+|(?:[A-Z]+[a-z]{2,}){2,}\d*|[^\W\d]+\d+")


def plain(text: str, *, names: bool = False) -> str:
    """Lower-case words and punctuation, one space apart, with disguises and short forms undone.

    Asset names and quoted speech are nobody's tone, so they are blanked unless `names` is set.
    """
    text = unicodedata.normalize("NFKC", _shortened(text).translate(_MARKS))
    text = _shortened(text).strip()
    if not names and not _QUOTED.fullmatch(text):
        text = _QUOTED.sub(" quotation ", text)
    text = _FILE_ENDING.sub(r"_\1", text)
    text = _SPACED_OUT.sub(_closed_up, text)
    words = " ".join(_word(token, names) for token in _TOKEN.findall(text)).split()
    return " ".join(
        word for i, word in enumerate(words) if word.isalnum() or words[i - 1 : i] != [word]
    )


def _shortened(text: str) -> str:
    # Both ends, since the sting of a long message is as often last as first.
    if len(text) <= 2 * _KEPT_AT_EACH_END + 3:
        return text
    return f"{text[:_KEPT_AT_EACH_END]} . {text[-_KEPT_AT_EACH_END:]}"


def _closed_up(letters: re.Match[str]) -> str:
    joined = re.sub(r"[ .\-]", "", letters[0]).lower()
    for start in range(min(4, len(joined) - 2)):  # "u r a l o s e r"
        if joined[start:] in _rude():
            return " ".join([*joined[:start], joined[start:]])
    return letters[0]


def _word(token: str, names: bool) -> str:
    word = token.lower()
    if word in ".,?!":
        return word
    if rude := _unmasked(word):
        word = rude
    elif _ASSET.fullmatch(token):
        return word if names else "object"
    spelling = table("spelling")
    if word in spelling["short"]:
        return str(spelling["short"][word])
    for ending, long in spelling["endings"].items():
        if word.endswith(ending):
            return f"{word.removesuffix(ending)} {long}"
    return word.strip("*#").replace(".", " . ") if word[0].isalpha() else word.strip("*#")


def _unmasked(word: str) -> str | None:
    """The word behind "1d10t", "f*ck" or "mooooron". Only known words are ever decoded."""
    if word in _rude():
        return word
    if re.fullmatch(r"[^a-z]*|[a-z]\d+|\d+[a-z]{1,2}|.*_.*", word):  # 455, A55, 5h
        return None
    decoded = word.translate(_LEET).strip("*")
    if decoded == word and not re.search(r"[*#]|(.)\1\1", word):
        return None
    runs = [run[0] for run in re.finditer(r"(.)\1*", decoded)]
    if len(runs) > 12 or len(re.findall(r"[*#]", decoded)) > 6:
        return None
    shape = re.compile("".join(map(_run_pattern, runs)))
    return next((known for known in _rude() if shape.fullmatch(known)), None)


def _run_pattern(run: str) -> str:
    if run[0] in "*#":
        return "." * len(run)
    return f"{re.escape(run[0])}{{1,2}}" if len(run) > 2 else re.escape(run)


@functools.cache
def _rude() -> dict[str, None]:
    lists = table("tone")["words"]
    stretched = "you please sorry thanks so no off die hate kill stfu kys"
    return dict.fromkeys(f"{lists['swear']} {lists['name']} {lists['slur']} {stretched}".split())
