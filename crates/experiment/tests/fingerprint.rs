//! What does and does not make stored trials stale.

#[path = "../build/fingerprint.rs"]
mod fingerprint;

use xxhash_rust::xxh3::Xxh3;

fn hash(add: fn(&str, &mut Xxh3), text: &str) -> u64 {
    let mut hasher = Xxh3::new();
    add(text, &mut hasher);
    hasher.digest()
}

#[test]
fn code_counts_and_prose_layout_and_tests_do_not() {
    let plain = r#"enum E { #[error("a")] A } fn f(x: f64) -> f64 { g(x, [2.0], "edges") }"#;
    let dressed = r#"//! A file.
        enum E {
            #[error("b")]
            A,
        }
        /// Twice `x`.
        fn f(x: f64) -> f64 {
            g(x, [2.0], "edges",) // why
        }
        #[cfg(test)]
        mod tests { fn t() {} }"#;
    assert_eq!(hash(fingerprint::code, plain), hash(fingerprint::code, dressed));
    for (from, to) in [("2.0", "2.1"), ("edges", "edge"), ("g(x", "g(-x"), ("g(x", "g(!x")] {
        assert_ne!(
            hash(fingerprint::code, plain),
            hash(fingerprint::code, &plain.replace(from, to))
        );
    }
}

#[test]
fn only_the_numeric_libraries_count() {
    let lock = "name = \"clap\"\nversion = \"4.1\"\n\nname = \"rand_chacha\"\nversion = \"0.9\"\n";
    let changed = |from, to| hash(fingerprint::libraries, &lock.replace(from, to));
    assert_eq!(hash(fingerprint::libraries, lock), changed("4.1", "4.2"));
    assert_ne!(hash(fingerprint::libraries, lock), changed("0.9", "0.10"));
}
