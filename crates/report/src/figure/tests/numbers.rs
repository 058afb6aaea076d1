//! The CSV against numbers worked out another way.

use polars_core::df;

use super::*;

fn assert_close<const N: usize>(row: &[String; N], expected: [f64; N]) {
    let close = |(cell, value): (&String, f64)| (cell.parse::<f64>().unwrap() - value).abs() < 1e-4;
    assert!(row.iter().zip(expected).all(close), "{row:?} is not {expected:?}");
}

#[test]
fn a_failed_trial_counts_as_not_recovered() {
    let recovered: Vec<_> = (0..20).map(|i| (i != 9).then_some(!(3..10).contains(&i))).collect();
    let weights: Vec<_> = (0..20).map(|i| if i < 10 { 2.0 } else { 0.5 }).collect();
    let tables = Synthetic::of(df!("cross_weight" => weights, "recovered" => recovered).unwrap());
    let keys = "kind = 'recovery', x = 'cross_weight'";
    let rows =
        csv_rows(keys, &tables, ["cross_weight", "value", "low", "high", "count", "missing"]);
    assert_close(&rows[0], [0.5, 1.0, 0.7225, 1.0, 10.0, 0.0]);
    assert_close(&rows[1], [2.0, 0.3, 0.1078, 0.6032, 10.0, 1.0]);
    assert!(
        words(&make(&spec(keys), &tables).unwrap())
            .contains("no value in 1 trial, counted as false")
    );
}

#[test]
fn bins_have_an_edge_at_one_and_lose_no_trial() {
    let finite = [1e-4, 0.9, 1.0 - 1e-16, 1.0, 1.1, 1e4];
    let ratios: Vec<_> =
        finite.into_iter().chain([0.0, f64::INFINITY]).map(Some).chain([None]).collect();
    let recovered = [true, true, true, false, false, false, true, true, false];
    let tables = Synthetic::of(df!("theorem1_ratio" => ratios, "recovered" => recovered).unwrap());
    let keys = "kind = 'recovery', x = 'theorem1_ratio'";
    let rows = csv_rows(keys, &tables, ["bin_from", "bin_to", "value", "count"]);
    assert_close(&rows[2], [0.1f64.cbrt(), 1.0, 1.0, 2.0]);
    assert_close(&rows[3], [1.0, 10f64.cbrt(), 0.0, 2.0]);
    assert_eq!(rows.iter().map(|row| row[3].parse::<usize>().unwrap()).sum::<usize>(), 9);
    let words = words(&make(&spec(keys), &tables).unwrap());
    for part in
        ["2 trials with no finite ratio (𝐼∗ recovered in 1)", "1 trial with ratio 0", "guaranteed"]
    {
        assert!(words.contains(part), "{words}");
    }
}

#[test]
fn lines_take_the_statistic_asked_for() {
    let ari = [Some(8.0), Some(1.0), None, Some(4.0), Some(2.0)];
    let tables = Synthetic::of(df!("k" => [2_i64; 5], "ari" => ari).unwrap());
    let row = |more: &str| {
        csv_rows(
            &format!("kind = 'line', x = 'k', y = 'ari' {more}"),
            &tables,
            ["value", "low", "high"],
        )
        .remove(0)
    };
    assert_close(&row(""), [3.0, 1.3, 6.8]);
    let margin = 3.182_446 * (28.75_f64 / 3.0 / 4.0).sqrt();
    assert_close(&row(", statistic = 'mean'"), [3.75, 3.75 - margin, 3.75 + margin]);
    assert_eq!(row(", statistic = 'max'"), ["8", "", ""]);
}

#[test]
fn methods_are_never_averaged_unasked_and_pooling_is_told() {
    let methods = df!(
        "method" => ["qr", "qr", "njw", "njw"], "k" => [2_i64; 4], "hub_p" => [0.1, 0.3, 0.1, 0.3],
        "ari" => [1.0, 0.5, 0.2, 0.0], "seconds" => [1.0, 3.0, 10.0, 20.0]
    );
    let tables = Synthetic { methods: methods.unwrap().into_columns(), ..Synthetic::default() };
    let keys = "kind = 'line', x = 'k', y = 'ari'";
    assert_eq!(csv_rows(keys, &tables, ["method", "value"]), [["qr", "0.75"], ["njw", "0.1"]]);
    assert!(words(&make(&spec(keys), &tables).unwrap()).contains("Pooled over 𝑝hub."));
    let filtered = format!("{keys}, where = {{ hub_p = 0.3, k = 2.0, method = ['njw'] }}");
    assert_eq!(csv_rows(&filtered, &tables, ["value", "count"]), [["0", "1"]]);
    let along = "kind = 'line', x = 'seconds', y = 'ari', along = 'k'";
    assert_eq!(csv_rows(along, &tables, ["seconds", "value"]), [["2", "0.75"], ["15", "0.1"]]);

    let error = |keys: &str| make(&spec(keys), &tables).unwrap_err();
    assert!(
        error(&format!("{keys}, where = {{ method = 'QR' }}")).contains("the values are qr, njw")
    );
    assert!(error("kind = 'recovery', x = 'k', y = 'ari'").contains("not true or false"));
    assert!(error("kind = 'line', x = 'k', y = 'method'").contains("holds text"));
}

