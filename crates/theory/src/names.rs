//! Messages about mistyped names.

/// Of the two similarity scores together, which are 2 for equal names. One slip in a name of three
/// letters still scores this, and names that share only some letters do not.
const NEAR: f64 = 1.2;
/// A longer list would bury the message.
const MOST_LISTED: usize = 150;

/// The end of a message: the valid name nearest to `name`, or all of them if none is near.
pub fn hint<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let lower = name.to_lowercase();
    let likeness = |other: &str| {
        let edits = strsim::normalized_damerau_levenshtein(&lower, other);
        let is_slip = edits > 0.5 || other.starts_with(&lower);
        if is_slip { strsim::jaro_winkler(&lower, other) + edits } else { 0.0 }
    };
    let mut names: Vec<&str> = Vec::new();
    valid.into_iter().for_each(|name| names.extend((!names.contains(&name)).then_some(name)));
    match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "; none is defined".into(),
        Some(best) if likeness(best) >= NEAR => format!("; the nearest valid name is `{best}`"),
        Some(_) => {
            let more = if names.len() > MOST_LISTED { ", ..." } else { "" };
            names.truncate(MOST_LISTED);
            format!("; the valid names are `{}`{more}", names.join("`, `"))
        }
    }
}

/// "unknown `what` `name`", with a [`hint`].
pub fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    format!("unknown {what} `{name}`{}", hint(name, valid))
}

#[cfg(test)]
mod tests {
    use super::hint;

    #[test]
    fn a_slip_gets_its_name_and_a_stranger_the_list() {
        let valid = ["sbm", "file", "converged", "hub_degree", "trials"];
        for (typed, meant) in [("smb", "sbm"), ("Trails", "trials"), ("converge", "converged")] {
            assert_eq!(hint(typed, valid), format!("; the nearest valid name is `{meant}`"));
        }
        assert!(hint("lfr", valid).starts_with("; the valid names are `sbm`, `file`"));
        assert!(hint("min_degree", ["converged", "n"]).contains("the valid names"));
    }
}
