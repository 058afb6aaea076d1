//! Arithmetic and conditions over named numbers, on the exmex crate.

use super::operators::{Language, RESERVED, Value};
use exmex::{Express, FlatEx, MatchLiteral};

const MAX_LENGTH: usize = 2000;
const MAX_NESTING: usize = 32;

#[derive(Clone, Debug)]
pub struct Expression(FlatEx<Value, Language, Language>);

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        let parsed = respell(text).and_then(|spelled| {
            FlatEx::parse_wo_compile(&spelled).map_err(|error| error.to_string())
        });
        parsed
            .map(Self)
            .map_err(|cause| format!("cannot read the expression `{text:.80}`: {cause}"))
    }

    /// The names in it, in the order that [`Self::evaluate`] takes their values.
    pub fn names(&self) -> &[String] {
        self.0.var_names()
    }

    pub fn evaluate(&self, values: impl IntoIterator<Item = f64>) -> Value {
        self.0
            .eval(&values.into_iter().map(Value::from).collect::<Vec<_>>())
            .unwrap_or(f64::NAN.into())
    }
}

/// What has been seen inside one pair of parentheses.
#[derive(Default)]
struct Level {
    takes_a_list: bool,
    in_power: bool,
    in_comparison: bool,
}

/// Rewrites ordinary notation for exmex, which would read `-x^2` as `(-x)^2` and `order` as `or der`,
/// and refuses what has no one reading.
fn respell(text: &str) -> Result<String, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("it has more than {MAX_LENGTH} characters"));
    }
    let text = text.replace("&&", " and ").replace("||", " or ").replace("**", "^");
    let (mut spelled, mut outer, mut level) = (String::new(), Vec::new(), Level::default());
    let (mut rest, mut last, mut after_operand) = (text.trim_start(), "", false);
    while let Some(first) = rest.chars().next() {
        let word = rest
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .filter(|word| !word.is_empty());
        let pair = ["<=", ">=", "==", "!="].into_iter().find(|pair| rest.starts_with(pair));
        let token =
            Language::is_literal(rest).or(word).or(pair).unwrap_or(&rest[..first.len_utf8()]);
        rest = rest[token.len()..].trim_start();
        let is_name = word == Some(token) && !first.is_ascii_digit() && !RESERVED.contains(&token);
        let is_operand = is_name || token == "pi" || first.is_ascii_digit() || first == '.';
        let opens =
            is_operand || token == "(" || (word.is_some() && !["and", "or"].contains(&token));
        if opens && after_operand {
            return Err(format!("an operator is missing between `{last}` and `{token}`"));
        } else if !opens && !after_operand && !["-", "+"].contains(&token) {
            return Err(format!("a number is missing before `{token}`"));
        }
        match token {
            "(" if outer.len() == MAX_NESTING => {
                return Err(format!("it nests more than {MAX_NESTING} deep"));
            }
            "(" => outer.push(std::mem::replace(
                &mut level,
                Level { takes_a_list: ["min", "max"].contains(&last), ..Level::default() },
            )),
            ")" => level = outer.pop().ok_or("a `)` has no `(`")?,
            "^" if level.in_power => return Err("write a power of a power with parentheses".into()),
            "^" => level.in_power = true,
            "<" | ">" | "<=" | ">=" | "==" | "!=" if level.in_comparison => {
                return Err("join two comparisons with `and`".into());
            }
            "<" | ">" | "<=" | ">=" | "==" | "!=" => {
                (level.in_power, level.in_comparison) = (false, true)
            }
            "," if !level.takes_a_list => {
                return Err("only min and max take a list; the decimal mark is a point".into());
            }
            "," | "and" | "or" => (level.in_power, level.in_comparison) = (false, false),
            "+" | "-" | "*" | "/" => level.in_power &= !after_operand,
            _ if is_name && rest.starts_with('(') => {
                return Err(crate::text::unknown("function", token, RESERVED));
            }
            _ if is_operand => {}
            _ if word.is_some() && rest.starts_with('(') => {}
            _ if word.is_some() => return Err(format!("`{token}` needs parentheses")),
            _ => return Err(format!("`{token}` is no operator")),
        }
        spelled += &match token {
            "," => "; ".into(),
            "true" => "1 ".into(),
            "false" => "0 ".into(),
            "-" if !after_operand && !level.in_power => "(-1) ~ ".into(),
            _ if is_name => format!("{{{token}}} "),
            _ => format!("{token} "),
        };
        (last, after_operand) = (token, is_operand || token == ")");
    }
    Ok(spelled)
}

#[cfg(test)]
mod tests {
    use super::super::operators::TOO_CLOSE;
    use super::*;
    use proptest::prelude::*;

    fn value(text: &str) -> Value {
        let expression = Expression::parse(text).unwrap();
        let number = |name: &String| match name.as_str() {
            "order" => 3.0,
            "max_x" => 4.0,
            _ => f64::NAN,
        };
        expression.evaluate(expression.names().iter().map(number))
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
        ] {
            assert_eq!(value(text).number, expected, "{text}");
        }
    }

    #[test]
    fn conditions_have_three_truths_and_a_ratio() {
        let condition = value("order < max_x and 1 <= 2");
        assert_eq!((condition.truth(), condition.ratio), (1.0, Some(0.75)));
        for (text, ratio) in [
            ("order < max_x and order == 3", 0.75),
            ("order < max_x and order == 2", f64::INFINITY),
            ("max_x < order or order == 3", 0.0),
            ("order < max_x or order == 2", 0.75),
        ] {
            assert_eq!(value(text).ratio, Some(ratio), "{text}");
        }
        assert_eq!(value("order > max_x || not(order)").truth(), 0.0);
        assert_eq!(value("0.1 + 0.2 <= 0.3").truth(), TOO_CLOSE);
        assert_eq!(value("order >= 3 and 10000000 < 10000001 and order != 2").truth(), 1.0);
        assert!(
            value("missing < 1 and true").truth().is_nan()
                && value("max(missing, 1)").number.is_nan()
        );
        assert_eq!(value("missing < 1 and false").truth(), 0.0);
    }

    #[test]
    fn what_has_no_one_reading_is_refused() {
        for text in [
            "",
            "0,5",
            "2^3^2",
            "1 < 2 < 3",
            "2 order",
            "log(2)",
            "ln 2",
            "(1",
            "1)",
            "1 +",
            "a = 1",
            "1.2.3",
        ] {
            assert!(Expression::parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_is_read_or_refused(text in r"(1|2\.5|1e|x|é|pi|max\(|ln|not| and |[-+*/^(),<=!{}~; .]){0,12}") {
            match Expression::parse(&text) {
                Ok(expression) => prop_assert!(expression.0.eval(&vec![1.0.into(); expression.names().len()]).is_ok()),
                Err(message) => prop_assert!(message.starts_with("cannot read")),
            }
        }
    }
}
