"""A column type for code and histories, which are most of the database."""

import zlib

from sqlalchemy import Dialect, LargeBinary, TypeDecorator


class CompressedText(TypeDecorator[str]):
    """Text kept as compressed bytes. Unlike PostgreSQL's own text, it can hold a NUL."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.compress(value.encode())

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else zlib.decompress(value).decode()
