"""Typing code, with a keyboard or on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import Workbench
from tests.fixtures.browser import PHONE
from tests.workbench.small_course import write_course


@pytest.fixture
def course_folder(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def bench(page, app_url):
    return Workbench(page, f"{app_url}/exercises/fetch")


def test_indenting_uses_spaces_and_the_keyboard_can_leave(bench):
    # By this clock the editor gives parsing 20 ms, and the Tab after an Escape 2 s.
    bench.page.evaluate("() => { const now = Date.now(); Date.now = () => now }")
    bench.write("def fetch(url):")
    for key in ("Enter", "a", "Enter", "Tab", "b", "Tab", "c", "Escape", "Tab"):
        bench.page.keyboard.press(key)
    assert bench.code == "def fetch(url):\n    a\n        b   c"
    expect(bench.page.get_by_label("Scenario")).to_be_focused()


def test_typing_replaces_a_selection_and_a_bracket_wraps_it(bench):
    bench.editor.focus()
    for key in ("Control+a", "x", "Control+a", "("):
        bench.page.keyboard.press(key)
    assert bench.code == "(x)"


def test_code_typed_in_full_comes_out_as_typed(bench):
    for code in (
        '"""Fetch it."""',
        "x = f'''it's \"{a}\" ''' + 'b'",
        '"""One\n\nsays "two".\n"""\nprint("", "a")',
        '# """\nx = """"""\npass\ny',
    ):
        bench.write("#")
        bench.page.keyboard.press("Backspace")
        bench.page.keyboard.type(code)
        assert bench.code == code


def test_names_are_suggested_and_accepted_only_on_purpose(bench):
    keyboard = bench.page.keyboard
    bench.write("longest_wait = 1\n")
    for typed, suggestion in (("longe", "longest_wait"), ("time.sl", "sleep"), ("reply.stat", "status_code")):
        keyboard.type(typed)
        expect(bench.page.locator("#editor").get_by_role("option", name=suggestion)).to_be_visible()
        bench.page.wait_for_timeout(100)  # The editor ignores keys in the list's first 75 ms.
        keyboard.press("Tab")
        keyboard.press("Enter")
    for key in ("Enter", "Escape"):
        keyboard.type("ret")
        expect(bench.page.locator("#editor").get_by_role("option", name="return")).to_be_visible()
        keyboard.press(key)
    keyboard.press("Tab")
    expect(bench.editor).not_to_be_focused()
    assert bench.code == "longest_wait = 1\nlongest_wait\ntime.sleep\nreply.status_code\nret\nret"


def test_a_phone_has_keys_for_indents_and_brackets(new_page, app_url, bench):
    expect(bench.page.get_by_role("group", name="Code keys")).to_be_hidden()
    phone = Workbench(new_page(viewport=PHONE, has_touch=True), f"{app_url}/exercises/fetch")
    phone.write("f")
    for key in ("Indent", "Indent", "Outdent", "(", "[", "]", ")", ":"):
        phone.page.get_by_role("group", name="Code keys").get_by_role("button", name=key).tap()
    assert phone.code == "    f([]):"
    expect(phone.editor).to_be_focused()
