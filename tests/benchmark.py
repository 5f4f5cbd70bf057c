"""Times each job beside its peer, in turn and on one core, and checks that their answers agree.

    python tests/benchmark.py [--repeats N] [--growth] [JOB ...]

It needs Linux and the `bench` extra. The tree jobs also need --trees, a folder of benchmark sets.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import combinations
from math import ceil, log
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter

os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

PACBOUND = str(Path(sys.executable).with_name("pacbound"))
EXAMPLE = "bound --class and-literals -d 20 --eps 0.05 --delta 0.01"
# A child starts with its parent's peak memory, so each command is started by a small process that reports on it.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, "/bin/sh", ["sh", "-c", sys.argv[1]]), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, status, file=sys.stderr)
"""
SKLEARN_STUMP = """
import pandas, sklearn.tree
x = pandas.read_csv("{}"); y = x.pop("label")
print((sklearn.tree.DecisionTreeClassifier(max_depth=1).fit(x, y).predict(x) != y).sum())
"""


def process(command):
    """A side that runs a shell command. A side returns seconds, peak MB and its answer."""

    def side():
        done = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, command], capture_output=True, text=True)
        seconds, peak, status = done.stderr.split()[-3:]
        assert status == "0", done.stderr
        return float(seconds), float(peak), done.stdout

    return side


def ours(arguments):
    return process(f"{PACBOUND} {arguments}")


def python(code):
    return process(f"{sys.executable} -c '{code}'")


def call(function):
    def side():
        start = perf_counter()
        answer = function()
        return perf_counter() - start, None, answer

    return side


def race(mine, peer, agree, repeats):
    """The median ratio of the times, our median time and our peak memory."""
    rounds = [(mine(), peer()) for _ in range(repeats)]
    assert all(agree(a[2], b[2]) for a, b in rounds), f"the answers differ: {rounds[0]}"
    return median(a[0] / b[0] for a, b in rounds), median(a[0] for a, _ in rounds), rounds[0][0][1]


def quiet(options, scale):
    return ours(f"{EXAMPLE} -q"), python("import typer, flint"), lambda a, _: a == "532\n"


def report(options, scale):
    return ours(EXAMPLE), python("import typer, rich.table, sympy"), lambda a, _: a.startswith("532 ")


def extreme(options, scale):
    expected = ceil(8 * 500_000 * 1000 * log(13_000, 2))
    return (
        ours("bound --vc 500000 --eps 0.001 --delta 1e-200"),
        ours(EXAMPLE),
        lambda a, _: a.startswith(f"{expected} "),
    )


def batch(options, scale):
    rng, path = random.Random(0), options.scratch / "questions.csv"
    rows = [
        (rng.randrange(1, 500), rng.randrange(1, 500) / 1000, rng.randrange(1, 200) / 1000)
        for _ in range(int(10_000 * scale))
    ]
    path.write_text("class,d,eps,delta\n" + "".join("and-literals,{},{},{}\n".format(*row) for row in rows))
    expected = [str(ceil((d * log(3) - log(delta)) / eps)) for d, eps, delta in rows]
    return (
        ours(f"bound --batch {path}"),
        ours(f"{EXAMPLE} -q"),
        lambda a, _: [row[4] for row in csv.reader(a.splitlines()[1:])] == expected,
    )


def conjunction(options, scale, feed="{} learn {}"):
    path, target = options.scratch / "boolean.csv", "x1 & x7 & !x9"
    ours(f"sample --class and-literals -d 50 -m {int(10**6 * scale)} --target '{target}' > {path}")()
    mine = process(feed.format(PACBOUND, path) + " --class and-literals -q")
    return mine, python(f'import pandas; pandas.read_csv("{path}")'), lambda a, _: a.strip() == target


def pipe(options, scale):
    return conjunction(options, scale, "cat {1} | {0} learn")


def stump(options, scale):
    import numpy as np

    rng, path = np.random.default_rng(0), options.scratch / "numbers.csv"
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(1, 21)), "label", sep=",", file=file)
        for _ in range(int(10 * scale)):
            x = rng.random((100_000, 20)).round(4)
            np.savetxt(
                file, np.column_stack([x, (x[:, 3] > 0.4) ^ (rng.random(len(x)) < 0.1)]), ["%.4f"] * 20 + ["%d"], ","
            )
    # scikit-learn minimises impurity, not errors, so it can only tie or do worse.
    mine = ours(f"learn {path} --class stump --format json")
    return mine, python(SKLEARN_STUMP.format(path)), lambda a, b: 0 <= int(b) - json.loads(a)["errors"] < 50


