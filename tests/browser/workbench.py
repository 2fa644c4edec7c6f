"""The exercise page as a learner handles it."""

from playwright.sync_api import expect

from tests.fixtures.site import PASSWORD


class Workbench:
    def __init__(self, page, url=None):
        self.page = page
        self.editor = page.locator("#editor .cm-content")
        self.status = page.locator("#save-status")
        self.verdict = page.locator("#verdict")
        if url:
            page.goto(url)
        expect(self.editor).to_be_visible()

    @property
    def code(self):
        return "\n".join(self.editor.locator(".cm-line").all_text_contents())

    def write(self, code):
        """Pastes over everything."""
        self.editor.focus()
        self.page.keyboard.press("Control+a")
        self.editor.evaluate(
            """(editor, code) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", code);
                // Firefox empties the data of a ClipboardEvent that a script has made.
                const paste = new Event("paste", { bubbles: true, cancelable: true });
                editor.dispatchEvent(Object.assign(paste, { clipboardData }));
            }""",
            code,
        )

    def save(self, code):
        self.write(code)
        self.page.keyboard.press("Control+s")
        expect(self.status).to_have_text("Saved")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def submit(self, code):
        self.write(code)
        self.press("Submit")
        expect(self.verdict).to_have_attribute("aria-busy", "false")

    def come_back(self):
        """As when the learner returns from another window."""
        self.page.evaluate("dispatchEvent(new Event('focus'))")


def sign_in(page, email):
    """On the sign-in page."""
    _send_account_form(page, email, "Sign in")


def sign_up(page, email):
    """On the sign-up page."""
    page.get_by_label("Name").fill(email.partition("@")[0])
    _send_account_form(page, email, "Create account")


def _send_account_form(page, email, button):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()
