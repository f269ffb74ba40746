"""What every request passes through: the check against forged forms, and the headers."""

import gzip
import hmac
import secrets

from flask import Response, abort, current_app, g, request, session
from markupsafe import Markup

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "object-src 'none'"
)


def form_fields() -> Markup:
    """The hidden fields of every form that posts: whose form it is, and which drawing of it."""
    if "form_fields" not in g:
        if "csrf" not in session:
            session["csrf"] = secrets.token_urlsafe(16)
        g.form_fields = Markup(
            '<input type="hidden" name="csrf" value="{}">'
            '<input type="hidden" name="drawn" value="{}">'
        ).format(session["csrf"], secrets.token_hex(8))
    return Markup(g.form_fields)


def refuse_forged_forms() -> None:
    if request.method != "POST":
        return
    offered = request.form.get("csrf", "").encode()
    if "csrf" not in session or not hmac.compare_digest(offered, session["csrf"].encode()):
        abort(400, "This page is out of date. Reload it and try again.")


def compress(response: Response) -> Response:
    """A busy list is large, and every phone on the wifi fetches it at each change."""
    if response.mimetype == "text/html" and request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.content_encoding = "gzip"
    return response


def add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint == "tones":
        response.cache_control.max_age = current_app.config["SEND_FILE_MAX_AGE_DEFAULT"]
    elif request.endpoint != "static":
        # Pages name guests, and the phones that show them go home with the staff.
        response.headers["Cache-Control"] = "no-store"
    return response
