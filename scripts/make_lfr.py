"""Write LFR benchmark graphs, and their index, into experiments/data/lfr/.

The model is that of A. Lancichinetti, S. Fortunato and F. Radicchi (2008).
Needs: pip install networkit
"""

import csv
import itertools
from pathlib import Path

import networkit as nk

FOLDER = Path(__file__).resolve().parent.parent / "experiments" / "data" / "lfr"
VERTICES = 1000
MIXING = [0.4, 0.5, 0.55, 0.6, 0.7]
DRAWS = 8


def write_graph(stem: str, mu: float, seed: int) -> None:
    nk.setSeed(seed, False)
    model = nk.generators.LFRGenerator(VERTICES)
    model.generatePowerlawDegreeSequence(20, 50, -2)
    model.generatePowerlawCommunitySizeSequence(50, 200, -1)
    model.setMu(mu)
    edges = sorted(model.generate().iterEdges())
    labels = enumerate(model.getPartition().getVector())
    (FOLDER / f"{stem}.tsv").write_text("".join(f"{u}\t{v}\n" for u, v in edges))
    (FOLDER / f"{stem}.truth.tsv").write_text("".join(f"{v}\t{label}\n" for v, label in labels))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    nk.setNumberOfThreads(1)  # With more, the same seed gives other graphs.
    with (FOLDER / "index.csv").open("w", newline="") as file:
        index = csv.writer(file)
        index.writerow(["file", "truth", "mu"])
        for seed, (mu, draw) in enumerate(itertools.product(MIXING, range(DRAWS))):
            stem = f"mu{mu}-{draw}"
            write_graph(stem, mu, seed)
            index.writerow([f"{stem}.tsv", f"{stem}.truth.tsv", mu])
    print(f"wrote {len(MIXING) * DRAWS} graphs into {FOLDER}")


if __name__ == "__main__":
    main()
