from datetime import timedelta

from tests.appliance.guests.test_memory import visit_with_an_allergy
from tests.appliance.ratings.test_ratings import GUEST, dined, token_next_morning
from tests.kiosk.host import Host, words_of


def test_a_guests_past_is_one_tap_from_their_party_and_takes_tags_and_an_allergy():
    evening = dined()
    evening.wait(days=1)
    evening.join("Ortega", party="again", mobile=GUEST, allergy="sesame")
    host = Host(evening)

    host.tap("Ortega", "Visits, tags and notes")
    assert "Yesterday | Party of 2 · Table 1" in host.sees()
    host.tap("Wine lover", "Remember", "Other tag…")
    host.type("Oboist")
    host.tap("Done", "Guest note")
    host.type("Likes the window")
    host.tap("Save")

    guest = evening.house.guests[GUEST]
    assert (guest.tags, guest.allergy) == (("Wine lover", "Oboist"), "sesame")
    assert guest.notes == "Likes the window"


def test_a_poor_rating_is_not_shown_at_the_stand():
    evening = dined()
    evening.do("rating.give", token=token_next_morning(evening), stars=1, comment="Cold soup")
    host = Host(evening)

    assert "(312) 555-0777" in evening.alerts("low_rating")[0].message
    for page in ("List", "Alerts", "More"):
        host.tap(page)
        assert not any(words in host.sees() for words in ("555-0777", "Cold soup", "Ring back"))


def test_a_note_goes_on_the_sheet_and_the_sheet_on_paper(host, evening):
    starts = evening.now + timedelta(hours=1)
    evening.do("reservation.put", reservation="c", name="Chen", size=8, starts=starts)

    host.tap("More", "Tonight", "Add a note")
    host.type("No halibut")
    host.tap("Save", "Print")

    assert all(words in host.sees() for words in ("No halibut", "8:00 · 8", "Large parties"))
    assert "No halibut" in evening.happened("slip.queued")[-1].text


def test_the_night_closes_once_the_host_has_seen_what_that_does(host, evening):
    evening.sit("Adams", 2, "1")

    host.tap("More", "Close the night…", "Close the night")
    assert evening.stage("adams") == "seated" and "1 party still seated" in host.sees()
    host.tap("Yes, go ahead")

    assert evening.stage("adams") == "completed"
    assert "The night is closed" in host.sees()


def test_a_remembered_allergy_shows_on_the_booking_and_is_confirmed_from_the_party(host, evening):
    visit_with_an_allergy(evening, remember=True)
    evening.wait(days=7)
    booking = {"name": "Ortega", "size": 2, "mobile": GUEST, "starts": evening.now}
    evening.do("reservation.put", reservation="b", **booking)
    assert "Allergy" in words_of(host.row("Ortega"))
    host.tap("Ortega")
    assert "Remembered allergy: tamarind" in host.sees()
    host.tap("Arrived", "List")
    host.wait(60)
    assert "Confirm allergy" in words_of(host.row("Ortega"))

    host.tap("Ortega", "It does")

    assert not evening.alerts("confirm_allergy") and "still applies" not in host.sees()


def test_closing_says_so_while_the_hub_does_not_answer(host):
    host.hub_answers = False

    host.tap("More", "Close the night…")

    assert "Asking the hub" in host.sees()
