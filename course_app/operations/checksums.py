"""A backup's checksum. It lies in the two header fields that SQLite leaves to applications, so the file stays valid."""

import zlib
from pathlib import Path
from typing import BinaryIO

CHECKSUM = slice(60, 64)  # user_version
MARK = slice(68, 72)  # application_id
HAS_CHECKSUM = b"RLab"


def add_checksum(backup: Path) -> None:
    with backup.open("r+b") as file:
        file.seek(MARK.start)
        file.write(HAS_CHECKSUM)
        checksum = _checksum(file)
        file.seek(CHECKSUM.start)
        file.write(checksum)


def has_checksum(backup: Path) -> bool:
    with backup.open("rb") as file:
        return file.read(MARK.stop)[MARK] == HAS_CHECKSUM


def matches_checksum(backup: Path) -> bool:
    with backup.open("rb") as file:
        return file.read(CHECKSUM.stop)[CHECKSUM] == _checksum(file)


def _checksum(file: BinaryIO) -> bytes:
    """Of every byte but those of the checksum itself."""
    file.seek(0)
    crc = zlib.crc32(file.read(CHECKSUM.stop)[: CHECKSUM.start])
    while block := file.read(1 << 20):
        crc = zlib.crc32(block, crc)
    return crc.to_bytes(4, "big")
