"""The last word on a reading. Phrases that leave no doubt overrule the classifier's guess, and a
guess that would cost somebody their place has to be borne out by the words.
"""

import re
from dataclasses import replace

from appliance.assistant.understanding import keywords, replies
from appliance.assistant.understanding.comings_and_goings import read_comings_and_goings
from appliance.assistant.understanding.labels import has_a_cue
from appliance.assistant.understanding.meaning import YES_OR_NO, Asked, Intent, Meaning, Reply
from appliance.assistant.understanding.phrases import PHRASES, says

_FILLERS = (Intent.OTHER, Intent.THANKS)
_ABOUT_A_PLACE = (Intent.CHANGE, Intent.ON_WAY, Intent.LATE, Intent.LEAVE)
_ALL_OF_US = re.compile(
    r"\b(?:so|and) (?:we|i)(?: \w+){0,3} (?:cant|wont|leav\w+|cancel|go|going|pass|skip|out)\b"
    r"|\b(?:so|please) cancel|\bwe (?:all |both )?(?:cant|wont|are not|arent|have to|had to)\b"
    r"|\bno (?:vamos|iremos|podremos|podemos)\b|\bnos (?:vamos|fuimos)\b"
)


def settle(meaning: Meaning, words: str, *, asked: Asked | None, listed: bool) -> Meaning:
    meaning = _questions(meaning, words)
    meaning = _their_place(meaning, words) if listed else _a_newcomer(meaning, words, asked)
    meaning = _leaving(meaning, words)
    if listed and says("wonders_about_lateness", words):
        meaning = _with(meaning, Intent.OTHER, instead_of=(Intent.LATE, Intent.HOURS))
    elif Intent.LATE in meaning and says("only_some_are_late", words):
        meaning = _with(
            replace(meaning, delay_minutes=None), Intent.ON_WAY, instead_of=(Intent.LATE,)
        )
    elif says("delayed", words) or says("lets_others_go", words):
        meaning = replace(meaning, says_late=True)
    if asked is Asked.LEAVE:
        return _asked_whether_to_leave(meaning, words)
    if asked is Asked.ALLERGIES and not meaning.unwell and replies.has_no_allergies(words):
        rest = meaning.without(*YES_OR_NO, *_unless_cued(words, Intent.ESCALATE, Intent.LEAVE))
        return _with(replace(rest, no_allergies=True), *([] if rest.intents else [Intent.DECLINE]))
    if asked is Asked.YES_OR_NO and says("hesitates", words) and meaning.reply is not Reply.YES:
        return _with(meaning, Intent.THANKS, instead_of=YES_OR_NO)
    if asked is Asked.BAR and meaning.bar_ok is not None and not meaning.reply:
        rest = meaning.without(*_guesses(meaning, words), Intent.THANKS)
        return replace(rest, intents=rest.intents or (Intent.OTHER,))
    if asked in (Asked.YES_OR_NO, Asked.BAR) and meaning.reply:
        return _answered(meaning, words)
    return meaning


def _with(meaning: Meaning, *intents: Intent, instead_of: tuple[Intent, ...] = ()) -> Meaning:
    if not intents:
        return meaning
    kept = meaning.without(*_FILLERS, *instead_of).intents
    return replace(meaning, intents=tuple(dict.fromkeys((*kept, *intents))))


def _unless_cued(words: str, *intents: Intent) -> tuple[Intent, ...]:
    return tuple(intent for intent in intents if not has_a_cue(intent, words))


def _guesses(meaning: Meaning, words: str) -> tuple[Intent, ...]:
    """What the classifier alone saw, with no telling word."""
    doubtful = (Intent.HOW_LONG, Intent.HOURS, Intent.HELP, Intent.JOIN, *_ABOUT_A_PLACE)
    return _unless_cued(words, *doubtful, *([] if meaning.unwell else [Intent.ESCALATE]))


def _questions(meaning: Meaning, words: str) -> Meaning:
    if meaning.unwell and Intent.STOP in meaning and not keywords.opts_out(words):
        meaning = meaning.without(Intent.STOP)  # "It won't stop bleeding."
    if says("complains", words):
        meaning = _with(
            meaning, Intent.ESCALATE, instead_of=(*YES_OR_NO, *_guesses(meaning, words))
        )
    if says("asks_the_hours", words) and Intent.ESCALATE not in meaning:
        meaning = _with(meaning, Intent.HOURS, instead_of=_guesses(meaning, words))
    if says("asks_the_wait", words) and Intent.HOW_LONG not in meaning:
        meaning = _with(meaning, Intent.HOW_LONG, instead_of=_unless_cued(words, Intent.LEAVE))
    return meaning


