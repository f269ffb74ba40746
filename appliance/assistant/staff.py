"""Staff reading a thread, writing in it, and pausing or resuming its automatic texts."""

from appliance.assistant.model import Line, Thread
from appliance.assistant.threads import GUEST, add_line, flag, open_thread, party_of, who
from appliance.house import House
from appliance.outbox.texts import find_text, queue_text
from appliance.rulebook import Refused, Rulebook
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.waitlist.model import IN_LINE
from appliance.waitlist.stages import party_with
from appliance.waitlist.telling import read_mobile, words
from appliance.wording.catalogue import say
from broker.messages.conversation import (
    Chat,
    ChatLine,
    ThreadAsk,
    ThreadFlag,
    ThreadRead,
    ThreadWrite,
)
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.vocabulary import Audience

QUICK_REPLIES = ("quick_looking", "quick_come_to_the_stand", "quick_yes", "quick_no", "quick_sorry")
STAFF_TEXT_MINUTES = 60

rules = Rulebook()


@rules.on(ThreadAsk)
def show(house: House, command: ThreadAsk) -> Chat:
    thread = _thread(house, command.thread)
    party = party_of(house, thread)
    language = party.language if party else thread.language
    return Chat(
        lines=tuple(_shown(house, line) for line in thread.lines),
        quick_replies=tuple(say(house.site, key, language) for key in QUICK_REPLIES),
    )


@rules.on(ThreadWrite)
def write(house: House, command: ThreadWrite) -> None:
    """It goes by text where there is a number. A chat page shows it too, but may be closed."""
    thread, body = _thread(house, command.thread), command.body.strip()
    if not body:
        raise Refused("There is nothing to send")
    page = next((line.chat for line in reversed(thread.lines) if line.kind == GUEST), None)
    mobile = None if thread.mobile in house.opt_outs else thread.mobile
    why = "has opted out of texts" if thread.mobile else "left no number"
    if page is None and mobile is None:
        raise Refused(f"This guest {why}" + ". Call them instead" * bool(thread.mobile))
    text = None
    if mobile is not None:
        party = party_with(house, mobile)
        summons = party and body == words(house, party, "quick_come_to_the_stand")
        text = queue_text(
            house,
            mobile,
            TextKind.STAFF,
            body,
            about=party.id if party and summons else None,
            minutes=STAFF_TEXT_MINUTES,
            true_while=IN_LINE if summons else (),
        )
    if page is not None or thread.id != mobile:
        job = text.id if text else None
        line = Line(at=house.now, body=body, kind=TextKind.STAFF, by=house.by, chat=page, job=job)
        add_line(house, thread, line)
    _seen(house, thread)
    if text is None:
        message = f"{who(house, thread)} {why}, and sees your reply only if their chat is open."
        add_line(house, thread, Line(at=house.now, body=f"({message})", kind="note"))
        party = party_of(house, thread)
        raise_alert(
            house,
            Audience.HOST,
            AlertKind.TEXT_FAILED,
            message,
            party=party,
            about=thread.id,
            minutes=5,
        )


@rules.on(ThreadRead)
def read(house: House, command: ThreadRead) -> None:
    if thread := house.threads.get(command.thread):
        _seen(house, thread)


@rules.on(ThreadFlag)
def set_flag(house: House, command: ThreadFlag) -> None:
    thread = _thread(house, command.thread)
    if command.flagged:
        flag(house, thread)
        add_line(house, thread, Line(at=house.now, body="(Texts paused)", kind="note", by=house.by))
        return
    # A call or a chat that made a party flagged that party's texts as well.
    for each in house.threads:
        if each is thread or (each.party and each.party == thread.party):
            each.flagged = False
            clear_alert(house, AlertKind.ESCALATION, each.id)


def _thread(house: House, named: str) -> Thread:
    """Staff may start a thread with any mobile."""
    if thread := house.threads.get(named):
        return thread
    if named.startswith(("web-", "call-", "party-")):
        raise Refused("That conversation has been erased")
    mobile = read_mobile(house, named)
    return open_thread(house, mobile, mobile)


def _seen(house: House, thread: Thread) -> None:
    thread.unread, thread.unanswered = 0, False
    clear_alert(house, AlertKind.UNANSWERED, thread.id)
    clear_alert(house, AlertKind.CALL_MESSAGE, thread.id)


def _shown(house: House, line: Line) -> ChatLine:
    text = find_text(house, line.job)
    return ChatLine(
        at=line.at,
        body=line.body,
        from_guest=line.kind == GUEST,
        by=line.by,
        delivery=text.delivery if text else line.delivery,
    )
