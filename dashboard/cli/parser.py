"""Mistakes on the command line are refusals like any other."""

import argparse
import re
from pathlib import Path
from typing import NoReturn

from ...engine import Refusal


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        message = re.sub(r"(postgres[\w+]*://)\S+", r"\1…", message)  # it may hold a password
        raise Refusal(f"{message} (see {self.prog} --help)")


def add_lab_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lab",
        type=Path,
        action="append",
        default=[],
        dest="lab_files",
        metavar="FILE",
        help="load a Python file that defines your own lab; repeat the option for several files",
    )
