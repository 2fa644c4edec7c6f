"""`retrylab serve`: the web server, the queue's upkeep, the outbox and, without a broker, the grading workers."""

import gc
import os
import socket
import threading
import time

import click
from flask import Flask
from sqlalchemy.exc import OperationalError

from course_app.accounts.links import first_instructor_link
from course_app.app import create_app
from course_app.cli import CannotRun
from course_app.cli.worker import default_workers
from course_app.course.current import live_course
from course_app.grading.queue.dispatcher import Dispatcher, WorkersCannotStart
from course_app.grading.queue.local import LocalDispatcher
from course_app.grading.queue.recovery import recover_all
from course_app.grading.queue.upkeep import do_upkeep, repeat_upkeep
from course_app.platform.logs import configure_logging
from course_app.platform.outbox.delivery import Sender
from course_app.platform.server import WebServer, listen
from course_app.platform.settings import Settings, is_loopback
from course_app.platform.storage.database import db

DRAIN_SECONDS = 30


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--reload", is_flag=True, help="Show saved changes to the course at once.")
@click.option("--workers", type=click.IntRange(1, 256), help="Grading processes.  [default: one a core, up to 8]")
@click.option("--no-sandbox", is_flag=True, help="Run code unconfined. Only for your own code, on loopback.")
def serve(host: str, port: int, reload: bool, workers: int | None, no_sandbox: bool) -> None:
    """Migrate the database, then serve the course and grade submissions."""
    settings = Settings.from_env()
    if no_sandbox and (settings.proxies or not is_loopback(host)):
        raise CannotRun("--no-sandbox lets every user run code as you, so it works only on loopback, with no proxy.")
    configure_logging()
    dispatcher = _dispatcher(settings, workers, no_sandbox)  # First, so that the workers start while the app does.
    deadline = time.monotonic()
    try:
        app = _prepare(settings, dispatcher, reload)
        server = _open(app, host, port)
        threading.Thread(target=repeat_upkeep, args=[app, server.stopping], name="upkeep", daemon=True).start()
        sender = threading.Thread(target=Sender(app, server.stopping).run, name="outbox", daemon=True)
        sender.start()
        server.serve_until_signal()
        deadline = time.monotonic() + DRAIN_SECONDS
        server.drain(DRAIN_SECONDS)
        sender.join(deadline - time.monotonic())
    finally:
        dispatcher.stop(deadline - time.monotonic())


def _dispatcher(settings: Settings, workers: int | None, no_sandbox: bool) -> Dispatcher:
    if not settings.broker_url:
        return LocalDispatcher(settings, workers=workers or default_workers(), confined=not no_sandbox)
    if workers or no_sandbox:
        raise CannotRun("With a broker, `retrylab worker` does the grading: leave out --workers and --no-sandbox.")
    from course_app.grading.queue.cluster import ClusterDispatcher

    return ClusterDispatcher(settings.broker_url)


def _prepare(settings: Settings, dispatcher: Dispatcher, reload: bool) -> Flask:
    try:
        app = create_app(settings)
        app.extensions["dispatcher"] = dispatcher
        live_course(app).reload = reload
        with app.app_context():
            if not settings.broker_url:
                recover_all(db)
                db.commit()
            do_upkeep()
        dispatcher.wait_until_ready()
    except WorkersCannotStart as error:
        raise CannotRun(str(error)) from error
    except OperationalError as error:
        raise CannotRun(f"The database cannot be used: {error.orig}") from error
    gc.freeze()  # Otherwise each full garbage collection would scan the whole course, and delay somebody's request.
    return app


def _open(app: Flask, host: str, port: int) -> WebServer:
    try:
        listener = listen(host, port)
    except OSError as error:
        reason = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        raise CannotRun(f"Cannot listen on {host}, port {port}: {reason}. Try another --host or --port.") from error
    server = WebServer(app, listener)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    with app.app_context():
        link = first_instructor_link(address)
    click.echo(f"Retry Lab is serving on {address}")
    if link:
        click.echo(f"To become the first instructor, open {link}")
    return server
