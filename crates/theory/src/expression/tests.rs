use super::*;
use crate::bounded::Bounded;
use crate::cell::Cell;
use proptest::prelude::*;

/// Four vertices in two clusters. Whether the third is marked is in doubt.
struct Small;

impl Source for Small {
    fn scalar(&self, name: &str) -> Cell {
        match name {
            "order" => 3usize.into(),
            "max_x" => 4.0.into(),
            "tiny" => Bounded::within(1e-20, 1e-23).into(),
            _ => Cell::Null,
        }
    }

    fn array(&self, name: &str, shape: Shape) -> Vec<Cell> {
        match (name, shape) {
            ("d", _) => [1.0, 2.0, 8.0, 5.0].map(Cell::from).into(),
            ("marked", _) => vec![true.into(), true.into(), Cell::Doubtful(false), false.into()],
            (_, Shape::Cluster) => [3.0, 13.0].map(Cell::from).into(),
            _ => [3.0, 3.0, 13.0, 13.0].map(Cell::from).into(),
        }
    }

    fn eigenvalue(&self, j: usize) -> Cell {
        (j as f64 / 10.0).into()
    }
}

fn resolved(text: &str) -> Result<Resolved, String> {
    Expression::parse(text)?.resolve(&|name, _| {
        Ok(match name {
            "d" | "marked" => Meaning::Given(Shape::Vertex, name == "marked"),
            "volume" => Meaning::Given(Shape::Cluster, false),
            _ => Meaning::Given(Shape::Scalar, false),
        })
    })
}

fn value(text: &str) -> Value {
    resolved(text).unwrap().expression.measure(&Small)
}

#[test]
fn arithmetic_reads_as_on_paper() {
    for (text, expected) in [
        ("-order^2", -9.0),
        ("2^-1 * max_x", 2.0),
        ("12 / -2^2 / order", -1.0),
        ("1 - - -2", -1.0),
        ("8 - 2 - 1 + 1/2", 5.5),
        ("2 * -sqrt(max_x)**3", -16.0),
        ("max(1, min(order, (max_x) + 1, 7), 2) * 1e-1 * 1E1", 0.30000000000000004 * 10.0),
        ("ln(exp(2))^2", 4.0),
        ("lambda(order + 2)", 0.5),
    ] {
        assert_eq!(value(text).number.value, expected, "{text}");
    }
}

#[test]
fn conditions_have_a_truth_and_a_ratio_that_agrees_with_it() {
    use Truth::*;
    let infinite = Some(f64::INFINITY);
    for (text, truth, ratio) in [
        ("order < max_x and 1 <= 2", True, Some(0.75)),
        ("order < max_x and order == 3", True, Some(0.75)),
        ("order < max_x and order == 2", False, infinite),
        ("max_x < order or order == 3", True, Some(0.0)),
        ("order < max_x or order == 2", True, Some(0.75)),
        ("order > max_x || not(order)", False, Some(4.0 / 3.0)),
        ("order - max_x >= 0", False, infinite),
        ("-order <= -max_x", False, infinite),
        ("-max_x <= -order", True, None),
        ("tiny <= 0", False, infinite),
        ("tiny <= 1e-20", Unknown, Some(1.0)),
        ("missing < 1 and true", Unknown, None),
        ("missing < 1 and false", False, None),
    ] {
        let found = value(text);
        assert_eq!((found.truth, found.sides.and_then(|s| s.ratio())), (truth, ratio), "{text}");
    }
    assert_eq!(value("0.1 + 0.2 <= 0.3").truth, TiedTrue);
    assert_eq!(value("0.3 < 0.1 + 0.2").truth, TiedFalse);
    assert_eq!(value("order >= 3 and 10000000 + 1 > 10000000 and order != 2").truth, True);
    assert!(value("max(missing, 1)").is_missing() && value("lambda(1.5)").is_missing());
}

#[test]
fn overflow_and_underflow_refute_nothing() {
    for text in [
        "2^2000 < 3^2000",
        "-exp(900) < -exp(800)",
        "2 * 2^2000 > 2^2000",
        "exp(-2000) > 0",
        "1e-200 * 1e-200 / 1e200 > 0",
        "-1e-200 * 1e-200 < 0",
    ] {
        assert_eq!(value(text).truth, Truth::Unknown, "{text}");
    }
    for text in ["2^2000 > 1e300", "0 <= exp(-2000)", "exp(-2000) < 1e-300", "0 * tiny == 0"] {
        assert_eq!(value(text).truth, Truth::True, "{text}");
    }
}

