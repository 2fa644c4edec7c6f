"""Faults end the same way in the simulation as for an ordinary Go program on real sockets with real TLS."""

import os
import subprocess

import pytest

from graders.judge.go.installation import find_go, go_environment
from tests.graders.test_differential import FAULTS as HTTP_FAULTS
from tests.graders.test_differential_network import FAULTS as NETWORK_FAULTS
from tests.graders.test_differential_network import live

# The real server has no DNS. In the last two, the Transport repeats a request on a reused connection.
FAULTS = [
    *(fault for fault in dict.fromkeys([*HTTP_FAULTS, *NETWORK_FAULTS]) if "dns" not in fault),
    "[reply(body='a'), reset(), reply(body='b')]",
    "[reply(body='a'), hang_up(), reply(body='b')]",
]
CLIENT = """
func kinds(err error) string {
    var timeout net.Error
    var invalid x509.CertificateInvalidError
    var unknown x509.UnknownAuthorityError
    var wrongHost x509.HostnameError
    return fmt.Sprint(errors.As(err, &timeout) && timeout.Timeout(), errors.Is(err, context.DeadlineExceeded),
        errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ECONNRESET), errors.Is(err, io.EOF),
        errors.Is(err, io.ErrUnexpectedEOF), errors.As(err, &invalid),
        errors.As(err, &unknown) || errors.As(err, &wrongHost), // The real self-signed certificate names no host.
        strings.Contains(err.Error(), "tls: "))
}

func play(url, timeout string, calls int) {
    limit, _ := time.ParseDuration(timeout)
    client := &http.Client{Timeout: limit, Transport: &http.Transport{DialContext: (&net.Dialer{}).DialContext}}
    for call := range calls {
        time.Sleep(time.Duration(call) * 200 * time.Millisecond)
        resp, err := client.Get(url)
        if err != nil {
            fmt.Print("sending: ", kinds(err), "; ")
        } else if body, err := io.ReadAll(resp.Body); err != nil {
            fmt.Print("reading: ", kinds(err), "; ")
        } else {
            fmt.Printf("%d %q; ", resp.StatusCode, body)
        }
    }
    fmt.Println()
}
"""


def settings(fault):
    """A short timeout only where it must expire, so that a busy machine cannot set one off."""
    expires = any(word in fault for word in ("=30", "stall", "silence"))
    return "1500ms" if expires else "20s", 2 if "idle" in fault or fault.startswith("[reply") else 1


@pytest.fixture(scope="module")
def real_client(tmp_path_factory, go_file):
    folder = tmp_path_factory.mktemp("client")
    main = "func main() { play(os.Args[1], os.Args[2], int(os.Args[3][0] - '0')) }"
    (folder / "main.go").write_text(go_file(CLIENT + main, "main"))
    subprocess.run([find_go().command, "build", "-o=client", "main.go"], cwd=folder, env=go_environment(), check=True)
    return folder / "client"


@pytest.fixture(scope="module")
def simulated(grader, tmp_path_factory, go_file):
    """One program meets every fault, each at a host of its own."""
    path = tmp_path_factory.mktemp("simulated") / "scenarios.py"
    hosts = ", ".join(f"'host{number}.test': {fault}" for number, fault in enumerate(FAULTS))
    path.write_text(f"from graders import *\nserver = {{{hosts}}}")
    plays = ('play("https://host{}.test/", "{}", {})'.format(n, *settings(fault)) for n, fault in enumerate(FAULTS))
    source = go_file(f"{CLIENT}func main() {{ {'; '.join(plays)} }}", "main")
    verdict = grader.snippet(source, scenarios=path, scenario="server", language="go")
    assert verdict.status == "passed", verdict.checks
    return dict(zip(FAULTS, "".join(each.text for each in verdict.history[0].prints).splitlines(), strict=True))


@pytest.mark.parametrize("fault", FAULTS)
def test_both_servers_agree(simulated, real_client, fault):
    with live(fault) as (server, authority):
        command = [real_client, f"https://localhost:{server.port}/", *map(str, settings(fault))]
        trusting = os.environ | {"SSL_CERT_FILE": authority}
        real = subprocess.run(command, env=trusting, capture_output=True, text=True, check=True)
    assert simulated[fault] == real.stdout.removesuffix("\n")


def test_a_lookup_fails_and_times_out_as_a_real_one(go_printed):
    code = """
        func main() {
            for range 3 {
                _, err := (&net.Dialer{Timeout: time.Second}).Dial("tcp", "api.example.test:443")
                var failure *net.DNSError
                println(errors.As(err, &failure), failure.IsNotFound, failure.IsTemporary, failure.IsTimeout)
            }
        }
    """
    printed = go_printed(code, server="[dns_failure(), dns_failure(temporary=True), slow_dns(reply(), seconds=5)]")
    assert printed == ["true true false false", "true false true false", "true false true true"]
