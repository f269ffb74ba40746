"""Every staff command, done and undone in random states."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest

from appliance.shift.changes import _NEVER_PUT_BACK
from appliance.standby.model import ACTIVE
from appliance.waitlist.stages import line
from broker.messages.parsing import COMMANDS
from broker.messages.traits import Export, Kind
from tests.support.evening import FRIDAY_AT_SEVEN, PAGERS, ROOM, Evening, Refusal, site_text, table

TABLES = ["1", "2", "11", "12", "21", "31", "B1"]
SITE = site_text(
    "\n[house]\nbar_counts_as_seated = false\n" + PAGERS,
    room=ROOM + table("B1", 2, more='kind = "bar"'),
)
WITH_ITS_OWN_BOOK = SITE + "\n[booking]\nenabled = true\n"
SERVERS = ["Ana", "Ben", "Chloe"]
SPOKEN = {"party.resend", "party.correct", "standby.answer"}
NEED_A_FEED_OR_A_WINNER = {"reservation.cancel_missing", "standby.entered"}
CARRIERS_NEWS = {"last_text", "delivery", "preferences_offered", "rejoined_at"}


def commands(evening, pick):
    house = evening.house

    def one(book):
        return pick.choice([each.id for each in book] or ["nobody"])

    new = f"n{pick.randrange(10**9)}"
    party = {"party": one(pick.choice((house.parties, line(house))))}
    tables = {"tables": pick.sample(TABLES, pick.choice((1, 1, 2)))}
    taken = [each.id for each in house.tables if each.state != "free"] or TABLES
    at_table = {"table": pick.choice(pick.choice((taken, taken, TABLES)))}
    booking = {"reservation": one(house.reservations)}
    request, slot = {"request": one(house.requests)}, {"slot": one(house.slots)}
    server = pick.choice(SERVERS)
    mobile = f"+131255501{pick.randrange(12):02}"
    guest = {"name": f"Guest {new}", "size": pick.choice((2, 2, 4, 6)), "mobile": mobile}
    soon = {"starts": evening.now + timedelta(minutes=pick.choice((-40, -5, 10, 120)))}
    window = {"date": "2027-01-09", "earliest": "18:00", "latest": pick.choice(("19:00", "20:00"))}
    tomorrow = {"starts": FRIDAY_AT_SEVEN + timedelta(days=1, minutes=15 * pick.randrange(8))}
    booked = {
        "booking.make": {"reservation": new, **guest, **tomorrow},
        "booking.change": {**booking, **pick.choice((tomorrow, tables, {"size": guest["size"]}))},
    }
    return {
        **(booked if house.site.booking.enabled else {}),
        "party.join": {"party": new, **guest, **pick.choice(({}, {}, tables, {"allergy": "egg"}))},
        "party.note": {**party, "allergy": pick.choice(("", "nuts")), "occasion": new},
        "party.edit": {**party, **guest},
        "party.pager": {**party, "pager": pick.choice((None, 1, 2, 3))},
        "party.quote": {**party, "quote_minutes": pick.choice((0, 10, 40))},
        "party.reorder": {**party, "position": pick.randint(1, 4)},
        "party.next_up": {
            **party,
            **pick.choice((tables, {"tables": [at_table["table"]]}, {"tables": []})),
        },
        "party.ready": {**party, **tables, "take": pick.random() < 0.5},
        "party.unready": {**party, "first_in_line": pick.random() < 0.5},
        "party.seat": {**party, **pick.choice((tables, {}))},
        "party.move": {**party, **tables},
        **dict.fromkeys(("party.called", "party.extend", "party.unseat", "party.leave"), party),
        **dict.fromkeys(("party.no_show", "party.restore", "party.remove"), party),
        **dict.fromkeys(("table.paid", "table.clear", "table.reopen", "table.release"), at_table),
        **dict.fromkeys(("table.block", "table.unblock"), at_table),
        "table.course": {**at_table, "back": pick.random() < 0.2},
        "table.unrelease": {
            "table": pick.choice([t.id for t in house.tables if t.last_party] or TABLES)
        },
        "section.set": {"section": "B", "server": new, "closed": pick.random() < 0.2},
        "server.assign": {"server": server, **tables, "take": pick.random() < 0.5},
        "server.cut": {"server": server},
        "servers.set": {"servers": pick.sample(SERVERS, pick.randint(1, 3))},
        "servers.save": {},
        "allergy.acknowledge": {
            "party": pick.choice([a.party for a in house.alerts if a.kind == "allergy"] or ["none"])
        },
        # Rarely, or no night would get busy.
        **({"night.close": {}} if pick.random() < 0.15 or not house.parties else {}),
        "guest.note": {"mobile": mobile, "name": new, "tag": server, "forget_allergy": True},
        "allergy.remember": party,
        "sheet.note": pick.choice(({"words": new}, {"note": one(house.shift_notes)})),
        "shift.set": {"pace_minutes": pick.choice((0, 5)), "host_name": new},
        "guest.edit": {"mobile": mobile, "name": new, "vip": pick.random() < 0.5},
        "reservation.put": {
            **pick.choice((booking, {"reservation": new})),
            **guest,
            **soon,
            **tables,
        },
        "reservation.edit": {**booking, **pick.choice((guest, soon, tables))},
        "reservation.arrive": {**booking, "party": new, **pick.choice((tables, {}))},
        **dict.fromkeys(("reservation.cancel", "reservation.release"), booking),
        "reservation.no_show": booking,
        **dict.fromkeys(("reservation.restore", "reservation.remove"), booking),
        "standby.request": {"request": new, **guest, **window},
        **dict.fromkeys(("standby.remove", "standby.restore", "standby.pin"), request),
        "standby.open": {"slot": new, "starts": evening.now + timedelta(days=2), "seats": 4},
        **dict.fromkeys(("standby.withdraw", "standby.reopen"), slot),
    }


def state(evening, command):
    house = evening.house
    if command.startswith("standby."):
        # An offer cannot be unsent. It is withdrawn, and whoever is next in line is asked afresh.
        shown = evening.board().standby
        requests = [
            each.model_copy(update={"stage": each.stage in ACTIVE}) for each in shown.requests
        ]
        slots = [each.model_copy(update={"status": "", "offers": ()}) for each in shown.slots]
        return {each.id: each for each in (*requests, *slots)}
    books = (
        "parties",
        "tables",
        "sections",
        "layouts",
        "shifts",
        "shift_notes",
        "reservations",
        "guests",
    )
    # Which booking is in trouble comes from the day's plan, which is worked out again.
    ignored = _NEVER_PUT_BACK | CARRIERS_NEWS | {"texts_today", "trouble"}
    if command in ("party.edit", "party.pager"):  # The new number or pager is told.
        ignored |= {"times_notified", "grace_minutes"}
    return {
        (name, record.id): {key: value for key, value in vars(record).items() if key not in ignored}
        for name in books
        for record in house.books[name]
    }


def assert_whole(evening):
    house = evening.house
    for party in house.parties:
        if party.ended_at is None:
            for name in (*party.tables, *party.bar_seats):
                assert house.tables[name].party == party.id
            sits = party.stage == "seated" or party.bar_seats
            called_to_their_own_stools = set(party.ticketed_tables) & set(party.tables)
            sits = sits or (party.ticketed_allergy and called_to_their_own_stools)
            assert party.ticketed_allergy == (party.allergy if sits else "")
    for each in house.tables:
        party = house.parties.get(each.party)
        assert party is None or each.id in (*party.tables, *party.bar_seats)
    places = [party.place for party in line(house)]
    assert places == sorted(set(places))


def test_the_property_covers_every_command_that_changes_the_room():
    changing = {
        name
        for name, command in COMMANDS.items()
        if Kind.KIOSK in command.traits.senders and command.traits.export is not Export.NEVER
    }
    tried = set(commands(Evening(WITH_ITS_OWN_BOOK), random.Random(0)))

    assert changing - tried == {"undo", "ticket.reprint", *SPOKEN, *NEED_A_FEED_OR_A_WINNER}


def play(seed, undone, site=SITE):
    """Adds to `undone` the commands that were done and undone."""
    evening, pick, done = Evening(site), random.Random(seed), []
    for step in range(500):
        evening.wait(seconds=pick.choice((0, 0, 5, 40)))
        if pick.random() < 0.03:
            evening.do("link.up" if pick.random() < 0.7 else "link.down")
        if done and pick.random() < 0.1:  # Long afterwards, an undo is whole or it is refused.
            with suppress(Refusal):
                evening.do("undo", action=pick.choice(done[-15:]))
            assert_whole(evening)
        command, fields = pick.choice(list(commands(evening, pick).items()))
        before = state(evening, command)
        try:
            evening.do(command, id=str(step), by="Robin", **fields)
        except Refusal:
            continue
        done.append(str(step))
        if state(evening, command) != before and (command not in undone or pick.random() < 0.3):
            assert str(step) in evening.house.undoable, (seed, step, command)
            evening.do("undo", action=str(step))
            assert state(evening, command) == before, (seed, step, command)
            undone.add(command)
        assert_whole(evening)


def test_undo_puts_back_exactly_what_any_command_changed():
    undone = set()
    for seed in range(12):
        play(seed, undone)
    for seed in range(2):
        play(seed, undone, WITH_ITS_OWN_BOOK)

    assert undone == set(commands(Evening(WITH_ITS_OWN_BOOK), random.Random(0)))


@pytest.mark.parametrize("command", ["party.seat", "table.release"])
def test_a_tables_turn_only_rises_so_that_a_stale_press_stays_stale(evening, command):
    evening.sit("Adams", 2, "1")
    evening.join("Baker")
    evening.do(
        command, **{"party": "baker", "tables": ["2"]} if "seat" in command else {"table": "1"}
    )
    turns = [each.turn for each in evening.board().tables]

    evening.undo()

    assert [each.turn for each in evening.board().tables] == turns
