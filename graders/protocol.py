"""What the judge and every sandbox agree on before a run: the unit of time, the start, the server and the libraries."""

SECOND = 1_000_000_000
EPOCH = 1_894_708_800 * SECOND  # every run starts on 15 January 2030 at 12:00 UTC
CLOCK_SKEW = 7_919  # nanoseconds: processes that start together still read slightly different clocks
BOOTED = 1000 * SECOND  # so that code which takes monotonic 0 for "never" works as on a real machine
# A zone that is not UTC, so that naive date arithmetic shows.
ENVIRONMENT = {"PYTHONHASHSEED": "0", "TZ": "<+09>-9"}
LOADER_SETTINGS = ["LD_LIBRARY_PATH"]  # some builds of Python cannot start without it
HOST = "api.example.test"
URL = f"https://{HOST}"
FILENAME = "submission.py"
ON_OFFER = ("requests", "httpx", "urllib3", "tenacity", "stamina")  # besides the standard library


def host_name(name: str) -> str:
    """The one spelling of a name, by which the client and the server both know a host."""
    return (name if name.isascii() else name.encode("idna").decode()).lower().removesuffix(".")
