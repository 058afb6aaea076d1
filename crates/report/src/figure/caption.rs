//! What a caption says about a figure, before the notes of its drawing.

use super::axes::span;
use super::curve_numbers::{Point, is_binned, points};
use super::spec::{FigureSpec, Kind, Statistic};
use crate::numbers::keys::{Label, list};
use crate::numbers::meaning::{CLAIMS, claim_of, concludes, is_ratio};
use crate::numbers::sheet::Sheet;
use crate::numbers::wording::{counted, listed, trials_between};
use plot::{Scale, Text};

/// A bin with fewer trials is marked as thin.
pub const THIN_BIN: f64 = 10.0;

pub fn shades_ratio(spec: &FigureSpec, sheet: &Sheet) -> bool {
    spec.kind == Kind::Recovery
        && is_binned(sheet)
        && is_ratio(&spec.wording(sheet).column(spec.x()))
}

/// Whether a proved statement promises every outcome that is drawn wherever its ratio is below 1.
/// What it takes as given has no part in the ratio, and so may be no more than λ(k+1) > 0.
pub fn is_guaranteed(spec: &FigureSpec, sheet: &Sheet) -> bool {
    let x = spec.wording(sheet).column(spec.x());
    CLAIMS.iter().filter(|claim| claim_of(&x) == Some(&claim.name)).any(|claim| {
        claim.given.iter().all(|given| given.names() == ["lambda_k_plus_1"])
            && spec.ys().iter().all(|outcome| concludes(claim, outcome))
    })
}

pub fn sentences(spec: &FigureSpec, sheet: &Sheet) -> Vec<Text> {
    let wording = spec.wording(sheet);
    let labels = |names: &[String]| listed(names.iter().map(|name| wording.label(name)));
    let (x, ys) = (wording.label(spec.x()), spec.ys());
    let mut lead = match spec.kind {
        Kind::Recovery | Kind::Line => summary(spec, sheet, &ys, true) + " against " + x,
        Kind::Scatter => Text::from("Each trial’s ") + labels(&ys) + " against " + x,
        Kind::Histogram => Text::from("The number of trials by ") + x,
        Kind::Heatmap => {
            let is_share = !sheet.about.fact("share").is_empty();
            let value = wording.phrase(spec.value());
            Text::from(if is_share { "The share of trials with " } else { "The mean of " })
                + value
                + " over "
                + x
                + " and "
                + labels(&ys)
        }
        Kind::Embedding => Text::math(
            "The rows of $F$ for one graph, with the least ellipse that holds them, the active points and $I^*$",
        ),
        Kind::Points => "The data points of one draw, marked by cluster".into(),
    };
    for (before, part) in [
        (", both taken at each ", labels(spec.along.as_slice())),
        (", by ", labels(sheet.about.fact("series"))),
        (", with panels by ", labels(&list(&spec.panel))),
        (", for ", wording.fixed(&spec.filter())),
    ] {
        if !part.is_empty() {
            lead = lead + before + part;
        }
    }
    let mut sentences =
        vec![spec.caption.as_ref().map(Label::text).unwrap_or_default(), lead + "."];
    let mut add = |applies: bool, sentence: Text| sentences.extend(applies.then(|| sentence + "."));
    if let Some(against) = &spec.against {
        let baseline = wording.fixed(&against.filter());
        add(true, Text::from("Each value is a difference from ") + baseline + " on the same graph");
    }
    add(
        spec.premises.is_some(),
        "The other curves are the shares of trials that meet each condition".into(),
    );
    add(
        spec.boundaries.is_some(),
        "A condition’s line marks where half of the trials meet it".into(),
    );
    if spec.below.is_some() {
        add(true, Text::from("Below: ") + summary(spec, sheet, &list(&spec.below), false));
    }
    if matches!(spec.kind, Kind::Recovery | Kind::Line) && is_binned(sheet) {
        let shade = if shades_ratio(spec, sheet) {
            ", with an edge at 1 and the side below 1 shaded"
        } else {
            ""
        };
        let thin = format!("; a hollow mark is a bin of fewer than {THIN_BIN} trials");
        add(true, format!("Trials are binned{shade}{thin}").into());
    }
    add(
        spec.kind == Kind::Scatter && spec.diagonal != Some(false),
        "On the diagonal the two are equal".into(),
    );
    sentences
}

