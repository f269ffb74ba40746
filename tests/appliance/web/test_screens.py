"""The lobby screen and the check-in tablet, without a browser."""

import re
from datetime import timedelta

import pytest

from appliance.board.lobby import public_name
from appliance.web.screens.keys import cookie_name, key_of
from broker import topics
from broker.accounts import RIGHTS, Kind
from tests.support.evening import PAGERS, site_text
from tests.support.staff_web import STAFF, Phone, Restaurant

MOBILE = "3125550142"
JOIN = ("/tablet/join", "Add us to the list")
CHECK_IN = ("/tablet/booked", "Check in")
SCREENS = "".join(
    f'\n[[screen]]\nname = "{kind}"\nkind = "{kind}"\nkey = "{key_of(kind)}"\n'
    for kind in ("lobby", "tablet")
)


def code_on(screen, kind):
    return re.search(r'class="code">([\d ]+)', screen.read(f"/{kind}"))[1]


def holding_the_key(restaurant, kind):
    screen = Phone(restaurant.app)
    screen.client.set_cookie(cookie_name(kind), kind)
    return screen


def words_on(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page).split())


def send(tablet, form, **typed):
    form = tablet.form(*form)
    return tablet.client.post(form["action"], data={**dict(form["fields"]), **typed})


@pytest.fixture
def restaurant(tmp_path):
    site = site_text(STAFF + PAGERS + SCREENS, restaurant='public_url = "https://juniper.example"')
    with Restaurant(tmp_path, site) as restaurant:
        yield restaurant


@pytest.fixture
def lobby(restaurant):
    return holding_the_key(restaurant, "lobby")


@pytest.fixture
def tablet(restaurant):
    return holding_the_key(restaurant, "tablet")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Maria del Carmen Ortega", "Maria O."),
        ("Ortega, Maria", "Maria O."),
        ("ORTEGA, MARIA", "MARIA O."),
        ("McDonald, DeShawn", "DeShawn M."),
        ("Sam, red coat", "Sam"),
        ("Sam (wheelchair)", "Sam"),
        ("Sam 312 555 0142", "Sam"),
        ("王芳", "王芳"),
        ("3125550142", ""),
        ("sam@example.com", ""),
        ("Walk-in", ""),
    ],
)
def test_the_room_reads_a_first_name_and_an_initial(typed, shown):
    assert public_name(typed) == shown


def test_the_lobby_shows_who_waits_and_who_is_called_and_is_sent_nothing_more(restaurant, lobby):
    ortega = restaurant.join("Maria Ortega", mobile=MOBILE, notes="red coat", allergy="nuts")
    restaurant.join("Li<b> Chen", 4)
    restaurant.do("party.ready", party=ortega, tables=["1"])

    page = lobby.read("/lobby/now")

    assert re.search(r"Your table is ready.* Maria O\. Waiting 1 Li&lt;b&gt; C\. 4", words_on(page))
    assert "Table for 4" in page and "<svg" in page
    sent = restaurant.published(topics.LOBBY_BOARD).encode().decode()
    assert not re.search("0142|coat|nuts|Ortega", sent)


def test_being_on_the_lobby_screen_starts_no_clock(restaurant, lobby):
    ortega = restaurant.join("Ortega")
    restaurant.do("party.ready", party=ortega, tables=["1"])
    assert "Ortega" in lobby.read("/lobby/now")

    restaurant.wait(minutes=15)

    assert restaurant.party(ortega).stage == "table_ready"


def test_a_house_may_show_only_numbers_and_each_guest_is_given_theirs(restaurant, lobby, tablet):
    restaurant.site_path.write_text(restaurant.site_path.read_text() + '[lobby]\nshows="numbers"')
    restaurant.wait(seconds=2)
    restaurant.join("Chen")

    assert "number 2 on the screen" in send(tablet, JOIN, name="Ortega", mobile=MOBILE).text
    restaurant.wait(seconds=2)

    assert "No. 2" in restaurant.texts[f"+1{MOBILE}"][0]
    assert "No. 2" in lobby.read("/lobby/now")
    assert b"Ortega" not in restaurant.published(topics.LOBBY_BOARD).encode()
    assert "number 3 on the screen" in send(tablet, JOIN, name="Nosy", mobile=MOBILE).text


