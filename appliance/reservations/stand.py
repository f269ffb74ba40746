"""What staff do with a reservation: type it, greet it, cancel it, and take any of that back."""

from datetime import timedelta

from appliance.assistant.allergy_words import allergy_in_a_name, new_allergy_words
from appliance.floor.fit import question_a_squeeze
from appliance.floor.sitting import seat
from appliance.floor.tables import table_named
from appliance.guests.model import Guest
from appliance.guests.rules import count_no_show
from appliance.house import House
from appliance.reservations.allergies import (
    as_edited,
    cleared_from,
    remember_what_was_cleared,
    together,
)
from appliance.reservations.book import (
    SAME_SITTING,
    announce,
    enter,
    give_up_its_time,
    is_due,
    move,
    on_the_day_of,
    reservation_named,
    reservation_of,
    stands_in_for,
    take_the_place_of,
)
from appliance.reservations.doubts import (
    question_a_clash,
    question_its_access,
    question_its_size,
    question_its_time,
)
from appliance.reservations.model import EXPECTED, STANDBY, TYPED, Reservation, Standing
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.shift.undo import offer_undo
from appliance.waitlist.joining import join
from appliance.waitlist.leaving import entered_by_mistake
from appliance.waitlist.model import IN_LINE, Party
from appliance.waitlist.notes import add_allergy
from appliance.waitlist.stages import line, party_with, put_at, standing
from appliance.waitlist.telling import new_token, read_mobile
from appliance.wording.catalogue import clock_time
from broker import notation
from broker.messages.kinds import AlertKind
from broker.messages.notes import mentions
from broker.messages.parties import PartyJoin, PartyJoined, PartyRemove, PartyRemoved
from broker.messages.reservations import (
    ReservationArrive,
    ReservationCancel,
    ReservationEdit,
    ReservationNoShow,
    ReservationPut,
    ReservationRelease,
    ReservationRemove,
    ReservationRestore,
    ReservationsChanged,
)
from broker.messages.vocabulary import Audience, Source, Stage

FURTHEST_ARRIVAL = timedelta(hours=12)

rules = Rulebook()


@rules.on(ReservationPut)
def put(house: House, command: ReservationPut) -> None:
    known = house.reservations.get(command.reservation)
    if known and known.standing is Standing.ARRIVED:
        raise Refused(f"{known.label} has arrived: change the party instead")
    typed = command.mobile and command.mobile.strip()
    checked: dict[str, object] = {
        "tables": tuple(table_named(house, name).id for name in dict.fromkeys(command.tables)),
        "mobile": typed and read_mobile(house, typed),
    }
    if known:
        checked |= as_edited(known, command)
        if known.standing is Standing.CANCELLED:
            doubt(house, f"{known.label} has been cancelled, and this books them again.")
        if known.standing is Standing.NO_SHOW and known.starts != command.starts:
            doubt(house, f"{known.label} was marked a no-show, and this books them again.")
            count_no_show(house, known.mobile, -1)
        if house.site.booking.enabled and known.starts != command.starts:
            give_up_its_time(house, known)
    elsewhere = [
        *new_allergy_words(known.notes if known else "", command.notes or ""),
        *new_allergy_words(known.occasion if known else "", command.occasion or ""),
        *new_allergy_words(known.accessibility if known else "", command.accessibility or ""),
        "" if known and known.name == command.name else allergy_in_a_name(command.name),
    ]
    was = dict(vars(known)) if known else {}
    allergy_before = known.allergy if known else ""
    edited = command.model_copy(update=checked)
    reservation = enter(house, edited, TYPED)
    if reservation.token and reservation.mobile != was["mobile"]:
        reservation.token = new_token(house)  # One of the two numbers may be a stranger's.
    if edited.accessibility is not None:
        reservation.accessibility = edited.accessibility
    for words in elsewhere:
        reservation.allergy = together(reservation.allergy, words)
    if not mentions(reservation.allergy, allergy_before):
        remember_what_was_cleared(reservation, allergy_before)
    near = house.reservations.between(command.starts - SAME_SITTING, command.starts + SAME_SITTING)
    holds = (each for each in near if each.source == STANDBY and not known)
    if hold := next((each for each in holds if stands_in_for(each, reservation)), None):
        take_the_place_of(house, reservation, hold)
    _question_what_is_new(house, reservation, was)
    announce(house, reservation, replaces=hold.id if hold else None)
    house.emit(ReservationsChanged())
    if hold is None:
        offer_to_undo(house, "Changed" if known else "Booked", reservation)


