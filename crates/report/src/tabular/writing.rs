//! A table in LaTeX and in Markdown.

use super::layout::{Entry, Typeset};
use crate::document::markdown_table;
use crate::escape::latex_float;
use plot::Text;

impl Typeset {
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let file = |end: &str, text: String| (format!("{}.{end}", self.name), text.into_bytes());
        vec![file("tex", self.latex()), file("md", self.markdown() + "\n")]
    }

    /// One head for each column. A lone value is named by the caption.
    fn flat_heads(&self) -> Vec<Text> {
        let head = |group: &Text, value: &Text| match self.value_heads.len() {
            1 if !group.is_empty() => group.clone(),
            _ => Text::join([group.clone(), value.clone()], ": "),
        };
        let own = self
            .group_heads
            .iter()
            .flat_map(|it| self.value_heads.iter().map(move |value| head(it, value)));
        self.stub_heads.iter().cloned().chain(own).collect()
    }

    pub fn markdown(&self) -> String {
        // A number is not at the start of a line, where its point would begin a list.
        let number = |text: &Text| text.to_plain().replace('[', "\\[");
        let entry = |Entry { mean, spread, is_best, signs }: &Entry| {
            let bold = if *is_best { "**" } else { "" };
            format!(
                "{bold}{}{bold}{}{}",
                number(mean),
                number(spread),
                signs.replace('+', "⁺").replace('−', "⁻")
            )
        };
        let mut rows = vec![self.flat_heads().iter().map(Text::to_markdown).collect()];
        for (names, entries) in &self.rows {
            rows.push(
                names.iter().map(Text::to_markdown).chain(entries.iter().map(entry)).collect(),
            );
        }
        format!("{}\n\n{}", self.caption.to_markdown(), markdown_table(&rows))
    }

    fn latex(&self) -> String {
        // The braces keep a first cell that starts with a star from joining the line break before it.
        let line = |cells: Vec<String>| format!("{{}}{} \\\\", cells.join(" & "));
        let (stubs, width) = (self.stub_heads.len(), self.value_heads.len());
        let columns = "l".repeat(stubs + self.group_heads.len() * width);
        let mut lines =
            vec![format!("\\begin{{tabular}}{{@{{}}{columns}@{{}}}}"), r"\toprule".into()];
        if width > 1 && self.group_heads.iter().any(|head| !head.is_empty()) {
            let spans = self
                .group_heads
                .iter()
                .map(|it| format!("\\multicolumn{{{width}}}{{c}}{{{}}}", it.to_latex()));
            let rule = |at: usize| {
                format!("\\cmidrule(lr){{{}-{}}}", stubs + at * width + 1, stubs + (at + 1) * width)
            };
            let values = self.group_heads.iter().flat_map(|_| &self.value_heads);
            // A span must be the first thing in its cell.
            let spans: Vec<_> = vec![String::new(); stubs].into_iter().chain(spans).collect();
            lines.push(format!("{} \\\\", spans.join(" & ")));
            lines.push((0..self.group_heads.len()).map(rule).collect());
            lines.push(line(self.stub_heads.iter().chain(values).map(Text::to_latex).collect()));
        } else {
            lines.push(line(self.flat_heads().iter().map(Text::to_latex).collect()));
        }
        lines.push(r"\midrule".into());
        let entry = |Entry { mean, spread, is_best, signs }: &Entry| {
            let mean = if *is_best {
                format!("\\textbf{{\\boldmath {}}}", mean.to_latex())
            } else {
                mean.to_latex()
            };
            let signs = signs.replace('−', "-").replace('†', r"\dagger");
            let raised = if signs.is_empty() { signs } else { format!("$^{{{signs}}}$") };
            format!("{mean}{}{raised}", spread.to_latex())
        };
        for (names, entries) in &self.rows {
            lines.push(line(
                names.iter().map(Text::to_latex).chain(entries.iter().map(entry)).collect(),
            ));
        }
        lines.extend([r"\bottomrule".into(), r"\end{tabular}".into()]);
        latex_float("table", self.is_wide, &self.name, &lines.join("\n"), &self.caption)
    }
}
