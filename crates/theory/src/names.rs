//! Messages about mistyped names.

/// More slips of the finger than this make another name.
const MOST_SLIPS: usize = 2;
/// A longer list would bury the message.
const MOST_LISTED: usize = 150;

/// The end of a message: the valid name nearest to `name`, or all of them if none is near.
pub fn hint<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let lower = name.to_lowercase();
    let slips = |other: &str| strsim::damerau_levenshtein(&lower, other);
    let is_near = |other: &&&str| {
        let is_start = lower.len() > MOST_SLIPS && other.starts_with(&lower);
        is_start || slips(other) <= MOST_SLIPS && 2 * slips(other) < lower.len().max(other.len())
    };
    let mut names: Vec<&str> = Vec::new();
    valid.into_iter().for_each(|name| names.extend((!names.contains(&name)).then_some(name)));
    match names.iter().filter(is_near).min_by_key(|other| slips(other)) {
        Some(best) => format!("; the nearest valid name is `{best}`"),
        None if names.is_empty() => "; none is defined".into(),
        None => {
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
        assert!(hint("min_degree", valid).contains("the valid names"));
    }
}
