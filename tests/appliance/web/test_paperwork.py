PAGES = "/settings/paperwork"


def test_a_manager_gets_posters_for_the_number_that_they_type(manager):
    assert "QR posters" in manager.read(PAGES)
    assert "text JOIN to (312) 555-0100" in manager.read(f"{PAGES}/posters?number=312.555.0100")
    assert "Kitchen told" in manager.read(f"{PAGES}/sheets")
    assert "We do not sell or share your number" in manager.read(f"{PAGES}/privacy.html")


def test_posters_with_no_address_and_no_number_are_refused_with_the_cause(manager):
    refusal = manager.client.get(f"{PAGES}/posters")

    assert refusal.status_code == 409
    assert "the number that guests text" in refusal.text
