from appliance.hub.health import Health, second_hub_checks
from broker import topics
from kiosk.pages.health import banner
from kiosk.stand.stand import Stand
from tests.appliance.hub.test_hub import stand as stand
from tests.support.staff_web import Restaurant

WHY = "The spare is serving. Switch this Pi off."


def test_a_hub_that_stands_down_shows_the_list_and_does_nothing(stand):
    stand.join("Ortega", quote_minutes=5)
    stand.join("Chen", 1, allergy="sesame", tables=["1"])
    stand.published.clear()

    stand.hub.stand_down(WHY)
    refusal = stand.join("Tran", 2)
    stand.clock.elapsed += 400
    stand.wait(3)

    assert (refusal.ok, refusal.retry, refusal.reason) == (False, True, f"Not saved. {WHY}")
    assert (stand.board.standing_down, [p.name for p in stand.board.queue]) == (WHY, ["Ortega"])
    assert stand.on(topics.TEXT_JOB) == stand.on(topics.TICKET_JOB) == stand.on(topics.EVENTS) == []
    assert stand.send("site.ask", "web").ok


def test_a_hub_that_resumes_makes_nobody_a_no_show_for_the_time_it_stood_down(stand):
    stand.join("Ortega")
    stand.send("party.ready", party="Ortega")
    stand.send("party.called", party="Ortega")
    stand.hub.stand_down(WHY)
    stand.clock.elapsed += 630

    stand.hub.resume()
    stand.wait(2)

    assert (stand.board.standing_down, stand.board.queue[0].stage) == ("", "notified")
    assert stand.join("Tran", 2).ok


def test_both_screens_say_why_and_name_a_second_hub(tmp_path):
    with Restaurant(tmp_path) as restaurant:
        phone, kiosk = restaurant.signed_in(), Stand(wire=None)
        kiosk.hear_hub(True)

        def on_both_screens(words):
            kiosk.hear_board(restaurant.board)
            kiosk.catch_up()
            return words in banner(kiosk).label and words in phone.read("/list")

        restaurant.hub.health = Health(lambda: second_hub_checks(["patio-pi"]))
        restaurant.wait(seconds=5)
        assert on_both_screens("Another hub is running, on patio-pi")

        restaurant.hub.stand_down(WHY)
        restaurant.hub.tick()
        assert on_both_screens(WHY)
