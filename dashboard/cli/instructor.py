"""`smoothlab instructor`, which prints the private link or replaces it."""

import argparse
import os

from ...engine import Refusal
from ..classroom.instructor_link import instructor_link, lasting_key
from ..classroom.location import VARIABLE, StoreLocation
from .parser import Parser


def print_instructor_link(words: list[str]) -> None:
    parser = Parser(
        prog="smoothlab instructor",
        description=(
            "Print the private link from which an instructor starts classes. The link works at "
            "once on every server that uses the same store. If the store has no key yet, this "
            "command saves one."
        ),
    )
    parser.add_argument(
        "--url",
        default="http://localhost:5006/",
        help="the address of the dashboard (default: %(default)s)",
    )
    add_store_option(parser)
    parser.add_argument(
        "--replace", action="store_true", help="make a new link, and cancel all earlier ones"
    )
    options = parser.parse_args(words)
    if not options.url.startswith(("http://", "https://")) or {*"?#"} & {*options.url}:
        raise Refusal("--url must be the dashboard’s address, such as http://localhost:5006/app.")
    location = chosen_store(options)
    try:
        print(instructor_link(options.url, lasting_key(location, replaces=options.replace)))
    except Refusal as refusal:
        raise Refusal(f"{location}: {refusal}") from None


def add_store_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--store",
        metavar="URL",
        help=(
            "where classes and answers are kept: an SQLite file, or "
            f"postgresql://USER:PASSWORD@HOST/DATABASE (default: ${VARIABLE}, or else a file in "
            "your user’s data folder)"
        ),
    )


def chosen_store(options: argparse.Namespace) -> StoreLocation:
    """Check `--store`, and put it in the environment, where every worker finds it."""
    if options.store is not None:
        os.environ[VARIABLE] = StoreLocation.parse(options.store).url
    return StoreLocation.in_force()
