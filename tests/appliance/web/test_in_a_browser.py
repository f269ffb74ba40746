from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from provisioning.install.first_site import new_site_text
from tests.support.evening import RESTAURANT
from tests.support.staff_web import PINS, STAFF, Restaurant
from tests.support.system import until

PHONE = {"width": 375, "height": 740}
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def phone_of(chromium, restaurant, name=None):
    """Signed in, if given a name. Any script error or breach of the content policy fails."""
    faults = []
    with (
        restaurant.served() as address,
        chromium.new_context(base_url=address, viewport=PHONE, has_touch=True) as context,
    ):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        if name:
            cookie = restaurant.signed_in(name).client.get_cookie("hoststand_staff")
            context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": address}])
        yield page
    assert not faults


@pytest.fixture
def page(chromium, restaurant):
    with phone_of(chromium, restaurant, "Robin") as page:
        yield page


def tap(within, label):
    within.get_by_role("button", name=label, exact=True).tap()


def follow(page, link):
    with page.expect_navigation():
        page.get_by_role("link", name=link).first.tap()


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, *path):
    finger = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(path):
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        finger.send("Input.dispatchTouchEvent", touch)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def next_poll(page):
    with page.expect_response(lambda reply: "x-edition" in reply.request.headers):
        pass


def test_a_new_stand_is_claimed_and_its_checklist_follows_the_stand(chromium, tmp_path):
    with (
        Restaurant(tmp_path, new_site_text("UTC")) as restaurant,
        phone_of(chromium, restaurant) as page,
    ):
        page.goto("/")
        code = restaurant.do("welcome.ask")["code"]
        answers = {"The code": code, "Restaurant’s": "Juniper", "Your name": "Sam", "PIN": "4821"}
        for label, typed in answers.items():
            page.get_by_label(label).fill(typed)
        tap(page, "Start")
        tap(page, "Light the corners")
        expect(page.get_by_text("Go to the stand")).to_be_visible()

        restaurant.do("trial.end", part="touch", passed=True)

        expect(page.get_by_text("1 of 8 done at Juniper")).to_be_visible()
        expect(page.locator("#alarm")).to_have_count(0)


def test_a_new_user_draws_a_room_sets_the_hours_and_seats_a_party(chromium, tmp_path):
    with (
        Restaurant(tmp_path, "# Our place" + RESTAURANT + STAFF) as restaurant,
        phone_of(chromium, restaurant) as page,
    ):
        page.goto("/")
        follow(page, "Morgan")
        for key in (*PINS["Morgan"], "Sign in"):
            tap(page, key)
        page.wait_for_url("**/settings/opening")

        follow(page, "Draw the room")
        tap(page, "Add a two")
        tap(page, "Add a four")
        x, y = centre(page.get_by_role("button", name="Table 2"))
        drag(page, (x, y), (x, y + 40), (x, y + 88))
        page.get_by_label("Name").fill("Nook")
        page.locator("#neighbours").get_by_label("1").check()
        tap(page, "Save")

        follow(page, "Set the hours")
        service = page.locator("details", has_text="Add a service")
        service.locator("summary").tap()
        for label, typed in (("Name", "dinner"), ("Opens", "17:00"), ("Last seating", "22:00")):
            service.get_by_label(label).fill(typed)
        service.get_by_label("Fri").check()
        tap(service, "Add")
        expect(page.get_by_text("Fri · 5:00")).to_be_visible()

        follow(page, "List")
        follow(page, "Add")
        page.get_by_label("4", exact=True).check()
        page.get_by_label("Name").fill("<b>x</b>")
        tap(page, "Add to the list")
        tap(page, "Seat Nook")
        expect(page.get_by_text("Nobody is waiting")).to_be_visible()

        nook = restaurant.site.table["Nook"]
        assert (nook.seats, nook.x, nook.y, nook.joins) == (4, 2.5, 3, ("1",))
        assert restaurant.board.service == "dinner"
        assert [(p.name, p.tables) for p in restaurant.board.seated] == [("<b>x</b>", ("Nook",))]
        assert restaurant.site_path.read_text().startswith("# Our place")


