"""How large a file may be."""

import os
from dataclasses import dataclass, fields

from ..engine import Refusal
from ..engine.errors import quoted

_BYTES_A_CELL = 10
_REMEDY = "Keep only the columns or rows that you need."


@dataclass(frozen=True)
class Limits:
    """Whoever serves can lower each, through an environment variable like SMOOTHLAB_MAX_ROWS."""

    mb: int = 200
    rows: int = 5_000_000
    columns: int = 20_000
    cells: int = 100_000_000

    @staticmethod
    def variable(name: str) -> str:
        return f"SMOOTHLAB_MAX_{name.upper()}"

    @classmethod
    def in_force(cls) -> "Limits":
        lowered = {}
        for name, most in ((field.name, getattr(cls, field.name)) for field in fields(cls)):
            text = os.environ.get(cls.variable(name), str(most))
            if not (text.isdecimal() and 1 <= int(text) <= most):
                raise Refusal(
                    f"--max-{name}, or {cls.variable(name)}, must be a whole number from 1 to "
                    f"{most:,}, not {quoted(text)}."
                )
            lowered[name] = int(text)
        return cls(**lowered)

    @property
    def bytes(self) -> int:
        return self.mb * 10**6

    @property
    def unpacked_bytes(self) -> int:
        """What a compressed file may grow to."""
        return max(self.cells * _BYTES_A_CELL, self.bytes)

    def require_size(self, size: int, name: str) -> None:
        if size > self.bytes:
            raise Refusal(f"{quoted(name)} is larger than the limit of {self.mb} MB. {_REMEDY}")

    def require_unpacked(self, size: int, name: str) -> None:
        if size > self.unpacked_bytes:
            raise Refusal(
                f"{quoted(name)} unpacks to more than the limit of "
                f"{self.unpacked_bytes // 10**6:,} MB. {_REMEDY}"
            )

    def require_shape(self, rows: int, columns: int, name: str) -> None:
        for noun, count in (("columns", columns), ("rows", rows), ("cells", rows * columns)):
            if count > (most := getattr(self, noun)):
                raise Refusal(
                    f"{quoted(name)} has more than the limit of {most:,} {noun}. {_REMEDY}"
                )
