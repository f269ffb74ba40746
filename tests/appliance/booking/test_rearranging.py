"""The search, in rooms drawn at random."""

from itertools import combinations, product
from random import Random

import pytest

from appliance.booking import selling
from appliance.booking.day_plan import room_of
from appliance.booking.packing import Closure, Packing, Stay
from appliance.floor.layout import Needs
from tests.support.book import Book, at, requests_for_a_night, room_of_many
from tests.support.evening import Refusal, table

NO_SPACING = "[seating]\nspacing_minutes = 0"


def any_room(chance, count):
    def more(n):
        joins = f'joins = ["{n + 1}"]\n' if n + 1 < count and chance.random() < 0.5 else ""
        return joins + "accessible = true" * (chance.random() < 0.2)

    return "".join(table(n, chance.choice([2, 2, 4, 4, 6]), more=more(n)) for n in range(count))


def clash(one, its_tables, other, their_tables):
    return one.start < other.end and other.start < one.end and set(its_tables) & set(their_tables)


def can_all_sit(stays, taken):
    """By trying everything."""
    return not stays or any(
        can_all_sit(stays[1:], [*taken, (stays[0], choice)])
        for choice in stays[0].fit.choices
        if not any(clash(stays[0], choice, *each) for each in taken)
    )


@pytest.mark.parametrize("seed", range(16))
def test_a_party_is_let_in_just_when_everyone_can_sit(seed):
    chance = Random(seed)
    room = room_of(Book(room=any_room(chance, 5)).house)
    packing, shut = Packing(room), []
    for start, end in (-30, 20), (10, 70), (100, 150):
        packing.close(closure := Closure((chance.randrange(5),), start, end))
        shut.append((closure, closure.tables))
    for _ in range(14):
        needs = Needs(chance.choice([2, 2, 4, 4, 6, 8]), accessible=chance.random() < 0.1)
        start = chance.randrange(0, 240, 15)
        stay = Stay(needs.size, start, start + chance.choice([60, 90, 120]), room.fit(needs))
        stays = sorted([*packing.stays, stay], key=lambda each: each.start)

        places = packing.find(stay, 20_000)

        assert bool(places) == can_all_sit(stays, shut)
        if places:
            packing.adopt(stay, places)
            seated = list(zip(packing.stays, places, strict=True))
            assert all(tables in each.fit.choices for each, tables in seated)
            pairs = [*combinations(seated, 2), *product(seated, shut)]
            assert not any(clash(*one, *other) for one, other in pairs)


@pytest.mark.parametrize("room", [room_of_many(12), any_room(Random(1), 10)], ids=["pairs", "any"])
def test_a_time_is_accepted_just_when_it_is_listed_even_if_searches_give_up(room, monkeypatch):
    monkeypatch.setattr(selling, "EFFORT_FOR_A_DAY", 0)
    monkeypatch.setattr(selling, "LEAST_EFFORT_FOR_A_DAY", 1)
    book = Book(room=room, more=NO_SPACING)
    slots = book.times(2)
    for number, (size, time) in enumerate(requests_for_a_night(Random(5), 40)):
        listed = book.times(size)
        if number % 4 == 3:
            sales = {t: selling.sale_at(book.house, at(t), selling.Wish(size)) for t in slots}
            assert [t for t in slots if isinstance(sales[t], selling.Sale)] == listed
        if time in listed:
            assert book.make(size, time).placed
        else:
            with pytest.raises(Refusal, match="no room"):
                book.make(size, time)


@pytest.mark.parametrize(("on_the_day", "gaps_left"), [(False, True), (True, False)])
def test_a_booking_leaves_a_gap_for_a_time_that_would_take_a_search(on_the_day, gaps_left):
    book = Book(room=table("1", 2) + table("2", 2), more=NO_SPACING)
    if on_the_day:
        book.wait_until(at("15:00"))
    early, late = book.make(2, "17:30"), book.make(2, "20:00")
    early.placed, late.placed = ("1",), ("2",)
    book.house.reservations.keep_changes()

    book.make(2, "17:00")

    assert (early.placed == late.placed) == gaps_left


@pytest.mark.parametrize("seed", range(12))
def test_every_listed_time_keeps_off_closed_tables(seed):
    chance = Random(seed)
    room = room_of(Book(room=any_room(chance, 8)).house)
    packing, shut = Packing(room), []
    for start in chance.sample(range(0, 300, 15), 4):
        packing.close(closure := Closure((chance.randrange(8),), start, start + 90))
        shut.append((closure, closure.tables))
    for size in chance.choices([2, 2, 4, 4, 6], k=20):
        stays = {at: Stay(size, at * 15, at * 15 + 90, room.fit(Needs(size))) for at in range(20)}
        found = [(stays[at], places()) for at, places in packing.find_each(stays, 5000)]
        for stay, places in found:
            seated = zip([*packing.stays, stay], places, strict=True)
            assert not any(clash(*one, *other) for one, other in product(seated, shut))
        if found:
            packing.adopt(*chance.choice(found))
