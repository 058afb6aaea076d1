"""Export the data sets that networkx and scikit-learn ship into experiments/data/.

Needs: pip install networkx scikit-learn
"""

import csv
from collections.abc import Iterable
from pathlib import Path

import networkx as nx
from sklearn.datasets import load_digits

DATA = Path(__file__).resolve().parent.parent / "experiments" / "data"
ZACHARY = "W. W. Zachary, J. Anthropological Research 33 (1977), from networkx"
KNUTH = "D. E. Knuth, The Stanford GraphBase (1993), from networkx"
UCI = "E. Alpaydin and C. Kaynak (1998), UCI Machine Learning Repository, from scikit-learn"


def write(name: str, credit: str, rows: Iterable[Iterable[object]]) -> None:
    delimiter = "\t" if name.endswith(".tsv") else ","
    with (DATA / name).open("w", newline="", encoding="utf-8") as file:
        file.write(f"# {credit}\n")
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(rows)
    print(f"wrote {DATA / name}")


def main() -> None:
    DATA.mkdir(parents=True, exist_ok=True)
    karate = nx.karate_club_graph()
    write("karate.tsv", ZACHARY, karate.edges())
    write("karate-clubs.tsv", ZACHARY, [("vertex", "cluster"), *karate.nodes(data="club")])
    novel = nx.les_miserables_graph().edges(data="weight")
    write("lesmis.tsv", KNUTH, [("source", "target", "weight"), *novel])
    pixels, digits = load_digits(return_X_y=True)
    header = [*(f"pixel{i}" for i in range(pixels.shape[1])), "digit"]
    rows = ([*map(int, row), digit] for row, digit in zip(pixels, digits, strict=True))
    write("digits.csv", UCI, [header, *rows])


if __name__ == "__main__":
    main()
