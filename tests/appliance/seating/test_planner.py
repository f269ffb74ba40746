"""What holds of the advice for any room at all."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.floor.layout import Layout, Needs, Table
from appliance.seating.planner import advise
from appliance.seating.room import Booked, Room, Sitting, Waiting
from appliance.seating.settings import SeatingSettings
from broker.messages.vocabulary import Seating, TableKind

NOW = datetime(2027, 1, 8, 19, 31, tzinfo=UTC)


def any_room(chance):
    def at(earliest, latest):
        return NOW + timedelta(minutes=chance.randint(earliest, latest))

    def sometimes():
        return chance.random() < 0.2

    def needs():
        size = chance.choice([1, 2, 2, 3, 4, 4, 5, 6, 7, 10])
        return Needs(size, sometimes(), sometimes(), sometimes())

    def named():
        return tuple(chance.sample(names, chance.randint(1, 2))) if sometimes() else ()

    names = [str(n) for n in range(chance.randint(2, 16))]
    links = [{one, other} for one, other in pairwise(names) if chance.random() < 0.5]
    layout = Layout(
        Table(
            name,
            chance.choice([2, 2, 4, 4, 6, 8]),
            chance.choice("ABC"),
            chance.choice([TableKind.TABLE, chance.choice(list(TableKind))]),
            accessible=sometimes(),
            joins=frozenset(other for link in links if name in link for other in link - {name}),
        )
        for name in names
    )
    free = frozenset(name for name in names if chance.random() < 0.6)
    frees_at = {name: at(0, 60) for name in names if name not in free and not sometimes()}
    waiting = [
        Waiting(
            id=f"party {n}",
            name="Party",
            needs=needs(),
            joined_at=at(-60, -30),
            promised_at=None if sometimes() else at(-20, 30),
            quote=timedelta(minutes=30),
            wish=chance.choice(list(Seating)),
            vip=sometimes(),
            booked_for=(booked_for := at(-30, 40) if sometimes() else None),
            latecomer=sometimes(),
            own_tables=named() if booked_for else (),
        )
        for n in range(chance.randint(0, 10))
    ]
    return Room(
        now=NOW,
        zone=UTC,
        layout=layout,
        turn=lambda size: timedelta(minutes=80 + 5 * size),
        large_party=6,
        due_within=timedelta(minutes=30),
        free=free,
        frees_at=frees_at,
        leaving=frozenset(name for name in frees_at if sometimes()),
        waiting=waiting,
        booked=[
            Booked(f"booking {n}", "Booking", Needs(needs().size), at(-14, 90), named())
            for n in range(chance.randint(0, 5))
        ],
        sittings=[Sitting(at(-70, 0), chance.choice("ABC"), needs().size) for _ in range(5)],
    )


@settings(max_examples=600)
@given(st.randoms(use_true_random=True), st.sampled_from([None, 0, 1]))
def test_advice_never_uses_a_table_twice_or_one_that_does_not_fit(chance, pass_limit):
    room = any_room(chance)
    claims = {claim.id: claim for claim in (*room.waiting, *room.booked)}

    moves = advise(room, SeatingSettings(pass_limit=pass_limit))

    used = [name for move in moves for name in move.tables]
    assert len(used) == len(set(used)) and room.free.issuperset(used)
    for move in moves:
        claim = claims.pop(move.party or move.reservation)
        tables = [room.layout.tables[name] for name in move.tables]
        assert sum(table.seats for table in tables) >= claim.needs.size
        assert move.reasons and move.seat_at >= NOW
        if set(move.tables) != set(claim.own_tables if move.party else claim.tables):
            assert all(other.name in table.joins for table, other in pairwise(tables))
            assert claim.needs.bar_ok or all(table.kind is not TableKind.BAR for table in tables)
    sat = sorted(sitting.at for sitting in room.sittings if sitting.covers >= 6)
    large = sat[-1:] + sorted(move.seat_at for move in moves if move.size >= 6)
    assert all(later - earlier >= timedelta(minutes=20) for earlier, later in pairwise(large))
