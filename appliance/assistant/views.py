"""Threads as the board lists them."""

from appliance.assistant.model import Line, Thread
from appliance.assistant.threads import GUEST, party_of, who
from appliance.house import House
from appliance.waitlist.stages import party_with
from broker.messages.conversation import ThreadView
from broker.messages.kinds import TextKind

MAX_THREADS_SHOWN = 60
PREVIEW_CHARACTERS = 120


def thread_views(house: House) -> tuple[ThreadView, ...]:
    """Those that a person has written in: the ones that need staff first, then the newest."""
    lasts = [(thread, last) for thread in house.threads if (last := _last_word(thread))]

    def urgency(each: tuple[Thread, Line]) -> tuple[object, ...]:
        thread, last = each
        is_current = last.kind != "erased" or party_with(house, thread.mobile) is not None
        return is_current, thread.flagged, thread.unanswered, last.at

    shown = sorted(lasts, key=urgency, reverse=True)[:MAX_THREADS_SHOWN]
    return tuple(_view(house, thread, last) for thread, last in shown)


def _last_word(thread: Thread) -> Line | None:
    written = [line for line in thread.lines if line.kind in (GUEST, TextKind.STAFF, "note")]
    if not written and thread.flagged and thread.flagged_at:
        return Line(
            at=thread.flagged_at, body="(Still paused; the words are erased)", kind="erased"
        )
    return written[-1] if written else None


def _view(house: House, thread: Thread, last: Line) -> ThreadView:
    party = party_of(house, thread)
    return ThreadView(
        id=thread.id,
        name=who(house, thread),
        mobile=thread.mobile,
        party=party.id if party else None,
        last_at=last.at,
        last_body=last.body[:PREVIEW_CHARACTERS],
        unread=thread.unread,
        flagged=thread.flagged,
        unanswered=thread.unanswered,
    )
