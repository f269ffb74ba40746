"""The privacy policy and the texting terms, which carriers want linked from every form."""

from http import HTTPStatus

from flask import Blueprint, abort, redirect, render_template
from flask.typing import ResponseReturnValue

from broker.settings.cloudlink import NoticeKind
from cloudlink.desk import desk
from cloudlink.pages import speech

pages = Blueprint("notices", __name__)


@pages.get(f"/<any({','.join(NoticeKind)}):kind>")
def notice(kind: str) -> ResponseReturnValue:
    shown = desk().settings.notices.get(speech.language(), {}).get(NoticeKind(kind))
    if shown is None:
        abort(HTTPStatus.NOT_FOUND)
    if shown.own_page:
        return redirect(shown.own_page)
    return render_template("notice.html", notice=shown)