@rules.on(ReservationEdit)
def edit(house: House, command: ReservationEdit) -> None:
    known = house.reservations.get(command.reservation)
    if known is None:
        raise Refused("That booking has been removed, or your booking system's has replaced it")
    kept = {name: getattr(known, name) for name in ("name", "size", "starts", "tables")}
    changes = command.model_dump(exclude={"type", "id"}, exclude_none=True)
    put(house, ReservationPut.model_validate(kept | changes))


@rules.on(ReservationRemove)
def remove(house: House, command: ReservationRemove) -> None:
    reservation = reservation_named(house, command.reservation, *EXPECTED)
    house.reservations.discard(reservation.id)
    house.emit(ReservationsChanged())
    offer_to_undo(house, "Removed", reservation)


@rules.after(ReservationsChanged)
def drop_alerts_about_the_removed(house: House, event: ReservationsChanged) -> None:
    for gone in house.reservations.changes()[0]:
        if gone not in house.reservations:
            clear_alert(house, AlertKind.RESERVATION_RELEASED, gone)


@rules.on(ReservationArrive)
def arrive(house: House, command: ReservationArrive) -> None:
    """Guests who are due go ahead of the walk-ins, even late ones. Early ones wait their turn."""
    reservation = reservation_named(house, command.reservation, *EXPECTED)
    if abs(reservation.starts - house.now) > FURTHEST_ARRIVAL:
        day = notation.date_name(house.local(reservation.starts))
        raise Refused(f"That reservation is for {day}: change its date, or add them as a walk-in")
    position = _place_for_an_arrival(house) if is_due(house, reservation) else None
    already_in_line = party_with(house, reservation.mobile)
    reservation.party = already_in_line.id if already_in_line else command.party
    # First, or their quote would count them twice: as a booking, and in the queue.
    move(house, reservation, Standing.ARRIVED)
    if already_in_line:
        _adopt(house, already_in_line, reservation, command.tables, position)
    else:
        joining = PartyJoin(
            party=command.party,
            name=reservation.name,
            size=reservation.size,
            mobile=reservation.mobile,
            source=Source.RESERVATION,
            occasion=reservation.occasion,
            accessibility=reservation.accessibility,
            language=reservation.language,
            notes=reservation.notes,
            tables=command.tables,
        )
        # Copied in unchecked: several texts' worth of allergy may be longer than a form allows.
        joining = joining.model_copy(update={"allergy": reservation.allergy})
        join(house, joining, at_position=position, cleared=cleared_from(reservation))
        if position:
            _warn_of_a_wait(house, house.parties[command.party], reservation)
    house.parties[reservation.party].booked_for = reservation.starts
    offer_undo(house, f"{reservation.label} arrived", about=reservation.party)


@rules.on(ReservationCancel)
def cancel(house: House, command: ReservationCancel) -> None:
    reservation = reservation_named(house, command.reservation, *EXPECTED)
    if len(house.requests):
        doubt(house, f"Without {reservation.label}, standby may be offered the table at once.")
    move(house, reservation, Standing.CANCELLED)
    offer_to_undo(house, "Cancelled", reservation)


@rules.on(ReservationRelease)
def release(house: House, command: ReservationRelease) -> None:
    reservation = reservation_named(house, command.reservation, Standing.BOOKED)
    reservation.released_at = house.now
    move(house, reservation, Standing.RELEASED)
    offer_to_undo(house, "Released", reservation)


@rules.on(ReservationNoShow)
def no_show(house: House, command: ReservationNoShow) -> None:
    reservation = reservation_named(house, command.reservation, *EXPECTED)
    if reservation.starts > house.now:
        raise Refused(f"{reservation.label} is not late yet. Cancel the booking instead")
    if party := party_with(house, reservation.mobile, *IN_LINE, Stage.SEATED):
        doubt(house, f"{party.label} is here tonight with that number.")
    mark_no_show(house, reservation)
    offer_to_undo(house, "No-show:", reservation)


