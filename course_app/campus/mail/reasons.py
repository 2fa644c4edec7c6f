"""Why a letter was not delivered. The values are stored."""

from enum import StrEnum


class Reason(StrEnum):
    UNREACHABLE = "unreachable"
    INSECURE = "insecure"  # The server offers no TLS, or its certificate is not trusted.
    SITE_REFUSED = "site refused"  # It does not accept our password or our address.
    DEFERRED = "deferred"
    BAD_ADDRESS = "bad address"
    REJECTED = "rejected"
