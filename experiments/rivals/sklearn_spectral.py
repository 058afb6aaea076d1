"""scikit-learn's SpectralClustering as a method. Usage: sklearn_spectral.py GRAPH K SEED"""

import sys

import numpy as np
from scipy.sparse import coo_array
from sklearn.cluster import SpectralClustering
from threadpoolctl import threadpool_limits

threadpool_limits(1)  # The runner already gives each core a trial.
path, k, seed = sys.argv[1:]
edges = np.loadtxt(path, ndmin=2)
ends = edges[:, :2].astype(np.int32)
n = int(ends.max()) + 1
upper = coo_array((edges[:, 2], (ends[:, 0], ends[:, 1])), shape=(n, n))
model = SpectralClustering(int(k), affinity="precomputed", random_state=int(seed))
for vertex, cluster in enumerate(model.fit_predict((upper + upper.T).tocsr())):
    print(vertex, cluster)
