"""Handing a conversation to a person: the manager when it matters, otherwise the host."""

from dataclasses import replace

from appliance.assistant import bookings, own_book
from appliance.assistant.model import Question, Thread
from appliance.assistant.threads import GUEST, flag, open_thread, our_last_line, party_of, who
from appliance.assistant.turn import Turn
from appliance.assistant.understanding.meaning import Intent, Reply, Topic
from appliance.booking.access import note_access_need
from appliance.house import House
from appliance.shift.alerts import raise_alert
from appliance.standby.requests import note_allergy
from appliance.waitlist.model import IN_LINE, Party
from appliance.waitlist.notes import MAX_ALLERGY_CHARACTERS, add_allergy
from broker.messages.conversation import ThreadFlag, ThreadRead
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.notes import mentions
from broker.messages.vocabulary import Audience, Stage
from broker.phone import spoken

LINES_FOR_THE_MANAGER = 4
MAX_QUOTED_CHARACTERS = 300
ALERT_MINUTES = 180
COMPLAINT = "complaint"
MAX_WORDS_OF_A_FOOD = 2


def escalate(turn: Turn) -> None:
    house, thread, meaning = turn.house, turn.thread, turn.meaning
    party, words = _party_for_notes(turn), turn.own_words
    is_news = meaning.allergy and not mentions((party or thread).allergy, " ".join(words.split()))
    if meaning.allergy:
        if turn.texter:
            note_allergy(house, turn.texter, words)
        own_book.note_allergy(turn, words)
        if party:
            add_allergy(house, party, words)
        if party is None or party.stage not in (*IN_LINE, Stage.SEATED):
            together = " / ".join(filter(None, (thread.allergy, " ".join(words.split()))))
            thread.allergy = together[:MAX_ALLERGY_CHARACTERS]

    concerns = {"allergy": meaning.allergy, "medical": meaning.unwell, "access": meaning.access}
    topic = next((name for name, is_raised in concerns.items() if is_raised), COMPLAINT)
    if not thread.flagged or ((is_news or topic == "medical") and not turn.left_to_staff):
        turn.acknowledgement = turn.words(f"escalated_{topic}")
    flag(house, thread)
    if party and party.id == thread.party and party.mobile:
        flag(house, open_thread(house, party.mobile, party.mobile))
    raise_alert(
        house,
        Audience.MANAGER,
        AlertKind.ESCALATION,
        f"{topic.capitalize()}: {whom_to_reach(house, thread)}. {_conversation(thread)}",
        party=party or party_of(house, thread),
        about=thread.id,
        urgent=True,
        actions={"Dealt with": ThreadFlag(thread=thread.id, flagged=False)},
        minutes=ALERT_MINUTES,
    )


def complaining(house: House) -> set[str | None]:
    """The parties with a complaint that nobody has dealt with."""
    escalated = (alert for alert in house.alerts if alert.kind == AlertKind.ESCALATION)
    return {alert.party for alert in escalated if alert.message.lower().startswith(COMPLAINT)}


def only_gives_an_allergy(turn: Turn) -> bool:
    """It asks for nothing, and nobody has been taken ill, so the talk of a table can go on."""
    meaning = turn.meaning
    is_all = meaning.allergy and meaning.intents == (Intent.ESCALATE,)
    return is_all and Topic.TAKEN_ILL not in meaning.topics


