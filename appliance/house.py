"""The house: all that a rule may know, and all that it may change."""

from datetime import UTC, datetime
from typing import Any

from appliance.assistant.model import Thread
from appliance.booking.model import Unproved
from appliance.floor.model import SavedLayout, Section, Table
from appliance.guests.model import Guest, OptOut
from appliance.outbox.model import HeldReply, Page, Text, Ticket
from appliance.quoting.model import Learned
from appliance.ratings.model import Rating
from appliance.records import Archive, Book
from appliance.reservations.model import ReservationBook
from appliance.seating.model import HeadsUp, OwedTurn
from appliance.shift.model import Alert, Clock, Deadline, Shift, ShiftNote, Undoable
from appliance.site.schema import Site
from appliance.standby.model import Request, Slot
from appliance.trials.model import Trial
from appliance.waitlist.model import PartyBook
from broker.messages.base import Event
from broker.messages.sisters import Sister

LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


class House:
    def __init__(self, site: Site) -> None:
        self.site = site

        # A book is stored under its name here, so renaming one takes a migration.
        self.parties = PartyBook()
        self.tables = Book(Table)
        self.sections = Book(Section)
        self.layouts = Book(SavedLayout)
        self.outbox = Book(Text)
        self.past_texts = Book(Text)
        self.held_replies = Book(HeldReply)
        self.tickets = Book(Ticket)
        self.pages = Book(Page)
        self.alerts = Book(Alert)
        self.deadlines = Book(Deadline)
        self.undoable = Book(Undoable)
        self.threads = Book(Thread)
        self.ratings = Book(Rating)
        self.reservations = ReservationBook()
        self.unproved = Book(Unproved)
        self.owed_turns = Book(OwedTurn)
        self.heads_ups = Book(HeadsUp)
        self.requests = Book(Request)
        self.slots = Book(Slot)
        self.learned = Book(Learned)
        self.trials = Book(Trial)
        self.guests = Archive(Guest)
        self.opt_outs = Archive(OptOut)
        self.shifts = Book(Shift)
        self.shift_notes = Book(ShiftNote)
        self.clocks = Book(Clock)
        self.books: dict[str, Book[Any]] = {
            name: book for name, book in vars(self).items() if isinstance(book, Book)
        }
        self.shifts.load(Shift(id="only"))
        self.clocks.load(Clock(id="only"))

        # Handed to the rules by whoever runs them.
        self.link_key = b"replay"
        self.clock_trusted = True
        self.clock_checked = True
        """Against the network. One that has merely run steadily can be trusted, yet wrong."""
        self.replies_through = LONG_AGO
        self.sisters: tuple[Sister, ...] = ()
        self.sisters_heard_at = LONG_AGO

        # About the command in hand.
        self.now = LONG_AGO
        self.by: str | None = None
        """The person acting, or else the device."""
        self.device: str | None = None
        self.command_id: str | None = None
        self.can_be_asked = False
        self.doubts: list[str] = []
        self.action: Undoable | None = None
        self.events: list[Event] = []

    @property
    def shift(self) -> Shift:
        return self.shifts["only"]

    @property
    def clock(self) -> Clock:
        return self.clocks["only"]

    @property
    def host_name(self) -> str:
        return self.shift.host_name or self.site.restaurant.host_name

    def emit(self, event: Event) -> None:
        self.events.append(event.model_copy(update={"at": self.now}))

    def next_number(self) -> int:
        self.clock.counter += 1
        return self.clock.counter

    def new_id(self) -> str:
        """The time is in it because devices remember ids, even when an old backup is restored."""
        return f"{int(self.now.timestamp()):x}-{self.next_number()}"

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.site.restaurant.zone)
