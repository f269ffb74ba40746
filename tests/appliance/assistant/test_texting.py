from datetime import timedelta

import pytest

from appliance.waitlist.stages import line, party_with, position
from appliance.wording.catalogue import defaults
from broker.messages.vocabulary import Stage
from broker.segments import in_gsm_if_possible, is_gsm
from tests.support.evening import FRIDAY_AT_SEVEN, Evening

STRANGER = "+13125550777"


def says(evening, who, *messages):
    """Returns our reply to the last of them, or None."""
    for message in messages:
        before = len(evening.texts(who, "reply"))
        evening.text(who, message)
    replies = evening.texts(who, "reply")[before:]
    return replies[-1].body if replies else None


def test_a_guest_joins_from_a_qr_code_by_text_alone(busy):
    assert "automatic" in says(busy, STRANGER, "JOIN pavement")
    assert party_with(busy.house, STRANGER, Stage.INQUIRY)
    assert "name" in says(busy, STRANGER, "4")

    busy.text(STRANGER, "Hope")

    party = party_with(busy.house, STRANGER)
    assert (party.name, party.size, party.source, party.placement) == ("Hope", 4, "qr", "pavement")
    assert len(busy.texts(STRANGER, "confirmation")) == 1


def test_only_what_is_missing_is_asked_for(busy):
    assert says(busy, STRANGER, "Ortega, party of 4") is None
    assert party_with(busy.house, STRANGER).name == "Ortega"


def test_a_question_in_the_middle_of_joining_is_answered_and_is_not_a_name(busy):
    assert "10:00 pm" in says(busy, STRANGER, "table for 2", "what time do you close")
    busy.text(STRANGER, "Kim")
    assert party_with(busy.house, STRANGER).name == "Kim"


def test_an_inquiry_that_thinks_better_of_it_leaves_nothing_behind(busy):
    says(busy, STRANGER, "table for 2", "never mind")
    assert party_with(busy.house, STRANGER, *Stage) is None


def test_a_stranger_hears_the_wait_for_their_size_and_can_join(busy):
    assert "45 minutes" in says(busy, STRANGER, "how long is the wait?", "2")
    assert not line(busy.house)
    says(busy, STRANGER, "yes", "Bill")
    assert party_with(busy.house, STRANGER).size == 2


def test_a_guest_who_writes_in_spanish_is_answered_in_spanish(busy):
    says(busy, STRANGER, "Hola, mesa para dos por favor", "me llamo Inés")
    assert "SALIR" in busy.texts(STRANGER, "confirmation")[0].body


def test_an_allergy_given_by_text_alone_reaches_the_kitchen_word_for_word(busy):
    assert "name" in says(busy, STRANGER, "table for 2, my son has a NUT allergy")
    busy.text(STRANGER, "Dana")
    busy.release("1")
    busy.seat(party_with(busy.house, STRANGER).id, "1")

    assert busy.texts(STRANGER, "confirmation")
    assert "my son has a NUT allergy" in busy.happened("ticket.queued")[-1].text


def test_an_allergy_texted_before_the_host_adds_them_goes_with_them(busy):
    busy.text(STRANGER, "do you cater for coeliacs?")
    dana = busy.join("Dana", mobile=STRANGER)
    assert "coeliacs" in busy.party(dana).allergy


def test_one_word_answers_our_question_about_allergies(busy):
    ortega = busy.join("Ortega")
    busy.wait(minutes=3)
    busy.text(ortega, "eggs")
    assert busy.party(ortega).allergy == "eggs"


def test_no_allergies_flags_nobody(busy):
    ortega = busy.join("Ortega")
    busy.wait(minutes=3)
    busy.text(ortega, "No allergies, but it's her birthday")

    party = busy.party(ortega)
    assert (party.allergy, party.occasion, party.preferences_given) == ("", "Birthday", True)
    assert not busy.alerts("escalation")


def test_how_long_gives_the_estimate_and_the_place(busy):
    busy.join("First")
    reply = says(busy, busy.join("Ortega"), "how much longer?")
    assert "number 2" in reply
    assert "90 min" in reply


def test_the_assistant_never_says_that_a_table_is_ready(busy):
    ortega = busy.join("Ortega")
    busy.release("1")
    busy.ready(ortega, "1")
    assert "ready" not in says(busy, ortega, "is our table ready yet?")