def test_a_phone_says_when_it_is_cut_off_and_catches_up_when_it_is_back(page, restaurant):
    page.goto("/add")
    page.get_by_label("Name").fill("Ortega")
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    tap(page, "Add to the list")
    expect(page.locator("#toast")).to_contain_text("No connection")
    restaurant.join("Kim")

    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
    tap(page, "Add to the list")
    expect(page.locator(".party strong bdi")).to_have_text(["Kim", "Ortega"])

    page.context.set_offline(True)
    restaurant.do("party.leave", party="kim")
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator(".party strong bdi")).to_have_text(["Ortega"])


def test_a_finger_drags_a_party_to_a_table_on_the_plan(page, restaurant):
    restaurant.join("Ortega")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto("/list")
    x, y = centre(page.locator("[data-key=ortega] .size"))

    drag(page, (x, y), (x + 40, y), centre(page.locator("[data-table='21']").last))
    tap(page.locator(".drop"), "Seat 21")

    expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    assert restaurant.party("ortega").tables == ("21",)


def test_a_row_does_not_move_under_a_finger(page, restaurant):
    restaurant.join("Ortega")
    restaurant.join("Kim")
    page.goto("/list")
    ready = page.locator("[data-key=kim]").get_by_role("button", name="Ready")
    ready.hover()
    page.mouse.down()
    place = ready.bounding_box()

    restaurant.do("party.leave", party="ortega")
    next_poll(page)
    next_poll(page)

    assert ready.bounding_box() == place
    page.mouse.up()
    expect(page.locator(".party strong bdi")).to_have_text(["Kim"])
    assert restaurant.party("kim").stage == "table_ready"


def test_a_double_tap_on_ready_does_not_also_seat_them(page, restaurant):
    restaurant.join("Ortega")
    page.goto("/list")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    spot = page.get_by_role("button", name="Ready").bounding_box()
    page.touchscreen.tap(spot["x"] + 30, spot["y"] + 20)
    expect(page.locator(".party.called")).to_be_visible()
    page.touchscreen.tap(spot["x"] + 30, spot["y"] + 20)
    page.clock.resume()

    tap(page, "Undo")
    expect(page.locator(".party.called")).to_be_hidden()
    assert [each["type"] for each in restaurant.commands][1:] == ["party.ready", "undo"]


def test_half_typed_notes_survive_an_update_and_a_refusal(page, restaurant):
    page.goto(f"/party?id={restaurant.join('Ortega')}")
    page.get_by_text("Allergies and notes").tap()
    page.get_by_label("Occasion").fill("Birth")

    restaurant.do("party.note", party="ortega", allergy="peanuts", by="Morgan")
    expect(page.get_by_label("Allergy")).to_have_value("peanuts")
    page.keyboard.type("day")
    tap(page, "Save notes")
    expect(page.locator("#toast.bad")).to_contain_text("Morgan")
    tap(page, "Save notes")

    until(lambda: restaurant.party("ortega").occasion == "Birthday")
    assert restaurant.party("ortega").allergy == "peanuts"


def open_a_booking(page, restaurant):
    starts = restaurant.now().isoformat()
    restaurant.do("reservation.put", reservation="chen", name="Chen", size=4, starts=starts)
    page.goto("/reservations?open=chen")
    return page.locator("[data-key=chen] [data-key=booking]")


def test_a_bookings_box_can_be_typed_back_to_what_it_first_showed(page, restaurant):
    form = open_a_booking(page, restaurant)
    form.get_by_label("Notes").fill("Window")
    restaurant.do("reservation.edit", reservation="chen", size=2, occasion="Birthday")
    expect(form.get_by_label("Size")).to_have_value("2")

    form.get_by_label("Size").fill("4")
    tap(form, "Save changes")

    chen = restaurant.hub.house.reservations["chen"]
    until(lambda: chen.notes == "Window")
    assert (chen.size, chen.occasion) == (4, "Birthday")


