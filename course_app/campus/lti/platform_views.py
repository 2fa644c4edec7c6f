"""The addresses that a platform knows. Only these may be shown in a frame, and none of them uses the session.

Browsers withhold cookies from a frame. So a launch that begins in one offers a window of our own, and goes on there.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts.models import Purpose
from course_app.accounts.tokens import live_token, spend_token
from course_app.campus.lti import handshake
from course_app.campus.lti.platforms import find_platform
from course_app.platform.csrf import sent_by_other_sites
from course_app.platform.forms.refusals import Refused
from course_app.platform.security import allow_forms_to_leave, allow_framing
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import translatable

blueprint = Blueprint("lti", __name__, url_prefix="/lti", template_folder="../templates")

LOGIN_PARAMETERS = ("iss", "client_id", "login_hint", "lti_message_hint")
DEAD_LINK = translatable(
    "This registration link has been used or has expired. The operator makes another with: retrylab lti invite"
)


def opened_by_platform(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    """The reason for a refusal must show inside a frame too."""

    @wraps(view)
    def framed(**arguments: Any) -> ResponseReturnValue:
        allow_framing()
        try:
            return view(**arguments)
        except Refused as refusal:
            db.rollback()
            return render_template("lti/refused.html", message=refusal.message), 400

    return sent_by_other_sites(framed)


@blueprint.route("/login", methods=["GET", "POST"])
@opened_by_platform
def login() -> ResponseReturnValue:
    hints = {name: request.values[name] for name in LOGIN_PARAMETERS if request.values.get(name)}
    if not {"iss", "login_hint"} <= hints.keys():
        raise Refused(None, say("This address is for an LMS to open. Use the link in your course there."))
    platform = find_platform(hints["iss"], hints.get("client_id"))
    if request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame", "embed", "object"):
        allow_forms_to_leave()
        return render_template("lti/leave_frame.html", hints=hints)
    return handshake.begin(platform, hints)


@blueprint.route("/launch", methods=["GET", "POST"])
@opened_by_platform
def launch() -> ResponseReturnValue:
    """The session's cookie does not come with another site's POST. It comes with the GET that follows."""
    from course_app.campus.lti.verification import accept

    form = request.form
    if "error" in form:
        raise Refused(None, say("The LMS did not confirm who you are. Sign in to it, and open the link again."))
    if not (form.get("state") and form.get("id_token")):
        raise Refused(None, say("This request holds no launch of LTI 1.3. Use the link in your course in the LMS."))
    accept(form["state"], form["id_token"])
    return redirect(url_for("lti_arrival.enter", state=form["state"]), 303)


@blueprint.get("/jwks")
def jwks() -> ResponseReturnValue:
    from course_app.campus.lti.keys import public_keys

    keys = public_keys()
    db.commit()
    return jsonify(keys)


@blueprint.get("/register/<token>")
@opened_by_platform
def register(token: str) -> ResponseReturnValue:
    from course_app.campus.lti.registration import register_with

    if live_token(Purpose.LTI_REGISTRATION, token) is None:
        raise Refused(None, say(DEAD_LINK))
    if "openid_configuration" not in request.args:
        raise Refused(None, say("Give this link to your LMS, where it asks for a dynamic registration URL."))
    platform = register_with(request.args["openid_configuration"], request.args.get("registration_token"))
    if not spend_token(Purpose.LTI_REGISTRATION, token):
        raise Refused(None, say(DEAD_LINK))
    db.commit()
    return render_template("lti/registered.html", platform=platform)
