import pytest

from tests.support.evening import PAGERS, Evening, Refusal, site_text


@pytest.fixture
def evening():
    return Evening(site_text(PAGERS))


def rung(evening):
    return [page.pager for page in evening.happened("page.sent")]


def fail_the_page(evening, problem="the transmitter is off"):
    evening.do("page.failed", job=evening.happened("page.queued")[-1].job, problem=problem)


def test_with_no_mobile_and_no_internet_ready_pages_and_the_nudge_pages_again(evening):
    evening.link_down()
    ortega = evening.join("Ortega", mobile=None, pager=12)
    assert not evening.board().queue[0].call_them

    evening.ready(ortega, "1")
    assert (evening.stage(ortega), rung(evening)) == ("notified", [12])
    assert not evening.happened("alert.raised", kind="call_them")

    evening.wait(minutes=5)
    assert rung(evening) == [12, 12]


def test_the_clock_waits_for_the_transmitter_and_the_host_hears_at_once_if_it_refuses(evening):
    evening.replay.transmitter_works = False
    ortega = evening.join("Ortega", mobile=None, pager=12)
    evening.ready(ortega, "1")
    fail_the_page(evening)

    (alert,) = evening.alerts("call_them")
    assert "Pager 12 was not paged: the transmitter is off" in alert.message
    evening.wait(minutes=30)
    assert evening.stage(ortega) == "table_ready"

    evening.replay.transmitter_works = True
    evening.do(**alert.actions[1].command)
    assert (evening.stage(ortega), evening.alerts("call_them")) == ("notified", [])


def test_a_transmitter_that_says_nothing_is_given_ten_seconds(evening):
    evening.replay.transmitter_works = False
    evening.ready(evening.join("Ortega", mobile=None, pager=12), "1")

    evening.wait(seconds=10)

    assert "has not answered" in evening.board().queue[0].call_them


def test_a_failed_page_is_shown_even_though_the_text_went(evening):
    evening.replay.transmitter_works = False
    ortega = evening.join("Ortega", pager=12)
    evening.ready(ortega, "1")
    fail_the_page(evening)

    assert evening.stage(ortega) == "notified"
    assert evening.alerts("page_failed")[0].urgent


def test_a_guest_with_both_gets_both_and_counts_as_told_once(evening):
    ortega = evening.join("Ortega", pager=12)
    evening.ready(ortega, "1")

    assert "ready" in evening.kinds_sent(ortega) and rung(evening) == [12]
    assert "notified_once" in evening.board().queue[0].badges
    evening.wait(minutes=10)
    assert evening.stage(ortega) == "no_show"


@pytest.mark.parametrize("mobile", [None, "+13125550142"])
def test_a_page_alone_makes_nobody_a_no_show_since_it_may_not_have_been_heard(evening, mobile):
    ortega = evening.join("Ortega", mobile=mobile, pager=12)
    evening.ready(ortega, "1")
    if mobile:
        evening.do("text.failed", to=mobile, code=30006)

    evening.wait(minutes=10)

    assert evening.stage(ortega) == "notified"
    assert "pager 12 may have been out of range" in evening.alerts("grace_over")[0].message


def test_a_text_that_an_outage_held_up_leaves_them_time_to_come(evening):
    ortega = evening.join("Ortega", pager=12)
    evening.link_down()
    evening.ready(ortega, "1")
    evening.wait(minutes=9, seconds=30)
    evening.link_up()

    evening.wait(minutes=4)
    assert "ready" in evening.kinds_sent(ortega) and evening.stage(ortega) == "notified"
    evening.wait(minutes=2)
    assert evening.stage(ortega) == "no_show"


def test_correcting_the_number_pages_the_right_one_and_starts_the_clock_afresh(evening):
    ortega = evening.join("Ortega", mobile=None, pager=12)
    evening.ready(ortega, "1")
    evening.wait(minutes=4)

    evening.do("party.pager", party=ortega, pager=21)

    assert rung(evening) == [12, 21]
    assert evening.party(ortega).notified_at == evening.now


def test_a_guest_who_brings_their_flashing_pager_to_the_stand_has_been_told(evening):
    ortega = evening.join("Ortega", mobile=None, pager=12)
    evening.ready(ortega, "1")

    evening.do("party.pager", party=ortega)

    assert (evening.stage(ortega), evening.alerts()) == ("notified", [])


