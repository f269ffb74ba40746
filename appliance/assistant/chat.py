"""Web chat: a party on its own status page, or a visitor whom only a cookie names."""

import hashlib

from appliance.assistant.conversation import converse
from appliance.assistant.escalation import say_it_was_passed_on, show_to_the_host
from appliance.assistant.model import Line, Thread
from appliance.assistant.threads import GUEST, add_line, open_thread
from appliance.assistant.turn import Turn
from appliance.house import House
from appliance.rulebook import Refused, Rulebook
from appliance.waitlist.model import Party
from appliance.waitlist.visits import party_by_token
from broker.messages.conversation import Chat, ChatAsk, ChatLine, ChatSay
from broker.messages.kinds import TextKind
from broker.messages.vocabulary import Source

rules = Rulebook()


@rules.on(ChatSay)
def chat(house: House, command: ChatSay) -> Chat:
    thread_id, page, party = _whose(house, command)
    thread = open_thread(house, thread_id, party.mobile if party else None)
    if party:
        thread.party = party.id
    if not thread.lines:
        thread.language = command.language or thread.language
    turn = Turn(
        house=house,
        thread=thread,
        channel=Source.WEB,
        body=command.body,
        sent_at=house.now,
        party=party,
    )
    turn.hear()
    is_first = not any(line.chat == page for line in thread.lines)
    converse(turn, chat=page)

    say_it_was_passed_on(turn)
    if turn.needs_a_person:
        show_to_the_host(house, thread, turn.body)
    if (body := turn.reply()) and not turn.left_to_staff:
        introduction = turn.words("introduction")
        body = f"{introduction} {body}" if is_first and introduction not in body else body
        add_line(house, thread, Line(at=house.now, body=body, kind=TextKind.REPLY, chat=page))
    return _shown(thread, page)


@rules.on(ChatAsk)
def read_chat(house: House, command: ChatAsk) -> Chat:
    thread_id, page, _ = _whose(house, command)
    thread = house.threads.get(thread_id)
    return _shown(thread, page) if thread else Chat()


def _whose(house: House, command: ChatSay | ChatAsk) -> tuple[str, str, Party | None]:
    """The thread, the page that shows it, and the party if the guest has proved one."""
    if command.token is not None:
        party = party_by_token(house, command.token)
        return party.mobile or f"party-{party.id}", party.id, party
    if command.session is None:
        raise Refused("A chat needs a token or a session")
    # Thread ids show on every staff screen, and the session is the visitor's only secret.
    visitor = f"web-{hashlib.sha256(command.session.encode()).hexdigest()[:16]}"
    return visitor, visitor, None


def _shown(thread: Thread, page: str) -> Chat:
    return Chat(
        lines=tuple(
            ChatLine(at=line.at, body=line.body, from_guest=line.kind == GUEST, by=line.by)
            for line in thread.lines
            if line.chat == page
        )
    )
