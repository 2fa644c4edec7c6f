"""The rows that a launch leaves, for tests that go through every route and need no LMS."""

from datetime import timedelta

from course_app.campus.lti.claims import DEEP_LINKING, LTI, LmsCourse
from course_app.campus.lti.contexts import link_class
from course_app.campus.lti.keys import public_keys
from course_app.campus.lti.models import AcceptedLaunch, GradeColumn
from course_app.campus.lti.platforms import save_platform
from course_app.classes.classroom_models import Classroom
from course_app.platform.storage.database import db, utc_now

URL = "https://lms.test"
CLAIMS = {
    "sub": "grace",
    f"{LTI}message_type": "LtiDeepLinkingRequest",
    f"{LTI}version": "1.3.0",
    f"{LTI}deployment_id": "1",
    f"{LTI}roles": ["Instructor"],
    f"{LTI}context": {"id": "course"},
    f"{DEEP_LINKING}deep_linking_settings": {"deep_link_return_url": URL, "accept_types": ["ltiResourceLink"]},
    "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": {"context_memberships_url": URL},
}


def store_launch(app, instructor, linked_to=None):
    """An instructor's launch that asks for a link. `linked_to` holds the ids of a class and of an assignment."""
    with app.app_context():
        platform = save_platform(URL, "client", [], auth_url=URL, token_url=URL, jwks_url=URL)
        public_keys()
        owners = {"platform_id": platform.id, "user_id": instructor.id}
        db.add(AcceptedLaunch(state="launch", claims=CLAIMS, expires_at=utc_now() + timedelta(hours=1), **owners))
        if linked_to:
            context = link_class(platform, "1", LmsCourse("course"), db.get(Classroom, linked_to[0]))
            db.add(GradeColumn(context_id=context.id, assignment_id=linked_to[1], url=URL))
        db.commit()
    return "launch"
