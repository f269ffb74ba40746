import pytest

from appliance.wording.catalogue import defaults

STRANGER = "+13125550777"
REQUIRED = {
    "en": ("frequency varies", "data rates may apply", "HELP", "STOP"),
    "es": ("recuencia va", "Pueden aplicarse", "HELP", "STOP"),
}
WHERE_A_GUEST_AGREES = (
    *("page_consent", "page_standby_consent", "page_marketing_consent", "poster_consent"),
    *("consent_visit", "ask_mobile", "marketing_offer", "marketing_on", "opted_in"),
    *("confirmation_how", "standby_confirmation"),
)


@pytest.mark.parametrize("language", REQUIRED)
def test_every_notice_gives_frequency_rates_help_and_stop(language):
    lacking = [
        (key, words)
        for key in WHERE_A_GUEST_AGREES
        for words in REQUIRED[language]
        if words not in defaults()[key][language]
    ]

    assert lacking == []


@pytest.mark.parametrize("texts", [["JOIN"], ["join door"], ["START"], ["STOP", "START"]])
def test_an_opt_in_keyword_is_answered_with_the_opt_in_message(evening, texts):
    for text in texts:
        evening.text(STRANGER, text)

    reply = evening.texts(STRANGER, "reply")[-1].body
    assert "opted in to waitlist texts from Juniper" in reply
    assert all(words in reply for words in REQUIRED["en"])
