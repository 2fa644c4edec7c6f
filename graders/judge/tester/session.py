"""One submission under test: the stand-in for its module, and a stage for each test.

As under pytest, the module is imported once, and what it keeps lasts from one test to the next.
"""

import sys
from pathlib import Path
from typing import Any

from graders.authoring.checks import case, check
from graders.authoring.suites.messages import Job
from graders.judge.objects.calls import operate
from graders.judge.objects.exchange import Exchange
from graders.judge.stage import Stage
from graders.judge.submission import Submission
from graders.judge.tester import kinds
from graders.judge.tester.surroundings import Surroundings
from graders.wire.messages import Resume
from graders.wire.objects.peer import Letter

_USUAL_LIMITS = check()(lambda run: None)


class Session(Exchange):
    interruptions = ()  # A tester is only ever killed, so a mock may raise anything.
    key_cost = 0
    is_timed = False  # The judge watches the tester's CPU time instead.

    def __init__(self, job: Job, submission: Submission) -> None:
        self.job, self.submission = job, submission
        super().__init__(self._new_stage("import"), self._is_in_test_folder)
        self.other_module = job.suite.module
        self.surroundings = Surroundings(self)
        self.module: Any = None
        self.missing: tuple[str, BaseException] | None = None  # the latest name that the module turned out to lack

    def import_module(self) -> None:
        """From here on, `import` gives the tests a stand-in."""
        self.surroundings.install(Path(self.job.folder))
        self.module = sys.modules[self.job.suite.module] = self.ask("module")
        for provided in self.job.provided:
            sys.modules[provided.name] = self.ask("module", provided.name)
        for name, exported in self.job.suite.exported:
            object.__setattr__(sys.modules[name], "__all__", exported)

    def defined_names(self) -> tuple[str, ...]:
        names = self.ask("defined")
        return tuple(name for name in names if type(name) is str)[:10] if type(names) is tuple else ()

    def begin_test(self, seed: str) -> None:
        self.abandon_callbacks()
        before, self.stage = self.stage, self._new_stage(seed)
        before.hang_up()
        self.stage.clock.epoch = before.clock.epoch + before.clock.now
        self.stage.run.started_at = self.stage.clock.wall
        self.stage.notices = [*before.notices, Resume(before.clock.now, bool(before.active), seed)]
        self.halted = self.obstacle = self.missing = None
        self.surroundings.begin_test(seed)

    def open_conversation(self, request: Letter) -> Letter:
        printed = len(self.stage.run.prints)
        for change in self.surroundings.changes():
            operate(self, ("ask", *change), as_call=False)
        kind, value = reply = operate(self, request, as_call=request[1] == "call")
        for each in self.stage.run.prints[printed:]:  # for `capsys` and `redirect_stdout`
            sys.stdout.write(each.text)
        if kind == "raised" and request[1] == "get" and request[2] is self.module:
            self.missing = request[3], value
        return reply

    def relate(self, mirror: type, module: str, name: str) -> None:
        kinds.relate(mirror, module, name)

    def _new_stage(self, seed: str) -> Stage:
        self.submission.budget.begin_test()
        stage = Stage(self.submission, _USUAL_LIMITS, case(), seed)
        stage.exchange, stage.keeps_connections = self, True
        stage.run.clients = [stage.run]  # which the shared rules go through
        return stage

    def _is_in_test_folder(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        return not self.is_stand_in(module) and str(getattr(module, "__file__", "")).startswith(f"{self.job.folder}/")
