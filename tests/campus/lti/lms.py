"""An LMS on loopback. `lti1p3platform`, which others wrote, makes and checks every LTI message and token.

That library leaves storage, pages and the Link header to its user. Where there is a choice, these follow Moodle:
service addresses have a query, and a score must be newer than the last by a whole second.
"""

import json
import threading
from collections import deque
from datetime import datetime
from functools import cache
from urllib.parse import urlencode

import jwt
from flask import Flask, jsonify, redirect, render_template_string, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.fixtures.processes import reserve_port

CLIENT_ID, DEPLOYMENT = "retry-lab", "1"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = [f"{MEMBERSHIP}#Learner"], [f"{MEMBERSHIP}#Instructor"]
ASSISTANT = [*INSTRUCTOR, f"{MEMBERSHIP}/Instructor#TeachingAssistant"]
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
PAGE_SIZE = 40

POSTING = """<form method="post" action="{{ url }}">
{% for name, value in form.items() %}<input type="hidden" name="{{ name }}" value="{{ value }}">{% endfor %}
</form><script>document.forms[0].submit()</script>"""
FRAMING = """<link rel="icon" href="data:,"><h1>The LMS</h1><p id="news"></p>
<iframe src="{{ url }}" width="700" height="400"></iframe>
<script>addEventListener("message", event => news.textContent = event.data.subject)</script>"""


@cache
def key_pair(_number):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem().decode(), key.export_to_pem(private_key=True, password=None).decode()


@cache
def loaded_pair(number):
    """Reading a private key is slow, and the library would do it for every signature."""
    return [jwt.Key.load(pem, "RS256") for pem in key_pair(number)]


class Lms:
    """`tool` is the site's address. Without `tool_keys`, the library fetches the site's keys from there."""

    def __init__(self, tool, tool_keys=None):
        self.tool, self.tool_keys, self.key = tool, tool_keys, 0
        self.reservation = reserve_port()
        self.port = self.reservation.getsockname()[1]
        self.url = f"http://localhost:{self.port}"  # To a browser, this is another site than 127.0.0.1.
        self.course, self.people, self.links, self.columns, self.scores = "course-1", {}, [], [], {}
        self.changed_claims, self.changed_configuration, self.registered = {}, {}, None
        self.faults = {"scores": deque(), "members": deque(), "token": deque()}  # replies to give first, or None
        self.after_score, self.server = lambda: None, None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        with self.reservation:
            self.stop()

    def start(self):
        self.server = make_server("127.0.0.1", self.port, _site(self), threaded=True, request_handler=_Quiet)
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    @property
    def addresses(self):
        return {f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "jwks")}

    def add(self, user_id, roles=LEARNER, **details):
        self.people[user_id] = {"roles": roles, "name": user_id.title(), "email": f"{user_id}@school.test"} | details

    def points(self, column=0):
        return {user: score["scoreGiven"] for (number, user), score in self.scores.items() if number == column}

    def login_url(self, user_id, link="course"):
        """`link` is the number of a link, "course" for the tool's own link, or "choose" for deep linking."""
        login = _Login(None, _Platform(lms=self))
        login.set_lti_message_hint(link=link)
        return login.initiate_login(user_id)

    def signed_launch(self, query):
        """The form that answers the tool's request for authentication."""
        link, person = query["lti_message_hint"], self.people[query["login_hint"]]
        launch = _Launch(_Request({"get_data": query}), _Platform(lms=self))
        launch.set_user_data(query["login_hint"], person["roles"], person["name"], person["email"])
        launch.set_launch_context_claim(self.course, context_title="Networks 101")
        item = self.links[int(link)] if link.isdecimal() else {}
        launch.set_custom_parameters_claim({"time_zone": "Europe/Berlin"} | item.get("custom", {}))
        launch.set_ags(f"{self.url}/columns?type_id=1", item.get("column")).set_nrps(f"{self.url}/members")
        if link == "choose":
            launch.set_dl(f"{self.url}/links", extra_data={"opaque": "value"})
        else:
            launch.set_launch_url(item.get("url")).set_resource_link_claim(link)
        launch.set_extra_claims(self.changed_claims)
        launch.set_id_token_expiration(None if "exp" in self.changed_claims else 300)
        return launch.lti_launch()

    def take_links(self, form):
        items = _Platform(lms=self).validate_deeplinking_resp(form)
        for item in items:
            self.links.append(
                item | ({"column": self.add_column(item["lineItem"])["id"]} if "lineItem" in item else {})
            )
        return items

    def add_column(self, column):
        self.columns.append(column | {"id": f"{self.url}/columns/{len(self.columns)}?type_id=1"})
        return self.columns[-1]


class _Quiet(WSGIRequestHandler):
    def log(self, *arguments):
        pass


