"""With the internet cut: from the tablet, through a pager and the lobby screen, to a table."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.e2e.harness import SITE, Restaurant

TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
TABLET = {"viewport": {"width": 1024, "height": 768}, "has_touch": True}
WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
FITS = """() => [...document.querySelectorAll("main li, main .button, main button, figure")]
    .map((part) => part.getBoundingClientRect())
    .every((box) => box.right <= innerWidth && box.bottom <= innerHeight)"""
VIOLATIONS = """async (options) => (await axe.run(options)).violations
    .map((broken) => [broken.id, broken.nodes.map((node) => node.html)])"""


def passes(page):
    """Loading axe, and carrying back all that it found right, would cost more than the checks."""
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(Axe().axe_script)
    assert not page.evaluate(VIOLATIONS, {**WCAG_AA, "resultTypes": ["violations"]})
    assert page.evaluate(FITS)


def pair(manager, screen, kind):
    screen.goto(f"/{kind}")
    manager.get_by_label("The code that it shows").fill(screen.locator(".code").inner_text())
    manager.get_by_role("button", name="Pair", exact=True).click()
    expect(screen.locator(".code")).to_have_count(0)


def sign_in(manager):
    """Without drawing the board, where signing in leads."""
    csrf = re.search(
        'name="csrf" value="(.+?)"', manager.request.get("/sign-in?name=Morgan").text()
    )
    form = {"csrf": csrf[1], "name": "Morgan", "pin": "2222"}
    manager.request.post("/sign-in", form=form, max_redirects=0)


def test_a_guest_with_no_phone_gets_to_a_table_with_no_internet(
    tmp_path, mosquitto_installed, chromium
):
    expect.set_options(timeout=60_000)
    with Restaurant(tmp_path, f"{SITE}\n[pagers]\n") as restaurant:
        restaurant.open("hub", "web", "cloudlink", "transmitter")
        for table in restaurant.board.tables:
            restaurant.do("party.join", party=table.name, name="Early", size=2, tables=[table.name])
        manager, lobby, tablet = (
            chromium.new_page(base_url=restaurant.stack.web_url, **size)
            for size in ({}, TELEVISION, TABLET)
        )
        sign_in(manager)
        manager.goto("/settings/screens")
        pair(manager, lobby, "lobby")
        tablet.clock.install()
        pair(manager, tablet, "tablet")
        manager.close()
        expect(lobby.locator("figure svg")).to_be_visible()
        restaurant.twilio.online = False
        restaurant.wait(lambda: not restaurant.board.link_up, "the outage to be noticed")

        expect(tablet.locator(".waits")).to_be_visible()
        passes(tablet)
        visited = tablet.evaluate("history.length")
        tablet.get_by_role("link", name="Join the waitlist").tap()
        tablet.get_by_role("button", name="Add us to the list").tap()
        expect(tablet.get_by_label("Name")).to_have_attribute("aria-invalid", "true")
        passes(tablet)
        tablet.get_by_label("Name").fill("Maria Ortega")
        tablet.get_by_label("3", exact=True).tap()
        tablet.get_by_role("button", name="Add us to the list").tap()
        expect(tablet.locator("main")).to_contain_text("pick up a pager")
        passes(tablet)
        tablet.clock.run_for(21_000)
        expect(tablet.get_by_role("button", name="I need more time")).to_be_visible()
        tablet.clock.run_for(9_000)
        assert "Maria" not in tablet.content() and tablet.evaluate("history.length") == visited

        tablet.get_by_role("link", name="Join the waitlist").tap()
        tablet.get_by_label("Name").fill("Wanders Off")
        tablet.context.set_offline(True)
        tablet.clock.run_for(30_000)
        expect(tablet.get_by_label("Name")).to_have_count(0)
        expect(tablet.get_by_text("Please see our host")).to_be_visible()
        expect(tablet.locator(".waits")).to_be_hidden()
        tablet.context.set_offline(False)
        tablet.clock.run_for(10_000)
        expect(tablet.locator(".waits")).to_be_visible()
        tablet.close()

        party = restaurant.wait(lambda: restaurant.party("Maria Ortega")).id
        expect(lobby.locator(".waiting")).to_contain_text("Maria O.")
        restaurant.do("party.pager", party=party, pager=12)
        restaurant.do("table.release", table="12")
        restaurant.transmitter.is_on = False
        restaurant.do("party.ready", party=party, tables=["12"])
        restaurant.wait(lambda: "was not paged" in restaurant.party(party).call_them)
        assert restaurant.stage(party) == "table_ready"
        restaurant.transmitter.is_on = True
        restaurant.do("party.resend", party=party)
        restaurant.wait(lambda: restaurant.stage(party) == "notified", "the page")
        assert [page.pager for page in restaurant.transmitter.transmitted] == [12]
        for number in range(16):
            name = f"Bartholomew-{'W' * number} Smith"
            restaurant.do("party.join", party=name, name=name, size=2, quote_minutes=30)
        expect(lobby.locator(".called")).to_contain_text("Maria O.")
        expect(lobby.locator(".waiting")).to_contain_text("and 6 more")
        passes(lobby)

        restaurant.do("party.seat", party=party)
        expect(lobby.locator(".called")).to_have_count(0)
        assert any("Take pager 12 back" in alert.message for alert in restaurant.board.alerts)
        passes(lobby)

        restaurant.kill("hub")
        expect(lobby.get_by_role("alert")).to_contain_text("not up to date")
        expect(lobby.get_by_role("alert")).to_be_visible()
        lobby.close()
