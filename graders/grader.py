"""The engine's front door: code goes in, a verdict comes out."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from graders.authoring.calls import call
from graders.authoring.checks import Check, case, check
from graders.authoring.exercise import Exercise
from graders.authoring.messages.recording import recording_messages
from graders.authoring.record import Run
from graders.authoring.scenarios import ScenarioFile, load_scenarios
from graders.authoring.trial import TrialFault
from graders.authoring.violations import Violation
from graders.judge.blame import fit_to_store
from graders.judge.examiner import CheckExaminer, not_passed
from graders.judge.launcher import Launcher
from graders.judge.observer import Observer
from graders.judge.submission import Submission
from graders.model.defects import LanguageNotOffered
from graders.model.errors import AuthorError, PlatformError
from graders.model.failures.results import UnexpectedException
from graders.model.source import Language, normalise
from graders.model.verdict import Verdict
from graders.protocol import ON_OFFER
from graders.steps import Script
from graders.wire.offer import NO_OFFER, Offer
from graders.words.templates import translatable

if TYPE_CHECKING:
    from graders.judge.go.launcher import GoLauncher

NOBODY = Observer()
MOST_OFFERS_WARM = 3  # Each set of libraries has a template process of its own.


def snippet(run: Run) -> None:
    if run.error:
        raise Violation(UnexpectedException(), run.calls[-1])


snippet.__doc__ = translatable("Runs to its end")


class Grader:
    """Keeps a sandbox warm. Use one for each process, from its main thread.

    `preload` holds the sources about to be graded, if they are known: only the libraries that they name are then
    imported ahead, which makes a short-lived command start sooner.
    """

    def __init__(self, *, sandbox: bool = True, preload: Iterable[str] | None = None) -> None:
        self.sandbox = sandbox
        named = None if preload is None else "\n".join(preload)
        self.libraries = [name for name in ON_OFFER if named is None or name in named]
        self._launchers: dict[Offer, Launcher] = {}  # the least recently used first
        self._go: GoLauncher | None = None

    def __enter__(self) -> Self:
        try:
            self._launcher.spare.greet()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._close_go()
        while self._launchers:
            self._launchers.popitem()[1].close()

    @recording_messages()
    def grade(
        self, exercise: Exercise, source: str, *, language: Language = "python", observer: Observer = NOBODY
    ) -> Verdict:
        if language not in exercise.languages:
            return Verdict.not_judged(LanguageNotOffered(exercise.id))
        source = normalise(source)
        try:
            checks = _checks(exercise, source, language)
        except AuthorError as error:
            return _broken(exercise, error)
        return self._examine(
            checks, source, language, exercise, exercise.checks_path, observer, exercise.literal_messages
        )

    @recording_messages()
    def trial(
        self,
        exercise: Exercise,
        source: str,
        *,
        check: str | None = None,
        faults: Sequence[TrialFault] = (),
        language: Language = "python",
        observer: Observer = NOBODY,
    ) -> Verdict:
        """Run one visible check, or all of them.

        Faults go ahead of the scenario of each check that `takes_faults`, and then its rules are not applied.
        """
        if language not in exercise.languages:
            return Verdict.not_judged(LanguageNotOffered(exercise.id))
        source = normalise(source)
        try:
            checks = _checks(exercise, source, language)
        except AuthorError as error:
            return _broken(exercise, error)
        visible = {each.name: each for each in checks if not each.hidden}
        chosen = list(visible.values()) if check is None else [visible[check]]
        chosen = [_with_faults(each, faults) if faults and each.takes_faults else each for each in chosen]
        return self._examine(chosen, source, language, exercise, exercise.checks_path, observer)

    @recording_messages()
    def snippet(
        self,
        source: str,
        *,
        scenarios: Path | ScenarioFile | None = None,
        scenario: str | None = None,
        language: Language = "python",
        observer: Observer = NOBODY,
    ) -> Verdict:
        """Run a script against one of a lesson's scenarios."""
        server = load_scenarios(scenarios)[scenario] if scenarios and scenario else None
        script = check(server=server, calls=call())(snippet)
        path = scenarios.path if isinstance(scenarios, ScenarioFile) else scenarios
        verdict = self._examine([script], normalise(source), language, None, path or Path(), observer)
        # A script has no rule to break.
        return replace(
            verdict,
            history=tuple(replace(t, broke_at=None, broke_call=None, broke_attempt=None) for t in verdict.history),
        )

    @property
    def _launcher(self) -> Launcher:
        """The one for the usual libraries."""
        return self._launch(NO_OFFER)

    def _launch(self, offer: Offer) -> Launcher:
        launcher = self._launchers.pop(offer, None)
        if launcher and launcher.template.poll() is not None:
            launcher.close()
            launcher = None
        self._launchers[offer] = launcher or Launcher(self.sandbox, self.libraries, offer)
        for stale in [each for each in self._launchers if each != NO_OFFER][:-MOST_OFFERS_WARM]:
            self._launchers.pop(stale).close()
        return self._launchers[offer]

    def _examine(
        self,
        checks: Sequence[Any],  # of an exercise with test files, its tests
        source: str,
        language: Language,
        exercise: Exercise | None,
        path: Path,
        observer: Observer,
        literal_messages: Collection[str] = (),
    ) -> Verdict:
        if language == "go":
            return self._examine_go(checks, source, exercise, path, observer, literal_messages)
        entry, provided, offer = (
            (exercise.entry, exercise.provided, exercise.offer) if exercise else (None, (), NO_OFFER)
        )
        try:
            with Submission(self._launch(offer), source, entry, path, observer, provided) as submission:
                if exercise and exercise.suite:
                    from graders.judge.suite_examiner import examine_suite  # most exercises need none of it

                    verdict = examine_suite(submission, exercise.suite, checks, observer)
                else:
                    verdict = CheckExaminer(submission, literal_messages).examine(checks, observer)
                submission.report_cpu()
                return verdict
        except AuthorError as error:  # from a library that cannot be imported
            self._launchers.pop(offer).close()
            defect = replace(error.defect, path=str(path.with_name("task.md")))
            return Verdict("error", tuple(map(not_passed, checks)), (), fit_to_store(defect))
        except (PlatformError, OSError) as error:
            self.close()
            raise PlatformError(str(error)) from error

    def _examine_go(
        self,
        checks: Sequence[Check],
        source: str,
        exercise: Exercise | None,
        path: Path,
        observer: Observer,
        literal_messages: Collection[str],
    ) -> Verdict:
        from graders.judge.go.examiner import examine_go  # most verdicts need none of it
        from graders.judge.go.launcher import GoLauncher

        try:
            if self._go and not self._go.is_usable():
                self._close_go()
            self._go = self._go or GoLauncher(self.sandbox)
            return examine_go(self._go, checks, source, exercise, path, observer, literal_messages)
        except AuthorError as error:  # from a machine without Go
            return Verdict.not_judged(fit_to_store(error.defect))
        except (PlatformError, OSError) as error:
            self._close_go()
            raise PlatformError(str(error)) from error

    def _close_go(self) -> None:
        launcher, self._go = self._go, None
        if launcher:
            launcher.close()


def _checks(exercise: Exercise, source: str, language: Language) -> Sequence[Any]:
    """Of an exercise with test files, its tests."""
    return exercise.suite.tests if exercise.suite else exercise.checks_for(source, language)


def _with_faults(original: Check, faults: Sequence[TrialFault]) -> Check:
    def unjudged(run: Run) -> None:
        pass

    unjudged.__name__, unjudged.__doc__ = original.name, translatable("Your own faults, not judged")
    first = original.cases[0]
    steps = [fault.step() for fault in faults]

    def behind_faults(script: Script | None) -> Script:
        return [*steps, *(script if isinstance(script, Sequence) else filter(None, [script]))]

    if isinstance(hosts := first.server, Mapping):  # The faults go to the host that is named first.
        faulty = case(
            server={**hosts, **{host: behind_faults(hosts[host]) for host in list(hosts)[:1]}}, calls=first.calls
        )
    else:
        faulty = case(server=behind_faults(hosts), calls=first.calls)
    return replace(original, function=unjudged, cases=(faulty,), see="")


def _broken(exercise: Exercise, error: AuthorError) -> Verdict:
    return Verdict("error", tuple(map(not_passed, exercise.checks)), (), fit_to_store(error.defect))
