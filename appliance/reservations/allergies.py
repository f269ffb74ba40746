"""An allergy that is known days ahead has to reach the party that finally sits down."""

from collections.abc import Sequence
from hashlib import sha256

from appliance.assistant.allergy_words import allergy_in_a_name, allergy_words, new_allergy_words
from appliance.reservations.model import Reservation
from appliance.rulebook import Refused
from broker.messages.notes import MORE, Notes, mentions
from broker.messages.reservations import Booking

MAX_CHARACTERS = 4000
MAX_EDITED_CHARACTERS = 7000
TOO_MUCH_TO_KEEP = "THEY WROTE MORE: read their messages, or ask them"


def allergies_in(booking: Booking, remarks: Sequence[str] | None) -> tuple[str, ...]:
    """The allergy words in a booking's name and remarks. With no remarks, its notes are read."""
    texts = [booking.notes or ""] if remarks is None else remarks
    return tuple(filter(None, (allergy_in_a_name(booking.name), *map(allergy_words, texts))))


def remember_what_was_cleared(booking: Reservation, allergy_before: str) -> None:
    """Its name or notes may still hold those words, and are searched again when it arrives."""
    were_known = (words for words in _written_elsewhere(booking) if mentions(allergy_before, words))
    gone = (w for w in {*were_known, *cleared_from(booking)} if not mentions(booking.allergy, w))
    searched = booking.remarks_read.partition(" ")[0]
    booking.remarks_read = " ".join((searched, *sorted(map(_digest, gone))))


def cleared_from(booking: Reservation) -> set[str]:
    _, *digests = booking.remarks_read.split(" ")
    return {w for w in _written_elsewhere(booking) if _digest(w) in digests} if digests else set()


def _written_elsewhere(booking: Reservation) -> set[str]:
    boxes = " / ".join((booking.notes, booking.occasion, booking.accessibility))
    return {allergy_in_a_name(booking.name), *new_allergy_words("", boxes)} - {""}


def _digest(words: str) -> str:
    return sha256(words.encode()).hexdigest()[:16]


def together(known: str, more: str) -> str:
    """Only a person takes an allergy away, so new words go after the old."""
    more = " ".join(more.split())
    if not mentions(known, more) and len(known) >= MAX_CHARACTERS:
        more = TOO_MUCH_TO_KEEP
    if mentions(known, more):
        return known
    return more if mentions(more, known) else f"{known} / {more}"


def keeping_the_unseen(known: str, seen: str, written: str) -> str:
    """An edit replaces only the words that its author was shown."""
    shown = seen.split(" / ")
    unseen = [
        words for words in known.split(" / ") if words not in shown and not mentions(written, words)
    ]
    return " / ".join(filter(None, (*unseen, written)))


def as_edited(record: object, edit: object) -> dict[str, str]:
    """The notes that an edit leaves. Nothing goes that the board had kept from its author."""
    notes = {}
    for name in Notes.model_fields:
        known, written = getattr(record, name, ""), getattr(edit, name, None)
        if written is None:
            continue
        seen = getattr(edit, "seen_allergy", None) if name == "allergy" else None
        if MORE in written and written != known:
            shown, _, added = written.partition(MORE)
            if known.startswith(shown):
                written, seen = known + added, None
            else:
                seen = ""
        notes[name] = written if seen is None else keeping_the_unseen(known, seen, written)
        if len(notes[name]) > max(MAX_EDITED_CHARACTERS, len(known)):
            raise Refused("That note is full. Please tell the server as well.")
    return notes
