"""How one checks.py calls Go: names, arguments, results, errors, contexts and objects."""

import pytest

from graders.authoring.exercise import load_exercise
from graders.model.errors import AuthorError
from graders.report.checks import gist
from graders.report.defects import explain_with_place


def passes(verdict):
    assert verdict.status == "passed", [explain_with_place(verdict.defect), *map(gist, verdict.checks)]


def test_arguments_and_results_are_converted(grade_go):
    checks = """
        @check(calls=call("čaj", b"\\xff", 2**53 + 1, 0.25, [1, -2], None, last={"a": [True]}))
        def converts(run):
            *plain, order, nothing, decoded = run.result
            assert plain == ["čaj", b"\\xff", 2**53 + 1, 0.5, [1, -2], None, {"a": [True]}], plain
            assert order.is_a("Order") and order.fields == {"id": 7, "status_code": 0, "note": None}, order.fields
            assert nothing is None and repr(decoded) == "{'a': 1, 'b': 1.5}", decoded
    """
    code = """
        type Order struct { ID, StatusCode int; Note *string; hidden int }
        func Solve(ctx context.Context, text string, data []byte, big int64, wait time.Duration, list []int8,
            none *int, last any) (a, b, c, d, e, f, g any, order, nothing *Order, decoded any, err error) {
            err = json.Unmarshal([]byte(`{"b": 1.5, "a": 1}`), &decoded)
            return text, data, big, 2 * wait, list, none, last, &Order{ID: 7}, nil, decoded, err
        }
    """
    passes(grade_go(checks, code))


def test_a_returned_error_counts_as_raising_with_its_chain_and_fields(grade_go):
    checks = """
        @check(calls=[call(number) for number in range(6)])
        def chains(run):
            wrapped, flattened, sentinel, joined, typed_nil, endless = (made.error for made in run.calls)
            assert all(map(wrapped.is_a, ["StatusError", "Exception", "io.EOF"])), wrapped.types
            assert (wrapped.status, wrapped.text, wrapped.cause.text) == (503, "get: status 503", "EOF"), wrapped
            assert not flattened.is_a("StatusError") and flattened.cause is None, flattened.types
            assert sentinel.is_a("CircuitOpen") and sentinel.cause is None, sentinel.types
            assert joined.is_a("ErrCircuitOpen") and joined.cause.is_a("context.Canceled"), joined.types
            assert typed_nil.is_a("StatusError") and endless.is_a("StatusError"), typed_nil.types
            assert wrapped.frames == [(11, "Solve")], wrapped.frames
    """
    code = """
        var ErrCircuitOpen = errors.New("open")
        type StatusError struct { Status int; cause error }
        func (e *StatusError) Error() string { return fmt.Sprint("status ", e.Status) }
        func (e *StatusError) Unwrap() error { return e.cause }
        func Solve(number int) error {
            own, endless := &StatusError{503, io.EOF}, &StatusError{}
            endless.cause = endless
            all := []error{fmt.Errorf("get: %w", own), fmt.Errorf("get: %v", own), fmt.Errorf("a: %w", ErrCircuitOpen),
                errors.Join(ErrCircuitOpen, context.Canceled), (*StatusError)(nil), endless}

            return all[number]
        }
    """
    passes(grade_go(checks, code))


def test_a_context_is_the_cancellation(grade_go):
    checks = """
        def cancelled(*extra):
            return [together(call(URL, *extra), [pause(2), cancel()]), call(URL, *extra)]
        @check(server=[silence(), reply()], calls=cancelled())
        def ends_the_running_call(run):
            assert run.calls[0].error.is_a("context.Canceled") and run.calls[0].ended == 2, run.calls[0].error
            assert run.attempts[0].cancelled and run.result == 200, run.error
        @check(server=[stall_connect(), reply()], calls=cancelled(CANCEL))
        def stays_cancelled(run):
            assert run.error.is_a("context.Canceled") and len(run.attempts) == 1, run.error
    """
    code = """
        func Solve(ctx context.Context, url string) (int, error) {
            req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
            resp, err := http.DefaultClient.Do(req)
            if err != nil { return 0, err }
            return resp.StatusCode, nil
        }
    """
    passes(grade_go(checks, code))


def test_the_transport_makes_no_attempt_of_its_own(grade_go):
    checks = """
        @check(cases=[case(server=[reply(), fault, reply()]) for fault in (reset(), hang_up())], calls=[call(URL)] * 2)
        def sees_the_fault(run):
            assert [attempt.connection for attempt in run.attempts] == [1, 1] and run.error, run.attempts
        @check(server=[stall_connect(), reply()], calls=[call(URL), pause(60), call(URL)])
        def stops_dialling(run):
            assert (run.attempts[0].ended, run.attempts[0].line) == (3, 2), run.attempts[0]
        @check(server=[crash(), reply()], calls=[call(URL)] * 2)
        def can_be_killed(run):
            assert [made.outcome for made in run.calls] == ["killed", "returned"] and run.result == 1, run.result
    """
    code = """
        var calls int; func Solve(url string) (int, error) {
            _, err := (&http.Client{Timeout: 3 * time.Second}).Get(url)
            calls++
            return calls, err
        }
    """
    passes(grade_go(checks, code))


def test_an_answer_at_the_instant_of_its_timeout_is_in_time(grade_go):
    checks = """
        @check(server=reply(body="late", after=1), clients=10)
        def in_time(run):
            rules.returns(run, b"late")
    """
    code = """
        func Solve(url string) ([]byte, error) {
            resp, err := (&http.Client{Timeout: time.Second}).Get(url)
            if err != nil { return nil, err }
            return io.ReadAll(resp.Body)
        }
    """
    passes(grade_go(checks, code))