def test_the_bar_is_recorded_only_when_they_say_it_will_do(busy_with_a_bar):
    evening = busy_with_a_bar
    ortega = evening.join("Ortega")
    assert "has room" in says(evening, ortega, "is there room at the bar?")
    assert not evening.party(ortega).bar_ok
    evening.text(ortega, "yes")
    assert evening.party(ortega).bar_ok


@pytest.mark.parametrize(("text", "size"), [("we're 4 now not 2", 4), ("one more joining us", 3)])
def test_a_new_size_is_confirmed_and_quoted_again(busy, text, size):
    ortega = busy.join("Ortega")
    reply = says(busy, ortega, text)
    assert busy.party(ortega).size == size
    assert f"party of {size}" in reply
    assert f"{busy.party(ortega).quote_minutes} min" in reply


def test_growing_to_six_goes_to_the_host(busy):
    ortega = busy.join("Ortega")
    assert "host" in says(busy, ortega, "make it 6")
    assert busy.alerts("quote_needed")


def test_a_bare_number_changes_nothing_and_goes_to_the_host(busy):
    ortega = busy.join("Ortega")
    busy.text(ortega, "9")
    assert (busy.party(ortega).size, busy.stage(ortega)) == (2, Stage.WAITING)
    assert busy.board().threads[0].unanswered


def test_a_late_guest_moves_back_one_place(busy):
    ortega, _, _ = (busy.join(name) for name in ("Ortega", "Second", "Third"))
    assert "number 2" in says(busy, ortega, "running 15 min late")
    assert position(busy.house, busy.party(ortega)) == 2
    assert busy.alerts("late")


@pytest.mark.parametrize("text", ["omw", "yes", "don't cancel, we're coming"])
def test_a_guest_on_their_way_gets_three_more_minutes(busy, text):
    ortega = busy.join("Ortega")
    busy.release("1")
    busy.ready(ortega, "1")
    busy.text(ortega, text)
    busy.wait(minutes=12)
    assert busy.stage(ortega) is Stage.NOTIFIED


def test_leaving_records_the_reason_and_tells_the_host(busy):
    ortega = busy.join("Ortega")
    assert "off the list" in says(busy, ortega, "we went somewhere else, sorry")
    assert busy.party(ortega).leave_reason == "went_elsewhere"
    assert busy.alerts("left")


@pytest.mark.parametrize(("answer", "stage"), [("yes", "walked_away"), ("no", "waiting")])
def test_when_unsure_it_asks_before_taking_a_place_away(busy, answer, stage):
    ortega = busy.join("Ortega")
    assert "give up your place" in says(busy, ortega, "the wait is too long")
    assert busy.stage(ortega) is Stage.WAITING
    busy.text(ortega, answer)
    assert busy.stage(ortega) == stage


def test_a_yes_to_the_ready_text_is_not_a_yes_to_leaving(busy):
    ortega = busy.join("Ortega")
    busy.text(ortega, "the wait is too long")
    busy.release("1")
    busy.ready(ortega, "1")
    busy.text(ortega, "yes")
    assert busy.stage(ortega) is Stage.NOTIFIED


def test_a_leave_held_up_since_before_they_joined_takes_nothing_away(busy):
    ortega = busy.join("Ortega")
    busy.text(ortega, "LEAVE", sent_at=busy.now - timedelta(hours=1))
    assert busy.stage(ortega) is Stage.WAITING


def test_cancel_leaves_and_opts_out(busy):
    ortega = busy.join("Ortega")
    assert says(busy, ortega, "CANCEL") is None
    assert busy.stage(ortega) is Stage.WALKED_AWAY
    assert busy.mobile(ortega) in busy.house.opt_outs


@pytest.mark.parametrize("text", ["STOP", "please stop texting me"])
def test_opting_out_keeps_their_place(busy, text):
    ortega = busy.join("Ortega")
    assert says(busy, ortega, text) is None
    assert busy.stage(ortega) is Stage.WAITING
    assert busy.mobile(ortega) in busy.house.opt_outs


@pytest.mark.parametrize("text", ["START", "YES", "you can text me again"])
def test_they_can_opt_back_in(busy, text):
    says(busy, STRANGER, "STOP", text)
    assert STRANGER not in busy.house.opt_outs