def take_allergies(turn: Turn) -> bool:
    """The answer to "any allergies?". Returns whether the message was one."""
    meaning = turn.meaning
    unexplained = {Intent.OTHER, Intent.ACCEPT, *([Intent.ESCALATE] if meaning.unwell else [])}
    says_nothing_else = unexplained.issuperset(meaning.intents) and not (
        turn.wishes or meaning.name or meaning.size or meaning.greeting or "?" in turn.own_words
    )
    is_short = len(turn.own_words.split()) <= MAX_WORDS_OF_A_FOOD and not meaning.reply
    has_some = turn.answering is Question.WHICH_ALLERGIES or meaning.reply is Reply.YES or is_short
    asked = turn.answering or Question.ALLERGIES
    if meaning.topics & {Topic.HESITATES, Topic.DOES_NOT_KNOW} and not meaning.unwell:
        turn.say("no_rush")
        turn.ask(asked)
    elif meaning.no_allergies or meaning.intents == (Intent.DECLINE,):
        turn.say("no_allergies_noted")
    elif says_nothing_else and has_some and not meaning.only_a_reply and not meaning.topics:
        # Whatever it is, it need not be a food that we have heard of.
        turn.meaning = replace(meaning, intents=(Intent.ESCALATE,), allergy=True, unwell=True)
    elif meaning.intents == (Intent.ACCEPT,) or (
        meaning.reply is Reply.YES and meaning.only_a_reply
    ):
        turn.ask(Question.WHICH_ALLERGIES)
    else:
        if {Intent.HOW_LONG, Intent.HOURS}.issuperset(meaning.intents):
            turn.ask(asked)  # After the answer to their question, ours still stands.
        return meaning.allergy
    return True


def pass_on_an_access_need(turn: Turn) -> None:
    """With no party to note it on, the host is shown it. It goes on any booking that they have."""
    party = turn.party or turn.house.parties.get(turn.thread.party)
    is_noted = party and not party.ended_at and turn.wishes.keys() & {"accessibility", "notes"}
    if not turn.meaning.access or is_noted:
        return
    if need := own_book.access_need(turn):
        turn.note(accessibility=need)
        made = turn.house.reservations.get(turn.thread.draft.made)
        for booking in bookings.named_bookings(turn) or filter(None, [made]):
            if not note_access_need(turn.house, booking, need):
                turn.needs_a_person = True
    if not turn.needs_a_person and Intent.ESCALATE not in turn.meaning:
        show_to_the_host(turn.house, turn.thread, turn.body)
        turn.say("wishes_noted")


def say_it_was_passed_on(turn: Turn) -> None:
    """Twice at most while they wait for a person, and not at all while one is writing to them."""
    thread, last = turn.thread, our_last_line(turn.thread)
    if not turn.needs_a_person or turn.left_to_staff or turn.acknowledgement:
        return
    if last and last.kind == TextKind.STAFF:
        return
    if not thread.unanswered:
        thread.reassured = False
        turn.say("passed_to_the_host")
    elif not thread.reassured:
        thread.reassured, restaurant = True, turn.house.site.restaurant
        turn.say("still_with_the_host")
        if restaurant.phone:
            turn.say("help_phone", phone=spoken(restaurant.phone, restaurant.country))


def show_to_the_host(house: House, thread: Thread, body: str) -> None:
    thread.unanswered = True
    raise_alert(
        house,
        Audience.HOST,
        AlertKind.UNANSWERED,
        f"{who(house, thread)} needs an answer: {quoted(body)}",
        party=party_of(house, thread),
        about=thread.id,
        actions={"Seen": ThreadRead(thread=thread.id)},
    )


def whom_to_reach(house: House, thread: Thread) -> str:
    number = spoken(thread.mobile, house.site.restaurant.country) if thread.mobile else ""
    return ", ".join(dict.fromkeys(filter(None, (who(house, thread), number))))


def quoted(body: str) -> str:
    words = " ".join(body.split()) or "(a picture, or nothing)"
    return f'"{words[:MAX_QUOTED_CHARACTERS]}{"..." * (len(words) > MAX_QUOTED_CHARACTERS)}"'


def _conversation(thread: Thread) -> str:
    """The latest comes first, because the manager's text is cut short."""
    said = [line for line in thread.lines if line.kind == GUEST][-LINES_FOR_THE_MANAGER:]
    *earlier, latest = (quoted(line.body) for line in said)
    return f"{latest} Earlier: {' '.join(earlier)}" if earlier else latest


def _party_for_notes(turn: Turn) -> Party | None:
    """Their own, or the one that this conversation made. Caller id alone is not proof."""
    candidates = (turn.party, turn.house.parties.get(turn.thread.party))
    # The host can still put a no-show or a walk-away back, so those keep their notes.
    return next((each for each in candidates if each and each.stage is not Stage.COMPLETED), None)
