"""The whole picture: the open page, with the rail, banner, strip and alarm around it."""

from dataclasses import replace
from datetime import timedelta
from itertools import chain

from broker import notation, steps
from broker.boards import AlertView
from broker.timing import to_say
from kiosk.pages import moves, opening, stick
from kiosk.pages.alerts import (
    AlertsPage,
    UndoPage,
    WhoToldForm,
    alarm_view,
    alert_line,
    for_the_stand,
    undo_button,
)
from kiosk.pages.bookings import BookingsPage
from kiosk.pages.floor import FloorPage
from kiosk.pages.health import banner, count_problems
from kiosk.pages.queue import QueuePage
from kiosk.pages.quick_add import QuickAdd
from kiosk.pages.shift import MorePage
from kiosk.pages.standby import to_enter
from kiosk.pages.threads import ThreadsPage
from kiosk.stand.evening import NO_BOARD_YET
from kiosk.stand.pieces import Button, Line, Tone, act
from kiosk.stand.stand import Notice, Page, Question, Stand
from kiosk.stand.views import (
    ButtonRows,
    FillsTheScreen,
    FloorView,
    FormView,
    ListView,
    Picture,
    QueueView,
    SheetView,
    TitleBar,
)

ALERT_ON_THE_STRIP = timedelta(seconds=45)
URGENT_ALERT_ON_THE_STRIP = timedelta(minutes=3)
STRIP_ACTIONS = 2

NOTICE_ICONS = {Tone.GO: "tick", Tone.WARN: "warning", Tone.DANGER: "warning"}


def picture(stand: Stand, connection_problem: str = "") -> Picture:
    if stick.stands_aside(stand):
        page = _open_page(stand)
        return Picture(page, page.view())
    if stand.board is NO_BOARD_YET:
        waiting = notation.dotted("Waiting for the hub", connection_problem)
        return Picture(None, ListView(TitleBar(), (), waiting))
    opening.open_what_is_due(stand)
    stick.offer_a_new_stick(stand)
    page = _open_page(stand)
    view = page.view()
    alarm = None if isinstance(page, WhoToldForm) else alarm_view(stand)
    alarm = alarm or opening.trial_alarm_view(stand)
    if stand.question:
        return Picture(stand.question, _question_view(stand, stand.question), alarm=alarm)
    if isinstance(view, FillsTheScreen):
        outage = banner(stand) if isinstance(view, FormView) else None
        return Picture(page, view, banner=outage, alarm=alarm)
    prompt = view.prompt if isinstance(view, FloorView | QueueView) else None
    # On a side trip from a form, a tap on the rail would throw the draft away.
    rail = () if any(each.keeps_draft for each in stand.pages) else _rail(stand)
    return Picture(page, view, rail, banner(stand), _strip(stand, prompt), alarm)


def _question_view(stand: Stand, question: Question) -> SheetView:
    go_on = stand.button("Yes, go ahead", question.command, question.done, tone=Tone.WARN)
    go_back = Button("No, go back", act(stand.forget_question), tone=Tone.PRIMARY, filled=True)
    asked = Line("question", question.words, "", "warning", Tone.WARN)
    return SheetView(TitleBar("Are you sure?"), (asked,), ((go_back, go_on),))


def _open_page(stand: Stand) -> Page:
    """A page may close as it follows the board, and the one beneath must then follow too."""
    while True:
        if not stand.pages:
            stand.switch_to(QueuePage)
        page = stand.pages[-1]
        page.follow()
        if stand.pages[-1:] == [page]:
            return page


def _rail(stand: Stand) -> ButtonRows:
    threads = stand.board.threads
    tabs: tuple[tuple[str, str, type[Page], int], ...] = (
        ("List", "list", QueuePage, 0),
        ("Floor", "floor", FloorPage, 0),
        ("Texts", "message", ThreadsPage, sum(bool(t.unread or t.flagged) for t in threads)),
        ("Bookings", "calendar", BookingsPage, to_enter(stand)),
        ("Alerts", "bell", AlertsPage, len(for_the_stand(stand))),
        ("More", "more", MorePage, count_problems(stand)),
    )
    add = Button("Add", act(_add_party, stand), icon="plus", tone=Tone.PRIMARY, filled=True)
    buttons = (
        Button(
            label,
            act(stand.switch_to, page),
            icon=icon,
            tone=Tone.PRIMARY if isinstance(stand.pages[0], page) else Tone.QUIET,
            count=count,
        )
        for label, icon, page, count in tabs
    )
    return tuple((button,) for button in (add, *buttons))


