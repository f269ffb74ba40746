import typing
from datetime import date, datetime, time
from enum import Enum

import pytest
from pydantic import BaseModel

from appliance.board.fitting import MAX_BOARD_BYTES, WHOLE_UP_TO_BYTES, fitted
from appliance.waitlist.joining import MAX_PARTIES_IN_LINE
from appliance.waitlist.notes import TOO_MUCH_TO_KEEP, add_allergy
from broker import topics
from broker.boards import StaffBoard
from broker.messages.notes import MORE
from tests.kiosk.host import Host
from tests.support.evening import FRIDAY_AT_SEVEN, Evening, Refusal
from tests.support.staff_web import Restaurant

WIDE = "🥜"
"""Four bytes, the most that a character takes."""
NOTES = ("allergy", "accessibility", "occasion", "notes", "description")
LONG = {name: f"{name} {WIDE * 470} ends here" for name in NOTES}


def filled(kind, characters, items):
    """Any field that a board has, or is given later, with a value of the size asked for."""
    inner = typing.get_args(kind)
    if typing.get_origin(kind) is tuple:
        return (filled(inner[0], characters, 2),) * items
    if typing.get_origin(kind) is dict:
        return {"field": WIDE * characters}
    if typing.get_origin(kind) is typing.Literal:
        return inner[0]
    if inner:
        return filled(inner[0], characters, items)
    if issubclass(kind, BaseModel):
        fields = kind.model_fields.items()
        return kind.model_construct(
            **{name: filled(field.annotation, characters, items) for name, field in fields}
        )
    if issubclass(kind, Enum):
        return list(kind)[-1]
    moment = FRIDAY_AT_SEVEN
    plain = {bool: True, int: 2**31, float: 0.1, datetime: moment, date: moment.date()}
    return {**plain, time: moment.time(), str: WIDE * characters}[kind]


@pytest.mark.parametrize(("characters", "items"), [(1, 600), (200, 50), (8000, 3)])
def test_a_board_with_every_field_and_list_full_fits_in_a_packet(characters, items):
    checked_names = ("restaurant", "timezone", "country", "service", "site_digest")
    board = filled(StaffBoard, characters, items)
    board = board.model_copy(update=dict.fromkeys(checked_names, WIDE * 80))
    assert len(board.encode()) > topics.MAX_PACKET_BYTES

    assert len(fitted(board, FRIDAY_AT_SEVEN).encode()) <= MAX_BOARD_BYTES < topics.MAX_PACKET_BYTES


def crowd(house_or_restaurant, count=30):
    for number in range(count):
        house_or_restaurant.join(f"Guest{number}", mobile=None, **LONG)


def test_a_full_list_with_the_longest_notes_is_shown_from_the_front_and_the_host_is_told(evening):
    first = evening.party(evening.join(WIDE * 80, mobile=None, party="0", **LONG))
    for number in range(1, MAX_PARTIES_IN_LINE):
        fields = {**vars(first), "id": f"{number}{WIDE * 190}", "place": first.place + number}
        evening.house.parties.load(type(first)(**fields))

    board = evening.board()
    evening.do("print.list")

    assert len(board.encode()) <= MAX_BOARD_BYTES
    assert [party.position for party in board.queue] == list(range(1, len(board.queue) + 1))
    assert f"{MAX_PARTIES_IN_LINE - len(board.queue)} in line" in board.alerts[0].message
    assert len(evening.happened("slip.queued")[0].encode()) < topics.MAX_PACKET_BYTES


@pytest.fixture(scope="module")
def crowded():
    evening = Evening()
    crowd(evening)
    return evening


def test_a_crowded_board_keeps_every_party_and_says_that_notes_go_on(crowded):
    board = crowded.board()

    assert len(board.queue) == 30 and len(board.encode()) < WHOLE_UP_TO_BYTES
    assert board.queue[0].shortened and board.queue[0].allergy.endswith(MORE)


def test_the_kiosk_shows_the_whole_note(crowded):
    host = Host(crowded)
    host.tap("Guest0")

    assert all(note in host.sees() for note in LONG.values())


@pytest.mark.parametrize("name", NOTES)
@pytest.mark.parametrize("edit", [lambda s: s, lambda s: f"{s}, eggs", lambda s: f"eggs, {s}"])
def test_no_edit_of_a_shortened_note_drops_the_rest(crowded, name, edit):
    party = next(each for each in crowded.board().queue if getattr(each, name).count(WIDE) < 470)
    written = edit(getattr(party, name))

    crowded.do("party.note", party=party.id, revision=party.revision, **{name: written})

    saved = getattr(crowded.party(party.id), name)
    assert LONG[name] in saved and ("eggs" in saved) == ("eggs" in written)
    crowded.undo()


def test_an_allergy_typed_over_a_shortened_one_is_added_to_it(crowded):
    party = crowded.board().queue[-1]
    whole = crowded.party(party.id).allergy  # The peanuts in their other notes are in it too.
    assert whole.startswith(LONG["allergy"]) and LONG["allergy"] not in party.allergy

    crowded.do("party.note", party=party.id, seen_allergy=party.allergy, allergy="eggs")

    assert crowded.party(party.id).allergy == f"{whole} / eggs"


def test_the_staff_web_shows_and_saves_whole_notes(tmp_path):
    with Restaurant(tmp_path) as restaurant:
        crowd(restaurant)
        booking = {"name": "Chen", "size": 2, "starts": "2027-01-08T21:00:00-06:00"}
        restaurant.do("reservation.put", reservation="r", allergy=LONG["allergy"], **booking)
        phone = restaurant.signed_in("Robin")

        assert (
            phone.submit("/party?id=guest0", "Save notes", occasion="Birthday").status_code == 200
        )

        page = phone.read("/party?id=guest0")
        assert LONG["allergy"] in page and LONG["notes"] in page and "Birthday" in page
        assert "Save changes" not in phone.read("/reservations")
        assert LONG["allergy"] in phone.read("/reservations?open=r")


def test_an_allergy_note_that_is_full_says_so(evening):
    party = evening.party(evening.join("Ortega"))
    for number in range(6):
        add_allergy(evening.house, party, f"{number} {'nuts ' * 300}")

    assert party.allergy.count(TOO_MUCH_TO_KEEP) == 1
    with pytest.raises(Refusal, match="full"):
        for number in range(20):
            evening.do("party.note", party=party.id, seen_allergy="", allergy=f"{number:x>500}")
