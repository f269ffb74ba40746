"""Writing one note about a party: an allergy, an access need, an occasion."""

from collections.abc import Callable
from dataclasses import dataclass

from broker.messages.notes import MORE
from broker.messages.parties import PartyNote
from kiosk.pages.forms import NOTE_CHARACTERS, Form
from kiosk.stand.pieces import Button, Chip, Tone, act
from kiosk.stand.stand import Stand
from kiosk.stand.views import Field, FormView


@dataclass(frozen=True)
class NoteKind:
    field: str
    """Its name on `PartyView` and `PartyNote`."""
    title: str
    icon: str
    tone: Tone
    hint: str
    common: tuple[str, ...]


ALLERGY = NoteKind(
    "allergy",
    "Allergy",
    "warning",
    Tone.DANGER,
    "This prints in the kitchen when they are seated",
    ("Peanut", "Tree nut", "Gluten", "Dairy", "Egg", "Shellfish", "Fish", "Soy", "Sesame"),
)
ACCESSIBILITY = NoteKind(
    "accessibility",
    "Access need",
    "accessible",
    Tone.PRIMARY,
    "You see this again before the walk to the table",
    ("Wheelchair", "Walker", "No steps", "Service dog", "Low vision", "Hard of hearing"),
)
OCCASION = NoteKind(
    "occasion",
    "Occasion",
    "cake",
    Tone.SPECIAL,
    "Their server is told when they are seated",
    ("Birthday", "Anniversary", "Graduation", "Engagement", "Date night", "Business"),
)
DESCRIPTION = NoteKind(
    "description",
    "How to find them",
    "search",
    Tone.PLAIN,
    "Shown on the list if they cannot be texted",
    ("By the door", "At the bar", "Outside", "In their car", "With a stroller"),
)
NOTES = NoteKind(
    "notes",
    "Note",
    "note",
    Tone.PLAIN,
    "For staff only. Allergies have their own place",
    ("Window", "In a hurry", "Stroller", "Dog"),
)
KINDS = (ALLERGY, ACCESSIBILITY, OCCASION, DESCRIPTION, NOTES)


class NoteForm(Form):
    def __init__(self, stand: Stand, kind: NoteKind, text: str) -> None:
        super().__init__(stand, text, NOTE_CHARACTERS)
        self.kind = kind

    def note_form(self, caption: str, hint: Chip) -> FormView:
        common = [Button(phrase, act(self._add, phrase)) for phrase in self.kind.common]
        clear = Button("Clear", act(self._clear) if self.text else None, tone=Tone.QUIET)
        return self.form(
            Field(caption, self.text), (hint,), self.choices_and_confirm([*common, clear])
        )

    def too_long(self) -> Button | None:
        """A note that several people added to may be longer than one edit can send."""
        say = act(self.stand.complain, f"A note holds {NOTE_CHARACTERS} characters")
        return Button("Save", say, tone=Tone.PRIMARY) if len(self.text) > NOTE_CHARACTERS else None

    def _add(self, phrase: str) -> None:
        self.write(f", {phrase.lower()}" if self.text else phrase)

    def _clear(self) -> None:
        self.text = ""


class DraftNoteForm(NoteForm):
    """A note for a party or a booking that is still being added."""

    def __init__(
        self, stand: Stand, kind: NoteKind, text: str, keep: Callable[[NoteKind, str], object]
    ) -> None:
        super().__init__(stand, kind, text)
        self._keep = keep

    @classmethod
    def opener(cls, stand: Stand, kind: NoteKind, label: str, notes: dict[NoteKind, str]) -> Button:
        """It shows what `notes` holds, and the form writes there."""
        text = notes.get(kind, "")
        write = stand.opens(cls, kind, text, notes.__setitem__)
        if text:
            return Button(label, write, text, tone=kind.tone)
        return Button(label, write, icon=kind.icon)

    def confirm(self) -> Button:
        return Button("Done", act(self._finish), tone=Tone.PRIMARY, filled=True)

    def view(self) -> FormView:
        return self.note_form(self.kind.title, Chip(self.kind.hint))

    def _finish(self) -> None:
        self._keep(self.kind, self.text.strip())
        self.stand.close(self)


class SavedNoteForm(NoteForm):
    """A guest may send an allergy while the host is typing one. Neither may be lost."""

    def __init__(self, stand: Stand, kind: NoteKind, saved: str) -> None:
        super().__init__(stand, kind, saved)
        self.saved, self._merged = saved, False

    def take_in(self, saved: str) -> None:
        if saved != self.saved and saved not in self.text:
            typed = self.text.removeprefix(self.saved).lstrip(", ")
            self.text = ", ".join(filter(None, (saved, typed)))
            self._merged = not self.saved.endswith(MORE)
        self.saved = saved

    def as_written(self) -> dict[str, str]:
        """As a command's fields. An allergy goes with the words that its author was shown."""
        seen = {"seen_allergy": self.saved} if self.kind is ALLERGY else {}
        return {self.kind.field: self.text, **seen}

    def form_about(self, name: str) -> FormView:
        hint = Chip(self.kind.hint)
        if self._merged:
            hint = Chip(
                "This changed while you typed. Both versions are above.", Tone.WARN, "warning"
            )
        return self.note_form(f"{self.kind.title} · {name}", hint)


class PartyNoteForm(SavedNoteForm):
    def __init__(self, stand: Stand, party_id: str, kind: NoteKind) -> None:
        self._party = stand.whole(stand.evening.parties[party_id])
        super().__init__(stand, kind, getattr(self._party, kind.field))

    def follow(self) -> None:
        self._party = self.stand.whole(self.stand.evening.parties.get(self._party.id, self._party))
        self.take_in(getattr(self._party, self.kind.field))

    def confirm(self) -> Button:
        party = self._party
        if party.shortened:
            return Button("Save", detail="Fetching the note…")
        if too_long := self.too_long():
            return too_long
        fields = {"party": party.id, "revision": party.revision, **self.as_written()}
        return self.sends("Save", PartyNote.model_validate(fields), f"Saved for {party.name}")

    def view(self) -> FormView:
        return self.form_about(self._party.name)
