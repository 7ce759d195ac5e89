"""Run the benchmarks, and print their tables: `python -m benchmarks [PART ...]`."""

import argparse
import os
from importlib import import_module

PARTS = [
    "training",
    "steps",
    "starting",
    "waiting",
    "teaching",
    "opening",
    "labs",
    "plain",
    "strain",
    "endurance",
]

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", SPIRALKIT_PROGRESS="off")
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
parser.add_argument("--only", default="", help="keep to labs and lessons whose names match this")
options = parser.parse_args()
for part in options.parts or PARTS:
    if part not in PARTS:
        parser.error(f"there is no part called {part}")
    print(f"\n## {part}")
    import_module(f"benchmarks.{part}").main(options.only)