class _Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, lms):
        public, private = loaded_pair(lms.key)
        own = Registration().set_iss(lms.url).set_client_id(CLIENT_ID).set_deployment_id(DEPLOYMENT)
        own.set_platform_public_key(public).set_platform_private_key(private)
        own.set_oidc_login_url(f"{lms.tool}/lti/login").set_tool_key_set_url(f"{lms.tool}/lti/jwks")
        own.set_launch_url(f"{lms.tool}/lti/launch").set_deeplink_launch_url(f"{lms.tool}/lti/launch")
        own.get_tool_key_set = lms.tool_keys or own.get_tool_key_set
        own.get_jwks = lambda: [Registration.get_jwk(key_pair(lms.key)[0])]
        own.get_kid = lambda: own.get_jwks()[0]["kid"]
        self._registration = own

    def get_registration_by_params(self):
        return self._registration


class _Request(Request):
    def build_metadata(self, parts):
        return parts


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, link):
        self._lti_message_hint = str(link)

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class _Grades(AssignmentsGradesService):
    lms = find_lineitem = update_lineitem = delete_lineitem = None

    def find_lineitems(self, resource_id):
        return {"content": [each for each in self.lms.columns if each["resourceId"] == resource_id], "has_next": False}

    def create_lineitem(self, column):
        return self.lms.add_column(column)

    def update_score(self, column, score):
        held = self.lms.scores.get((column, score["userId"]))
        if held and _second(held) >= _second(score):
            return UpdateScoreStatus.OLD_TIMESTAMP
        self.lms.scores[column, score["userId"]] = score
        return UpdateScoreStatus.SUCCESS

    def get_results(self, column, user_id):
        held = self.lms.scores[column, user_id]
        result = {"userId": user_id, "resultScore": held["scoreGiven"], "resultMaximum": held["scoreMaximum"]}
        return {"content": [result], "has_next": False}


class _Members(NamesRoleProvisioningService):
    lms = None

    def get_context_by_id(self):
        return Context(id=self.lms.course, label="NET", title="Networks 101")

    def get_member_data_page(self, page, limit):
        people = [{"user_id": user_id} | person for user_id, person in self.lms.people.items()]
        return {"content": people[(page - 1) * limit : page * limit], "has_next": len(people) > page * limit}


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


def _site(lms):
    site = Flask(__name__)

    def service(kind, **query):
        body = json.loads(request.data) if request.data else None
        parts = {"method": request.method, "headers": request.headers, "get_data": query, "json": body}
        made = kind(_Request(parts), _Platform(lms=lms), request.base_url)
        made.lms = lms
        return made

    @site.before_request
    def misbehave():
        faults = lms.faults.get(request.endpoint)
        if request.path.startswith("/columns") and request.args.get("type_id") != "1":
            return "The query was dropped.", 400
        return faults.popleft() if faults else None

    @site.get("/course")
    def course():
        url = request.args.get("frame") or lms.login_url(request.args["user"], request.args["link"])
        return render_template_string(FRAMING, url=url)

    @site.get("/favicon.ico")
    def icon():
        return "", 204

    @site.get("/auth")
    def auth():
        return redirect(f"/authorize?{urlencode(request.args)}")  # as Canvas sends it on to the school's own domain

    @site.get("/authorize")
    def authorize():
        form = lms.signed_launch(request.args.to_dict())
        return render_template_string(POSTING, url=form.pop("launch_url"), form=form)

    @site.get("/jwks")
    def jwks():
        return _Platform(lms=lms).get_jwks()

    @site.post("/token")
    def token():
        return _Platform(lms=lms).get_access_token(request.form)

    @site.post("/links")
    def links():
        titles = ", ".join(item["title"] for item in lms.take_links(request.form))
        script = "<script>parent.postMessage({subject: {{ news | tojson }}}, location.origin)</script>"
        return render_template_string(script, news=f"Linked {titles}")

    @site.route("/columns", methods=["GET", "POST"])
    def columns():
        if request.method == "POST":
            return service(_Grades).handle_create_lineitem().result, 201
        return service(_Grades, resource_id=request.args["resource_id"]).handle_get_lineitems().result["content"]

    @site.post("/columns/<int:column>/scores")
    def scores(column):
        if request.content_type != "application/vnd.ims.lis.v1.score+json":
            return "", 415
        reply = service(_Grades).handle_update_score(column)
        return lms.after_score() or ("", reply.code)

    @site.get("/columns/<int:column>/results")
    def results(column):
        return service(_Grades, user_id=request.args["user_id"]).handle_get_results(column).result["content"]

    @site.get("/members")
    def members():
        page = service(_Members, page=request.args.get("page", 1, type=int), limit=PAGE_SIZE).handle_get_members()
        following = page.result.pop("next", None)
        return jsonify(page.result), {"Link": f'<{following}>; rel="next"'} if following else {}

    # The library has no dynamic registration, so these two are ours, after Moodle's.
    @site.get("/configuration")
    def configuration():
        names = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "jwks"}
        urls = {name: f"{lms.url}/{path}" for name, path in names.items()}
        return urls | {"issuer": lms.url, "registration_endpoint": f"{lms.url}/register"} | lms.changed_configuration

    @site.post("/register")
    def register():
        if request.headers.get("Authorization") != "Bearer once":
            return {"error": "invalid token"}, 401
        lms.registered = request.json
        return request.json | {"client_id": CLIENT_ID, TOOL: request.json[TOOL] | {"deployment_id": DEPLOYMENT}}

    return site
