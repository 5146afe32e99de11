"""The time to read a large CSV file, beside pandas: `python benchmarks/uploads.py --reading`.

Each reading runs in a new process, as the first one on a server does, and so pays for its memory.
"""

import os
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from smoothlab.datasets import read

ROWS, TURNS, MOST_RATIO = 1_000_000, 3, 2
READERS = {"smoothlab": read, "pandas": lambda content: pd.read_csv(BytesIO(content))}


def tables():
    """Yield each table's description, its columns, and whether the target applies to it."""
    random = np.random.default_rng(0)
    numbers = {f"c{j}": random.normal(size=ROWS) for j in range(8)}
    yield "8 columns of numbers, with all their digits", numbers, True
    mixed = {name: values.round(4) for name, values in numbers.items()}
    mixed["c1"] = pa.array(mixed["c1"], mask=random.random(ROWS) < 0.05)
    mixed["count"] = random.poisson(20, ROWS)
    mixed["town"] = random.choice(["Basel", "New York", "Zürich"], ROWS)
    mixed["time"] = np.datetime64("2020-01-01T00:00:00") + random.integers(10**8, size=ROWS)
    yield "11 columns of short numbers, blanks, words and dates", mixed, False


def seconds_in_child(reader, path, checkout=None):
    environment = os.environ | ({"PYTHONPATH": str(checkout / ".ci/typing")} if checkout else {})
    return float(subprocess.check_output([sys.executable, __file__, reader, path], env=environment))


def report(checkout=None):
    """Print the table, and return whether the target is met."""
    sides = [("pandas", None), ("smoothlab", None)] + [("smoothlab", checkout)] * bool(checkout)
    header = ["pandas, s", "Smoothlab, s", "Ratio"] + ["Beside, s", "Its ratio"] * bool(checkout)
    print(
        f"| A million rows | File, MB | {' | '.join(header)} |\n|---|{'--:|' * (len(header) + 1)}"
    )
    is_met = True
    for name, columns, has_target in tables():
        with tempfile.TemporaryDirectory() as folder:
            csv.write_csv(pa.table(columns), path := Path(folder, "table.csv"))
            turns = [[seconds_in_child(r, path, c) for r, c in sides] for _ in range(TURNS)]
            cells = [name, f"{path.stat().st_size / 1e6:.0f}"]
        peer, *others = np.min(turns, axis=0)
        cells += [f"{peer:.2f}", *(f"{each:.2f} | {each / peer:.1f}" for each in others)]
        if has_target and others[0] > MOST_RATIO * peer:
            is_met, cells[3] = False, f"{cells[3]}, missed"
        print(f"| {' | '.join(cells)} |", flush=True)
    return is_met


if __name__ == "__main__":
    reader, content = READERS[sys.argv[1]], Path(sys.argv[2]).read_bytes()
    reader(b"a,b\n1,2\n3,4\n")
    start = time.process_time()
    reader(content)
    print(time.process_time() - start)