def _add_party(stand: Stand) -> None:
    stand.pages = [QueuePage(stand), QuickAdd(stand)]


def _strip(stand: Stand, prompt: Line | None) -> Line:
    """One line for the most pressing thing. It is always there, so the list never shifts."""
    notice = stand.notice
    if prompt and not (notice and notice.tone is Tone.DANGER):
        return prompt
    if notice and not _outranked(stand, notice):
        return _notice_line(stand, notice)
    line = _alert_or_advice(stand)
    shown = isinstance(stand.pages[-1], UndoPage)
    opens = stand.opens(UndoPage) if stand.board.undo and not shown else None
    undo = Button("Undo…", opens, icon="undo", tone=Tone.QUIET, icon_only=bool(line.buttons))
    return replace(line, buttons=(*line.buttons, undo))


def _outranked(stand: Stand, notice: Notice) -> bool:
    """A plain "done" gives way to a prompt that came with it, such as "send a correction"."""
    return notice.tone is Tone.GO and any(
        alert.urgent and alert.id not in notice.alerts_before for alert in for_the_stand(stand)
    )


def _notice_line(stand: Stand, notice: Notice) -> Line:
    title, detail = notice.message, notice.detail
    if party := stand.evening.parties.get(notice.about or ""):
        title = to_say(party, stand.evening.clock(party.promised_at, brief=True))
        detail = notation.dotted(notice.message, f"No. {party.position}" if party.position else "")
    undo = [
        undo_button(stand, entry)
        for entry in stand.board.undo
        if entry.action.rpartition("/")[2] == notice.action
    ]
    close = Button("OK", act(stand.forget_notice), icon="cross", tone=Tone.QUIET, icon_only=True)
    # It appears where many pages have Done, and it takes Undo away with it.
    close = replace(close, guarded=True)
    icon = NOTICE_ICONS[notice.tone]
    return Line("notice", title, detail, icon, notice.tone, buttons=(*undo, close))


def _is_fresh(stand: Stand, alert: AlertView) -> bool:
    fresh_for = URGENT_ALERT_ON_THE_STRIP if alert.urgent else ALERT_ON_THE_STRIP
    return not alert.alarm and stand.now - alert.at < fresh_for


def _alert_or_advice(stand: Stand) -> Line:
    drafting = any(page.keeps_draft for page in stand.pages)
    if not drafting and not isinstance(stand.pages[-1], AlertsPage):
        # An allergy that awaits its server comes back, but what is for the host has one chance.
        alerts = sorted(for_the_stand(stand), key=lambda a: (a.awaits_its_server, not a.urgent))
        fresh = (alert for alert in alerts if _is_fresh(stand, alert))
        standing = (alert for alert in alerts if alert.awaits_its_server)
        if alert := next(chain(fresh, standing), None):
            line = alert_line(stand, alert)
            buttons = (*line.buttons[:-1][:STRIP_ACTIONS], line.buttons[-1])
            return replace(line, detail="", buttons=buttons, act=act(stand.switch_to, AlertsPage))
    # On a party's own page, a Seat button for somebody else would be a trap.
    if isinstance(stand.pages[-1], QueuePage | FloorPage):
        advice = stand.board.advice[0] if stand.board.advice else None
        slipping = next((party for party in stand.board.queue if party.slipping), None)
        if advice and (moves.is_due(stand, advice) or not slipping):
            return moves.advice_line(stand, advice)
        if slipping:
            title = f"{slipping.name} ({slipping.size}) will wait longer than promised"
            detail = f"Promised {stand.evening.clock(slipping.promised_at)}"
            tell = (moves.button(stand, steps.tell(slipping)),)
            return Line(f"slipping {slipping.id}", title, detail, "clock", Tone.WARN, buttons=tell)
    board = stand.board
    resting = notation.dotted(board.restaurant, board.host_name and f"{board.host_name} is hosting")
    return Line("resting", resting, tone=Tone.QUIET)
