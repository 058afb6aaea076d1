"""The module against dense NumPy computations on fresh graphs."""

import pickle
import re
import sys
import threading
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import spectral_ellipsoid as se
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks
from spectral_ellipsoid.estimator import EllipsoidClustering


def planted(seed, size, cross=0.05):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat([0, 1, 2], [size, size + 3, size + 7]))
    same = labels[:, None] == labels
    weights = np.triu(
        rng.random(same.shape) * np.where(same, 1, cross) * (rng.random(same.shape) < 0.6), 1
    )
    return weights + weights.T, labels


@pytest.mark.parametrize(("seed", "size"), [(1, 6), (2, 12), (3, 60), (4, 150)])
def test_arrays_and_quantities_equal_numpys(seed, size):
    weights, labels = planted(seed, size)
    quantities = {
        "theta_min": "min(theta)",
        "frobenius": "sqrt(sum(r_norm^2))",
        "next_gap": "lambda(k + 2) - lambda(k + 1)",
        "imbalance": "max(cluster_volume) / min(cluster_volume)",
        "leaky": "count(degree_out / degree > mean(degree_out / degree))",
        "runner_up": "max(theta where not(is_hub))",
    }
    found = se.check(scipy.sparse.csr_array(weights), partition=labels, quantities=quantities)

    degree, member = weights.sum(1), np.eye(3)[labels]
    values, vectors = np.linalg.eigh(
        np.eye(len(labels)) - weights / np.sqrt(np.outer(degree, degree))
    )
    volume, out = degree @ member, (weights * (labels[:, None] != labels)).sum(1)
    g = member * np.sqrt(degree[:, None] / volume)
    left, _, right = np.linalg.svd(vectors[:, :3].T @ g)
    r = vectors[:, :3] @ left @ right - g
    top = (degree[:, None] * member).max(0)
    theta = np.sqrt(degree / top[labels])
    close = lambda a, b: np.testing.assert_allclose(a, b, rtol=1e-6, atol=1e-9)  # noqa: E731
    close(found.eigenvalues, values[:4])
    close(found.F @ found.F.T, vectors[:, :3] @ vectors[:, :3].T)
    close(found.R, r)
    for name, expected in {
        "degree": degree,
        "degree_out": out,
        "theta": theta,
        "p_norm": np.linalg.norm(vectors[:, :3], axis=1),
        "r_norm": np.linalg.norm(r, axis=1),
        "level": np.einsum("ij,jk,ik->i", found.F, found.ellipsoid, found.F),
        "is_hub": theta == 1,
    }.items():
        close(found.vertices[name], expected)
    for name, expected in {
        "cluster_vertices": member.sum(0),
        "cluster_volume": volume,
        "cluster_phi": out @ member / volume,
        "cluster_xi": np.sqrt(top / volume),
        "hub_degree": top,
    }.items():
        close(found.clusters[name], expected)
    share = out / degree
    expected = [theta.min(), np.linalg.norm(r), values[4] - values[3], volume.max() / volume.min()]
    close(
        [found[name] for name in quantities],
        [*expected, (share > share.mean()).sum(), theta[theta < 1].max()],
    )
    assert np.flatnonzero(found.vertices["level"] > 1 - 1e-8).tolist() == found.active_set


def test_every_kind_of_graph_gives_one_result():
    weights, labels = planted(5, 10)
    named = nx.relabel_nodes(nx.from_numpy_array(weights), lambda vertex: ("v", vertex))
    first = se.cluster(weights, 3, truth=labels)
    assert first.ari == 1
    for graph in [
        scipy.sparse.coo_matrix(weights),
        scipy.sparse.csc_array(np.triu(weights)),
        weights.tolist(),
        named,
    ]:
        assert (se.cluster(graph, 3).labels == first.labels).all()
    checked = se.check(named, partition=dict(zip(named, ["abc"[i] for i in labels], strict=True)))
    assert checked.i_star == [
        ("v", vertex) for vertex in se.check(weights, partition=labels).i_star
    ]
    assert pickle.loads(pickle.dumps(checked)).verdicts == checked.verdicts


def test_weights_and_labels_are_never_silently_misread():
    graph = nx.barbell_graph(4, 0)
    labels = pd.Series([0, 1] * 4, index=[0, 4, 1, 5, 2, 6, 3, 7])
    assert se.check(graph, partition=labels).phi_partition == pytest.approx(1 / 13)
    graph.edges[3, 4]["Weight"] = 0.01
    with pytest.raises(ValueError, match="weight='Weight'"):
        se.check(graph, 2)


def test_a_conjecture_is_judged_and_an_isolated_vertex_keeps_its_place():
    graph = nx.barbell_graph(4, 0)
    graph.add_node("alone")
    conjectures = [
        {"name": "low", "conclusion": "phi_partition < 1/14"},
        {"name": "high", "conclusion": "n == 8"},
    ]
    found = se.check(graph, 2, conjectures=conjectures)
    assert (found.verdicts["low"], found.verdicts["high"]) == ("violated", "holds")
    assert found.labels[-1] == -1 and found.phi_optimum == pytest.approx(1 / 13)
    assert se.spectrum(nx.cycle_graph(12), 2).eigenvalues == pytest.approx(
        [0, 1 - 3**0.5 / 2, 1 - 3**0.5 / 2]
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: se.cluster(-w, 2), "negative"),
        (lambda w: se.cluster(w * np.nan, 2), "NaN"),
        (lambda w: se.cluster(w * 1j, 2), "complex"),
        (lambda w: se.cluster(w[:, :4], 2), "square"),
        (lambda w: se.cluster(w + np.triu(w), 2), "duplicates"),
        (lambda w: se.cluster(w, 100), "k must be"),
        (lambda w: se.cluster(w, -1), "k must be"),
        (lambda w: se.cluster(w, 2, method="nwj"), "`njw`"),
        (lambda w: se.cluster(w, 2, restarts=3), "unknown setting"),
        (lambda w: se.check(w, partition=[0, 1]), "2 labels"),
        (lambda w: se.check(w), "give k or a partition"),
        (lambda w: se.check(w, 2, quantities={"q": "min(thetta)"}), "`theta`"),
        (lambda w: se.cluster(np.kron(np.eye(3), w), 2), "3 components"),
    ],
)
def test_bad_input_gets_the_commands_message(call, message):
    with pytest.raises(ValueError, match=message):
        call(planted(6, 5)[0])


def test_other_threads_run_during_a_call():
    # A search for the optimum that does not end early, so that the call lasts.
    weights = nx.to_numpy_array(nx.random_regular_graph(6, 200, seed=1))
    finished, seen = threading.Event(), []

    def watch():
        while not finished.wait(0.001):
            seen.append(sys._current_frames()[main].f_code.co_name)

    main, watcher = threading.get_ident(), threading.Thread(target=watch)
    watcher.start()
    se.check(weights, 3, effort=0.5)
    finished.set()
    watcher.join()
    # With the lock held, the watcher could see this frame only around the native call.
    assert seen.count("check") > 10


def test_the_estimator_separates_two_moons():
    points, labels = make_moons(400, noise=0.06, random_state=0)
    assert adjusted_rand_score(labels, EllipsoidClustering(2).fit_predict(points)) == 1


def test_the_examples_of_the_manual_run():
    page = (Path(__file__).parents[3] / "docs/python.md").read_text()
    names = {}
    for block in re.findall(r"(?ms)^```python\n(.*?)^```", page):
        exec(block, names)
    assert names["found"].phi_optimum == pytest.approx(5 / 47) and len(names["labels"]) == 400


@parametrize_with_checks([EllipsoidClustering(2)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)
