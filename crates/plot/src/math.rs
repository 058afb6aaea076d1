//! A small subset of TeX's mathematics: italics, scripts, roots, Greek and common signs.

use std::iter::Peekable;
use std::str::Chars;

use super::Text;

const SCRIPT_SCALE: f64 = 0.72;
const DEEPEST: usize = 16;
const RELATIONS: &str = "=<>≤≥≠≈∼∈→∝";
const OPERATIONS: &str = "+−×·±";
const FUNCTIONS: [&str; 9] = ["min", "max", "log", "ln", "exp", "sin", "cos", "tan", "det"];
const SYMBOLS: &str = "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ \
    iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ \
    psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ \
    le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ in ∈ to → propto ∝ times × cdot · pm ± \
    infty ∞ sum ∑ top ⊤ ast ∗ star ⋆ ldots … langle ⟨ rangle ⟩ | ‖";

pub fn typeset(markup: &str) -> Result<Text, String> {
    let mut parser = Parser { rest: markup.chars().peekable(), depth: 0 };
    if markup.replace("\\$", "").contains('$') { parser.words(None) } else { parser.formula(None) }
}

struct Parser<'a> {
    rest: Peekable<Chars<'a>>,
    depth: usize,
}

impl Parser<'_> {
    /// The next character, or none at `end`.
    fn next_before(&mut self, end: Option<char>) -> Result<Option<char>, String> {
        match (self.rest.next(), end) {
            (None, Some(end)) => Err(format!("a closing {end} is missing")),
            (next, _) => Ok(next.filter(|_| next != end)),
        }
    }

    fn words(&mut self, end: Option<char>) -> Result<Text, String> {
        let mut text = Text::default();
        while let Some(character) = self.next_before(end)? {
            match character {
                '$' => text = text + self.formula(Some('$'))?,
                '\\' => text.push(self.rest.next_if(char::is_ascii_punctuation).unwrap_or('\\')),
                _ => text.push(character),
            }
        }
        Ok(text)
    }

    fn formula(&mut self, end: Option<char>) -> Result<Text, String> {
        let mut text = Text::default();
        // Where a subscript and a superscript of the last atom start.
        let (mut foot, mut shoulder) = (0.0, 0.0);
        let mut after_operand = false;
        while let Some(character) = self.next_before(end)? {
            match character {
                ' ' => {}
                '_' => text.place(&self.argument()?, foot, -0.2, SCRIPT_SCALE),
                '^' => text.place(&self.argument()?, shoulder, 0.38, SCRIPT_SCALE),
                _ => {
                    let atom = self.atom(character)?;
                    let sign = match atom.glyphs[..] {
                        [only] if character != '{' => only.character,
                        _ => 'x',
                    };
                    let infix =
                        RELATIONS.contains(sign) || OPERATIONS.contains(sign) && after_operand;
                    let in_script = self.depth > 0;
                    let space = if infix && !in_script { 0.25 } else { 0.0 };
                    text.place(&atom, text.width + space, 0.0, 1.0);
                    foot = text.width;
                    if let [only] = atom.glyphs[..] {
                        text.width +=
                            if only.character.is_ascii() { 0.0 } else { only.letter().lean };
                    }
                    shoulder = text.width;
                    text.width += if sign == ',' { 0.17 } else { space };
                    after_operand = !infix && !"([,".contains(sign);
                }
            }
        }
        Ok(text)
    }

    fn argument(&mut self) -> Result<Text, String> {
        let first =
            self.rest.find(|&character| character != ' ').ok_or("an argument is missing")?;
        self.atom(first)
    }

    fn atom(&mut self, first: char) -> Result<Text, String> {
        self.depth += 1;
        let atom = match first {
            _ if self.depth > DEEPEST => Err("the braces nest too deeply".into()),
            '{' => self.formula(Some('}')),
            '}' => Err("a } closes nothing".into()),
            '\\' => self.command(),
            _ => Ok(italic(first).to_string().into()),
        };
        self.depth -= 1;
        atom
    }

    fn command(&mut self) -> Result<Text, String> {
        let mut name: String =
            std::iter::from_fn(|| self.rest.next_if(char::is_ascii_alphabetic)).collect();
        if name.is_empty() {
            name.extend(self.rest.next());
        }
        let symbols: Vec<_> = SYMBOLS.split(' ').collect();
        if let Some(pair) = symbols.chunks(2).find(|pair| pair[0] == name) {
            return Ok(pair[1].chars().map(italic).collect::<String>().into());
        }
        match name.as_str() {
            "text" | "mathrm" if self.rest.next() == Some('{') => self.words(Some('}')),
            "sqrt" => {
                let (mut root, argument) = (Text::from("√"), self.argument()?);
                root.glyphs[0].bar = argument.width;
                Ok(root + argument)
            }
            "," => Ok(Text { glyphs: Vec::new(), width: 0.17 }),
            " " | "{" | "}" | "$" | "%" | "_" | "&" | "#" => Ok(name.into()),
            _ if FUNCTIONS.contains(&name.as_str()) => {
                let mut function = Text::from(name);
                function.width += if self.rest.peek() == Some(&' ') { 0.17 } else { 0.0 };
                Ok(function)
            }
            _ => Err(format!("\\{name} is not among the commands that labels know")),
        }
    }
}

/// The form that a character takes in mathematics.
fn italic(character: char) -> char {
    let shifted = |from: char, to: char| {
        char::from_u32(character as u32 - from as u32 + to as u32).expect("within an alphabet")
    };
    match character {
        'h' => 'ℎ',
        'a'..='z' => shifted('a', '𝑎'),
        'A'..='Z' => shifted('A', '𝐴'),
        'α'..='ω' => shifted('α', '𝛼'),
        'ϵ' => '𝜖',
        'ϕ' => '𝜙',
        '-' => '−',
        '*' => '∗',
        '\'' => '′',
        _ => character,
    }
}
