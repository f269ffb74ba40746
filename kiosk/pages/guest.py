"""What the guest book remembers of one guest."""

from broker import notation
from broker.boards import PartyView
from broker.messages.guests import GuestAsk
from broker.messages.kinds import AlertKind
from broker.messages.memory import (
    COMMON_TAGS,
    MAX_TAG_CHARACTERS,
    AllergyConfirm,
    AllergyRemember,
    GuestMemory,
    GuestNote,
)
from broker.messages.notes import mentions
from broker.messages.reservations import ReservationView
from kiosk.pages.base import InnerPage
from kiosk.pages.notes import NoteForm, NoteKind
from kiosk.pages.servers import WordForm
from kiosk.stand.pieces import Button, Chip, Line, Tone, heading
from kiosk.stand.stand import Done, Stand
from kiosk.stand.views import FormView, SheetView, in_rows

TAGS_OFFERED = 9
LASTING_NOTE = NoteKind("notes", "Guest note", "note", Tone.PLAIN, "Kept between visits", ())


def memory_lines(stand: Stand, who: PartyView | ReservationView) -> list[Line]:
    """The way from a party or a booking to its guest."""
    if who.mobile is None:
        return []
    opens = stand.opens(GuestPage, who.mobile, who.name)
    tone = Tone.SPECIAL if who.history else Tone.QUIET
    return [Line("history", who.history or "Visits, tags and notes", "", "heart", tone, act=opens)]


def allergy_question(stand: Stand, party: PartyView) -> list[Line]:
    """Until the host has asked about one that is remembered."""
    if (AlertKind.CONFIRM_ALLERGY, party.id) not in ((a.kind, a.party) for a in stand.board.alerts):
        return []
    answers = (
        stand.button("It does", AllergyConfirm(party=party.id), tone=Tone.PRIMARY),
        stand.button("Not tonight", AllergyConfirm(party=party.id, applies=False)),
    )
    return [Line("confirm", "Allergy still applies?", tone=Tone.DANGER, buttons=answers)]


class GuestPage(InnerPage):
    """`name` is for a number that is not in the book yet."""

    def __init__(self, stand: Stand, mobile: str, name: str) -> None:
        super().__init__(stand)
        self._mobile, self._name = mobile, name

    def view(self) -> SheetView:
        stand = self.stand
        answer = stand.fetched(GuestAsk(mobile=self._mobile))
        number = stand.evening.spoken(self._mobile)
        if answer is None or not answer.ok:
            waiting = Line("waiting", answer.reason if answer else "Asking the hub…")
            return SheetView(self.bar(self._name, number), (waiting,))
        guest = GuestMemory.model_validate(
            answer.data or {"mobile": self._mobile, "name": self._name}
        )
        counts = notation.count(guest.visits, "visit"), notation.count(guest.no_shows, "no-show")
        bar = self.bar(guest.name, notation.dotted("VIP" if guest.vip else "", *counts, number))
        offered = list(dict.fromkeys((*COMMON_TAGS, *guest.tags)))
        unused = [tag for tag in offered if tag not in guest.tags]
        surplus = unused[::-1][: max(0, len(offered) - TAGS_OFFERED)]
        tags = [self._tag(guest, tag) for tag in offered if tag not in surplus]
        other = stand.opens(WordForm, "Tag", self._add_tag, MAX_TAG_CHARACTERS)
        facts = (*self._allergy(guest), self._note(guest), *self._visits(guest))
        return SheetView(bar, facts, in_rows([*tags, Button("Other tag…", other)], 2))

    def _tag(self, guest: GuestMemory, tag: str) -> Button:
        if tag in guest.tags:
            remove = GuestNote(mobile=self._mobile, untag=tag)
            return self.stand.button(tag, remove, tone=Tone.PRIMARY, filled=True)
        return self.stand.button(tag, GuestNote(mobile=self._mobile, name=self._name, tag=tag))

    def _add_tag(self, tag: str) -> None:
        self.stand.send(GuestNote(mobile=self._mobile, name=self._name, tag=tag), Done())

    def _allergy(self, guest: GuestMemory) -> list[Line]:
        stand, lines = self.stand, []
        if guest.allergy:
            command = GuestNote(mobile=self._mobile, forget_allergy=True)
            forget = (stand.button("Forget", command, "It will not be there next time"),)
            detail = "Remembered allergy"
            lines.append(Line("kept", guest.allergy, detail, "", Tone.DANGER, buttons=forget))
        for party in (*stand.board.queue, *stand.board.seated):
            is_theirs = party.mobile == self._mobile
            if is_theirs and not mentions(guest.allergy, stand.whole(party).allergy):
                keep = (stand.button("Remember", AllergyRemember(party=party.id), "Remembered"),)
                detail = "Only if they ask"
                lines.append(Line("tonight", party.allergy, detail, "", Tone.DANGER, buttons=keep))
        return lines

    def _note(self, guest: GuestMemory) -> Line:
        write = self.stand.opens(GuestNoteForm, guest)
        if not guest.notes:
            return Line("note", LASTING_NOTE.title, "", "plus", Tone.QUIET, act=write)
        return Line("note", guest.notes, LASTING_NOTE.title, "note", act=write)

    def _visits(self, guest: GuestMemory) -> list[Line]:
        lines = [
            Line(
                f"visit {place}",
                notation.day_name(visit.day, self.stand.today),
                visit.story,
                "tick" if visit.came else "no_show",
                Tone.PLAIN if visit.came else Tone.WARN,
            )
            for place, visit in enumerate(guest.past)
        ]
        return [heading("Past visits"), *lines] if lines else []


class GuestNoteForm(NoteForm):
    def __init__(self, stand: Stand, guest: GuestMemory) -> None:
        super().__init__(stand, LASTING_NOTE, guest.notes)
        self._guest = guest

    def confirm(self) -> Button:
        guest = self._guest
        note = GuestNote(
            mobile=guest.mobile, name=guest.name, notes=self.text, seen_notes=guest.notes
        )
        return self.sends("Save", note, f"Saved for {guest.name}")

    def view(self) -> FormView:
        return self.note_form(f"{self.kind.title} · {self._guest.name}", Chip(self.kind.hint))
