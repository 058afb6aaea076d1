//! Labels in the image and in captions.

use super::common::plot;
use crate::{Axis, Figure, Format, Shape, Text};

#[test]
fn a_users_text_stays_that_text() {
    let title = r#"=<a&b> _%$\alpha$ "q" 'é' ]]>"#;
    let figure = Figure {
        title: title.into(),
        ..plot(Axis::linear("中"), Axis::linear(""), Shape::Diagonal)
    };
    let svg = String::from_utf8(figure.render(Format::Svg)).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let titles: Vec<_> = document
        .descendants()
        .filter(|n| n.has_tag_name("title"))
        .filter_map(|n| n.text())
        .collect();
    assert!(titles.contains(&title) && titles.contains(&"[U+4E2D]"), "{titles:?}");
    assert!(
        !document.descendants().any(|node| node.has_tag_name("text")),
        "text would need a font"
    );
}

#[test]
fn mathematics_is_italic_with_stacked_scripts() {
    let text = Text::math(r"gap $\xi_a^Y - h$");
    assert_eq!(text.run.characters(), "gap 𝜉𝑎𝑌−ℎ");
    let [.., xi, sub, sup, _, _] = text.run.glyphs[..] else { panic!() };
    assert!(sub.rise < 0.0 && sup.rise > 0.0 && sub.x == xi.end() && sup.x < sub.end());
    for bad in [
        r"\frac1",
        r"\mathcal x",
        r"\nope",
        &r"\hat".repeat(10_000),
        "x^",
        "{x",
        "x}",
        "$x",
        &"{".repeat(10_000),
    ] {
        assert!(Text::try_math(bad).is_err(), "{bad}");
    }
}

#[test]
fn fractions_and_accents_stack_without_touching() {
    let [bar, over, under] = Text::math(r"\frac{g}{A}").run.glyphs[..] else { panic!() };
    assert!(over.reach()[1] > bar.reach()[0] && bar.reach()[1] > under.reach()[0]);
    assert!([over, under].iter().all(|part| bar.x < part.x && part.end() < bar.end()));
    for markup in [r"\bar G", r"\hat{x}", r"\tilde\lambda", r"\bar{\mathcal L}"] {
        let [base, accent] = Text::math(markup).run.glyphs[..] else { panic!("{markup}") };
        let gap = accent.reach()[1] - base.reach()[0];
        assert!((0.02..0.25).contains(&gap), "{markup}: {gap}");
    }
    let capitals = Text::math(r"\mathcal{ABCDEFGHIJKLMNOPQRSTUVWXYZ}").run.characters();
    assert_eq!(capitals, "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵");
}

#[test]
fn captions_spell_mathematics() {
    for (markup, latex, plain) in [
        (r"\|FU - \bar G\|", r"$\| FU-\bar{G}\| $", "‖FU−G\u{304}‖"),
        (r"gap $\lambda_{k+1}$", r"gap $\lambda _{k+1}$", "gap λ_(k+1)"),
        (r"\frac{a+b}2 c", r"$\frac{a+b}{2}c$", "((a+b)/2)c"),
        ("x_a_b", "$x_{a}{}_{b}$", "x_a_b"),
        ("x^2 3", "$x^{2}3$", "x^2 3"),
    ] {
        let text = Text::math(markup);
        assert_eq!([text.to_latex(), text.to_plain()], [latex, plain]);
    }
    assert_eq!(Text::number(-2e-7).to_latex(), r"$-2{\times }10^{-7}$");
}

#[test]
fn a_thin_space_between_words_is_no_comma() {
    assert_eq!(Text::math(r"\mathrm{arg\,max}").to_plain(), "arg max");
    assert_eq!(Text::math(r"$t$\,ms").to_plain(), "t ms");
}

#[test]
fn markup_that_would_be_set_as_something_else_is_refused() {
    for bad in [r"\sqrt[3]{x}", r"\sqrt [3]x", r"\mathrm{\Delta}"] {
        assert!(Text::try_math(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_plain_script_or_root_ends_before_a_word() {
    assert_eq!(Text::math(r"\sqrt{n}\log n").to_plain(), "√n log n");
    assert_eq!(Text::math(r"\lambda_k\mathcal L").to_plain(), "λ_k ℒ");
}

#[test]
fn captions_escape_a_users_text() {
    let text = Text::from("1. 5% of a_b\n\\input{x} <é> | φ 中");
    assert_eq!(
        text.to_latex(),
        r"1. 5\% of a\_b \textbackslash{}input\{x\} $<$é$>$ $|$ $\varphi $ {[}U+4E2D{]}"
    );
    assert_eq!(text.to_markdown(), r"1\. 5% of a\_b \\input{x} \<é\> \| φ 中");
}
