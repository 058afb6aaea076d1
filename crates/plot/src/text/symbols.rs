//! TeX's names for signs, and the alphabets of mathematics.

/// Names and their signs, in turn. Plain LaTeX knows them all.
const SYMBOLS: &str = "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ \
    iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ \
    psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ \
    le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ in ∈ to → propto ∝ times × cdot · pm ± \
    infty ∞ sum ∑ top ⊤ ast ∗ star ⋆ ldots … langle ⟨ rangle ⟩ | ‖ surd √ partial ∂ nabla ∇ \
    cup ∪ cap ∩ subset ⊂ subseteq ⊆ setminus ∖ perp ⟂ ll ≪ gg ≫ Rightarrow ⇒ \
    lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉";

fn symbols() -> impl Iterator<Item = (&'static str, char)> {
    let mut words = SYMBOLS.split(' ');
    std::iter::from_fn(move || Some((words.next()?, words.next()?.chars().next()?)))
}

pub fn sign_named(name: &str) -> Option<char> {
    symbols().find(|symbol| symbol.0 == name).map(|symbol| symbol.1)
}

pub fn name_of(sign: char) -> Option<&'static str> {
    symbols().find(|symbol| symbol.1 == sign).map(|symbol| symbol.0)
}

/// The letter that is as far from `to` as `character` is from `from`.
fn shifted(character: char, from: char, to: char) -> char {
    char::from_u32(character as u32 - from as u32 + to as u32).expect("within an alphabet")
}

/// The form that a character takes in mathematics.
pub fn italic(character: char) -> char {
    match character {
        'h' => 'ℎ',
        'a'..='z' => shifted(character, 'a', '𝑎'),
        'A'..='Z' => shifted(character, 'A', '𝐴'),
        'α'..='ω' => shifted(character, 'α', '𝛼'),
        'ϵ' => '𝜖',
        'ϕ' => '𝜙',
        '-' => '−',
        '*' => '∗',
        '\'' => '′',
        _ => character,
    }
}

/// The calligraphic form of a capital. Unicode keeps eight of them apart from the rest.
pub fn calligraphic(capital: char) -> char {
    let apart = "BEFHILMR".chars().zip("ℬℰℱℋℐℒℳℛ".chars()).find(|pair| pair.0 == capital);
    apart.map_or_else(|| shifted(capital, 'A', '𝒜'), |pair| pair.1)
}
