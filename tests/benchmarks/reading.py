"""Large tables, where reading takes most of the time."""

import json

from benchmarks.harness import PACBOUND, ours, process, python, race

OUR_IMPORTS = "from pacbound.data import labelling, options, table"
OUR_READING = """
found = table.read_table("{}", options.Options())
examples = labelling.labelled(found, found.label(None), None, (), (), 0).examples
print(sum(labelling.summary_of(column).missing for column in examples.features))"""
OUR_TYPING = """
columns = [column.typed() for column in table.read_table("{}", options.Options()).columns]
print([float(column.values.sum()) for column in columns[2:]])"""
LOADTXT = """
found = numpy.loadtxt("{}", "U13,M8[s],f8,f8,f8,f8,f8,f8", delimiter=",", skiprows=1)
print([float(found[name].copy().sum()) for name in found.dtype.names[2:]])"""
SKLEARN_STUMP = """
import pandas, sklearn.tree
x = pandas.read_csv("{}"); y = x.pop("label")
print((sklearn.tree.DecisionTreeClassifier(max_depth=1).fit(x, y).predict(x) != y).sum())
"""


def conjunction(options, feed="{} learn {}"):
    path, target = options.scratch / "boolean.csv", "x1 & x7 & !x9"
    ours(f"sample --class and-literals -d 50 -m {int(10**6 * options.scale)} --target '{target}' > {path}")()
    mine = process(feed.format(PACBOUND, path) + " --class and-literals -q")
    return race(mine, python(f'import pandas; pandas.read_csv("{path}")'), lambda a, _: a.strip() == target, options)


def pipe(options):
    return conjunction(options, "cat {1} | {0} learn")


def stump(options):
    import numpy as np

    rng, path = np.random.default_rng(0), options.scratch / "numbers.csv"
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(1, 21)), "label", sep=",", file=file)
        for _ in range(int(10 * options.scale)):
            x = rng.random((100_000, 20)).round(4)
            np.savetxt(
                file, np.column_stack([x, (x[:, 3] > 0.4) ^ (rng.random(len(x)) < 0.1)]), ["%.4f"] * 20 + ["%d"], ","
            )
    # scikit-learn minimises impurity, not errors, so it can only tie or do worse.
    mine = ours(f"learn {path} --class stump --format json")
    return race(
        mine, python(SKLEARN_STUMP.format(path)), lambda a, b: 0 <= int(b) - json.loads(a)["errors"] < 50, options
    )


def without_imports(imports, work):
    """A side that runs in a process of its own, for its peak memory, but times the work alone."""
    whole = python(f"{imports}\nimport time\nstart = time.process_time()\n{work}\nprint(time.process_time() - start)")

    def side():
        _, peak, printed = whole()
        answer, seconds = printed.splitlines()
        return float(seconds), peak, answer

    return side


def mixed(options):
    """From a file of numbers, categories and blanks to typed columns. The answer is the number of missing values."""
    from benchmarks.learn import write_customers

    path = options.scratch / "customers.csv"
    write_customers(path, int(10**6 * options.scale))
    mine = without_imports(OUR_IMPORTS, OUR_READING.format(path))
    peer = without_imports("import pandas", f'print(pandas.read_csv("{path}").isna().sum().sum())')
    return race(mine, peer, str.__eq__, options)


def frame(options):
    """A data frame's export, in which no value repeats. The answer is the sum of the doubles, which must be exact."""
    import numpy as np
    import pandas

    rng, rows, path = np.random.default_rng(0), int(500_000 * options.scale), options.scratch / "frame.csv"
    columns = {"id": [f"u{number:012x}" for number in rng.permutation(rows) * 7919]}
    columns["time"] = pandas.Timestamp("2024-01-01") + pandas.to_timedelta(rng.integers(0, 3 * 10**7, rows), "s")
    pandas.DataFrame(columns | {f"x{j}": rng.normal(size=rows) * 10.0 ** (j - 2) for j in range(6)}).to_csv(
        path, index=False
    )
    mine = without_imports("from pacbound.data import options, table", OUR_TYPING.format(path))
    return race(mine, without_imports("import numpy", LOADTXT.format(path)), str.__eq__, options)


JOBS = {"conjunction": conjunction, "pipe": pipe, "stump": stump, "reading": mixed, "frame": frame}
