//! The CSV against numbers worked out another way.

use crate::support::*;
use graph::Points;
use polars_core::df;
use report::numbers::Embedding;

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
    assert!(words(&draw(keys, &tables)).contains("Counted as false for want of a value: 1 trial"));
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
    let words = words(&draw(keys, &tables));
    for part in
        ["2 trials with no finite ratio (I^* recovered in 1)", "1 trial with ratio 0", "guaranteed"]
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
    let tables = Synthetic::of_methods(methods.unwrap());
    let keys = "kind = 'line', x = 'k', y = 'ari'";
    assert_eq!(csv_rows(keys, &tables, ["method", "value"]), [["qr", "0.75"], ["njw", "0.1"]]);
    assert!(words(&draw(keys, &tables)).contains("Pooled over p_(hub)."));
    let filtered = format!("{keys}, where = {{ hub_p = 0.3, k = 2.0, method = ['njw'] }}");
    assert_eq!(csv_rows(&filtered, &tables, ["value", "count"]), [["0", "1"]]);
    let along = "kind = 'line', x = 'seconds', y = 'ari', along = 'k'";
    assert_eq!(csv_rows(along, &tables, ["seconds", "value"]), [["2", "0.75"], ["15", "0.1"]]);

    let error = |keys: &str| try_draw(keys, &tables).err().unwrap();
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
    let tables = Synthetic::of_methods(methods.unwrap());
    let keys = "kind = 'recovery', x = 'noise_ratio', y = 'exact'";
    assert_eq!(
        csv_rows(keys, &tables, ["method", "restarts", "value"]),
        [["njw", "1", "0"], ["njw", "9", "1"], ["qr", "", "0.5"]]
    );
    let words = words(&draw(keys, &tables));
    assert!(words.contains("Pooled over p_(hub).") && !words.contains("binned"), "{words}");
}

#[test]
fn every_flag_is_a_share_but_no_other_column_is_called_one() {
    let trials = df!("k" => [2_i64; 4], "partition_recovered" => [true, false, false, false], "ari" => [0.5; 4]);
    let tables = Synthetic::of(trials.unwrap());
    let keys = "kind = 'line', x = 'k', y = ['partition_recovered', 'ari']";
    assert_eq!(csv_rows(keys, &tables, ["value"]), [["0.25"], ["0.5"]]);
    assert!(!draw(keys, &tables).figure.panels[0].y.label.to_plain().contains("share"));
}

#[test]
fn close_values_of_a_heat_map_get_different_ticks() {
    let trials = df!("k" => [2_i64; 2], "hub_p" => [0.1001, 0.1002], "recovered" => [true; 2]);
    let drawing = draw("kind = 'heatmap', x = 'hub_p', y = 'k'", &Synthetic::of(trials.unwrap()));
    assert_says(&drawing, "0.1001 0.1002");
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
    let csv = csv(keys, &tables);
    assert!(restyle(keys, &csv).unwrap().files().iter().all(|(_, bytes)| bytes.len() < 500_000));
    let zoomed = format!("{keys}, x_range = [0.1, 0.2]");
    assert!(
        csv.len() < 500_000 && restyle(&zoomed, &csv).err().unwrap().contains("merged for other")
    );
}

#[test]
fn the_ellipse_solves_its_equation() {
    let embedding = Embedding {
        points: Points::new(2, vec![0.1, 0.2, 0.3, 0.4]),
        clusters: vec![0, 1],
        ellipse: Some([5.0, -2.0, 3.0]),
        active: vec![1],
        i_star: vec![0],
    };
    let tables = Synthetic { embeddings: vec![(1.0, embedding)], ..Synthetic::default() };
    let rows = csv_rows("kind = 'embedding'", &tables, ["quantity", "x", "y"]);
    assert_eq!(rows[2..4], [["active", "0.3", "0.4"], ["i_star", "0.1", "0.2"]]);
    assert!(rows.len() > 100);
    for [_, x, y] in &rows[4..] {
        let (x, y): (f64, f64) = (x.parse().unwrap(), y.parse().unwrap());
        assert!((5.0 * x * x - 4.0 * x * y + 3.0 * y * y - 1.0).abs() < 1e-5);
    }
}

