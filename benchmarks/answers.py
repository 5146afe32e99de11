"""300 answers within five seconds, on two workers on loopback: `python benchmarks/answers.py`.

The class answers twice, and the second time a worker is killed half-way. It prints a Markdown
table, and exits with 1 if a target is missed. The students run in this process, so they take their
share of the machine's cores.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from helpers.answering import answer_together  # noqa: E402

STUDENTS, SECONDS = 300, 4.5
MOST_P95 = 0.3
"""For a confirmation, while no worker fails."""


def trial(name, *, kills):
    with tempfile.TemporaryDirectory() as folder:
        store = f"sqlite:///{Path(folder, 'classes.sqlite')}"
        outcome = answer_together(folder, store, STUDENTS, SECONDS, kills=kills)
    given = Counter(range(STUDENTS))
    lost, twice = (given - outcome.stored).total(), (outcome.stored - given).total()
    median, p95, longest = 1000 * np.quantile(outcome.waits, [0.5, 0.95, 1])
    print(
        f"| {name} | {outcome.counted} | {lost} | {twice} | {outcome.sent_again} "
        f"| {median:,.0f} ms | {p95:,.0f} ms | {longest:,.0f} ms |",
        flush=True,
    )
    is_exact = outcome.counted == STUDENTS and not lost and not twice
    return is_exact and (outcome.sent_again > 0 if kills else p95 < 1000 * MOST_P95)


if __name__ == "__main__":
    print(
        "| Trial | Counted | Lost | Counted twice | Sent again | Confirmed after, median | p95 "
        "| Longest |\n|---|" + "--:|" * 7
    )
    met = [trial("Two workers", kills=False), trial("One worker is killed", kills=True)]
    print(
        f"\nTargets: all {STUDENTS} counted once in both trials, and p95 under "
        f"{1000 * MOST_P95:.0f} ms in the first. {'Met' if all(met) else 'MISSED'}."
    )
    sys.exit(not all(met))
