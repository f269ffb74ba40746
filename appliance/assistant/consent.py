"""Opting out of texts, back in, and into marketing."""

from appliance.assistant import tonight
from appliance.assistant.threads import our_last_line
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent
from appliance.outbox.texts import opt_in, opt_out
from appliance.waitlist.stages import party_with
from broker.messages.vocabulary import Stage

_OPT_IN_KEYWORDS = ("start", "unstop", "yes")
_MARKETING_KEYWORDS = ("news", "noticias")


def mind_consent(turn: Turn) -> None:
    house, meaning = turn.house, turn.meaning
    # A visitor or a caller can give any number, so they speak for none.
    party = None if turn.made_the_party else turn.party
    if meaning.wrong_number and turn.texter and our_last_line(turn.thread):
        opt_out(house, turn.texter)
    elif Intent.STOP in meaning:
        if mobile := turn.texter or (party.mobile if party else None):
            opt_out(house, mobile)
        turn.say("stopped" if mobile else "stop_by_text")
    elif meaning.keyword in _MARKETING_KEYWORDS:
        party = party or party_with(house, turn.texter, Stage.COMPLETED)
        if party:
            tonight.note(turn, party, {"marketing": True})
        turn.say("marketing_on" if party else "not_on_the_list")
    elif Intent.START in meaning or meaning.keyword in _OPT_IN_KEYWORDS:
        _start(turn)


def _start(turn: Turn) -> None:
    asked_to = Intent.START in turn.meaning
    if turn.texter and (asked_to or turn.texter in turn.house.opt_outs):
        opt_in(turn.house, turn.texter)
        turn.say("started")
        turn.say("opted_in")
    elif asked_to:
        turn.say("start_by_text")
