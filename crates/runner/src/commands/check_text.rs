//! What `check` prints: a few sentences, the quantities, and the verdicts.

use super::one_graph::OneGraph;
use experiment::single::{Checker, Outcome};
use report::text::{aligned, significant};
use theory::{Cell, Claim, Judgement, Origin, Verdict};

const MAX_NAMES: usize = 20;

/// What a statement can guarantee of the method, and the conclusions that say so.
const GUARANTEES: [(&str, &[&str]); 2] = [
    ("returns this partition", &["partition_recovered"]),
    ("picks I*, each cluster's vertex of largest degree", &["recovered", "active_is_i_star"]),
];

pub fn report(one: &OneGraph, outcome: &Outcome, checker: &Checker) -> String {
    let mut sentences = vec![optimality(outcome)];
    sentences.extend(GUARANTEES.map(|(what, conclusions)| guarantee(outcome, what, conclusions)));
    for (claim, _) in outcome.verdicts.iter().filter(|it| it.1.verdict == Verdict::Violated) {
        let what = if claim.origin == Origin::Conjecture { "conjecture" } else { "statement" };
        sentences.push(format!("This graph refutes the {what} {}.", claim.name));
    }
    [sentences.join("\n"), quantities(one, outcome, checker), verdicts(outcome)].join("\n\n")
}

fn shown(cell: &Cell, digits: usize) -> String {
    match cell {
        Cell::Null => "-".into(),
        Cell::Number(_) | Cell::Interval(_) => {
            significant(cell.number().unwrap_or(f64::NAN), digits)
        }
        other => other.to_string(),
    }
}

fn optimality(outcome: &Outcome) -> String {
    let [k, phi, lower, upper] =
        ["k", "phi_partition", "phi_lower", "phi_upper"].map(|it| shown(outcome.fact(it), 4));
    let start = format!("The partition into {k} clusters has a worst conductance φ of {phi}");
    match outcome.fact("phi_status").text() {
        Some("certified") => format!("{start}, and every other partition is worse."),
        _ if outcome.fact("partition_optimal").is_true() => {
            format!("{start}, and no partition is better.")
        }
        Some("exact") => format!("{start}, but the best one has {upper}."),
        _ => format!("{start}; the best one has between {lower} and {upper}."),
    }
}

fn guarantee(outcome: &Outcome, what: &str, conclusions: &[&str]) -> String {
    let concludes = |(claim, _): &&(Claim, Judgement)| {
        claim.origin != Origin::Conjecture
            && claim.conclusion.as_name().is_some_and(|it| conclusions.contains(&it))
    };
    let own = || outcome.verdicts.iter().filter(concludes);
    let names: Vec<&str> =
        own().filter(|it| it.1.verdict == Verdict::Holds).map(|it| it.0.title.as_str()).collect();
    let mut text = match (names.split_last(), outcome.fact(conclusions[0]).is_true()) {
        (Some((last, [])), _) => format!("{last} guarantees that the ellipsoid method {what}."),
        (Some((last, rest)), _) => {
            format!("{} and {last} guarantee that the ellipsoid method {what}.", rest.join(", "))
        }
        (None, true) => format!("The ellipsoid method {what}, but no statement guarantees it."),
        (None, false) => format!("It is not so that the ellipsoid method {what}."),
    };
    let failed = own()
        .filter(|it| it.1.verdict == Verdict::Vacuous)
        .filter_map(|it| Some((&it.0.title, it.1.ratio?)));
    if let Some((name, ratio)) =
        failed.filter(|it| (1.0..f64::INFINITY).contains(&it.1)).min_by(|a, b| a.1.total_cmp(&b.1))
    {
        text += &format!(
            " The nearest failed premise, that of {name}, misses by a factor of {}.",
            significant(ratio, 3)
        );
    }
    text
}

fn quantities(one: &OneGraph, outcome: &Outcome, checker: &Checker) -> String {
    let (fact, number) = (|name| outcome.fact(name), |name| shown(outcome.fact(name), 6));
    let names = |set| match outcome.vertices(set) {
        all if all.len() <= MAX_NAMES => one.names(all).join(", "),
        all => format!(
            "{} and {} more",
            one.names(&all[..MAX_NAMES]).join(", "),
            all.len() - MAX_NAMES
        ),
    };
    let partition = match (fact("partition").text(), fact("partition_optimal").is_true()) {
        (Some("given"), true) => "given, and optimal: the theorems are checked as printed",
        (Some("given"), _) if fact("phi_upper").number() < fact("phi_partition").number() => {
            "given, and not optimal"
        }
        (Some("given"), _) => "given, and not known to be optimal",
        (_, true) => "optimal: the theorems are checked as printed",
        (_, false) => "the best that was found, and not known to be optimal",
    };
    let optimum = match fact("phi_optimum") {
        Cell::Null => {
            format!("between {} and {} (bracket)", number("phi_lower"), number("phi_upper"))
        }
        _ => {
            format!("{} ({}, by {})", number("phi_optimum"), fact("phi_status"), fact("phi_proof"))
        }
    };
    let degenerate =
        if fact("degenerate").is_true() { "; it equals λ(k), so F is not unique" } else { "" };
    let error = fact("lambda_k_plus_1_error").number().unwrap_or(f64::NAN);
    let recovered = if fact("recovered").is_true() { "recovered" } else { "not recovered" };
    let rows = [
        ("graph", format!("{} vertices, {} edges, k = {}", fact("n"), fact("edges"), fact("k"))),
        ("partition", partition.into()),
        ("φ of it", number("phi_partition")),
        ("φ_G(k)", optimum),
        ("λ(k)", number("lambda_k")),
        ("λ(k+1)", format!("{} ± {error:.0e}{degenerate}", number("lambda_k_plus_1"))),
        (
            "  at least",
            format!("{} ({})", number("lambda_k_plus_1_low"), proof(fact("lambda_proof"))),
        ),
        ("ξ_min", number("xi_min")),
        ("θ_max", number("theta_max")),
        ("‖R‖", number("residual_norm")),
        ("I*", names("i_star")),
        ("active set", names("active_set")),
        ("I", format!("{} (I* is {recovered})", names("selected"))),
    ];
    let own = checker
        .derivation
        .user_quantities()
        .map(|column| (column.name.as_str(), number(&column.name)));
    aligned(
        &rows
            .into_iter()
            .chain(own)
            .map(|(name, value)| vec![name.into(), value])
            .collect::<Vec<_>>(),
    )
}

fn proof(name: &Cell) -> String {
    match name.text() {
        Some("probable") => "except with a probability of 1e-12".into(),
        _ => format!("proved, by {name}"),
    }
}

fn verdicts(outcome: &Outcome) -> String {
    let mut all: Vec<_> = outcome.verdicts.iter().collect();
    all.sort_by_key(|(claim, _)| claim.rank());
    let row = |(claim, judgement): &(Claim, Judgement)| {
        let sides = judgement.sides;
        let [left, right, ratio] =
            [sides.map(|it| it.left.value), sides.map(|it| it.right.value), judgement.ratio]
                .map(|value| shown(&value.into(), 4));
        let relation = sides.map_or("", |sides| if sides.strict { "<?" } else { "≤?" });
        [
            &claim.name,
            claim.origin.name(),
            &left,
            relation,
            &right,
            &ratio,
            judgement.verdict.name(),
            &claim.text,
        ]
        .map(String::from)
        .to_vec()
    };
    let headings =
        ["statement", "from", "left", "", "right", "ratio", "verdict", "says"].map(String::from);
    aligned(&std::iter::once(headings.to_vec()).chain(all.into_iter().map(row)).collect::<Vec<_>>())
}
