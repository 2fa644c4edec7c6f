"""The languages that a worker can grade. Go needs one build first, which runs beside the worker's other work."""

import os
import threading
from collections.abc import Callable, Collection

from graders.model.errors import AuthorError
from graders.model.source import Language
from graders.report.defects import explain
from graders.toolchain import is_prepared, prepare, runnable_languages

BUILD_NICENESS = 10


class WorkerLanguages:
    """`build_ended` hears why a build failed, or None if it succeeded."""

    def __init__(self, build_ended: Callable[[str | None], object]) -> None:
        self._build_ended = build_ended
        self._installed = runnable_languages()
        self._building = threading.Lock()

    def readiness(self) -> dict[Language, bool]:
        """For each installed language, whether its next verdict needs no build. An upgrade of Go needs a new one."""
        return {language: is_prepared(language) for language in self._installed}

    def ready(self) -> list[Language]:
        return [language for language, is_ready in self.readiness().items() if is_ready]

    def start_building(self, wanted: Collection[Language]) -> None:
        for language, is_ready in self.readiness().items():
            if language in wanted and not is_ready and self._building.acquire(blocking=False):
                threading.Thread(target=self._build, args=[language], name="toolchain", daemon=True).start()

    def _build(self, language: Language) -> None:
        failure = None
        try:
            os.nice(BUILD_NICENESS)  # On Linux, the only system with Go, this affects one thread and what it starts.
            prepare(language)
        except AuthorError as error:
            self._installed = tuple(each for each in self._installed if each != language)
            failure = explain(error.defect)
        finally:
            self._building.release()
        self._build_ended(failure)