STARTERS = "class Gate: ...", "func NewGate() *Gate\nfunc (g *Gate) TryEnter() bool"
ONE_ENTERS = """
    @check(calls=[call(), together(method("try_enter"), method("try_enter"))])
    def one_enters(run):
        assert sorted(run.results[1:]) == [False, True] and run.calls[1].name == "try_enter", "Both entered."
"""


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("g.Lock(); defer g.Unlock(); if g.taken { return false }; g.taken = true", "passed"),
        ("if g.taken { return false }; g.taken = true", "failed"),
        (
            "g.Lock(); taken := g.taken; g.Unlock(); if taken { return false }; g.Lock(); g.taken = true; g.Unlock()",
            "failed",
        ),
    ],
)
def test_overlapping_methods_are_stopped_between_statements(grade_go, body, status):
    code = f"""
        type Gate struct {{ sync.Mutex; taken bool }}
        func NewGate() *Gate {{ return &Gate{{}} }}
        func (g *Gate) TryEnter() bool {{ {body}; return true }}
    """
    verdict = grade_go(ONE_ENTERS, code, *STARTERS)
    assert verdict.status == status
    assert ("switch of goroutines" in gist(verdict.checks[0])) == (status == "failed")
    assert [call.label for call in verdict.history[0].calls] == ["NewGate()", "TryEnter()", "TryEnter()"]


def test_each_client_is_a_process_with_its_own_chance_and_the_same_history_every_time(grade_go):
    checks = """
        @check(clients=5)
        def differ(run):
            calls, *rest = zip(*(client.result for client in run.clients))
            assert set(calls) == {1} and all(len(set(values)) == 5 for values in rest), rest
    """
    code = """
        import secure "crypto/rand"
        var calls, started = 0, time.Now().UnixNano()
        func Solve(url string) (int, int64, int, float64, string, string) {
            calls++
            numbers, order, done := map[int]bool{}, "", make(chan int)
            for number := range 30 { numbers[number] = true }
            for number := range numbers {
                go func() { select { case done <- number: case done <- -number: } }()
            }
            for range numbers { order += fmt.Sprint(<-done) }
            runtime.GC()
            fmt.Printf("%p\\n", &order)
            return calls, started, os.Getpid(), rand.Float64(), secure.Text(), order
        }
    """
    passes(first := grade_go(checks, code))
    assert grade_go(checks, code) == first


def test_time_is_virtual(go_printed):
    code = """
        func main() {
            start := time.Now()
            time.Sleep(time.Hour)
            ticker := time.NewTicker(time.Minute)
            <-ticker.C
            ticker.Stop()
            var done atomic.Bool
            go done.Store(true)
            for !done.Load() {}
            for until := time.Now().Add(time.Second); time.Now().Before(until); {}
            log.Println(time.Since(start).Round(time.Second))
            zone, _ := time.LoadLocation("Europe/Paris")
            println(start.In(zone).Hour())
            go fmt.Println("too late")
        }
    """
    assert go_printed(code) == ["2030/01/15 22:01:01 1h1m1s", "13"]


def test_a_check_or_a_value_may_differ_by_language(grader, make_go_exercise, go_file):
    exercise = make_go_exercise("""
        @check(languages=["python"], store={})
        def only_python(run): ...
        @check(hidden=True)
        def both(run):
            assert run.error, by_language(python="Raise.", go="Return an error.")
    """)
    in_go = grader.grade(exercise, go_file("func Solve(string) {}"), language="go").for_learner()
    in_python = grader.grade(exercise, "def solve(url): ...")
    assert [gist(each) for each in in_go.checks] == ["Return an error."]
    assert [gist(each) for each in in_python.checks] == ["", "Raise."]
    assert (in_go.language, in_python.language) == ("go", "python")


@pytest.mark.parametrize(
    ("checks", "go_starter", "message"),
    [
        ("@check()\ndef a(run): ...", "func solve() {}", "no exported function for solve"),
        ("@check(store={})\ndef a(run): ...", "func Solve() {}", "which Go lacks"),
        ("@check(languages=['python'])\ndef a(run): ...", "func Solve() {}", "No check applies to Go"),
        ("@check(languages='go')\ndef a(run): ...", "func Solve() {}", "languages"),
    ],
)
def test_an_exercise_that_cannot_work_in_go_does_not_load(make_go_exercise, checks, go_starter, message):
    with pytest.raises(AuthorError) as refusal:
        make_go_exercise(checks, go_starter=go_starter)
    assert message in explain_with_place(refusal.value.defect)


def test_the_version_follows_the_go_starter_and_not_the_go_solution(make_go_exercise):
    exercise = make_go_exercise("@check()\ndef a(run): ...")
    (exercise.folder / "solution.go").write_text("package solution")
    assert load_exercise(exercise.folder).version == exercise.version
    (exercise.folder / "starter.go").write_text("func Solve(url string) {}")
    assert load_exercise(exercise.folder).version != exercise.version


@pytest.mark.parametrize(("closings", "left"), [(0, 2), (1, 0), (2, 0)])
def test_a_body_stays_open_until_it_is_closed_even_if_it_was_read(grade_go, closings, left):
    checks = f"""
        @check(server=[reply(body="a"), reply(body="b", gzip=True), reply(204)], calls=[call(URL, {closings})] * 3)
        def counts(run):
            assert run.open_bodies == {left}, run.open_bodies
    """
    code = """
        func Solve(url string, closings int) {
            resp, _ := http.Get(url)
            io.ReadAll(resp.Body)
            for range closings { resp.Body.Close() }
        }
    """
    passes(grade_go(checks, code))
