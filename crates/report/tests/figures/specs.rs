//! Reading and checking a figure's keys.

use crate::support::*;
use polars_core::df;
use report::figure::FigureSpec;
use report::numbers::Tables;
use report::tables::TableName;
use theory::Column;

fn tables() -> Synthetic {
    let trials =
        df!("k" => [2_i64], "ari" => [1.0], "recovered" => [true], "theorem1_premise" => [true]);
    let methods = df!("k" => [2_i64], "ari" => [1.0], "method" => ["qr"], "exact" => [true]);
    Synthetic { methods: Some(table(methods.unwrap())), ..Synthetic::of(trials.unwrap()) }
}

fn columns(table: TableName) -> Vec<Column> {
    tables().columns(table)
}

#[test]
fn a_mistake_names_its_key_and_cause() {
    for (keys, key, message) in [
        ("y = 'recoverd'", "y", "the nearest valid name is `recovered`"),
        ("premises = ['theorem_1']", "premises", "the nearest valid name is `theorem1`"),
        ("series = 'method'", "series", "is in the table `methods`"),
        ("where = { arri = 2 }", "where", "the nearest valid name is `ari`"),
        ("where = { k = [] }", "where", "a list of values"),
        ("name = '../x'", "name", "starts with a letter"),
        ("name = 'a/b'", "name", "starts with a letter"),
        ("name = 'Trials'", "name", "taken"),
        ("name = 'README'", "name", "taken"),
        ("width = 'wide'", "width", "\"column\""),
        ("width = 1e9", "width", "30 to 600"),
        ("font_size = nan", "font_size", "4 to 36"),
        ("columns = 0", "columns", "1 to 12"),
        ("x_range = [2, 1]", "x_range", "low < high"),
        ("x_range = [0, 1], x_scale = 'log'", "x_range", "cannot reach 0"),
        ("diagonal = true", "diagonal", "has no `diagonal`"),
        ("below = 'recovered'", "below", "twice"),
        ("title = '中'", "title", "U+4E2D"),
        (r"y_label = { math = '\binom12' }", "y_label", r"\binom"),
        ("below = 'ari +'", "below", "neither a column nor an expression"),
        ("legend = 'top'", "legend", "upper-left"),
        ("style = { a = { colour = 'teal' } }", "style", "unknown colour"),
        ("lines = [{ x = 1, y = 1 }]", "lines", "either `x` or `y`"),
        ("lines = [{ y = 'ari * x' }]", "lines", "knows only `x`"),
    ] {
        let error =
            spec(&format!("kind = 'recovery', x = 'k', {keys}")).validate(&columns).unwrap_err();
        assert!(error.key == key && error.message.contains(message), "{keys}: {error}");
    }
    assert_eq!(spec("kind = 'line', x = 'k'").validate(&columns).unwrap_err().key, "y");
}

#[test]
fn a_figure_survives_toml() {
    let figure = spec(
        r"kind = 'line', x = 'k', y = ['ari', 'seconds'], where = { k = [2, 3], method = 'qr' }, width = 90,
          title = '$a$', x_label = { math = '\phi' }, labels = { qr = { math = 'QR' } }, y_range = [0, 1]",
    );
    assert_eq!(toml::from_str::<FigureSpec>(&toml::to_string(&figure).unwrap()).unwrap(), figure);
    assert_eq!(figure.name(), "line-ari-seconds-k");
    assert!(toml::from_str::<FigureSpec>("kind = 'line'\nserie = 'k'").is_err());
}

#[test]
fn a_caption_names_the_bands() {
    assert_eq!(
        draw("kind = 'recovery', x = 'k', below = 'ari'", &tables()).caption.to_plain(),
        "The share of trials with “I^* recovered” (with its 95% Wilson interval) against clusters k. \
         Below: the median ARI (with the range from 10% to 90% of trials)."
    );
}

#[test]
fn a_caption_names_no_band_that_the_numbers_lack() {
    let csv = "k,quantity,value,low,high,count,missing,bin_from,bin_to,about
2,ari,0.5,,,3,0,,,below=nmi;kind=line;x=k;y=ari;found.quantities=ari|nmi;found.x=values
2,nmi,0.5,0.4,0.6,3,0,,,
";
    let drawing =
        restyle("kind = 'line', x = 'k', y = 'ari', below = 'nmi'", csv.as_bytes()).unwrap();
    assert_says(
        &drawing,
        "The median ARI against clusters k. Below: the median NMI (with the range from 10% to 90% of trials).",
    );
}
