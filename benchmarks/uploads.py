"""The memory that `smoothlab serve` takes for uploaded files: `python benchmarks/uploads.py`.

It prints a Markdown table, and exits with 1 if the server counts less than three quarters of
what a million rows really take, or if its count exceeds `--max-held-mb`.

With `--reading`, it times the reading of a large CSV file instead, and exits with 1 if that takes
more than twice as long as in pandas. `--beside PATH` adds the time of another checkout.
"""

import argparse
import asyncio
import gzip
import json
import sys
import time
from base64 import b64encode
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pandas as pd
import reading
from classroom import megabytes, server
from student import Student

PIECE_BYTES, HELD_MB, LEAST_COUNTED_SHARE = 2_000_000, 1500, 0.75


def csv_file(rows, columns, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, columns))
    values[:, 1] += np.sin(2 * values[:, 0])
    frame = pd.DataFrame(values).add_prefix("c").round(3 if columns > 2 else 7)
    return frame.to_csv(index=False).encode()


async def upload(student, content):
    for offset in range(0, len(content), PIECE_BYTES):
        packed = gzip.compress(content[offset : offset + PIECE_BYTES], 1)
        piece = {"type": "bytes", "data": b64encode(packed).decode()}
        await student.ask(kind="file", name="f.csv", size=len(content), offset=offset, bytes=piece)


async def keep_listening(student):
    """A browser answers the server's pings while it waits."""
    while True:
        await student.ask(kind="poll")
        await asyncio.sleep(2)


async def trial(name, query, files):
    """Let one visitor after another upload a file, and stay."""
    with server("--max-held-mb", str(HELD_MB)) as (port, process):
        idle, cpu, peak = process.memory_info().rss, sum(process.cpu_times()[:2]), 0
        staying = []
        for content in files:
            await (student := Student(port)).arrive(query)
            sending = asyncio.create_task(upload(student, content))
            while (await asyncio.wait([sending], timeout=0.01))[1]:
                peak = max(peak, process.memory_info().rss)
            sending.result()
            staying.append(asyncio.create_task(keep_listening(student)))
        with urlopen(f"http://localhost:{port}/health") as answer:
            counted = json.load(answer)["held_mb"]
        grown, seconds = (
            (process.memory_info().rss - idle) / 1e6,
            sum(process.cpu_times()[:2]) - cpu,
        )
        for task in staying:
            task.cancel()
    print(
        f"| {name} | {len(files[0]) / 1e6:.0f} MB | {seconds:.1f} s | {counted:,.0f} MB "
        f"| {grown:,.0f} MB | {(peak - idle) / 1e6:,.0f} MB |",
        flush=True,
    )
    return counted, grown


async def main():
    print("| Visitors | File | CPU | Counted | Growth, at the end | Growth, at its peak |")
    print("|---|" + "--:|" * 5)
    await trial("1, with 330,000 × 9 on the data page", "page=data", [csv_file(330_000, 9)])
    files = [csv_file(10**6, 2, seed) for seed in range(3)]
    counted, grown = await trial("1, with a million rows in `compare`", "lab=compare", files[:1])
    together, _ = await trial("3, with a million rows in `compare`", "lab=compare", files)
    with server("--workers", "2") as (_, process):
        time.sleep(10)  # the second worker may still be warming up
        print(f"\nTwo idle workers and their parent take {megabytes(process):.0f} MB.")
    return counted > LEAST_COUNTED_SHARE * grown and together <= HELD_MB


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reading", action="store_true", help="time the reader, beside pandas")
    parser.add_argument("--beside", type=Path, help="another checkout; implies --reading")
    asked = parser.parse_args()
    is_timed = asked.reading or asked.beside
    sys.exit(not (reading.report(asked.beside) if is_timed else asyncio.run(main())))