fn points_of(sheet: &Sheet, quantity: &str) -> Vec<Point> {
    let (points, parts) = (points(sheet), sheet.split(&[], &[]));
    let own = parts.into_iter().filter(|part| part.quantity == quantity);
    own.flat_map(|part| part.rows).map(|row| points[row]).collect()
}

/// The statistics of some quantities, and what their bands are.
fn summary(spec: &FigureSpec, sheet: &Sheet, names: &[String], is_main: bool) -> Text {
    let (wording, points) = (spec.wording(sheet), points(sheet));
    let has_single_rows = spec.kind == Kind::Line && points.iter().all(|point| point.count == 1.0);
    let statistic = |name: &String| spec.statistic_of(&wording.column(name), is_main);
    let is_flag = |name: &str| wording.column(name).kind == theory::Kind::Flag;
    let phrase = |(index, run): (usize, &[String])| {
        let (what, band) = match statistic(&run[0]) {
            _ if has_single_rows => ("", ""),
            Statistic::Share => ("share of trials with ", " (with its 95% Wilson interval)"),
            Statistic::Median => ("median ", " (with the range from 10% to 90% of trials)"),
            Statistic::Mean => ("mean ", " (with its 95% Student interval)"),
            Statistic::Max if is_flag(&run[0]) => ("occurrence, in any trial, of ", ""),
            Statistic::Max => ("largest ", ""),
        };
        let labels = match run.len() > 1 && run.iter().all(|name| is_ratio(&wording.column(name))) {
            true => {
                Text::from("left / right side of ")
                    + listed(run.iter().map(|it| wording.symbol(it)))
            }
            false => listed(run.iter().map(|name| wording.phrase(name))),
        };
        let article = if is_main && index == 0 { "The " } else { "the " };
        let mut own = run.iter().flat_map(|name| points_of(sheet, name));
        let has_bands = spec.bands != Some(false) && own.any(|point| !point.band[0].is_nan());
        Text::from(article) + what + labels + if has_bands { band } else { "" }
    };
    listed(
        names
            .chunk_by(|a, b| (statistic(a), is_flag(a)) == (statistic(b), is_flag(b)))
            .enumerate()
            .map(phrase),
    )
}

/// How many trials a point of a curve has, and which are in none.
pub fn curve_notes(spec: &FigureSpec, sheet: &Sheet) -> Vec<Text> {
    let wording = spec.wording(sheet);
    let (ys, mut notes) = (spec.ys(), Vec::new());
    let first = points_of(sheet, &ys[0]);
    if let Some([least, most]) = span(first.iter().map(|it| it.count), Scale::Linear) {
        let note = format!("A point has {}.", trials_between(least, most));
        notes.extend((most > 1.0 && !is_binned(sheet)).then(|| note.into()));
    }
    notes.push(wording.pooled_note());
    let what =
        if is_ratio(&wording.column(spec.x())) { "ratio".into() } else { wording.symbol(spec.x()) };
    for (is_zero, cause) in
        [(false, Text::from("no finite ") + what.clone()), (true, what + " 0 or less")]
    {
        let lost = first.iter().filter(|point| point.is_off_axis && (point.x == 0.0) == is_zero);
        let count: f64 = lost.clone().map(|point| point.count).sum();
        let successes: f64 = lost.map(|point| (point.value * point.count).round()).sum();
        let of_them = match spec.kind {
            Kind::Recovery => {
                Text::from(" (") + wording.symbol(&ys[0]) + format!(" in {successes})")
            }
            _ => Text::default(),
        };
        let lead = Text::from(format!("Off the axis: {} with ", counted(count, "trial")));
        notes.extend((count > 0.0).then(|| lead + cause + of_them + "."));
    }
    let below = list(&spec.below);
    let drawn = ys.iter().map(|it| (it, true)).chain(below.iter().map(|it| (it, false)));
    notes.push(wording.missing_note(drawn.map(|(name, is_main)| {
        let is_share = spec.statistic_of(&wording.column(name), is_main) == Statistic::Share;
        (name.as_str(), points_of(sheet, name).iter().map(|it| it.missing).sum(), is_share)
    })));
    notes
}