def test_an_unpaired_or_revoked_browser_gets_only_a_code(restaurant, manager, lobby, tablet):
    restaurant.join("Ortega")
    form = tablet.form(*JOIN)
    for name in ("lobby", "tablet"):
        manager.submit("/settings/screens", "Revoke", {"name": name})

    for browser in (lobby, Phone(restaurant.app)):
        assert browser.client.get("/lobby/now").status_code == 403
    tablet.send(form, name="Late")
    assert code_on(lobby, "lobby") != code_on(tablet, "tablet")
    assert [party.name for party in restaurant.board.queue] == ["Ortega"]
    assert not restaurant.published(topics.LOBBY_BOARD).waiting


def test_only_a_manager_pairs_and_not_with_a_wrong_code_or_their_own_browser(manager, host):
    assert host.client.get("/settings/screens").status_code == 403
    for code, why in (("12345", "No screen"), (code_on(manager, "tablet"), "this browser")):
        assert why in manager.submit("/settings/screens", "Pair", code=code).json["reason"]


def test_each_screen_has_only_its_own_job(restaurant, manager, lobby):
    tablet = restaurant.signed_in("Morgan")
    manager.submit("/settings/screens", "Pair", code=code_on(tablet, "tablet"))

    for address in ("/", "/sign-in", "/settings/", "/lobby/now", "/nothing"):
        assert tablet.client.get(address).location == "/tablet"
    assert lobby.client.get("/tablet/join").location == "/tablet"
    assert "Welcome" in tablet.read("/tablet")
    manager.submit("/settings/screens", "Revoke", {"name": "Check-in tablet"})
    assert tablet.client.get("/").location == "/sign-in"
    assert RIGHTS[Kind.LOBBY].commands == ()
    assert RIGHTS[Kind.TABLET].commands == ("tablet.join", "tablet.arrive")
    assert RIGHTS[Kind.TABLET].reads == (topics.PUBLIC_BOARD,)


def test_a_guest_with_no_mobile_joins_once_in_spanish_and_is_sent_for_a_pager(restaurant, tablet):
    form = tablet.form("/tablet/join?lang=es", "Apúntennos en la lista")
    for _ in range(2):
        reply = tablet.send(form, name="Inés", size="3", allergy="nueces")

    (party,) = restaurant.board.queue
    assert "Recoja un localizador" in reply.text
    assert (party.size, party.language, party.allergy) == (3, "es", "nueces")
    assert (party.source, party.arrival) == ("tablet", "all_here")
    assert "give them a pager" in restaurant.board.alerts[0].message
    restaurant.do("party.pager", party=party.id, pager=7)
    assert not restaurant.board.alerts


def test_a_number_that_is_already_waiting_gets_a_strangers_answer(restaurant, tablet):
    restaurant.join("Ortega", mobile=MOBILE)

    known = send(tablet, JOIN, name="Nosy", mobile=MOBILE).text
    unknown = send(tablet, JOIN, name="Nosy", mobile="3125550177").text

    assert known == unknown
    assert [party.name for party in restaurant.board.queue] == ["Ortega", "Nosy"]
    (alert,) = restaurant.board.alerts
    assert "Nosy (2) is at the tablet with the mobile of Ortega (2)" in alert.message


def test_a_guest_whose_number_is_abroad_or_opted_out_is_given_a_pager(restaurant, tablet):
    restaurant.text(f"+1{MOBILE}", "STOP")
    send(tablet, JOIN, name="Ortega", mobile=MOBILE)

    page = send(tablet, JOIN, name="Müller", mobile="+49 151 23456789").text
    restaurant.wait(seconds=2)

    assert "can’t text that number" in page and "pick up a pager" in page
    assert "+4915123456789" not in restaurant.texts
    assert sorted(each.message for each in restaurant.board.alerts if "pager" in each.message) == [
        "Müller (2) joined at the tablet. No mobile: give them a pager.",
        "Ortega (2) joined at the tablet. Opted out of texts: give them a pager.",
    ]


