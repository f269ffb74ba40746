"""What shows beside a party's name without a tap, most urgent first."""

from broker import notation
from broker.boards import PartyView
from broker.messages.vocabulary import Arrival, Badge, Delivery, Seating, Stage
from kiosk.stand.evening import Evening
from kiosk.stand.pieces import Chip, Tone

BADGES = {
    Badge.ALLERGY: Chip("Allergy", Tone.DANGER, "warning", short=""),
    Badge.ACCESSIBLE: Chip("Accessible table", Tone.PRIMARY, "accessible", short=""),
    Badge.CANNOT_TEXT: Chip("No texts", Tone.WARN, "no_text", short=""),
    Badge.TEXTS_PAUSED: Chip("Texts paused", Tone.WARN, "flag", short=""),
    Badge.REPEAT_NO_SHOW: Chip("Past no-shows", Tone.WARN, "no_show", short=""),
    Badge.VIP: Chip("VIP", Tone.SPECIAL, "star", short=""),
    Badge.REGULAR: Chip("Regular", Tone.SPECIAL, "heart", short=""),
    Badge.CELEBRATING: Chip("Celebrating", Tone.SPECIAL, "cake", short=""),
    Badge.LARGE: Chip("Large", icon="people", short=""),
    Badge.OUTSIDE_ONLY: Chip("Outside only", icon="sun", short=""),
    Badge.BAR_OK: Chip("Bar OK", icon="glass", short=""),
    Badge.NOTIFIED_ONCE: Chip("Told once", icon="bell", short="1"),
    Badge.NOTIFIED_TWICE: Chip("Told twice", icon="bell", short="2"),
    Badge.FIRST_VISIT: Chip("First visit", short="New"),
    Badge.FLEXIBLE: Chip("Flexible", icon="swap", short=""),
}

DELIVERIES = {
    Delivery.QUEUED: Chip("Sending", icon="clock", short=""),
    Delivery.SENT: Chip("Sent", icon="tick", short=""),
    Delivery.DELIVERED: Chip("Delivered", icon="ticks", short=""),
    Delivery.FAILED: Chip("Text failed", Tone.DANGER, "no_text", short=""),
    Delivery.EXPIRED: Chip("Not sent", Tone.WARN, "no_text", short=""),
}

_ARRIVALS = {
    Arrival.NOT_HERE: Chip("Not here yet", short="Away"),
    Arrival.SOME_HERE: Chip("Some here", short="Some"),
}
_NAMED_BY_A_BADGE = (Seating.ANY, Seating.OUTSIDE)


def party_chips(party: PartyView, evening: Evening) -> tuple[Chip, ...]:
    chips = [BADGES[badge] for badge in party.badges]
    urgent = sum(badge in (Badge.ALLERGY, Badge.ACCESSIBLE) for badge in party.badges)
    chips[urgent:urgent] = _news(party, evening)
    if party.accessibility:
        chips = [chip for chip in chips if chip is not BADGES[Badge.ACCESSIBLE]]
        about_to_walk = party.stage is not Stage.WAITING or party.id in evening.advice
        short = None if about_to_walk else ""
        chips.insert(0, Chip(party.accessibility, Tone.PRIMARY, "accessible", short))
    if party.call_them:
        chips = [chip for chip in chips if chip is not BADGES[Badge.CANNOT_TEXT]]
        chips.insert(0, _how_to_reach(party, evening))
    return (*chips, *_wishes(party))


def _how_to_reach(party: PartyView, evening: Evening) -> Chip:
    if party.mobile:
        return Chip(f"Call {evening.spoken(party.mobile)}", Tone.WARN, "phone")
    found_by = f"Find: {party.description}" if party.description else "Find them"
    return Chip(found_by, Tone.WARN, "search", "" if party.stage is Stage.WAITING else None)


def _news(party: PartyView, evening: Evening) -> list[Chip]:
    thread = evening.party_threads.get(party.id)
    tables = notation.joined(party.next_up)
    possible = (
        (party.on_way, Chip("On the way", Tone.GO, short="Coming")),
        (party.running_late, Chip("Running late", Tone.WARN, short="Late")),
        (party.next_up, Chip(f"Next for {tables}", Tone.GO, "next", tables)),
        (thread and thread.unread, Chip("New text", Tone.PRIMARY, "message", short="")),
    )
    return [chip for holds, chip in possible if holds]


def _wishes(party: PartyView) -> list[Chip]:
    chips = [_ARRIVALS[party.arrival]] if party.arrival in _ARRIVALS else []
    if party.at_bar:
        chips.append(Chip("At the bar", short="At bar"))
    if party.seating not in _NAMED_BY_A_BADGE:
        chips.append(Chip(notation.plainly(party.seating), short=notation.plainly(party.seating)))
    if party.high_chairs:
        label = notation.count(party.high_chairs, "high chair")
        chips.append(Chip(label, icon="chair", short=str(party.high_chairs)))
    if party.notes:
        chips.append(Chip("Note", icon="note", short=""))
    return chips