def _a_newcomer(meaning: Meaning, words: str, asked: Asked | None) -> Meaning:
    """ "We're driving over, can you add three?" is neither on the way nor a change."""
    if Intent.JOIN in meaning and says("speaks_of_the_wait", words):
        only_asks = () if says("wants_a_place", words) else (Intent.JOIN,)
        return _with(meaning, Intent.HOW_LONG, instead_of=only_asks)
    is_small_talk = {*_FILLERS, *YES_OR_NO}.issuperset(meaning.intents)
    if meaning.size and asked is None and is_small_talk:
        meaning = replace(meaning, intents=(Intent.OTHER,))
    if not says("wants_a_place", words) or says("has_a_place", words) or Intent.STOP in meaning:
        return meaning
    complains = Intent.ESCALATE in meaning and not meaning.unwell
    if complains and has_a_cue("escalate", words):
        return meaning
    if Intent.HOW_LONG in meaning or (Intent.BAR in meaning and meaning.bar_ok is None):
        return meaning  # They hear the answer, and are then offered a place.
    if asked is Asked.YES_OR_NO and meaning.reply is Reply.NO:
        return meaning
    return _with(meaning, Intent.JOIN, instead_of=(*_ABOUT_A_PLACE, *_guesses(meaning, words)))


def _their_place(meaning: Meaning, words: str) -> Meaning:
    all_going = says("leaving", words) or _ALL_OF_US.search(words)
    some_come_or_go = meaning.size_difference or (meaning.size and read_comings_and_goings(words))
    if some_come_or_go and not all_going and Intent.LATE not in meaning:
        instead_of = (Intent.LEAVE, Intent.JOIN, Intent.ON_WAY, *_guesses(meaning, words))
        meaning = _with(meaning, Intent.CHANGE, instead_of=instead_of)
    elif meaning.size and Intent.CHANGE not in meaning and says("new_size", words):
        dropped = () if all_going else (Intent.LEAVE,)
        instead_of = (*dropped, Intent.JOIN, *_guesses(meaning, words))
        meaning = _with(meaning, Intent.CHANGE, instead_of=instead_of)
    if Intent.LATE in meaning and says("on_time", words):
        return _with(meaning, Intent.ON_WAY, instead_of=(Intent.LATE,))
    if (
        says("delayed", words)
        and not says("on_time", words)
        and not {Intent.ON_WAY, Intent.LEAVE} & set(meaning.intents)
    ):
        wondering = re.search(r"\b(?:if|you|kitchen|si)\b|\?", words)
        meaning = meaning if wondering else _with(meaning, Intent.LATE)
    return meaning


def _leaving(meaning: Meaning, words: str) -> Meaning:
    if says("holds_on", words):
        return _with(meaning, Intent.ON_WAY, instead_of=(Intent.LEAVE, *YES_OR_NO))
    outright = PHRASES["leaving"].search(words)
    if outright and says("not_so", re.split(r"[,.!;]", words[: outright.start()])[-1]):
        return replace(meaning, sure=False) if Intent.LEAVE in meaning else meaning
    if outright and Intent.LEAVE not in meaning and Intent.STOP not in meaning:
        others = (Intent.JOIN, Intent.ON_WAY, *_guesses(meaning, words))
        return replace(_with(meaning, Intent.LEAVE, instead_of=others), sure=False)
    if Intent.LEAVE in meaning and meaning.sure:
        asks = "?" in words and not re.search(r"\b(?:can|could|would|pueden?s?|podrian?)\b", words)
        hedged = says("on_condition" if outright else "might_stay", words) or says("staying", words)
        hedged = hedged or says("not_the_whole_place", words)
        said_so = outright or (says("gone", words) and not (asks or meaning.size_difference))
        return replace(meaning, sure=bool(said_so) and not hedged)
    return meaning


def _asked_whether_to_leave(meaning: Meaning, words: str) -> Meaning:
    """Only a yes that cannot be anything else gives up a place."""
    wants_to = Intent.LEAVE in meaning and has_a_cue("leave", words)
    confirms = (
        wants_to
        and meaning.reply is Reply.YES
        and not says("on_condition", words.removeprefix("si"))
    )
    stays = replies.means_to_stay(words) and (says("staying", words) or not confirms)
    rest = meaning.without(*YES_OR_NO, Intent.LEAVE, *_guesses(meaning, words))
    if wants_to and meaning.sure and (meaning.reply is not Reply.NO or says("leaving", words)):
        return meaning.without(*YES_OR_NO)
    if meaning.reply is Reply.NO or stays:
        return _with(rest, Intent.DECLINE)
    if meaning.reply is Reply.YES and "?" not in words and (meaning.only_a_reply or confirms):
        return _with(replace(rest, sure=True), Intent.ACCEPT)
    if meaning.reply is Reply.YES:
        return _with(replace(rest, sure=False), Intent.LEAVE)
    unsure = meaning.without(Intent.ACCEPT)
    return replace(unsure, intents=unsure.intents or (Intent.THANKS,), sure=False)


def _answered(meaning: Meaning, words: str) -> Meaning:
    if meaning.reply is Reply.MILD_YES and not meaning.only_a_reply:
        is_something_else = set(meaning.intents) - {*_FILLERS, Intent.ACCEPT, Intent.JOIN}
        if is_something_else or "?" in words or says("might_stay", words):
            return meaning
    answer = Intent.DECLINE if meaning.reply is Reply.NO else Intent.ACCEPT
    instead_of = (*YES_OR_NO, *_guesses(meaning, words))
    if meaning.only_a_reply:  # "Never mind" and "we'll pass" turn down only what was asked.
        instead_of = tuple(Intent)
    return _with(meaning, answer, instead_of=instead_of)
