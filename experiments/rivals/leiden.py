"""igraph's Leiden method, which chooses the number of clusters. Usage: leiden.py GRAPH SEED"""

import random
import sys
from pathlib import Path

import igraph

path, seed = sys.argv[1:]
rows = [line.split() for line in Path(path).read_text().splitlines() if not line.startswith("#")]
graph = igraph.Graph([(int(u), int(v)) for u, v, _ in rows])
random.seed(int(seed))
found = graph.community_leiden("modularity", [float(row[2]) for row in rows], n_iterations=-1)
for vertex, cluster in enumerate(found.membership):
    print(vertex, cluster)
