"""Reading one message. Importing this loads NumPy and compiles every pattern."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from appliance.assistant.understanding import (
    access,
    classifier,
    cues,
    keywords,
    replies,
    safety,
    sizes,
    when,
)
from appliance.assistant.understanding.comings_and_goings import without_comings_and_goings
from appliance.assistant.understanding.intents import Classify, read_intents
from appliance.assistant.understanding.labels import has_a_cue
from appliance.assistant.understanding.language import read_language
from appliance.assistant.understanding.meaning import Asked, Intent, Meaning, Topic
from appliance.assistant.understanding.names import Name, find_name, only_a_name
from appliance.assistant.understanding.phrases import says
from appliance.assistant.understanding.plain import any_of, plain
from appliance.assistant.understanding.reactions import read_reaction
from appliance.assistant.understanding.settling import settle
from appliance.assistant.understanding.spelling import respelled

# Safety words and opt-outs are looked for in the whole message; the rest only this far into it.
READ_CHARACTERS = 320

_QUALIFIED = re.compile(
    any_of(
        "but, instead, unless, though, only if, as long as, if (?!it|its|still|that), pero, mejor"
    )
)
_GREETING = re.compile(
    any_of("hi, hiya, hello, hey, yo, howdy, good (?:morning|afternoon|evening), hola, buen[oa]s")
    + r"(?: there| noches| tardes| dias)?\W*"
)
_ARRIVING = re.compile(
    any_of("""
    on (?:my|our|the) way, en route, (?:almost|nearly) there, around the corner, parking, en camino
    (?:walking|coming|heading|pulling) (?:over|in|up|now|back), be right there, ya vamos
    (?:ya )?(?:estamos )?llegando, estacionando, a la vuelta, ya casi, walking
    (?:i am|we are) (?:already )?here, (?<!no )est(?:oy|amos) aqui
    """)
)
# "No dairy for one guest" is not a party of one.
_THE_ONE_AFFECTED = re.compile(
    r"(?<!table )(?<!seat )\bfor 1\b|(?<!for )\b1 (?:guest|person|w|with|who)\b"
)
_A_NAME = "Lee"
_A_HEADCOUNT = re.compile(r"people|of us|party|personas|(?:we are|we will be|somos|seremos) \d")
_STANDBY = re.compile(any_of("stand[ -]?by, cancellation list, opens up, se libera"))


def understand(
    text: str,
    *,
    asked: Asked | None = None,
    listed: bool = False,
    today: date | None = None,
    month_first: bool = True,
    classify: Classify | None = None,
    ours: Sequence[str] = (),
    after_an_allergy: bool = False,
) -> Meaning:
    """`listed` says that the sender has a place, so that "4 of us" is a change and not a join.

    `ours` are our texts to them, which they may be quoting.
    """
    quotation, own_words = read_reaction(text, ours)
    text = own_words
    if keyword := keywords.keyword_in(text):
        return Meaning(
            keywords.KEYWORDS[keyword],
            keyword=keyword,
            standby=keyword == "standby",
            language=read_language(keyword),
            own_words=own_words,
            reply=replies.read_reply(keyword),
            only_a_reply=keyword == "yes",
            bar_ok=True if keyword == "yes" and asked is Asked.BAR else None,
        )
    if placement := keywords.placement_in(text):
        text = f"join {text.strip()[len('join ') + len(placement) :].lstrip(' ,.')}".strip()

    name = find_name(text[:READ_CHARACTERS], asked=asked is Asked.NAME)
    if name is None and _offers_a_name(text, asked):
        name = find_name(text, asked=True)
    if name is None and asked is Asked.YES_OR_NO and not listed:
        name = only_a_name(text)
    if name:  # Or Domingo would be a day, Hope a wish and Mani an allergy.
        text = f"{text[: name.start]}{_A_NAME}{text[name.end :]}"
    everything = respelled(plain(text), typed=text)
    words = everything[:READ_CHARACTERS]
    allergy = safety.mentions_allergy(everything) or (
        (asked is Asked.ALLERGIES or after_an_allergy) and safety.lists_a_food(everything)
    )
    allergy |= after_an_allergy and says("adds_to_an_allergy", words)
    allergy |= asked is Asked.ALLERGIES and says("gives_an_allergen", words)
    unwell = allergy or safety.mentions_medical(access.without_plain_facts(everything))
    has_a_need = access.is_about_access(everything)
    facts = replace(
        _facts(name, words, asked, singles_out=unwell or has_a_need, listed=listed),
        day=when.read_day(words, today, month_first=month_first) if today else None,
        allergy=allergy,
        unwell=unwell,
        access=has_a_need and not (has_a_cue("escalate", words) or says("complains", words)),
        days=when.read_days(words, today, month_first=month_first) if today else (),
        no_allergies=not allergy and safety.denies_allergies(words),
        own_words=own_words,
        placement=placement,
        quotation=quotation,
    )
    intents, sure = read_intents(
        everything,
        words,
        facts,
        asked=asked,
        listed=listed,
        classify=classify or classifier.shipped(),
    )
    if Topic.AUTOMATIC in facts.topics and not unwell and Intent.STOP not in intents:
        return Meaning((Intent.THANKS,), topics=facts.topics, own_words=own_words)
    return settle(replace(facts, intents=intents, sure=sure), words, asked=asked, listed=listed)


def _offers_a_name(text: str, asked: Asked | None) -> bool:
    """Asked how many, some guests say who."""
    is_short = text.istitle() and len(text.split()) <= 2
    return asked is Asked.SIZE and is_short and replies.read_reply(plain(text)) is None


def _size(countable: str, *, asked: bool, listed: bool) -> int | None:
    if not listed or (asked and re.fullmatch(r"\W*\d+\W*", countable)):
        return sizes.read_size(countable, asked=asked)
    rest = without_comings_and_goings(countable)
    # "My wife and son are parking" leaves out the one who is writing, so it is not the party.
    counts_everybody = re.search(r"\d|\b(?:me|i|myself|yo|both|alone|sol[oa]|pair|couple)\b", rest)
    return sizes.read_size(rest, asked=asked) if counts_everybody or asked else None


def _facts(
    name: Name | None, words: str, asked: Asked | None, *, singles_out: bool, listed: bool
) -> Meaning:
    countable = when.without_times(words)
    if singles_out:
        countable = _THE_ONE_AFFECTED.sub("", countable)
    size = _size(countable, asked=asked is Asked.SIZE, listed=listed)
    if asked in (Asked.DAY, Asked.TIME) and not _A_HEADCOUNT.search(words):
        size = None
    bar_ok = cues.bar_will_do(words)
    if asked is Asked.BAR and bar_ok is None and not size:
        bar_ok = replies.takes_the_bar(words)
    return Meaning(
        intents=(),
        size_in_doubt=bool(
            size and asked is not Asked.SIZE and sizes.could_be_minutes(words, size)
        ),
        reply=replies.read_reply(words),
        only_a_reply=replies.is_only_a_reply(words),
        will_come=replies.will_come(words),
        topics=frozenset(topic for topic in Topic if says(topic, words)),
        name_insisted=bool(name and name.insisted),
        size=size,
        size_difference=None if size else sizes.read_difference(countable),
        name=name.name if name else None,
        window=when.read_window(words, asked=asked is Asked.TIME),
        flexible_days=when.read_flexible_days(words),
        bar_ok=bar_ok,
        leave_reason=cues.leave_reason(words),
        language=read_language(words),
        standby=bool(_STANDBY.search(words)),
        qualified=bool(_QUALIFIED.search(words)),
        delay_minutes=when.read_minutes(words),
        arriving=bool(_ARRIVING.search(words)),
        wrong_number=bool(re.search(r"\bwrong number\b(?! of)|\bnumero equivocado", words)),
        greeting=bool(_GREETING.fullmatch(words)),
        bare_number=bool(re.fullmatch(r"\d\d?\W*", words)),
    )
