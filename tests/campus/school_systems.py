"""A sign-on provider and a mail server that others wrote, on loopback."""

import email
import email.policy
import json
import re
from pathlib import Path

import deno
import httpx
from aiosmtpd.controller import Controller

from tests.fixtures.processes import Service, reserve_port

CLIENT = {"oidc_client_id": "lab", "oidc_client_secret": "a secret: 100%+"}


class Provider(Service):
    """npm's oidc-provider."""

    @property
    def url(self):
        return f"http://localhost:{self.port}"

    def command(self):
        script = Path(__file__).with_name("provider") / "provider.js"
        permissions = ["--allow-net=127.0.0.1", "--allow-env", "--allow-read", "--allow-sys"]
        return [deno.find_deno_bin(), "run", "--quiet", "--frozen-lockfile", *permissions, script, str(self.port)]

    def browser(self):
        return httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60)

    def describe(self, subject, **claims):
        with self.browser() as browser:
            browser.get("/test/person", params={"sub": subject, "claims": json.dumps(claims)})

    def sign_in(self, url, subject, **claims):
        """Goes through its pages. Returns the path on our site to which it sends the browser back."""
        self.describe(subject, **claims)
        with self.browser() as browser:
            while not url.startswith("http://127.0.0.1"):
                reply = browser.get(url)
                if step := re.search(r'name="prompt" value="(\w+)"', reply.text):
                    reply = browser.post(url, data={"prompt": step[1], "login": subject, "password": "any"})
                url = reply.headers["Location"]
        return httpx.URL(url).raw_path.decode()


class MailServer:
    """aiosmtpd, with these options. It answers an address in `replies` with that reply."""

    def __init__(self, **options):
        self.reservation, self.options = reserve_port(), options
        self.port = self.reservation.getsockname()[1]
        self.letters, self.replies = [], {}

    def __enter__(self):
        self.controller = Controller(self, "127.0.0.1", self.port, ready_timeout=60, **self.options)
        self.controller.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        self.reservation.close()

    def stop(self):
        """It keeps its port, and so refuses connections."""
        if self.controller.server:
            self.controller.stop()

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address not in self.replies:
            envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, _server, _session, envelope):
        letter = email.message_from_bytes(envelope.content, policy=email.policy.default)
        letter.recipients = envelope.rcpt_tos
        self.letters.append(letter)
        return "250 OK"
