"""Tables against their peers: `python -m benchmarks.tables [FOLDER] [FILE=TARGET ...]`.

With a folder, score a scikit-learn network on each file, and show how far above it the manual's
recipe and the playground are. A target is a name or a position, and is the last column unless
given. With no folder, measure the reader's time and memory beside pandas'.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, r2_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import spiralkit as sk
from benchmarks.table import heading, row
from spiralkit.playground.table import MOST_CLASSES

HIDDEN, EPOCHS = 16, 100


def ours(data, train, val, seed):
    net = sk.mlp([len(data.feature_names), HIDDEN, len(data.class_names) or 1], seed=seed)
    sk.Trainer(net, train, val, l2=2 / len(train)).fit(EPOCHS)
    return net.predict(val.x)


def played(data, train, val, seed):
    """The playground as it opens, played until it stops. It holds out the same rows."""
    lab = sk.labs.playground(table=data, seed=seed, data_seed=seed)
    lab.model.play()
    while lab.model.running and lab.model.history.epochs < 10 * EPOCHS:
        lab.model.step()
    return lab.net.predict(val.x)


def theirs(data, train, val, seed):
    """The same rows and columns, so neither side gains by a leak, but its own preparation."""
    columns = [data.table.columns[each.column] for each in data.encodings]
    frame = pd.DataFrame(
        {c.name: c.numbers if c.is_numeric else list(map(str, c.cells)) for c in columns}
    )
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), [c.is_numeric for c in columns]),
        (OneHotEncoder(handle_unknown="ignore"), [not c.is_numeric for c in columns]),
    )
    net = (MLPClassifier if data.class_names else MLPRegressor)(
        hidden_layer_sizes=[HIDDEN], max_iter=1000, random_state=seed
    )
    if not data.class_names:
        net = TransformedTargetRegressor(net, transformer=StandardScaler())
    with warnings.catch_warnings(action="ignore"):
        model = make_pipeline(prepare, net).fit(frame.iloc[train.table_rows], train.y)
    return model.predict(frame.iloc[val.table_rows])


def compare_scores(folder, targets, seeds):
    heading("File", "Rows", "Features", "Score", "scikit-learn", "The recipe", "The playground")
    for path in sorted(folder.iterdir()):
        if not path.is_file() or path.suffix == ".md":
            continue
        target = targets.get(path.name, "-1")
        try:
            target = int(target) if target.lstrip("-").isdigit() else target
            data = sk.datasets.table(path, target, quiet=True)
            score = accuracy_score if data.class_names else r2_score
            splits = [(*data.split(0.2, seed), seed) for seed in range(seeds)]
            sides = [theirs, ours, played][: 2 if len(data.class_names) > MOST_CLASSES else 3]
            peer, *own = (
                np.mean([score(split[1].y, side(data, *split)) for split in splits])
                for side in sides
            )
        except ValueError as error:
            row(path.name, "", "", f"refused: {str(error).splitlines()[0]}", "", "", "")
            continue
        name = "accuracy" if data.class_names else "R²"
        row(path.name, *data.x.shape, name, f"{peer:.3f}", *(f"{each - peer:+.3f}" for each in own))


# Each reading has a process of its own. VmHWM is Linux's record of its peak memory.
MEASURE = """
import sys, time, pandas
{imports}
read = lambda path: {call}
read(sys.argv[2])  # A small file first, to leave out what libraries load on first use.
start = time.process_time()
read(sys.argv[1])
print(time.process_time() - start, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
READERS = [
    MEASURE.format(imports="from spiralkit.datasets import table", call="table(path, -1)"),
    MEASURE.format(imports="", call="pandas.read_csv(path)"),
]


def large_tables(rows=200_000):
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(50, 20, (rows, 24)).round(4)).add_prefix("x")
    kind = rng.choice(["cat", "dog", "fish"], rows)
    yield "decimals", numbers.assign(kind=kind)
    pixels = pd.DataFrame(rng.integers(0, 256, (rows // 14, 784))).add_prefix("pixel")
    yield "pixels", pixels.assign(kind=kind[: len(pixels)])
    text = {f"c{n}": rng.choice(["north", "south", "east", "west"], rows) for n in range(4)}
    text["name"] = [f"Customer {n:x}" for n in rng.permutation(rows)]
    yield "mixed", numbers.iloc[:, :20].mask(numbers < 10).assign(**text, kind=kind)
    prices = [f"${price:,.2f}" for price in rng.uniform(1, 9000, rows)]
    yield "prices", numbers.iloc[:, :22].assign(price=prices, kind=kind)
    answers = ["never", "rarely", "sometimes", "often", "always"]
    survey = pd.DataFrame(rng.choice(answers, (rows, 26))).add_prefix("question")
    yield "categories", survey.assign(age=rng.integers(18, 90, rows), kind=kind)


def compare_reading():
    heading("Table", "MB", "Seconds", "× pandas", "Peak MB", "× pandas")
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in large_tables():
            frame.to_csv(path := Path(folder, "large.csv"), index=False)
            (seconds, peak), (their_seconds, their_peak) = (
                np.min([measured(code, path) for _ in range(3)], axis=0) for code in READERS
            )
            time = f"{seconds:.2f}", f"{seconds / their_seconds:.1f}"
            memory = f"{peak / 1000:.0f}", f"{peak / their_peak:.1f}"
            row(name, f"{path.stat().st_size / 1e6:.0f}", *time, *memory)


def measured(code, path):
    (small := path.with_name("small.txt")).write_text("x,y\n1.5,a\n2.5,b\n")
    printed = subprocess.check_output([sys.executable, "-c", code, path, small], text=True)
    return [float(figure) for figure in printed.split()[-2:]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("targets", nargs="*", metavar="FILE=TARGET")
    parser.add_argument("--seeds", type=int, default=3, help="how many splits to average")
    options = parser.parse_args()
    if options.folder:
        targets = dict(pair.split("=", 1) for pair in options.targets)
        compare_scores(options.folder, targets, options.seeds)
    else:
        compare_reading()