#[test]
fn axes_take_expressions_and_an_exact_name_wins() {
    let trials = df!(
        "p_in" => [0.3, 0.7, 0.7], "p_out" => [0.03, 0.07, 0.35], "a" => [1.0, 3.0, 5.0], "a - 1" => [7.0; 3]
    );
    let tables = Synthetic::of(trials.unwrap());
    let keys = "kind = 'line', x = 'p_out / p_in', y = ['a^2', 'a - 1', 'a > 2']";
    let rows = csv_rows(keys, &tables, ["p_out / p_in", "value"]);
    let expected =
        [["0.1", "5"], ["0.5", "25"], ["0.1", "7"], ["0.5", "7"], ["0.1", "0.5"], ["0.5", "1"]];
    assert_eq!(rows, expected);
    for y in ["min(theta)", "lambda(2)", "degree"] {
        let error = try_draw(&format!("kind = 'line', x = 'a', y = '{y}'"), &tables).err().unwrap();
        assert!(error.contains("[quantities]"), "{error}");
    }
}

#[test]
fn only_what_a_statement_promises_is_called_guaranteed() {
    let (ratios, flags) = ([0.5, 2.0], [true, false]);
    let trials = df!(
        "theorem1_ratio" => ratios, "theorem3_ratio" => ratios, "whole_partition_ratio" => ratios, "own_ratio" => ratios,
        "recovered" => flags, "active_is_i_star" => flags, "partition_recovered" => flags
    );
    let tables = Synthetic::of(trials.unwrap());
    for (x, y, is_guaranteed, is_shaded) in [
        ("theorem3", "active_is_i_star", true, true),
        ("theorem3", "recovered", true, true),
        ("theorem1", "active_is_i_star", false, true),
        ("whole_partition", "partition_recovered", false, true),
        ("own", "recovered", false, false),
    ] {
        let words =
            words(&draw(&format!("kind = 'recovery', x = '{x}_ratio', y = '{y}'"), &tables));
        assert_eq!(
            [words.contains("guaranteed"), words.contains("shaded")],
            [is_guaranteed, is_shaded],
            "{words}"
        );
    }
}

#[test]
fn a_histogram_counts_every_trial_once() {
    let sizes = [Some(0.0), Some(0.3), Some(0.39), Some(1.0), Some(f64::INFINITY), None];
    let tables = Synthetic::of(df!("size" => sizes).unwrap());
    let keys = "kind = 'histogram', x = 'size', bins = 10";
    let expected =
        [["0", "0.1", "1"], ["0.3", "0.4", "2"], ["1", "1.1", "1"], ["", "", "1"], ["", "", "1"]];
    assert_eq!(csv_rows(keys, &tables, ["bin_from", "bin_to", "count"]), expected);
    assert_says(
        &draw(keys, &tables),
        "a value: 1 trial (size). Off the axis: 1 trial at infinity.",
    );
    assert_says(&draw(&format!("{keys}, x_scale = 'log'"), &tables), "1 trial at or below 0.");
}

#[test]
fn text_stays_text_in_the_csv_and_on_the_way_back() {
    let trials = df!("family" => ["=1+1", "007", "7"], "label" => ["01", "1", "1"], "size" => [1.0, 2.0, 3.0]);
    let tables = Synthetic::of(trials.unwrap());
    let keys = "kind = 'line', x = 'label', y = 'size', series = 'family'";
    let csv = csv(keys, &tables);
    assert!(String::from_utf8_lossy(&csv).contains("\n'=1+1,01,"));
    assert_eq!(restyle(keys, &csv).unwrap().files(), draw(keys, &tables).files());
}

#[test]
fn values_that_differ_by_rounding_share_a_bin_of_their_own_size() {
    let size = 0.000451_f64;
    for sizes in [[size; 3], [size.next_down(), size, size.next_up()]] {
        let tables = Synthetic::of(df!("size" => sizes).unwrap());
        let rows =
            csv_rows("kind = 'histogram', x = 'size'", &tables, ["bin_from", "bin_to", "count"]);
        let bins = rows.into_iter().map(|row| row.map(|cell| cell.parse::<f64>().unwrap()));
        assert_eq!(Vec::from_iter(bins), [[0.00044, 0.00046, 3.0]]);
    }
}