def matrix(options, scale, columns=20):
    import numpy as np

    from pacbound import vcdim

    bits = np.random.default_rng(0).integers(2, size=(int(1000 * scale), columns))
    rows = bits.tolist()

    def by_sets():
        size = 1
        while any(
            len({tuple(row[j] for j in each) for row in rows}) == 2**size for each in combinations(range(columns), size)
        ):
            size += 1
        return size - 1

    return call(lambda: vcdim(bits).vcdim), call(by_sets), int.__eq__


def simulation(options, scale):
    from pacbound import simulate

    trials = int(10_000 * scale)

    def by_loop():
        rng, failures = random.Random(0), 0
        for _ in range(trials):
            literals = {(j, value) for j in range(20) for value in (0, 1)}
            for _ in range(532):
                x = [rng.getrandbits(1) for _ in range(20)]
                if x[0] and x[6] and not x[8]:
                    literals = {(j, value) for j, value in literals if x[j] == value}
            failures += 1 / 8 - 0.5 ** len(literals) > 0.05
        return failures

    def mine():
        found = simulate(
            "and-literals", d=20, m=532, eps=0.05, target="x1 & x7 & !x9", distribution="uniform", trials=trials
        )
        return found.points[0].failures

    return call(mine), call(by_loop), int.__eq__


def trees(options, depths):
    import numpy as np
    from pystreed import STreeDClassifier

    from pacbound import learn

    found = []
    for row in csv.DictReader((options.trees / "optima.tsv").read_text().splitlines(), delimiter="\t"):
        path, depth = options.trees / f"{row['dataset']}.csv", int(row["depth"])
        if depth not in depths:
            continue
        data = np.loadtxt(path, int, delimiter=",", skiprows=1)
        x, y = data[:, :-1], data[:, -1]

        def mine(path=path, depth=depth):
            result = learn(path, class_name="tree", k=depth)
            return result.seconds["fit"], None, result.optimal and result.errors

        def agree(errors, model, x=x, y=y):
            return errors == np.sum(model.predict(x) != y)

        peer = call(lambda x=x, y=y, depth=depth: STreeDClassifier(max_depth=depth).fit(x, y))
        found.append(race(mine, peer, agree, options.repeats))
    ratios = [each[0] for each in found]
    return geometric_mean(ratios), sum(each[1] for each in found), None, f"worst {max(ratios):.2f}"


RACES = {job.__name__: job for job in (quiet, report, extreme, batch, conjunction, pipe, stump, matrix, simulation)}
SCALED = ("batch", "conjunction", "stump", "matrix", "simulation")
TREES = {"trees-3-4": (3, 4), "trees-5": (5,)}


def show(name, ratio, seconds, peak, remark=""):
    ratio = "" if ratio is None else f"{ratio:.3g}" if ratio > 0.2 else f"1/{1 / ratio:.3g}"
    print(f"{name:18} {ratio:>10} {seconds:9.3f} {f'{peak:.0f}' if peak else '':>8}  {remark}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join([*RACES, *TREES, "wide-matrix"]))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--growth", action="store_true", help="time pacbound alone at 0.1, 1 and 10 times each size")
    parser.add_argument("--trees", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "trees")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"{'job':18} {'ours/peer':>10} {'seconds':>9} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for name in options.jobs or (SCALED if options.growth else [*RACES, *TREES, "wide-matrix"]):
            if options.growth:
                for scale in (0.1, 1, 10):
                    show(f"{name} x{scale}", None, *RACES[name](options, scale)[0]()[:2])
            elif name == "wide-matrix":
                seconds, _, dimension = matrix(options, 1, 40)[0]()
                show(name, None, seconds, None, "not proved" if dimension is None else "proved")
            elif name in TREES:
                show(name, *trees(options, TREES[name]))
            else:  # the two plain-Python peers take minutes, so they run once
                show(name, *race(*RACES[name](options, 1), 1 if name in ("matrix", "simulation") else options.repeats))


if __name__ == "__main__":
    main()
