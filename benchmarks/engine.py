"""The engine beside its peers: `python benchmarks/engine.py`, or name some of the races.

It needs the `benchmarks` extra, and R with its recommended packages. It prints a Markdown table,
and exits with 1 if a target is missed or an answer is off.
"""

import importlib
import os
import pkgutil
import sys

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def main():
    import peers
    from peers.racing import running_r

    races = {}
    for found in pkgutil.iter_modules(peers.__path__, "peers."):
        races |= getattr(importlib.import_module(found.name), "RACES", {})
    print("| Task | Peer | Smoothlab, ms | Peer, ms | Times as fast | Target | Smoothlab's error |")
    print("|---|---|--:|--:|--:|--:|--:|")
    failed = False
    with running_r() as r:
        for name in sys.argv[1:] or races:
            for result in races[name](r):
                is_slow, is_off = result.ratio < result.target, not result.error <= result.tolerance
                failed |= is_slow or is_off
                ours, theirs = (f"{float(f'{1000 * s:.3g}'):,g}" for s in result.seconds)
                print(
                    f"| {result.work} | {result.peer} | {ours} | {theirs} "
                    f"| {float(f'{result.ratio:.3g}'):,g}{' (missed)' if is_slow else ''} | "
                    f"{result.target:g} "
                    f"| {result.error:.0e}{' (too large)' if is_off else ''} |",
                    flush=True,
                )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
