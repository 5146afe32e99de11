"""The time and the size of a build of the built-in lessons: `python benchmarks/static_site.py`.

It prints a Markdown table, and exits with 1 if a target is missed. Any options, such as
`--out DIR` to keep the site, go to `smoothlab build`.
"""

import os
import re
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

MOST_SECONDS, MOST_MB, WORKERS = 600, 200, 2
SMOOTHLAB = "import sys; from smoothlab.dashboard.cli import main; sys.exit(main())"
SUMMARY = r"Built (\S+) steps? with (\S+) positions? .* has (\S+) files and takes (\S+) MB"


def main():
    with TemporaryDirectory() as out:
        options = ["--out", out, "--workers", str(WORKERS), *sys.argv[1:]]
        started = time.monotonic()
        said = subprocess.check_output(
            [sys.executable, "-c", SMOOTHLAB, "build", *options], encoding="utf-8"
        )
        seconds, times = time.monotonic() - started, os.times()
    steps, positions, files, size = re.search(SUMMARY, said).groups()
    cpu = times.children_user + times.children_system
    print("| Steps | Positions | Time | CPU | Files | Size |\n|--:|--:|--:|--:|--:|--:|")
    print(f"| {steps} | {positions} | {seconds:.0f} s | {cpu:.0f} s | {files} | {size} MB |")
    is_met = seconds < MOST_SECONDS and float(size) < MOST_MB
    print(f"\nThe targets are {MOST_SECONDS} s and {MOST_MB} MB: {'met' if is_met else 'missed'}.")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
