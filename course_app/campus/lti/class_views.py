"""A class's LMS page: its roster, its columns, and the scores that wait or were refused."""

from flask import abort, render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import delete

from course_app.campus.lti.contexts import ask_for_roster, contexts_of
from course_app.campus.lti.messages import Errand, topic_of
from course_app.campus.lti.models import Context, GradeColumn
from course_app.campus.lti.overview import overview_of
from course_app.campus.lti.reasons import SENTENCES
from course_app.classes.pages.teaching import class_pages, classroom, redirect_with
from course_app.platform.outbox.messages import retry_now
from course_app.platform.storage.database import db
from course_app.platform.words import say

blueprint = class_pages("lti_class")


@blueprint.get("/lms")
def show() -> ResponseReturnValue:
    overviews = [overview_of(context) for context in contexts_of(classroom)]
    return render_template("lti/class.html", overviews=overviews, sentences=SENTENCES)


@blueprint.post("/lms/<row:context_id>/roster")
def read_roster(context_id: int) -> ResponseReturnValue:
    ask_for_roster(_own_context(context_id))
    return redirect_with(say("The roster is being read. Reload this page in a moment."), ".show")


@blueprint.post("/lms/<row:context_id>/retry")
def retry(context_id: int) -> ResponseReturnValue:
    for errand in (Errand.COLUMN, Errand.SCORE):
        retry_now(db, errand, topic_of(_own_context(context_id)))
    return redirect_with(say("The scores are being sent again. Reload this page in a moment."), ".show")


@blueprint.post("/lms/<row:context_id>/columns/<row:column_id>/forget")
def forget_column(context_id: int, column_id: int) -> ResponseReturnValue:
    db.execute(delete(GradeColumn).filter_by(id=column_id, context_id=_own_context(context_id).id))
    return redirect_with(say("No more scores go to that column, until someone opens its link again."), ".show")


@blueprint.post("/lms/<row:context_id>/unlink")
def unlink(context_id: int) -> ResponseReturnValue:
    db.execute(delete(Context).filter_by(id=_own_context(context_id).id))
    message = say("The course is no longer linked. An instructor's next launch from it asks for a class.")
    return redirect_with(message, "classes.teaching.students")


def _own_context(context_id: int) -> Context:
    context = db.get(Context, context_id)
    return context if context and context.class_id == classroom.id else abort(404)