def test_a_note_of_two_lines_is_not_run_together_by_an_edit_of_something_else(page, restaurant):
    form = open_a_booking(page, restaurant)
    restaurant.do("reservation.edit", reservation="chen", notes="Window\nNo cake")
    expect(form.get_by_label("Notes")).to_have_value("Window No cake")

    form.get_by_label("Size").fill("3")
    tap(form, "Save changes")

    chen = restaurant.hub.house.reservations["chen"]
    until(lambda: chen.size == 3)
    assert chen.notes == "Window\nNo cake"


@pytest.mark.parametrize("meanwhile", [("arrive", {"party": "chen"}), ("remove", {})])
def test_a_half_typed_allergy_outlasts_its_booking_and_is_not_taken_for_saved(
    page, restaurant, meanwhile
):
    form = open_a_booking(page, restaurant)
    form.get_by_label("Allergy").fill("Shell")

    restaurant.do(f"reservation.{meanwhile[0]}", reservation="chen", **meanwhile[1])

    expect(page.locator("#toast.bad")).to_contain_text("not saved yet")
    page.keyboard.type("fish")
    tap(form, "Save changes")
    expect(page.locator("#toast.bad")).to_contain_text(f"{meanwhile[0]}d")
    expect(form.get_by_label("Allergy")).to_have_value("Shellfish")


def test_the_alarm_reaches_a_manager_who_is_busy_with_the_wording(chromium, restaurant):
    with phone_of(chromium, restaurant, "Morgan") as page:
        page.goto("/settings/wording/confirmation")
        page.get_by_label("English").fill("Welcome to {restaurant}")
        expect(page.locator("#preview-en")).to_contain_text("Welcome to Juniper")

        restaurant.join("Singh", tables=["11"], allergy="sesame")
        restaurant.wait(seconds=31)
        expect(page.locator("#alarm")).to_be_visible()
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(page.locator("#alarm")).to_be_in_viewport(ratio=0.99)
        page.locator("#alarm button").first.tap()

        expect(page.locator("#alarm")).to_be_hidden()
        expect(page.get_by_label("English")).to_have_value("Welcome to {restaurant}")


def test_long_names_fit_a_phone_and_every_button_fits_a_finger(page, restaurant):
    party = restaurant.join("W" * 80, mobile="+13125550142", accessibility="x" * 300)
    restaurant.join("M" * 80, tables=["11", "12"])
    for address in ("/list", f"/party?id={party}", "/floor", "/table?name=11", "/shift", "/more"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], address
        sides = page.locator("button:visible, .button:visible, #tabs a:visible").evaluate_all(
            "all => all.flatMap(each => [each.offsetWidth, each.offsetHeight])"
        )
        assert min(sides) >= 48, address


def test_a_guests_allergy_survives_a_save_that_was_refused_and_sent_again(page, restaurant):
    page.goto(f"/party?id={restaurant.join('Ortega', mobile='312 555 0142')}")
    page.get_by_text("Allergies and notes").tap()
    page.get_by_label("Allergy").fill("egg")

    restaurant.text("+13125550142", "my son has a peanut allergy")
    tap(page, "Save notes")
    expect(page.locator("#toast.bad")).to_be_visible()
    tap(page, "Save notes")

    until(lambda: "egg" in restaurant.party("ortega").allergy)
    assert "peanut" in restaurant.party("ortega").allergy


def test_a_host_whose_ticked_table_has_gone_is_told(page, restaurant):
    page.goto(f"/party?id={restaurant.join('Ortega', 4)}")
    for name in ("11", "12", "21", "31"):
        page.locator(f"[name=tables][value='{name}']").set_checked(name in ("11", "12"))

    restaurant.do("party.ready", party=restaurant.join("Kim"), tables=["12"])
    expect(page.locator("details [value='12']")).to_be_checked()
    tap(page, "Ready")

    expect(page.locator("#toast.bad")).to_contain_text("Table 12 is held for Kim")
    assert restaurant.party("ortega").stage == "waiting"


