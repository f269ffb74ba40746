"""The server's half of `static/live.js`: polls by board version, and forms sent by script.

A poll is answered at once, never held open, so the number of open phones does not decide the
number of threads.
"""

import logging

from flask import Response, get_flashed_messages, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from appliance.web.forms import came_from
from appliance.web.hub import Questioned, Refused
from appliance.web.office import board, office
from broker.logs import log_failure
from broker.spreadsheet import MAX_FILE_BYTES

REDRAW_SECONDS = 20
"""Minutes waited go up even while the board stands still."""

log = logging.getLogger(__name__)


def edition() -> str:
    """Changes whenever a page drawn now could differ from one drawn before."""
    tick = int(office().clock().timestamp()) // REDRAW_SECONDS
    return f"{board().version}.{tick}.{office().hub.online:d}"


def answer_poll() -> ResponseReturnValue | None:
    """Most polls end here, with nothing drawn."""
    seen = request.headers.get("X-Edition")
    return ("", 204) if seen and request.method == "GET" and seen == edition() else None


def redirect_by_script(response: Response) -> Response:
    """The script goes there by itself, so that staying on a page keeps its place."""
    if _by_script() and response.status_code in (302, 303):
        return jsonify(
            location=response.location, message=" ".join(map(str, get_flashed_messages()))
        )
    return response


def refused(error: Exception) -> ResponseReturnValue:
    if isinstance(error, Questioned) and _by_script():
        return jsonify(reason=str(error), question=True), 409
    if isinstance(error, Questioned):
        return render_template("question.html", question=str(error), back=came_from()), 409
    if isinstance(error, Refused) and error.field and _by_script():
        return jsonify(reason=str(error), field=error.field), 409
    return _trouble("That was not done", str(error), 409)


def hub_away(error: Exception) -> ResponseReturnValue:
    if request.method == "POST":
        advice = "It may not have been saved. Trying again is safe: it will count once."
        return _trouble("The hub did not answer", f"The hub did not answer. {advice}", 503)
    return _trouble("Waiting for the hub", "This page will carry on as soon as it is back.", 503)


def http_error(error: HTTPException) -> ResponseReturnValue:
    reason = error.description or error.name
    if reason == NotFound.description:
        reason = "There is no such page."
    elif isinstance(error, RequestEntityTooLarge):
        reason = f"That is too large: the limit is {MAX_FILE_BYTES // 1_000_000} MB."
    return _trouble(error.name, reason, error.code or 500)


def failure(error: Exception) -> ResponseReturnValue:
    """Flask's own handler would log the address and the error's words, which may name a guest."""
    log_failure(log, f"The page {request.endpoint} failed", error)
    return _trouble("Something went wrong", "Something went wrong. The log says where.", 500)


def _by_script() -> bool:
    return "X-Live" in request.headers


def _trouble(title: str, reason: str, status: int) -> ResponseReturnValue:
    if _by_script():
        return jsonify(reason=reason), status
    return render_template("trouble.html", title=title, reason=reason, status=status), status
