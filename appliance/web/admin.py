"""Asking root for what the staff web cannot do itself, and keeping secrets off plain HTTP."""

from functools import wraps
from urllib.parse import urlsplit

from flask import abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

from appliance.web.hub import Refused
from appliance.web.signin import P, View
from broker.admin import Reply, Request


def is_installed() -> bool:
    return current_app.extensions["admin"] is not None


def ask_root(asked: Request) -> Reply:
    if not is_installed():
        raise Refused("Only an installed stand can do that. Here, edit the credential files.")
    reply: Reply = current_app.extensions["admin"](asked)
    if reply.refusal:
        raise Refused(f"{reply.refusal.rstrip('.')}.")
    return reply


def encrypted(view: View[P]) -> View[P]:
    """For a page that takes or shows a secret. Its form is never drawn over plain HTTP.

    Whatever comes from this machine came through stunnel, or never crossed a network.
    """

    @wraps(view)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> ResponseReturnValue:
        if request.remote_addr in ("127.0.0.1", "::1"):
            return view(*args, **kwargs)
        if request.method != "GET" or not is_installed():
            abort(403, "This handles secrets, so it needs HTTPS or the stand’s own browser.")
        return redirect(f"https://{urlsplit(request.url).hostname}{request.path}")

    return guarded
