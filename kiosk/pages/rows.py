"""The rows of the live board: a party in line, a booking that is due, an unfinished inquiry."""

from dataclasses import replace

from broker import notation
from broker.boards import InquiryView, PartyView
from broker.live import Entry
from broker.messages.reservations import ReservationView
from broker.timing import Timing, booking_timing, timing
from kiosk.pages.booking import BookingPage, row_buttons
from kiosk.pages.party import PartyPage, step_button
from kiosk.pages.quick_add import start_adding
from kiosk.pages.threads import ThreadPage
from kiosk.stand.badges import chip, party_chips
from kiosk.stand.pieces import GAP, Act, Button, Chip, Tone, act
from kiosk.stand.stand import Stand
from kiosk.stand.views import PartyRow


def live_row(stand: Stand, entry: Entry, drop: Act) -> PartyRow:
    if isinstance(entry, PartyView):
        return _party(stand, entry, drop)
    if isinstance(entry, ReservationView):
        return _booking(stand, entry, drop)
    return _inquiry(stand, entry)


def _party(stand: Stand, party: PartyView, drop: Act) -> PartyRow:
    return PartyRow(
        key=party.id,
        name=party.name,
        size=str(party.size),
        tone=party.tone,
        chips=party_chips(party),
        delivery=chip(party.text_mark) if party.text_mark else None,
        timing=timing(party, stand.now),
        # "Seat…" comes back under the finger that has just tapped Requote.
        buttons=tuple(replace(step_button(stand, party, s), guarded=True) for s in party.steps),
        act=stand.opens(PartyPage, party.id),
        drop=drop,
    )


def _booking(stand: Stand, booking: ReservationView, drop: Act) -> PartyRow:
    word = "Table released" if booking.state == "released" else "Booking"
    return PartyRow(
        key=f"booking {booking.id}",
        name=booking.name,
        size=str(booking.size),
        tone=Tone.PRIMARY,
        chips=(Chip(word, Tone.PRIMARY, "calendar", ""), *map(chip, booking.marks)),
        timing=booking_timing(booking, stand.now, stand.evening.clock(booking.starts, brief=True)),
        buttons=row_buttons(stand, booking),
        act=stand.opens(BookingPage, booking.id),
        drop=drop,
    )


def _inquiry(stand: Stand, inquiry: InquiryView) -> PartyRow:
    number = stand.evening.spoken(inquiry.mobile)
    thread = stand.opens(ThreadPage, inquiry.thread, inquiry.label) if inquiry.thread else None
    finish = act(start_adding, stand, inquiry.name, inquiry.size, inquiry.mobile, inquiry.id)
    return PartyRow(
        key=inquiry.id,
        name=inquiry.label,
        size=str(inquiry.size or "?"),
        tone=Tone.QUIET,
        chips=(Chip(notation.dotted(f"Asked by {inquiry.source}", number), icon="message"),),
        timing=Timing(f"{notation.minutes_between(inquiry.at, stand.now)} min", "unfinished"),
        buttons=(Button("Texts", thread) if thread else GAP, Button("Finish…", finish)),
        act=thread,
    )
