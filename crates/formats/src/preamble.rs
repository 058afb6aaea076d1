//! What the comments of KONECT and SNAP say about an edge list.

use crate::cells::whole;
use crate::error::{Parsed, Problem};
use crate::source::{is_comment, lines};

#[derive(Default)]
pub(crate) struct Preamble<'a> {
    /// KONECT's columns are the ends, the weight and the time.
    pub is_konect: bool,
    pub is_two_mode: bool,
    /// In KONECT's `positive` files a repeated line is one more parallel edge.
    pub repeats_add_up: bool,
    /// The number of edges, and the line that declares it.
    declared: Option<(u64, &'a str)>,
}

impl<'a> Preamble<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut preamble = Self::default();
        for line in lines(text).take_while(|line| is_comment(line) || line.trim().is_empty()) {
            let edges = match line.split_whitespace().take(6).collect::<Vec<_>>()[..] {
                ["%", structure @ ("sym" | "asym" | "bip"), weights, ..] => {
                    preamble.is_konect = true;
                    preamble.is_two_mode = structure == "bip";
                    preamble.repeats_add_up = matches!(weights, "positive" | "multiposweighted");
                    None
                }
                ["%", edges, _, _] if preamble.is_konect => whole(edges),
                ["#", "Nodes:", _, "Edges:", edges] => whole(edges),
                _ => None,
            };
            preamble.declared = edges.map(|edges| (edges, line)).or(preamble.declared);
        }
        preamble
    }

    pub fn check_count(&self, records: usize) -> Parsed<()> {
        match self.declared {
            Some((declared, line)) if declared > records as u64 => {
                let cause = format!(
                    "the file is truncated: it has {records} of the {declared} edges that this \
                     line declares; remove the line if that is intended"
                );
                Err(Problem::at(line, cause))
            }
            _ => Ok(()),
        }
    }
}