def test_checking_in_says_the_same_whether_or_not_the_booking_exists(restaurant, tablet):
    starts = (restaurant.now() + timedelta(minutes=5)).isoformat()
    restaurant.do("reservation.put", reservation="c", name="Li Chen", size=4, starts=starts)

    missed = send(tablet, CHECK_IN, name="chen", size="2").text
    assert "No booking fits" in restaurant.board.alerts[0].message and not restaurant.board.queue
    found = send(tablet, CHECK_IN, name="chen", size="4").text

    assert found == missed
    assert [party.name for party in restaurant.board.queue] == ["Li Chen"]
    (alert,) = (each for each in restaurant.board.alerts if "checked in" in each.message)
    restaurant.do(**alert.actions[0].command)
    assert not restaurant.board.queue


def test_a_check_in_stays_off_the_lobby_screen_until_the_host_has_seen_it(
    restaurant, lobby, tablet
):
    for table in restaurant.board.tables:
        restaurant.join(f"Early {table.name}", tables=[table.name])
    starts = (restaurant.now() + timedelta(minutes=5)).isoformat()
    restaurant.do("reservation.put", reservation="c", name="Li Chen", size=2, starts=starts)

    for _ in range(2):
        send(tablet, CHECK_IN, name="chen")

    alerts = [each for each in restaurant.board.alerts if each.kind == "checked_in"]
    first, second = sorted(alerts, key=lambda each: each.party is None)
    assert first.message.endswith("No mobile: give them a pager.")
    assert "Li Chen (2) has already arrived" in second.message
    assert "Nobody is waiting" in lobby.read("/lobby/now")
    restaurant.do("alert.dismiss", alert=first.id)
    assert "Li C." in lobby.read("/lobby/now")


def test_a_guest_has_over_twenty_seconds_to_read_an_answer(restaurant, tablet):
    thanks = send(tablet, JOIN, name="Ortega").text
    restaurant.do("shift.set", paused=True)
    refusal = send(tablet, JOIN, name="Late").text

    assert "Ortega" in thanks and "Please see our host" in refusal
    assert 'data-seconds="30"' in thanks and 'data-seconds="30"' in refusal


def test_a_mistake_is_marked_and_the_rest_is_kept(restaurant, tablet):
    mistakes = [("name", " "), ("name", "x.example"), ("size", "0"), ("mobile", "12")]
    for box, typed in (*mistakes, ("allergy", "a" * 201)):
        reply = send(tablet, JOIN, **{"name": "Ortega", "mobile": MOBILE, box: typed})

        assert reply.status_code == 400 and f'id="{box}-mistake"' in reply.text
        assert "Ortega" in reply.text or MOBILE in reply.text
    assert not restaurant.board.queue


def test_a_tablet_takes_ten_guests_a_minute_and_none_while_joins_are_paused(restaurant, tablet):
    replies = [send(tablet, JOIN, name="Kid").status_code for _ in range(11)]
    assert replies == [200] * 10 + [429]

    restaurant.wait(minutes=1)
    restaurant.do("shift.set", paused=True)

    assert "Please see our host" in send(tablet, JOIN, name="Late", size="4").text
    assert {party.name for party in restaurant.board.queue} == {"Kid"}


def test_with_the_hub_away_both_say_so_and_the_form_keeps_its_words(restaurant, lobby, tablet):
    assert "Nobody is waiting" in lobby.read("/lobby/now")
    restaurant.hub_online = False

    assert lobby.client.get("/lobby/now").status_code == 503
    assert re.search('(?s)<main class="away".*Please see our host', tablet.read("/tablet"))
    reply = send(tablet, JOIN, name="Ortega")
    assert reply.status_code == 503 and 'value="Ortega"' in reply.text


def test_a_host_gives_pages_and_takes_back_a_pager_from_a_phone(restaurant, host):
    restaurant.do("link.down", "cloudlink")
    assert "give them a pager" in host.read("/add")
    host.submit("/add", "Add to the list", name="Ortega", pager="12", party="o")
    assert "out with Ortega" in host.submit("/add", "Add to the list", name="C", pager="12").text

    restaurant.do("party.ready", party="o", tables=["1"])
    host.submit("/party?id=o", "Give this pager", pager="21")
    assert "Pager 21: paging" in host.read("/list") and "Out now: 21" in host.read("/add")
    host.submit("/party?id=o", "Handed back")

    assert restaurant.board.pagers_out == ()
