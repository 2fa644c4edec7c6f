"""What the judge and every sandbox agree on before a run: the unit of time, the start, the server and the libraries."""

SECOND = 1_000_000_000
EPOCH = 1_894_708_800 * SECOND  # every run starts on 15 January 2030 at 12:00 UTC
CLOCK_SKEW = 7_919  # nanoseconds: processes that start together still read slightly different clocks
BOOTED = 1000 * SECOND  # so that code which takes monotonic 0 for "never" works as on a real machine
UTC_OFFSET = 9  # hours: a zone that is not UTC, so that naive date arithmetic shows
ENVIRONMENT = {"PYTHONHASHSEED": "0", "TZ": f"<+{UTC_OFFSET:02}>-{UTC_OFFSET}"}
LOADER_SETTINGS = ["LD_LIBRARY_PATH"]  # some builds of Python cannot start without it
HOST = "api.example.test"
URL = f"https://{HOST}"
FILENAME, GO_FILENAME = "submission.py", "submission.go"
ON_OFFER = ("requests", "httpx", "urllib3", "tenacity", "stamina")  # besides the standard library
OLDEST_GO = (1, 25)
# The rest of Go's standard library serves other jobs, or could reach around the simulator.
GO_ON_OFFER = """bufio bytes cmp compress/flate compress/gzip compress/zlib container/heap container/list container/ring
    context crypto crypto/aes crypto/cipher crypto/hmac crypto/md5 crypto/rand crypto/sha1 crypto/sha256 crypto/sha512
    crypto/subtle crypto/tls crypto/x509 encoding encoding/base32 encoding/base64 encoding/binary encoding/csv
    encoding/hex encoding/json encoding/pem encoding/xml errors flag fmt hash hash/crc32 hash/fnv hash/maphash html io
    io/fs io/ioutil iter log log/slog maps math math/big math/bits math/cmplx math/rand math/rand/v2 mime mime/multipart
    net net/http net/http/cookiejar net/http/httptrace net/http/httputil net/mail net/netip net/textproto net/url os
    os/signal path path/filepath reflect regexp runtime runtime/debug slices sort strconv strings sync sync/atomic
    syscall text/tabwriter text/template time time/tzdata unicode unicode/utf16 unicode/utf8 unique""".split()  # noqa: SIM905


def host_name(name: str) -> str:
    """The one spelling of a name, by which the client and the server both know a host."""
    return (name if name.isascii() else name.encode("idna").decode()).lower().removesuffix(".")
