"""How fast a class's invitations are mailed, and whether a kill of the server loses or repeats any."""

import signal
import subprocess
import tempfile
import time
from pathlib import Path

from course_app.platform.outbox.delivery import THREADS_PER_RECEIVER
from course_app.platform.settings import Settings
from tests.campus.school_systems import MailServer
from tests.fixtures.server import LiveServer
from tests.fixtures.site import RETRYLAB, environment_for

PATIENCE_SECONDS = 300


def seconds_until(mail: MailServer, letters: int) -> float:
    start = time.monotonic()
    while len({letter.recipients[0] for letter in mail.letters[:]}) < letters:
        if time.monotonic() > start + PATIENCE_SECONDS:
            break
        time.sleep(0.05)
    return time.monotonic() - start


def measure(folder: Path, mail: MailServer, size: int) -> None:
    url = f"smtp://127.0.0.1:{mail.port}"
    settings = Settings(data=folder, url="https://lab.example.test", mail_url=url, mail_from="lab@example.test")
    (roster := folder / "roster.csv").write_text("email\n" + "".join(f"s{n}@example.test\n" for n in range(size)))
    with LiveServer(settings, "--workers", "1") as server:
        for command in (["class", "add", "Networks"], ["roster", "import", "Networks", str(roster)]):
            subprocess.run([*RETRYLAB, *command], env=environment_for(settings), check=True, capture_output=True)
        seconds = seconds_until(mail, size // 2)
        server.restart(signal.SIGKILL)
        seconds += seconds_until(mail, size - THREADS_PER_RECEIVER)
        seconds_until(mail, size)
    reached = len({letter.recipients[0] for letter in mail.letters})
    print(f"{size} invitations: {seconds:.1f} s, {size - reached} lost, {len(mail.letters) - reached} sent twice")


if __name__ == "__main__":
    for size in (200, 2000):
        with tempfile.TemporaryDirectory() as folder, MailServer() as mail:
            measure(Path(folder), mail, size)
