"""Mistakes on the command line are refusals like any other."""

import argparse
from typing import NoReturn

from ...engine import Refusal


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message} (see {self.prog} --help)")
