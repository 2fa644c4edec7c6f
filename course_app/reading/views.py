"""The outline, lessons, the glossary, search, and the files that they show."""

import mimetypes
from functools import lru_cache
from io import BytesIO

import msgspec
from flask import Blueprint, Flask, Response, abort, jsonify, render_template, request, send_file
from markupsafe import Markup
from werkzeug.http import generate_etag

from course_app.accounts.logins import current_user
from course_app.course.current import attach_course, current_course, is_model_translated, live_course
from course_app.course.highlighting import highlight, with_code
from course_app.course.links import IMAGE_SUFFIXES
from course_app.course.model import Course, Lesson
from course_app.course.references import published_path
from course_app.grading.languages import what_to_install
from course_app.platform.api import read_json
from course_app.platform.compression import compress_once
from course_app.platform.words import say
from course_app.reading.answers import QuizAnswer, UnfitAnswer, assess
from course_app.reading.progress import LessonProgress, course_progress, lesson_progress, record_solved
from course_app.reading.search.results import MAX_QUERY_CHARACTERS, find
from graders.words.locales import current_locale
from graders.words.templates import Plural

blueprint = Blueprint("reading", __name__, template_folder="templates")

# An SVG file that is opened by itself is a document, and would otherwise run its scripts as this site.
FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_TOO_LONG = Plural("count", "Search for at most {count} character.", "Search for at most {count} characters.")


def register(app: Flask) -> None:
    attach_course(app)
    app.add_template_global(current_course, "course")
    app.add_template_global(live_course)
    app.add_template_global(is_model_translated)
    app.add_template_filter(highlight)
    app.add_template_filter(with_code)
    app.register_blueprint(blueprint)


@blueprint.get("/")
def outline() -> str:
    return render_template("reading/outline.html", progress=course_progress(current_course()))


@blueprint.get("/lessons/<lesson_id>")
def lesson(lesson_id: str) -> str:
    course, lesson = current_course(), _find_lesson(lesson_id)
    article = _article(course, current_locale(), lesson_progress(course, lesson), what_to_install(lesson.code_language))
    compress_once(article)
    return render_template("reading/lesson.html", lesson=lesson, article=article)


@blueprint.get("/glossary")
def glossary() -> str:
    used_in: dict[str, list[Lesson]] = {}
    for lesson in current_course().lessons.values():
        for slug in lesson.terms:
            used_in.setdefault(slug, []).append(lesson)
    return render_template("reading/glossary.html", used_in=used_in)


@blueprint.get("/search")
def search() -> str:
    query = request.args.get("q", "").strip()
    if len(query) > MAX_QUERY_CHARACTERS:
        abort(400, say(_TOO_LONG, count=MAX_QUERY_CHARACTERS))
    results = find(current_course(), query)
    return render_template("reading/search.html", query=query, results=results, longest=MAX_QUERY_CHARACTERS)


@blueprint.get("/files/<path:name>")
def file(name: str) -> Response:
    course = current_course()
    if name not in course.files or not (path := published_path(course.folders, name)):
        abort(404)
    is_image = name.lower().endswith(IMAGE_SUFFIXES)
    mimetype = is_image and mimetypes.guess_type(name)[0]
    if image := course.translated_images.get(name):
        response = send_file(BytesIO(image), "image/svg+xml", etag=generate_etag(image))
    else:
        response = send_file(path, mimetype or "application/octet-stream", as_attachment=not is_image)
    response.headers["Content-Security-Policy"] = FILE_POLICY
    return response


@blueprint.post("/api/lessons/<lesson_id>/quizzes/<quiz_id>")
def answer(lesson_id: str, quiz_id: str) -> Response:
    lesson = _find_lesson(lesson_id)
    quiz = lesson.quizzes.get(quiz_id) or abort(404, say("This lesson has no such quick check. Reload the page."))
    try:
        assessment = assess(quiz, read_json(QuizAnswer))
    except UnfitAnswer as error:
        abort(400, str(error))
    if saved := assessment.right and current_user.is_authenticated:
        record_solved(current_user.id, lesson, quiz)
    return jsonify(**msgspec.to_builtins(assessment), saved=saved)


@blueprint.get("/api/course/revision")
def revision() -> Response:
    """Under `serve --reload`, open pages ask this to learn that a file was saved."""
    if not live_course().reload:
        abort(404)
    return jsonify(revision=current_course().revision)


def _find_lesson(lesson_id: str) -> Lesson:
    return current_course().lessons.get(lesson_id) or abort(404, say("There is no such lesson."))


@lru_cache(maxsize=1024)
def _article(course: Course, _locale: str, progress: LessonProgress, what_to_install: str | None) -> Markup:
    """Readers with the same locale and progress share one rendering, so it must hold nothing else about a reader."""
    shown = {"lesson": progress.lesson, "progress": progress, "what_to_install": what_to_install}
    return Markup(render_template("reading/article.html", **shown))
