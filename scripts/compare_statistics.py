"""Checks the runner's intervals, tests and fits against SciPy's, on the trials of a small sweep.

python3 scripts/compare_statistics.py target/debug/runner
"""

import argparse
import csv
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

Row = dict[str, str]
Numbers = NDArray[np.float64]

CONFIG = """
seed = 11
trials = 25
theory = false
methods = ["ellipsoid", "njw", "qr", "power"]
figure = [
  { name = "mean", kind = "line", x = "p_out", y = "ari", series = "method", statistic = "mean" },
  { name = "median", kind = "line", x = "p_out", y = "ncut", series = "method", fit = "power" },
  { name = "share", kind = "line", x = "p_out", y = "exact", series = "method" },
  { name = "paired", kind = "line", x = "p_out", y = "ari", series = "method", against = "qr" },
]
table = [{ name = "table", values = ["ari", "exact"], columns = "p_out", against = "ellipsoid" }]

[graph]
sizes = [20, 30, 50]
p_in = 0.4
p_out = [0.01, 0.03, 0.06, 0.09, 0.13]
"""
# The CSVs have ten significant digits, and a caption has four.
CSV_TOLERANCE = 1e-8
CAPTION_TOLERANCE = 6e-4


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def number(cell: str) -> float:
    return {"true": 1.0, "false": 0.0, "": np.nan}[cell] if cell[:1] in "tf" else float(cell)


class Trials:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = sorted(rows, key=lambda row: row["trial"])

    def behind(self, point: Row, method: str | None = None) -> Numbers:
        """The values that a row of a figure or table sums up, or another method's on its graphs."""
        wanted = (method or point["method"], float(point["p_out"]))
        rows = (row for row in self.rows if (row["method"], float(row["p_out"])) == wanted)
        return np.array([number(row[point["quantity"]]) for row in rows])


class Tally:
    def __init__(self) -> None:
        self.errors: dict[str, list[float]] = defaultdict(list)

    def compare(
        self, what: str, ours: list[str], theirs: ArrayLike, tolerance: float = CSV_TOLERANCE
    ) -> None:
        found, expected = np.array([number(cell) for cell in ours]), np.asarray(theirs)
        np.testing.assert_allclose(found, expected, tolerance, 1e-15, False, what)
        self.errors[what].extend(abs(found - expected) / np.maximum(abs(expected), 1e-7))


def student(values: Numbers) -> list[float]:
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return [values.mean(), values.mean() - margin, values.mean() + margin]


def wilson(values: Numbers) -> list[float]:
    interval = stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
    return [values.mean(), interval.low, interval.high]


def p_value(ours: Numbers, theirs: Numbers, is_flag: bool) -> float:
    wins, losses = int((ours > theirs).sum()), int((ours < theirs).sum())
    if wins + losses == 0:
        return 1.0
    test = stats.binomtest(wins, wins + losses) if is_flag else stats.ttest_rel(ours, theirs)
    return float(test.pvalue)


def holm(p_values: list[float]) -> list[float]:
    """SciPy has no Holm correction, so this is its definition."""
    at_least = [sum(other >= p for other in p_values) for p in p_values]
    steps = list(zip(p_values, at_least, strict=True))
    return [min(1.0, max(q * count for q, count in steps if q <= p)) for p in p_values]


def check_figures(out: Path, trials: Trials, tally: Tally) -> None:
    for name in ("mean", "median", "share", "paired"):
        for point in read(out / f"{name}.csv"):
            values = trials.behind(point)
            if name == "paired":
                values = values - trials.behind(point, "qr")
            if name == "median":
                expected = list(np.quantile(values, [0.5, 0.1, 0.9]))
            else:
                expected = wilson(values) if name == "share" else student(values)
            ours = [point[key] for key in ("value", "low", "high")]
            tally.compare(f"figure: {name}", ours, expected)


def check_fits(out: Path, tally: Tally) -> None:
    caption = (out / "README.md").read_text(encoding="utf-8").replace("−", "-")
    points = read(out / "median.csv")
    for method in {point["method"] for point in points}:
        own = [point for point in points if point["method"] == method]
        x, y = (np.log([float(point[key]) for point in own]) for key in ("p_out", "value"))
        fit = stats.linregress(x, y)
        margin = stats.t.ppf(0.975, len(own) - 2) * fit.stderr
        printed = re.search(rf"{method}: b = (\S+) \((\S+) to (\S+)\), c = (\S+),", caption)
        assert printed, f"the caption has no fit for {method}"
        expected = [fit.slope, fit.slope - margin, fit.slope + margin, np.exp(fit.intercept)]
        tally.compare("power law", list(printed.groups()), expected, CAPTION_TOLERANCE)


def check_table(out: Path, trials: Trials, tally: Tally) -> None:
    tested, p_values = [], []
    for cell in read(out / "table.csv"):
        values, is_flag = trials.behind(cell), cell["quantity"] == "exact"
        expected = [*(wilson(values) if is_flag else student(values)), values.std(ddof=1)]
        tally.compare("table: mean", [cell[key] for key in ("mean", "low", "high", "sd")], expected)
        if cell["method"] != "ellipsoid":
            theirs = trials.behind(cell, "ellipsoid")
            ours = [cell[f"difference{end}"] for end in ("", "_low", "_high")]
            tally.compare("table: difference", ours, student(values - theirs))
            tested.append(cell)
            p_values.append(p_value(values, theirs, is_flag))
            tally.compare("McNemar" if is_flag else "paired t", [cell["p"]], p_values[-1:])
    assert min(p_values) < 1e-3 < 0.1 < max(p_values), "the sweep no longer tests both outcomes"
    tally.compare("Holm", [cell["p_holm"] for cell in tested], holm(p_values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", type=Path)
    runner, tally = parser.parse_args().runner, Tally()
    with tempfile.TemporaryDirectory() as scratch:
        config, out = Path(scratch, "statistics.toml"), Path(scratch, "out")
        config.write_text(CONFIG)
        subprocess.run([runner.resolve(), config, "--out", out], check=True)
        trials = Trials(read(out / "methods.csv"))
        check_figures(out, trials, tally)
        check_fits(out, tally)
        check_table(out, trials, tally)
    for what, errors in tally.errors.items():
        print(f"{what}: {len(errors)} numbers agree, to a relative {max(errors):.1e}")


if __name__ == "__main__":
    main()
