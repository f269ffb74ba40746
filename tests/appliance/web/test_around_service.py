MARKUP = "<b>No halibut</b>"


def test_a_server_reads_the_hosts_note_as_text_and_cannot_close_the_night(restaurant, host, server):
    host.submit("/sheet", "Add the note", words=MARKUP)

    sheet = server.read("/sheet")

    assert "&lt;b&gt;No halibut" in sheet and MARKUP not in sheet
    assert "Add the note" not in sheet
    assert server.client.get("/close").status_code == 403


def test_a_host_tags_a_guest_and_has_their_allergy_remembered(restaurant, host, manager):
    restaurant.join("Ortega", mobile="3125550777", allergy="sesame")
    page = "/guest/13125550777"
    assert page in host.read("/party?id=ortega")

    host.submit(page, "Wine lover")
    host.submit(page, "Remember")
    host.submit(page, "Save", tag="Oboist", notes="Likes the window")

    guest = restaurant.hub.house.guests["+13125550777"]
    assert (guest.tags, guest.notes) == (("Wine lover", "Oboist"), "Likes the window")
    assert "Remembered allergy: sesame" in manager.read("/guests/13125550777")


def test_a_manager_rings_back_a_poor_rating(restaurant, manager):
    mobile = "+13125550777"
    restaurant.join("Ortega", mobile=mobile, tables=["1"], marketing=True)
    restaurant.do("table.release", table="1")
    restaurant.wait(hours=16)
    restaurant.text(mobile, "2, cold soup")
    assert f'href="tel:{mobile}"' in manager.read("/ring-back")

    manager.submit("/ring-back", "I rang them")

    assert "Nobody to ring" in manager.read("/ring-back")
    assert "Morgan rang back" in manager.read("/guest/13125550777")


def test_the_night_is_closed_from_a_phone(restaurant, host):
    restaurant.join("Adams", tables=["1"])
    assert "1 party still seated" in host.read("/close")

    host.submit("/close", "Close the night", sure="true")

    assert "The night is closed" in host.read("/close")
    assert not restaurant.board.seated


def test_a_remembered_allergy_is_confirmed_on_the_partys_page(restaurant, host):
    restaurant.join("Ortega", mobile="3125550777", allergy="sesame", tables=["1"])
    restaurant.do("allergy.remember", party="ortega")
    restaurant.do("table.release", table="1")
    restaurant.join("Again", mobile="3125550777")

    host.submit("/party?id=again", "Not tonight")

    assert restaurant.party("again").allergy == ""


def test_the_number_in_a_complaint_reads_forwards_after_an_arabic_name(restaurant, host):
    restaurant.join("محمد", mobile="3125550777")
    restaurant.text("+13125550777", "terrible service, get me a manager")
    assert "محمد\u200e, (312) 555-0777" in host.read("/alerts")