def mark_no_show(house: House, reservation: Reservation) -> None:
    """A guest whose first booking this was enters the guest book, so that the count is kept."""
    if reservation.mobile and house.guests.get(reservation.mobile) is None:
        guest = Guest(id=reservation.mobile, name=reservation.name, last_seen=house.now)
        house.guests.add(guest).leapt_seconds = house.clock.leapt_seconds
    count_no_show(house, reservation.mobile, 1)
    move(house, reservation, Standing.NO_SHOW)


@rules.on(ReservationRestore)
def restore(house: House, command: ReservationRestore) -> None:
    settled = (each for each in Standing if each is not Standing.BOOKED)
    reservation = reservation_named(house, command.reservation, *settled)
    if reservation.standing is Standing.NO_SHOW:
        count_no_show(house, reservation.mobile, -1)
    party = house.parties.get(reservation.party)
    if party:
        party.booked_for = None
    if party and party.source is Source.RESERVATION:
        doubt(house, f"{standing(party)}, and this takes them off the board.")
        entered_by_mistake(house, PartyRemove(party=party.id))
    _expect_again(house, reservation)
    offer_to_undo(house, "Put back", reservation)


@rules.after(PartyJoined)
def recognise_a_booked_guest(house: House, event: PartyJoined) -> None:
    """They joined the list without mentioning their booking. Its allergy still counts."""
    party = house.parties.get(event.party)
    if party is None or party.mobile is None or party.source is Source.RESERVATION:
        return
    for reservation in on_the_day_of(house, house.now):
        if reservation.mobile == party.mobile and reservation.standing in EXPECTED:
            if reservation.allergy:
                add_allergy(house, party, reservation.allergy)
            # Anyone can type a number into a web form, so only the host's word ends the hold.
            if is_due(house, reservation) and not party.source.remote:
                reservation.party, party.booked_for = party.id, reservation.starts
                move(house, reservation, Standing.ARRIVED)
                return


@rules.after(PartyRemoved)
def never_arrived(house: House, event: PartyRemoved) -> None:
    if reservation := reservation_of(house, event.party):
        _expect_again(house, reservation)


def _question_what_is_new(house: House, booking: Reservation, was: dict[str, object]) -> None:
    new = {name for name, value in vars(booking).items() if was.get(name) != value}
    if "starts" in new:
        question_its_time(house, booking.starts)
    if "size" in new and not booking.tables:
        question_its_size(house, booking.size)
    if new & {"tables", "size", "starts"}:
        question_a_squeeze(house, booking, booking.tables)
        question_a_clash(house, booking)
    if new & {"tables", "accessibility"}:
        question_its_access(house, booking)


def _expect_again(house: House, reservation: Reservation) -> None:
    reservation.party = reservation.released_at = None
    reservation.hold_renewed_at = house.now
    move(house, reservation, Standing.BOOKED)


def _place_for_an_arrival(house: House) -> int:
    queue = line(house)
    walk_ins = (
        place
        for place, party in enumerate(queue, 1)
        if party.stage is Stage.WAITING and party.source is not Source.RESERVATION
    )
    return next(walk_ins, len(queue) + 1)


def _adopt(
    house: House,
    party: Party,
    reservation: Reservation,
    tables: tuple[str, ...],
    position: int | None,
) -> None:
    """They joined the list as walk-ins, not knowing that it was unnecessary."""
    if reservation.allergy:
        add_allergy(house, party, reservation.allergy)
    party.occasion = party.occasion or reservation.occasion
    party.accessibility = party.accessibility or reservation.accessibility
    party.notes = party.notes or reservation.notes
    if tables:
        seat(house, party, tables)
    elif position:
        put_at(house, party, position)


def _warn_of_a_wait(house: House, party: Party, reservation: Reservation) -> None:
    if party.stage is Stage.WAITING and party.quote_minutes != 0:
        wait = f" They are quoted {party.quote_minutes} min." if party.quote_minutes else ""
        booked = clock_time(house.site, reservation.starts)
        raise_alert(
            house,
            Audience.HOST,
            AlertKind.NO_TABLE,
            f"{party.label} is here for {booked}, and no table is free for them.{wait}",
            party=party,
            urgent=True,
            true_while=(Stage.WAITING,),
        )


def offer_to_undo(house: House, done: str, reservation: Reservation) -> None:
    label = f"{done} {reservation.label} at {clock_time(house.site, reservation.starts)}"
    offer_undo(house, label, about=f"reservation {reservation.id}")