def test_a_page_that_is_no_longer_true_never_goes(evening):
    evening.replay.transmitter_works = False
    evening.ready(evening.join("Ortega", mobile=None, pager=12), "1")
    evening.undo()
    evening.replay.transmitter_works = True

    evening.wait(minutes=1)

    assert (rung(evening), evening.alerts()) == ([], [])


@pytest.mark.parametrize("reached_by", [{}, {"mobile": None}])
def test_undoing_a_change_of_pager_leaves_them_told_and_their_clock_running(evening, reached_by):
    ortega = evening.join("Ortega", pager=12, **reached_by)
    evening.ready(ortega, "1")
    party = evening.party(ortega)
    before = (party.stage, party.told_by, party.grace_ends)
    evening.wait(minutes=1)

    evening.do("party.pager", party=ortega, pager=13)
    evening.undo()

    assert (party.stage, party.told_by, party.grace_ends) == before
    assert rung(evening) == [12, 13] and not evening.alerts("call_them")


def test_a_ready_text_to_a_number_that_is_undone_has_told_nobody(evening):
    ortega = evening.join("Ortega", pager=12, mobile=None)
    evening.ready(ortega, "1")

    evening.do("party.edit", party=ortega, mobile="3125550171")
    evening.undo()

    assert evening.party(ortega).told_by == ("pager",)


def test_undoing_ready_says_that_the_pager_has_gone_off(evening):
    evening.ready(evening.join("Ortega", mobile=None, pager=12), "1")
    evening.undo()

    assert "Pager 12 has already gone off" in evening.alerts("paged_early")[0].message


@pytest.mark.parametrize(
    ("pager", "why"), [(12, "out with Ortega"), (31, "up to 30"), (0, "pager"), (True, "number")]
)
def test_a_pager_that_is_out_or_does_not_exist_is_refused(evening, pager, why):
    evening.join("Ortega", pager=12)

    with pytest.raises(Refusal, match=why):
        evening.join("Chen", pager=pager)
    assert len(evening.board().queue) == 1


def test_a_house_with_no_transmitter_gives_out_no_pagers():
    with pytest.raises(Refusal, match="not set up"):
        Evening().join("Ortega", pager=12)


def test_seating_asks_for_the_pager_back_and_it_is_out_until_then(evening):
    evening.seat(evening.join("Ortega", pager=12), "1")
    assert evening.board().undo[0].label == "Seated Ortega at 1: take pager 12 back"
    with pytest.raises(Refusal, match="has not come back from Ortega"):
        evening.join("Chen", pager=12, sure=False)

    evening.do(**evening.alerts("pager_out")[0].actions[0].command, id="back")
    evening.join("Chen", pager=12, sure=False)

    assert not evening.alerts("pager_out")
    with pytest.raises(Refusal, match="given out again"):
        evening.do("undo", action="back")


def test_resend_names_the_real_reason_why_no_text_can_go(evening):
    ortega = evening.join("Ortega")
    evening.ready(ortega, "1")
    evening.do("link.down", problem="Twilio refuses the account", internet_works=True)

    with pytest.raises(Refusal, match="Texting is down, so no text can go"):
        evening.do("party.resend", party=ortega)


@pytest.mark.parametrize("mistake", ["party.remove", "party.leave", "party.seat", "party.unready"])
@pytest.mark.parametrize("minutes", [0, 20])
@pytest.mark.parametrize("reached_by", [{"pager": 12, "mobile": None}, {"pager": 12}, {}])
def test_a_party_that_an_undo_makes_ready_again_is_told_or_the_host_is_asked_to(
    evening, mistake, minutes, reached_by, monkeypatch
):
    ortega = evening.join("Ortega", **reached_by)
    with monkeypatch.context() as nothing_goes:
        nothing_goes.setattr(evening.replay, "_deliver", lambda until: None)
        evening.ready(ortega, "1")
        evening.do(mistake, party=ortega)
    evening.wait(minutes=minutes)

    evening.undo()
    assert rung(evening) == [12] * ("pager" in reached_by)

    evening.wait(minutes=1)
    assert evening.stage(ortega) == "notified" or evening.board().queue[0].call_them