#[test]
fn a_swept_setting_is_a_series_and_a_variable_is_no_ratio() {
    let methods = df!(
        "method" => ["njw", "njw", "qr", "qr"], "restarts" => [Some(1.0), Some(9.0), None, None],
        "noise_ratio" => [0.5; 4], "hub_p" => [0.1, 0.1, 0.1, 0.3], "exact" => [false, true, true, false]
    );
    let tables = Synthetic { methods: methods.unwrap().into_columns(), ..Synthetic::default() };
    let keys = "kind = 'recovery', x = 'noise_ratio', y = 'exact'";
    assert_eq!(
        csv_rows(keys, &tables, ["method", "restarts", "value"]),
        [["njw", "1", "0"], ["njw", "9", "1"], ["qr", "", "0.5"]]
    );
    let files = make(&spec(keys), &tables).unwrap();
    assert!(words(&files).contains("Pooled over 𝑝hub."));
    assert!(!spec(keys).caption(&files[3].1).contains("binned"));
}

#[test]
fn every_flag_is_a_share_but_no_other_column_is_called_one() {
    let trials = df!("k" => [2_i64; 4], "partition_recovered" => [true, false, false, false], "ari" => [0.5; 4]);
    let tables = Synthetic::of(trials.unwrap());
    let keys = "kind = 'line', x = 'k', y = ['partition_recovered', 'ari']";
    assert_eq!(csv_rows(keys, &tables, ["value"]), [["0.25"], ["0.5"]]);
    assert!(!words(&make(&spec(keys), &tables).unwrap()).contains("share"));
}

#[test]
fn close_values_of_a_heat_map_get_different_ticks() {
    let trials = df!("k" => [2_i64; 2], "hub_p" => [0.1001, 0.1002], "recovered" => [true; 2]);
    let files =
        make(&spec("kind = 'heatmap', x = 'hub_p', y = 'k'"), &Synthetic::of(trials.unwrap()));
    assert!(words(&files.unwrap()).contains("0.1001 0.1002"));
}

#[test]
fn a_heat_map_holds_the_mean_of_each_cell() {
    let trials = df!(
        "k" => [3_i64, 2, 2, 2], "hub_p" => [0.5, 0.5, 0.5, 1.0],
        "recovered" => [Some(true), Some(true), None, Some(false)], "sharp1_premise" => [true, false, false, false]
    );
    let keys = "kind = 'heatmap', x = 'k', y = 'hub_p', boundaries = 'sharp1'";
    let rows = csv_rows(keys, &Synthetic::of(trials.unwrap()), ["k", "hub_p", "quantity", "mean"]);
    assert_eq!(
        rows[..3],
        [
            ["2", "0.5", "recovered", "0.5"],
            ["2", "1", "recovered", "0"],
            ["3", "0.5", "recovered", "1"]
        ]
    );
    assert_eq!(rows[5], ["3", "0.5", "sharp1_premise", "1"]);
}

#[test]
fn a_large_scatter_stays_small_and_keeps_a_lone_violation() {
    let bounds: Vec<_> = (0..200_000).map(|i| f64::from(i % 1009 + 1) / 1009.0).collect();
    let mut norms: Vec<_> =
        bounds.iter().zip(0..).map(|(bound, i)| bound * (f64::from(i % 997 + 1) / 997.0)).collect();
    norms[150_000] = bounds[150_000] * (1.0 + 1e-12);
    let tables = Synthetic::of(df!("bound" => bounds, "norm" => norms).unwrap());
    let keys = "kind = 'scatter', x = 'bound', y = 'norm'";
    let rows = csv_rows(keys, &tables, ["x", "y", "count"]);
    let rows: Vec<[f64; 3]> =
        rows.into_iter().map(|row| row.map(|cell| cell.parse().unwrap())).collect();
    assert_eq!(rows.iter().map(|row| row[2]).sum::<f64>(), 200_000.0);
    assert_eq!(
        rows.iter().filter(|row| row[1] > row[0]).map(|row| row[2]).collect::<Vec<_>>(),
        [1.0]
    );
    let files = make(&spec(keys), &tables).unwrap();
    assert!(files.iter().all(|(_, bytes)| bytes.len() < 500_000));
    let zoomed = spec(&format!("{keys}, x_range = [0.1, 0.2]"));
    assert!(restyle(&zoomed, &files[3].1).unwrap_err().contains("merged for other"));
}

#[test]
fn the_ellipse_solves_its_equation() {
    let embedding = Embedding {
        parameters: Vec::new(),
        points: Points::new(2, vec![0.1, 0.2, 0.3, 0.4]),
        clusters: vec![0, 1],
        ellipse: Some([5.0, -2.0, 3.0]),
        active: vec![1],
        i_star: vec![0],
    };
    let tables = Synthetic { embeddings: vec![embedding], ..Synthetic::default() };
    let rows = csv_rows("kind = 'embedding'", &tables, ["quantity", "x", "y"]);
    assert_eq!(rows[2..4], [["active", "0.3", "0.4"], ["i_star", "0.1", "0.2"]]);
    assert!(rows.len() > 100);
    for [_, x, y] in &rows[4..] {
        let (x, y): (f64, f64) = (x.parse().unwrap(), y.parse().unwrap());
        assert!((5.0 * x * x - 4.0 * x * y + 3.0 * y * y - 1.0).abs() < 1e-5);
    }
}
