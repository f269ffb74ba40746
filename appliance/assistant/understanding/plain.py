"""One spelling of a message, so that every rule after this one can be short."""

import re
import unicodedata

_ENGLISH_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
# "once" (11) is also English and "un"/"una" are articles: they are read in context below.
_SPANISH_NUMBERS = "cero uno dos tres cuatro cinco seis siete ocho nueve diez - doce trece catorce"
_NUMBERS = {
    word: str(value)
    for words in (_ENGLISH_NUMBERS, _SPANISH_NUMBERS)
    for value, word in enumerate(words.split())
    if word != "-"
} | {"quince": "15", "veinte": "20", "thirty": "30", "treinta": "30", "forty": "40", "fifty": "50"}

_SHORTHAND = {
    "u": "you", "ur": "your", "r": "are", "pls": "please", "plz": "please", "plse": "please",
    "thx": "thanks", "thnx": "thanks", "thanx": "thanks", "tks": "thanks", "ty": "thanks",
    "tysm": "thanks", "tyvm": "thanks", "sry": "sorry", "srry": "sorry", "soz": "sorry",
    "omw": "on my way", "otw": "on the way", "nvm": "never mind", "nevermind": "never mind",
    "gonna": "going to", "wanna": "want to", "gotta": "got to", "im": "i am", "ive": "i have",
    "cannot": "cant", "ppl": "people", "peeps": "people", "pax": "people", "ppls": "people",
    "tmrw": "tomorrow", "tmr": "tomorrow", "tmw": "tomorrow", "2moro": "tomorrow",
    "tonite": "tonight", "2nite": "tonight", "2night": "tonight", "rn": "right now",
    "abt": "about", "b4": "before", "msgs": "messages", "txt": "text",
    "txts": "texts", "txting": "texting", "tbl": "table", "rez": "reservation",
    "resy": "reservation", "okay": "ok", "k": "ok", "kk": "ok", "okey": "ok", "okie": "ok",
    "hw": "how", "wat": "what", "wht": "what", "whn": "when", "lng": "long",
    "porfa": "por favor", "xfa": "por favor", "q": "que", "b": "be", "n": "and",
    "l8": "late", "w8": "wait", "wen": "when", "lil": "little", "bc": "because", "cuz": "because",
    "lemme": "let me", "gimme": "give me", "wil": "will", "hav": "have", "cnt": "cant",
    "dnt": "dont", "frm": "from", "prty": "party", "thru": "through",
    "tmrrw": "tomorrow", "sum1": "someone",
    "twosome": "party of 2", "threesome": "party of 3", "foursome": "party of 4",
}  # fmt: skip

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"'ve\b", " have"),
        (r"'d\b", " would"),
        (r"'", ""),
        (r"\s*\n\s*", ". "),
        (r"&", " and "),
        (r"\bw/o\b", "without "),
        (r"\bw/", "with "),
        (r"\b([ap])\.m\b\.?", r"\1m"),
        (r"([a-z])\1{2,}", r"\1"),
        (r"\b(do|did|does|is|are|was|would|could|have|has) not\b", r"\1nt"),
        (r"\bcan not\b", "cant"),
        (r"\bwill not\b", "wont"),
        (r"\bwait[ -]list", "waitlist"),
        (r"\b(?:a )?half (?:a )?dozen\b", "6"),
        (r"\ba dozen\b", "12"),
        (r"\b(somos|seremos|para|las) once\b", r"\1 11"),
        (r"\bonce personas\b", "11 personas"),
        (r"\buna? (?=persona|adult|nin[oa]|bebe)", "1 "),
        (r"\b(\d+)(ppl|pax|people|persons?|adults?|kids?|guests?|top)\b", r"\1 \2"),
        (r"\b(for|of)(\d)", r"\1 \2"),
        (r"\b(table|room|space) 4 (?=\d\b)", r"\1 for "),
        (r"\b(table for|party of) (?:for|fore)\b(?=\W*$| p[le]| at| under)", r"\1 4"),
        (r"\b(table for|party of) too?\b(?=\W*$| p[le]| at| under)", r"\1 2"),
        (r"\b(park|walk|com|head|runn|leav|wait|driv|go)in\b", r"\1ing"),
        (r"\bor (?:nah|naw)\b", "?"),
        (r"\b(?:late|delayed) (reply|response|answer|text|message|notice)\b", r"\1"),
        (r"\b(contestar|responder|avisar) (?:tan )?tarde\b", r"\1"),
        (r"\bmesa (?:pa|x) ", "mesa para "),
        (r"\b(\d\d?) ?(?:-+>|=>|→) ?(\d\d?)\b", r"change from \1 to \2"),
    )
]
_WORD = re.compile(r"[a-z0-9]+")
_TENS_AND_UNITS = re.compile(
    r"\b(twenty|thirty|forty|fifty)[ -](one|two|three|four|five|six|seven|eight|nine)\b"
)
_PICTURES = {
    "🥜": "peanuts", "🌰": "nut", "🦐": "shrimp", "🦀": "crab", "🦞": "lobster", "🥛": "milk",
    "🥚": "egg", "🌾": "wheat", "🤧": "sick", "🤒": "unwell", "💉": "injection", "🤰": "pregnant",
}  # fmt: skip
_SIGNS = str.maketrans("’‘`´–—", "''''--") | {
    ord(picture): f" {word} " for picture, word in _PICTURES.items()
}


def plain(text: str) -> str:
    """Lower case, without accents or apostrophes, shorthand spelled out, numbers as digits."""
    decomposed = unicodedata.normalize("NFKD", text.translate(_SIGNS).casefold())
    marks = {ord(c): None for c in set(decomposed) if unicodedata.category(c) in ("Mn", "Cf")}
    words = decomposed.translate(marks).strip()
    for pattern, replacement in _REWRITES:
        words = pattern.sub(replacement, words)
    words = _TENS_AND_UNITS.sub(lambda m: str(int(_NUMBERS[m[1]]) + int(_NUMBERS[m[2]])), words)
    words = _WORD.sub(lambda m: _NUMBERS.get(m[0]) or _SHORTHAND.get(m[0], m[0]), words)
    return " ".join(words.split())


def any_of(alternatives: str) -> str:
    """A group of whole words or phrases, from a list written with commas or line breaks."""
    choices = (choice.strip() for choice in re.split(r",\s|\n", alternatives))
    return rf"\b(?:{'|'.join(choice for choice in choices if choice)})\b"
