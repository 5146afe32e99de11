"""How large a file may be."""

import os
from dataclasses import dataclass

from ..engine import Refusal
from ..engine.errors import quoted

_UNPACKED_BYTES_A_CELL = 10
_REMEDY = "Save a copy with only the columns and rows that you need."


@dataclass(frozen=True)
class Limits:
    """The limits on one file. An environment variable like SMOOTHLAB_MAX_ROWS lowers each."""

    mb: int = 200
    rows: int = 5_000_000
    columns: int = 20_000
    cells: int = 100_000_000

    @staticmethod
    def variable(name: str) -> str:
        return f"SMOOTHLAB_MAX_{name.upper()}"

    @classmethod
    def setting(cls, name: str, default: int, most: int | None = None) -> int:
        """Return a limit from its environment variable."""
        text = os.environ.get(cls.variable(name), str(default))
        if not (text.isdecimal() and 1 <= int(text) <= (most or int(text))):
            bounds = f"from 1 to {most:,}" if most else "above 0"
            raise Refusal(
                f"--max-{name.replace('_', '-')}, or {cls.variable(name)}, must be a whole number "
                f"{bounds}, not {quoted(text)}."
            )
        return int(text)

    @classmethod
    def in_force(cls) -> "Limits":
        return cls(**{name: cls.setting(name, most, most) for name, most in vars(cls()).items()})

    @property
    def bytes(self) -> int:
        return self.mb * 10**6

    @property
    def unpacked_bytes(self) -> int:
        """The largest size that a compressed file may have once it is unpacked."""
        return max(self.cells * _UNPACKED_BYTES_A_CELL, self.bytes)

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
