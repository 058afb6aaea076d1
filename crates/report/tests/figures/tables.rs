//! `[[table]]` and paired differences, against closed forms.

use crate::support::*;
use polars_core::df;
use report::statistics::{holm, mcnemar, paired_t};
use report::tabular::TableSpec;

/// Three graphs of very different difficulty. `njw` is a little ahead on each, and `qr` failed once.
fn paired() -> Synthetic {
    let methods = df!(
        "trial" => ["a", "b", "c", "c", "b", "a", "a", "b", "c"], "k" => [2_i64; 9],
        "method" => ["ellipsoid", "njw", "qr"].map(|name| [name; 3]).concat(),
        "ari" => [0.1, 0.5, 0.8, 0.821, 0.52, 0.119, 0.9, 0.9, f64::NAN].map(|it| Some(it).filter(|it| !it.is_nan()))
    );
    Synthetic::of_methods(methods.unwrap())
}

#[test]
fn tests_match_their_closed_forms() {
    // With two degrees of freedom, p = 1 − t/√(2 + t²).
    assert!((paired_t(&[1.0, 2.0, 3.0]) - (1.0 - (12.0_f64 / 14.0).sqrt())).abs() < 1e-12);
    assert!(
        paired_t(&[0.1; 7]).is_nan() && paired_t(&[1.0]).is_nan() && paired_t(&[0.0; 3]) == 1.0
    );
    assert!((mcnemar(&[1.0, 1.0, 0.0, 1.0, 1.0, -1.0, 1.0]) - 14.0 / 64.0).abs() < 1e-12);
    assert_eq!([mcnemar(&[0.0; 4]), mcnemar(&[1.0, -1.0])], [1.0; 2]);
    let corrected = holm(&[0.25, f64::NAN, 0.0625, 0.21875, 0.75]);
    assert!(corrected[1].is_nan());
    assert_eq!([0, 2, 3, 4].map(|at| corrected[at]), [0.65625, 0.25, 0.65625, 0.75]);
}

#[test]
fn a_table_pairs_by_graph_and_does_not_crown_a_method_that_failed() {
    let spec: TableSpec =
        declared("name = 't', values = 'ari', against = 'ellipsoid', highest = 'ari'");
    let sheet = spec.numbers(&paired()).unwrap();
    let rows = cells(sheet.csv().unwrap(), ["difference", "pairs", "p", "p_holm"]);
    let p = 1.0 - (1200.0_f64 / 1202.0).sqrt();
    assert_eq!(rows[0], [""; 4]);
    assert_close(&rows[1], [0.02, 3.0, p, 2.0 * p]);
    let typeset = spec.typeset(&sheet).unwrap();
    let text = typeset.markdown();
    for part in [
        "| njw | **0.487** ± 0.352⁺ |",
        "| qr | 0.900 ± 0.000† |",
        "2 comparisons",
        "Left out for want of a value: 1 trial",
    ] {
        assert!(text.contains(part), "{text}");
    }
    let again = spec.typeset(&spec.read(sheet.csv().unwrap()).unwrap()).unwrap();
    assert_eq!(again.files(), typeset.files());
}

#[test]
fn the_best_is_taken_among_methods_wherever_they_stand() {
    let methods = df!(
        "method" => ["qr", "njw", "qr", "njw"], "k" => [2_i64, 2, 3, 3], "seconds" => [1.0, 2.0, 4.0, 3.0]
    );
    let tables = Synthetic::of_methods(methods.unwrap());
    for (keys, expected) in [
        ("rows = 'k', columns = 'method'", "| 2 | **1.00** | 2.00 |\n| 3 | 4.00 | **3.00** |"),
        ("columns = 'k'", "| qr | **1.00** | 4.00 |\n| njw | 2.00 | **3.00** |"),
        ("rows = 'k'", "| 2 | njw | 2.00 |\n| 3 | qr | 4.00 |\n| 3 | njw | **3.00** |"),
    ] {
        let spec: TableSpec =
            declared(&format!("name = 't', values = 'seconds', lowest = 'seconds', {keys}"));
        let text = spec.typeset(&spec.numbers(&tables).unwrap()).unwrap().markdown();
        assert!(text.ends_with(expected), "{text}");
    }
}

#[test]
fn a_figure_of_differences_pairs_by_graph_before_it_filters() {
    let keys =
        "kind = 'line', x = 'k', y = 'ari', against = 'ellipsoid', where = { method = 'njw' }";
    let rows = csv_rows(keys, &paired(), ["value", "low", "count"]);
    assert_close(&rows[0], [0.02, 0.02 - 4.302_653 * 0.001 / 3_f64.sqrt(), 3.0]);
    assert_says(&draw(keys, &paired()), "a difference from ellipsoid on the same graph");
    let both = keys.replace("'ellipsoid'", "{ method = ['ellipsoid', 'qr'] }");
    assert!(try_draw(&both, &paired()).err().unwrap().contains("several methods"));
}