#[test]
fn reductions_allow_for_entries_in_doubt() {
    for (text, expected) in [
        ("sum(d)", [16.0; 3]),
        ("max(d where marked)", [2.0, 2.0, 8.0]),
        ("min(d, not(marked))", [5.0; 3]),
        ("count(marked)", [2.0, 2.0, 3.0]),
        ("count(d where d > mean(d))", [2.0; 3]),
        ("sum(d if marked)", [3.0, 3.0, 11.0]),
        ("sum(volume)", [16.0; 3]),
        ("max(volume - d)", [8.0; 3]),
        ("sum(min(d, 2))", [7.0; 3]),
    ] {
        let Bounded { value, low, high } = value(text).number;
        assert_eq!([value, low, high], expected, "{text}");
    }
    assert!(value("max(d where d > 9)").is_missing());
}

#[test]
fn a_count_goes_over_the_array_that_it_names() {
    assert_eq!(value("count(d where order > 1)").number, Bounded::exact(4.0));
    // Measurements are known by their text, so these two must not share it.
    for (text, expected) in
        [("count(d where volume > 5)", 2.0), ("count(volume where volume > 5)", 1.0)]
    {
        let canonical = resolved(text).unwrap().expression.to_string();
        assert_eq!([value(text).number, value(&canonical).number], [Bounded::exact(expected); 2]);
    }
}

#[test]
fn what_has_no_one_reading_is_refused() {
    let texts = "|0,5|2^3^2|1 < 2 < 3|2 order|log(2)|ln 2|(1|1)|1 +|a = 1|1.2.3|sum(order)|count(d)|\
                 lambda(d)|sum(d, 2)|sqrt(d where marked)";
    texts.split('|').for_each(|text| assert!(resolved(text).is_err(), "{text}"));
}

fn formula() -> impl Strategy<Value = String> {
    r"x|y|0|2|3|0\.5".prop_recursive(4, 16, 2, |inner| {
        let function = "-|sqrt|ln|exp|abs|sin|cos|asin|floor|round";
        prop_oneof![
            (function, inner.clone()).prop_map(|(f, a)| format!("{f}({a})")),
            (inner.clone(), "[-+*/^<]", inner.clone())
                .prop_map(|(a, op, b)| format!("({a}) {op} ({b})")),
            ("min|max", inner.clone(), inner).prop_map(|(f, a, b)| format!("{f}({a}, {b})")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_read_or_refused(text in r"(1|2\.5|1e|d|marked|é|pi|max\(|count\(|lambda\(|ln|not| and | where |[-+*/^(),<=!{}~; .]){0,12}") {
        if let Ok(Resolved { expression, shape: Shape::Scalar, .. }) = resolved(&text) {
            // Its canonical text is an expression of the same value.
            let [a, b] = [expression.measure(&Small), value(&expression.to_string())].map(|v| v.number.value);
            prop_assert!(a == b || a.is_nan() && b.is_nan() || text.contains("1e"), "{} and {}", a, b);
        }
    }

    #[test]
    fn an_interval_holds_the_value_at_any_point_of_its_arguments(
        text in formula(), centres: [i8; 2], radius in 0.01..2.0f64, shifts in [-1.0..1.0f64, -1.0..1.0f64],
    ) {
        let (expression, index) = (Expression::parse(&text).unwrap(), |name: &str| usize::from(name == "y"));
        let centre = |name: &str| f64::from(centres[index(name)]) / 40.0;
        let wide = expression.evaluate(&|name| {
            Bounded { value: centre(name), low: centre(name) - radius, high: centre(name) + radius }.into()
        });
        let point = expression.evaluate(&|name| (centre(name) + radius * shifts[index(name)]).into());
        let Bounded { value, low, high } = point.number;
        prop_assert!(!value.is_finite() || low <= wide.number.high && wide.number.low <= high, "{:?} misses {}", wide, value);
    }
}