def test_the_last_size_touched_counts_and_a_squeeze_is_asked_about(page, restaurant):
    page.goto("/add?table=1")
    page.get_by_label("A larger party").fill("12")
    page.get_by_label("4", exact=True).check()

    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda question: question.dismiss())
        tap(page, "Seat them at 1")
    assert "2 seats, and Walk-in is a party of 4" in asked.value.message
    assert not restaurant.board.seated
    page.once("dialog", lambda question: question.accept())
    tap(page, "Seat them at 1")

    page.wait_for_url("**/floor")
    assert restaurant.board.seated[0].size == 4


def test_a_moved_party_has_only_the_new_table(page, restaurant):
    page.goto(f"/party?id={restaurant.join('Ortega', tables=['1'])}")
    restaurant.wait(minutes=70)

    page.locator("[name=tables][value='2']").check()
    tap(page, "Move there")

    until(lambda: restaurant.party("ortega").tables == ("2",))
    expect(page.locator("[name=tables]:checked")).to_have_count(0)
    page.goto("/floor")
    expect(page.locator(".plan [data-key='2']")).to_contain_text("70 min")


def test_a_manager_rewords_a_text_corrects_a_slip_and_shares_the_plan(chromium, restaurant):
    with phone_of(chromium, restaurant, "Morgan") as page:
        page.goto("/settings/wording/ready")
        for words in ("Come in!", "Come on in!"):
            page.get_by_label("English").fill(words)
            tap(page, "Save")
            expect(page.locator("#toast")).to_have_text("Saved, and in effect now.")
        assert restaurant.site.wording["en"]["ready"] == "Come on in!"

        page.goto("/settings/house")
        page.get_by_label("Grace period").first.fill("500")
        tap(page.locator("#topic"), "Save")
        expect(page.locator("label:has([name=grace_minutes]) .mistake")).to_contain_text("most 120")

        page.goto("/settings/floor")
        page.get_by_role("button", name="Table 31").tap()
        page.get_by_label("Name", exact=True).fill("Round")
        text = restaurant.site_path.read_text()
        restaurant.site_path.write_text(text.replace("seats = 6", "seats = 8"))
        restaurant.wait(seconds=3)
        with page.expect_navigation():
            tap(page, "Save")
    assert restaurant.site.table["Round"].seats == 8


def test_a_manager_imports_with_a_wrong_mapping_undoes_it_and_puts_it_right(chromium, restaurant):
    rows = b"Guest,Heads,Tbl,When,Misc\nChen,2,11,2027-01-09 19:00,Son has a nut allergy\n"

    def open_the_file():
        page.get_by_text("Import a file").tap()
        file = {"name": "export.csv", "mimeType": "text/csv", "buffer": rows}
        page.locator("[type=file]").set_input_files(file)
        tap(page, "Check the file")

    def say(heading, meaning):
        with page.expect_response(lambda reply: reply.request.method == "POST"):
            page.get_by_label(heading, exact=True).select_option(label=meaning)
        expect(page.locator("[aria-busy]")).to_have_count(0)

    def booked():
        return [(each.size, each.tables) for each in restaurant.hub.house.reservations]

    with phone_of(chromium, restaurant, "Morgan") as page:
        page.goto("/reservations")
        open_the_file()
        expect(page.get_by_text("Say what the columns mean.")).to_be_visible()
        say("Tbl", "Party size")
        expect(page.get_by_text("Chen (11)")).to_be_visible()
        assert booked() == []
        tap(page, "Import")
        expect(page.get_by_role("heading", name="Imported")).to_be_visible()
        assert booked() == [(11, ())]

        tap(page, "Undo this import")
        expect(page.get_by_text("No reservations")).to_be_visible()
        assert booked() == []

        open_the_file()
        expect(page.get_by_text("As chosen before")).to_be_visible()
        say("Heads", "Party size")
        say("Tbl", "Table")
        expect(page.get_by_text("Allergy: Son has a nut allergy")).to_be_visible()
        tap(page, "Import")
        follow(page, "Done")
        expect(page.get_by_text("Chen", exact=True)).to_be_visible()
        assert booked() == [(2, ("11",))]
