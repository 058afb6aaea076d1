//! The labels of known columns.

use super::{FigureSpec, sheet};
use experiment::Schema;
use experiment::rounded;
use plot::Text;
use std::sync::LazyLock;
use theory::Kind;

/// A column, the words that introduce it on an axis, and its symbol.
const KNOWN: &[(&str, &str, &str)] = &[
    ("k", "clusters", "k"),
    ("n", "vertices", "n"),
    ("p_in", "", r"p_\text{in}"),
    ("p_out", "", r"p_\text{out}"),
    ("hub_p", "hub strength", r"p_\text{hub}"),
    ("cross_weight", "cross weight", "w"),
    ("degree_in", "expected degree inside", r"d_\text{in}"),
    ("degree_out", "expected degree across", r"d_\text{out}"),
    ("epsilon", "", r"\varepsilon"),
    ("lambda_2", "", r"\lambda_2"),
    ("lambda_k", "", r"\lambda_k"),
    ("lambda_k_plus_1", "", r"\lambda_{k+1}"),
    ("phi", "", r"\phi"),
    ("phi_partition", "worst conductance", r"\phi"),
    ("phi_ellipsoid", "", r"$\phi$ of the ellipsoid method"),
    ("phi_lower", "", r"lower bound on $\phi_G(k)$"),
    ("phi_upper", "", r"upper bound on $\phi_G(k)$"),
    ("phi_optimum", "", r"\phi_G(k)"),
    ("phi_spectral_lower", "", r"spectral bound on $\phi_G(k)$"),
    ("xi_min", "", r"\xi_\min^Y"),
    ("theta_max", "", r"\theta_\max"),
    ("residual_norm", "", r"\|R\|_2"),
    ("structure_bound", "", r"\phi/\lambda_{k+1}"),
    ("theorem1_bound", "Theorem 1’s bound", r"\lambda_{k+1}(1-\theta_\max)^2(\xi_\min^Y)^2/(16k)"),
    ("theorem2_bound", "Theorem 2’s bound", r"2\sqrt{k\phi/\lambda_{k+1}}"),
    ("theorem3_bound", "Theorem 3’s bound", r"(1-\theta_\max)\xi_\min^Y/2"),
    ("sharp1_bound", "", r"\lambda_{k+1}(1-\theta_\max)^2(\xi_\min^Y)^2/8"),
    ("sharp2_bound", "", r"2\sqrt{\phi/\lambda_{k+1}}"),
    ("sharp3_bound", "", r"(1-\theta_\max)\xi_\min^Y/\sqrt2"),
    ("theorem1_ratio", "", r"$\phi$ / Theorem 1’s bound"),
    ("theorem2_ratio", "", r"$\|R\|_2$ / Theorem 2’s bound"),
    ("theorem3_ratio", "", r"$\|R\|_2$ / Theorem 3’s bound"),
    ("theorem1", "", r"\text{Theorem 1}"),
    ("theorem2", "", r"\text{Theorem 2}"),
    ("theorem3", "", r"\text{Theorem 3}"),
    ("davis_kahan", "", r"\text{Davis–Kahan}"),
    ("recovered", "", "$I^*$ recovered"),
    ("partition_recovered", "", r"\text{partition recovered}"),
    ("active_is_i_star", "", "active set is $I^*$"),
    ("partition_optimal", "", r"\text{known to be optimal}"),
    ("exact", "", r"\text{exact recovery}"),
    ("ari", "", r"\text{ARI}"),
    ("nmi", "", r"\text{NMI}"),
    ("max_conductance", "", r"\text{worst conductance}"),
    ("ncut", "", r"\text{normalised cut}"),
    ("seconds", "", r"\text{time (s)}"),
    ("shortfall", "", r"factor short of recovery, in $\phi$"),
];

/// Whether the column is known to hold true or false.
pub fn is_flag(column: &str) -> bool {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::current);
    let mut measured = SCHEMA.theory.iter().chain(&SCHEMA.method);
    measured.any(|known| known.name == column && known.kind == Kind::Flag)
        || ["_premise", "_refuted", "_conclusion"].iter().any(|end| column.ends_with(end))
}

/// Whether the column's values lie around 0 to 1, where a log axis would not help.
pub fn is_score(column: &str) -> bool {
    is_flag(column) || ["ari", "nmi", "theta_max", "misclassified_volume"].contains(&column)
}

impl FigureSpec {
    fn own_label(&self, name: &str) -> Option<Text> {
        Some(self.labels.as_ref()?.get(name)?.text())
    }

    /// A column's short label, for a legend.
    pub(super) fn symbol(&self, column: &str) -> Text {
        if let Some(own) = self.own_label(column) {
            return own;
        }
        if let Some((.., symbol)) = KNOWN.iter().find(|known| known.0 == column) {
            return Text::math(symbol);
        }
        if let Some(statement) = column.strip_suffix("_premise") {
            return self
                .own_label(statement)
                .unwrap_or_else(|| self.symbol(statement) + " premise");
        }
        let letter = column.len() == 1 && column.chars().all(char::is_alphabetic);
        let greek = "alpha beta gamma delta eta kappa lambda mu nu rho sigma tau theta".split(' ');
        match column {
            _ if letter => Text::math(column),
            _ if greek.into_iter().any(|name| name == column) => Text::math(&format!("\\{column}")),
            _ => column.replace('_', " ").into(),
        }
    }

    /// A column's label for an axis.
    pub(super) fn axis_label(&self, column: &str) -> Text {
        let words = KNOWN.iter().find(|known| known.0 == column).map_or("", |known| known.1);
        self.own_label(column)
            .unwrap_or_else(|| Text::join([words.into(), self.symbol(column)], " "))
    }

    /// One of a column's values.
    pub(super) fn value_label(&self, column: &str, cell: &str) -> Text {
        let number = sheet::number(cell);
        self.own_label(cell).unwrap_or_else(|| match cell {
            "" => "none".into(),
            _ if sheet::cell(number) == cell => {
                Text::number(if number.fract() == 0.0 { number } else { rounded(number, 6) })
            }
            _ if column == "condition" => self.symbol(cell),
            _ => cell.into(),
        })
    }

    /// A series or a panel, such as `k = 3, w = 0.1`.
    pub(super) fn group_label(&self, columns: &[String], cells: &[String]) -> Text {
        // A setting that a method lacks says nothing beside the method's name.
        let is_shown =
            |(_, cell): &(&String, &String)| !cell.is_empty() || cells.iter().all(String::is_empty);
        let parts = columns.iter().zip(cells).filter(is_shown).map(|(column, cell)| {
            let value = self.value_label(column, cell);
            let named = ["method", "condition", "model", "label"].contains(&column.as_str())
                || self.own_label(cell).is_some();
            if named { value } else { self.symbol(column) + " = " + value }
        });
        Text::join(parts, ", ")
    }
}
