"""Conversations with guests: the list of them, one thread, and writing in it."""

from broker import notation
from broker.boards import DELIVERY_MARKS
from broker.messages.base import Answer
from broker.messages.conversation import (
    Chat,
    ChatLine,
    ThreadAsk,
    ThreadFlag,
    ThreadRead,
    ThreadView,
    ThreadWrite,
)
from broker.messages.vocabulary import Delivery
from broker.segments import count_segments
from kiosk.pages.base import InnerPage
from kiosk.pages.forms import Form
from kiosk.stand.pieces import Button, Chip, Line, Tone
from kiosk.stand.stand import Page, Stand
from kiosk.stand.views import Bubble, ChatView, Field, FormView, ListView, TitleBar

MESSAGE_CHARACTERS = 480
PREVIEW_CHARACTERS = 70


class ThreadsPage(Page):
    def view(self) -> ListView:
        threads = sorted(self.stand.board.threads, key=_most_pressing_first)
        unread = sum(thread.unread for thread in threads)
        bar = TitleBar("Texts", f"{unread} unread" if unread else "Nothing unread")
        return ListView(bar, tuple(map(self._line, threads)), "No guest has written yet")

    def _line(self, thread: ThreadView) -> Line:
        if thread.flagged:
            state, icon, tone = "Flagged: texts paused", "flag", Tone.DANGER
        elif thread.unanswered:
            state, icon, tone = "Needs an answer", "message", Tone.WARN
        elif thread.unread:
            state, icon, tone = f"{thread.unread} unread", "message", Tone.PRIMARY
        else:
            state, icon, tone = "", "ticks", Tone.PLAIN
        name = thread.name or self.stand.evening.spoken(thread.mobile)
        said = " ".join(thread.last_body.split())
        preview = said[:PREVIEW_CHARACTERS] + ("…" if len(said) > PREVIEW_CHARACTERS else "")
        detail = notation.dotted(notation.ago(thread.last_at, self.stand.now), preview)
        opens = self.stand.opens(ThreadPage, thread.id, name)
        return Line(thread.id, notation.dotted(name, state), detail, icon, tone, act=opens)


def _most_pressing_first(thread: ThreadView) -> tuple[bool, bool, float]:
    return not thread.flagged, not (thread.unread or thread.unanswered), -thread.last_at.timestamp()


class ThreadPage(InnerPage):
    def __init__(self, stand: Stand, thread_id: str, name: str) -> None:
        super().__init__(stand)
        self._id, self._name = thread_id, name
        self._chat: Chat | None = None
        self._problem = ""
        self._asked_at_version: int | None = None

    def follow(self) -> None:
        """The board does not carry a thread's lines, so they are fetched whenever it changes."""
        stand, question = self.stand, ThreadAsk(thread=self._id)
        stale = self._asked_at_version != stand.board.version
        if stale and stand.hub_online and not stand.is_sending(question):
            self._asked_at_version = stand.board.version
            stand.ask(question, self._hear)

    def _hear(self, answer: Answer | None) -> None:
        if answer is None:
            self._asked_at_version = None
        elif not answer.ok:
            self._problem = answer.reason
        else:
            self._chat = Chat.model_validate(answer.data)
            thread = self.stand.evening.threads.get(self._id)
            if thread and thread.unread and self.stand.pages[-1:] == [self]:
                self.stand.ask(ThreadRead(thread=self._id), lambda answer: None)

    def view(self) -> ChatView:
        stand, chat = self.stand, self._chat or Chat()
        thread = stand.evening.threads.get(self._id)
        flagged, mobile = (thread.flagged, thread.mobile) if thread else (False, None)
        flag = stand.button(
            "Clear flag" if flagged else "Flag",
            ThreadFlag(thread=self._id, flagged=not flagged),
            "Automatic texts are back on" if flagged else "Automatic texts are paused",
            tone=Tone.DANGER if flagged else Tone.QUIET,
        )
        quick = stand.opens(QuickReplies, self._id, self._name, chat.quick_replies)
        write = stand.opens(WriteForm, self._id, self._name)
        bar = self.bar(
            self._name,
            "Flagged: texts paused" if flagged else stand.evening.spoken(mobile),
            flag,
            Button("Quick reply", quick if chat.quick_replies else None),
            Button("Write", write, tone=Tone.PRIMARY, filled=True),
        )
        empty = self._problem or ("No messages yet" if self._chat else "Fetching…")
        return ChatView(bar, tuple(self._bubble(*each) for each in enumerate(chat.lines)), empty)

    def _bubble(self, index: int, line: ChatLine) -> Bubble:
        caption = notation.dotted(
            self.stand.evening.clock(line.at),
            "" if line.from_guest else line.by or "Automatic",
            DELIVERY_MARKS[line.delivery].label if line.delivery else "",
        )
        failed = line.delivery in (Delivery.FAILED, Delivery.EXPIRED)
        return Bubble(f"{line.at} {index}", line.body, caption, line.from_guest, failed)


class QuickReplies(InnerPage):
    def __init__(self, stand: Stand, thread_id: str, name: str, replies: tuple[str, ...]) -> None:
        super().__init__(stand)
        self._id, self._name, self._replies = thread_id, name, replies

    def view(self) -> ListView:
        lines = tuple(
            Line(reply, reply, buttons=(self._send(reply),))
            for reply in dict.fromkeys(self._replies)
        )
        return ListView(self.bar(f"Quick reply to {self._name}"), lines)

    def _send(self, reply: str) -> Button:
        command = ThreadWrite(thread=self._id, body=reply)
        return self.stand.button("Send", command, self.then_close(), tone=Tone.PRIMARY)


class WriteForm(Form):
    def __init__(self, stand: Stand, thread_id: str, name: str) -> None:
        super().__init__(stand, "", MESSAGE_CHARACTERS)
        self._id, self._name = thread_id, name

    def confirm(self) -> Button:
        if not self.text:
            return Button("Send")
        return self.sends("Send", ThreadWrite(thread=self._id, body=self.text.strip()), "")

    def view(self) -> FormView:
        hint = Chip(f"Goes as {notation.count(count_segments(self.text), 'text')}")
        if not self.stand.board.link_up:
            hint = Chip("Texting is down, so this will wait. Call them.", Tone.WARN, "phone")
        rows = self.choices_and_confirm([])
        return self.form(Field(f"To {self._name}", self.text), (hint,), rows)