def test_help_gives_the_number_to_call(busy):
    assert "(312) 555-0000" in says(busy, STRANGER, "HELP")


def test_thanks_gets_no_reply(busy):
    assert says(busy, busy.join("Ortega"), "thank you!") is None
    assert not busy.alerts("unanswered")


def test_hours_skip_a_closed_day(busy):
    reply = says(busy, STRANGER, "are you open monday?")
    assert "closed on Monday" in reply
    assert "Tuesday, January 12 from 5:00 pm" in reply


def test_an_escalation_gets_one_line_and_the_rest_is_still_done(busy):
    ortega = busy.join("Ortega")
    assert "manager" in says(busy, ortega, "4 of us now, one is coeliac")

    assert busy.party(ortega).size == 4
    assert busy.party(ortega).allergy == "4 of us now, one is coeliac"
    assert "one is coeliac" in busy.texts("+13125550999", "alert")[-1].body


def test_a_flagged_thread_gets_nothing_unprompted_until_a_person_clears_it(busy):
    ortega = busy.join("Ortega", quote_minutes=10)
    busy.text(ortega, "this is ridiculous, get me the manager")
    busy.text(ortega, "this is unacceptable")
    busy.text(ortega, "how long?")
    busy.wait(minutes=11)
    busy.release("1")
    busy.ready(ortega, "1")
    assert busy.kinds_sent(ortega) == ["confirmation", "reply", "reply", "ready"]
    assert "number 1 in line" in busy.texts(ortega, "reply")[-1].body

    busy.do("thread.flag", thread=busy.mobile(ortega), flagged=False)

    assert says(busy, ortega, "omw")
    assert not busy.alerts("escalation")


def test_two_robots_cannot_keep_each_other_going(busy):
    for _ in range(80):
        busy.text(STRANGER, "what are your hours")
        busy.wait(seconds=30)
    assert len(busy.texts(STRANGER)) == busy.house.site.assistant.replies_per_day


def test_a_short_code_is_understood_and_never_answered(busy):
    busy.text("22395", "Your code is 482913")
    assert busy.happened("text.understood", sender="22395")
    assert not busy.happened("text.queued")


def test_out_of_hours_a_guest_is_offered_standby_instead():
    morning = Evening(start=FRIDAY_AT_SEVEN - timedelta(hours=9))
    assert "standby" in says(morning, STRANGER, "table for 2 please")
    assert "closed" in says(morning, STRANGER, "monday")
    says(morning, STRANGER, "tomorrow", "between 7 and 8", "Kim")

    (request,) = morning.house.requests
    assert (request.size, request.date.day, request.earliest.hour) == (2, 9, 19)
    assert not morning.house.parties


def test_leaving_for_another_day_offers_standby(busy):
    ortega = busy.join("Ortega", size=3)
    assert "standby" in says(busy, ortega, "we have to cancel, can we come saturday")
    says(busy, ortega, "yes", "7ish")
    (request,) = busy.house.requests
    assert (request.name, request.size, request.date.day) == ("Ortega", 3, 9)


def test_every_sentence_can_go_in_the_gsm_alphabet():
    sentences = [
        words
        for key, languages in defaults().items()
        if not key.startswith(("page_", "phone_"))
        for words in languages.values()
    ]
    assert [words for words in sentences if not is_gsm(in_gsm_if_possible(words))] == []


@pytest.mark.parametrize("text", ["Maria", "Jose", "It's Maria"])
def test_a_name_given_in_place_of_a_size_is_kept_and_flags_nobody(busy, text):
    says(busy, STRANGER, "JOIN door", text, "3")
    assert party_with(busy.house, STRANGER).name == text.split()[-1]
    assert not busy.alerts("escalation")


def test_a_join_held_up_overnight_goes_to_the_host(busy):
    busy.text(STRANGER, "Ortega, party of 4", sent_at=busy.now - timedelta(hours=22))
    assert not line(busy.house)
    assert busy.alerts("unanswered")


def test_whoever_tells_us_wrong_number_is_not_texted_again(busy):
    ortega = busy.join("Ortega")
    assert says(busy, ortega, "Wrong number") is None
    assert busy.mobile(ortega) in busy.house.opt_outs
    assert busy.alerts("unanswered")
