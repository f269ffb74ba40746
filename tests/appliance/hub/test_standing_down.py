from broker import topics
from tests.appliance.hub.test_hub import stand as stand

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
