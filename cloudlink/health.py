"""What cloudlink checks about itself, for the board and `hoststand doctor`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

import requests

from broker.outside import bounded_session
from broker.presence import Check
from broker.twilio_errors import ACCOUNT_TROUBLE, Trouble
from cloudlink import paths
from cloudlink.texts.gateway import BadCredentials, GatewayError, Rejected
from cloudlink.texts.journal import Journal
from cloudlink.texts.outbound import Refusals
from cloudlink.texts.twilio_gateway import TIMEOUT_SECONDS, Number, TwilioGateway

ACCOUNT = "Twilio account"
NUMBER = "Twilio number"
SAMPLE_HOST = "demo.twilio.com"
FILTERED = 30007
MAX_OLD_COPIES = 5
MAX_PROOF_BYTES = 64_000
SHOWN_FOR_SECONDS = 120
HELD_UP_SECONDS = 90
FAILURES_THAT_ARE_OURS = 3

NO_ACCOUNT = Check(
    name=ACCOUNT,
    ok=False,
    detail="Texting is not set up, so guests must be called",
    fix="Give the account SID, auth token and number in the staff web, under Settings, Texting",
)

_FILTERING = Trouble(
    "Carriers are filtering the restaurant's texts",
    "Check that the wording and the public address match the 10DLC registration",
)
_COUNTRY_NOT_ENABLED = {
    21408: Trouble("Texts to that country are not enabled", "Allow it in Twilio's geo permissions")
}


def check_twilio(gateway: TwilioGateway, public_url: str | None, repair: bool) -> list[Check]:
    """Check the credentials and the number. With `repair`, point the number here if it is free."""
    try:
        number = gateway.number()
        if number is not None and repair and (wanted := _pointed(number, public_url)) != number:
            gateway.point_number(wanted)
            number = wanted
        trouble = gateway.account_trouble()
    except BadCredentials as error:
        fix = "Copy the account SID and auth token from the Twilio console. "
        fix += "If they are right, see whether the account is suspended"
        return [Check(name=ACCOUNT, ok=False, detail=str(error), fix=fix)]
    except Rejected as error:
        fix = (error.trouble or _unexplained(error.code)).fix
        return [Check(name=ACCOUNT, ok=False, detail=str(error), fix=fix)]
    except GatewayError as error:
        fix = "Check the internet connection"
        return [Check(name=ACCOUNT, ok=False, detail=str(error), fix=fix)]
    cause, fix = trouble or ("", "")
    return [
        Check(name=ACCOUNT, ok=not trouble, detail=cause, fix=fix),
        _check_number(number, public_url),
    ]


def check_public_address(public_url: str, proof: str) -> Check:
    """Fetch our own page from outside. `proof` tells it from whatever else may answer there."""
    url = public_url.rstrip("/") + paths.ALIVE
    try:
        with bounded_session(TIMEOUT_SECONDS, MAX_PROOF_BYTES) as session:
            response = session.get(url, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True)
            with response:
                reached = next(response.iter_content(MAX_PROOF_BYTES), b"") == proof.encode()
    except requests.RequestException:
        reached = False
    if reached:
        return Check(name="Public address", ok=True)
    return Check(
        name="Public address",
        ok=False,
        detail="It does not lead here, so guests' links and calls will fail. Texts still work.",
        fix="Check that the tunnel is running and delivers to the port under [cloudlink]",
    )


def check_delivery(recent_codes: Sequence[int | None], refusals: Refusals | None = None) -> Check:
    """One filtered or refused text may be that guest's own case. Three in a row are not."""
    refused, code = refusals or Refusals()
    if code in ACCOUNT_TROUBLE or refused >= FAILURES_THAT_ARE_OURS:
        cause, fix = (ACCOUNT_TROUBLE | _COUNTRY_NOT_ENABLED).get(code) or _unexplained(code)
        lost = "The last text was" if refused == 1 else f"The last {refused} texts were"
        detail = f"{cause} (error {code}). {lost} refused."
        return Check(name="Text delivery", ok=False, detail=detail, fix=fix)
    code = (recent_codes[-1] if recent_codes else None) or 0
    filtering = list(recent_codes).count(FILTERED) >= FAILURES_THAT_ARE_OURS and code == FILTERED
    cause, fix = _FILTERING if filtering else ACCOUNT_TROUBLE.get(code, ("", ""))
    detail = cause and f"{cause} (error {code})"
    return Check(name="Text delivery", ok=not cause, detail=detail, fix=fix)


