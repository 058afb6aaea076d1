//! Several hubs, dense weights, and another k than was planted.

use crate::support::{Scratch, assert_close};

fn first_row(block: &str) -> crate::support::Row {
    let s = Scratch::ran(&format!(
        "figure = [{{ kind = 'line', x = 'k', y = 'n' }}]\n[graph]\n{block}"
    ));
    s.table("a/trials.csv").remove(0)
}

#[test]
fn hubs_of_strength_one_join_their_whole_cluster() {
    let stars = "sizes = [10, 20]\np_in = 0\np_out = 0\n";
    for (hubs, edges) in [
        ("hub_p = 1\nhub_count = 3", 24 + 54),
        ("hub_strengths = [[1], [1, 1]]", 9 + 37),
        ("hub_strengths = [1, 1]", 9 + 19),
        ("hub_strengths = [[1, 0], [1]]", 9 + 19),
    ] {
        assert_eq!(
            first_row(&format!("{stars}{hubs}")).number("edges"),
            f64::from(edges),
            "{hubs}"
        );
    }
    let s = Scratch::with("e.toml", &format!("[graph]\n{stars}hub_strengths = [1, 1, 1]"));
    s.refuses("e.toml", "as long as there are clusters");
}

#[test]
fn dense_weights_are_scaled_between_the_clusters() {
    let row = first_row("model = 'dense'\nsizes = [200, 200]\ncross_weight = 0.1");
    assert_eq!(row.number("edges"), 400.0 * 399.0 / 2.0);
    // The cut is a sum of 40,000 uniform weights, so it is within 0.3% of its mean, give or take.
    assert_close(row.number("phi_partition"), 20.0 / (199.0 + 20.0), 1e-3, "φ");
}

#[test]
fn the_methods_can_be_asked_for_another_k_on_the_same_graphs() {
    let s = Scratch::ran(
        "[graph]\nmodel = 'ring-of-cliques'\nk = 4\ncluster_size = 6\nweight_spread = 1.1\nask_k = [2, 4, 5]",
    );
    assert_eq!(s.column("a/methods.csv", "clusters_found"), ["2", "4", "5"]);
    assert_eq!(s.column("a/methods.csv", "exact"), ["false", "true", "false"]);
    let hashes = s.column("a/trials.csv", "graph_hash");
    assert!(hashes[0] == hashes[1] && hashes[1] == hashes[2]);
    let drawn = |figure: &str, name| s.column(&format!("a/{figure}.csv"), name);
    assert_eq!(
        Vec::from_iter(drawn("accuracy", "value").iter().map(|it| it == "1.0")),
        [false, true, false]
    );
    s.write("t.toml", "[[table]]\nname = 'ari'\nvalues = 'ari'\n[[table]]\nname = 'xi'\nvalues = 'xi_min'\nrows = 'k'");
    s.ok("plot a --config t.toml");
    assert_eq!(
        (drawn("ari", "count"), drawn("xi", "count")),
        (vec!["1".into(); 3], vec!["1".into()])
    );
    s.refuses("e.toml --set ask_k=24", "less than the number of vertices");
    s.refuses("e.toml --set model=lfr", "the valid names are `sbm`");
}
