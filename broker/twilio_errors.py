"""The Twilio error codes that are the restaurant's to mend, whichever guest is being texted."""

from typing import NamedTuple


class Trouble(NamedTuple):
    cause: str
    fix: str


SUSPENDED = Trouble(
    "The Twilio account is suspended", "Check its balance, and Twilio's emails, in its console"
)
TRIAL = Trouble(
    "The Twilio account is a trial, which cannot text guests", "Upgrade it in the Twilio console"
)

ACCOUNT_TROUBLE = {
    **dict.fromkeys((10001, 20005, 20403, 30002, 90010), SUSPENDED),
    **dict.fromkeys((21608, 572006), TRIAL),
    21606: Trouble("Our number cannot send from this account", "Check it in the Twilio console"),
    30032: Trouble("Our toll-free number is not verified", "Verify it in the Twilio console"),
    30034: Trouble("Our number is not registered for texting", "Complete its 10DLC registration"),
}