def _unexplained(code: int) -> Trouble:
    return Trouble("Twilio is refusing our texts", f"See twilio.com/docs/api/errors/{code}")


def check_journal(journal: Journal) -> Check:
    fix = "Free some space on the appliance's disk" if journal.problem else ""
    return Check(name="Text journal", ok=not journal.problem, detail=journal.problem, fix=fix)


def check_timing(old_copies: int) -> list[Check]:
    if old_copies < MAX_OLD_COPIES:
        return []
    detail = "No text is going out: each one reaches cloudlink too late to be trusted"
    fix = "Run cloudlink on the hub's machine, or set both clocks from the network"
    return [Check(name="Text timing", ok=False, detail=detail, fix=fix)]


def check_sending(seconds_since_unanswered: float) -> list[Check]:
    if seconds_since_unanswered > SHOWN_FOR_SECONDS:
        return []
    detail = "Twilio is slow to answer, so texts are held up"
    fix = "Call guests whose text has not gone. Check the internet, and status.twilio.com"
    return [Check(name="Sending texts", ok=False, detail=detail, fix=fix)]


def check_crowding(seconds_since_crowded: float) -> list[Check]:
    if seconds_since_crowded > SHOWN_FOR_SECONDS:
        return []
    detail = "Far more connections than guests would make. The slowest are being dropped"
    fix = "If it lasts, turn on the tunnel’s own protection against floods"
    return [Check(name="Guest pages", ok=False, detail=detail, fix=fix)]


def check_progress(seconds_in_one_step: Mapping[str, float]) -> list[Check]:
    stuck = [name for name, seconds in seconds_in_one_step.items() if seconds > HELD_UP_SECONDS]
    if not stuck:
        return []
    fix = "It restarts by itself within a few minutes"
    return [Check(name="Cloudlink", ok=False, detail=f"Held up: {', '.join(stuck)}", fix=fix)]


def cannot_listen(error: Exception) -> Check:
    return Check(
        name="Guest pages",
        ok=False,
        detail=f"Cloudlink cannot open its port: {getattr(error, 'strerror', None) or error}",
        fix="Choose another `listen` or `port` under [cloudlink]",
    )


def _wanted_url(public_url: str | None, path: str) -> str:
    return public_url.rstrip("/") + path if public_url else ""


def _pointed(number: Number, public_url: str | None) -> Number:
    """A URL that someone else set, such as call forwarding, is left alone."""

    def point(current: str, path: str) -> str:
        free = not current or _is_sample(current) or current.endswith(path)
        return _wanted_url(public_url, path) if free else current

    return replace(
        number,
        sms_url=point(number.sms_url, paths.TEXT),
        voice_url=point(number.voice_url, paths.CALL),
    )


def _is_sample(url: str) -> bool:
    return urlsplit(url).hostname == SAMPLE_HOST


def _check_number(number: Number | None, public_url: str | None) -> Check:
    def trouble(detail: str, fix: str) -> Check:
        return Check(name=NUMBER, ok=False, detail=detail, fix=fix)

    def set_url(kind: str, path: str) -> str:
        wanted = _wanted_url(public_url, path)
        change = f"set the number's {kind} URL to {wanted}" if wanted else f"clear its {kind} URL"
        return f"In the Twilio console, {change}"

    if number is None:
        return trouble("It is not on this account", "Correct it under Settings, Texting")
    if not number.can_text:
        return trouble("It cannot send texts", "Buy a number with SMS in the Twilio console")
    if _is_sample(number.sms_url):
        detail = "Every guest who texts also gets Twilio's sample reply"
        return trouble(detail, set_url("messaging", paths.TEXT))
    if _is_sample(number.voice_url):
        return trouble("Callers hear Twilio's sample greeting", set_url("voice", paths.CALL))

    # Replies are polled wherever they are also sent, and calls may be forwarded on purpose.
    notes = []
    if number.sms_url not in ("", _wanted_url(public_url, paths.TEXT)):
        notes.append("Guests' texts also go to another application.")
    if not public_url or number.voice_url != _wanted_url(public_url, paths.CALL):
        notes.append("Calls are not answered here.")
    return Check(name=NUMBER, ok=True, detail=" ".join(notes))
