use std::process::Command;

#[test]
fn the_additions_are_swept_judged_drawn_and_stored() {
    let out = tempfile::tempdir().unwrap();
    let run = || {
        let config = concat!(env!("CARGO_MANIFEST_DIR"), "/stars.toml");
        let mut command = Command::new(env!("CARGO_BIN_EXE_extension"));
        let output = command.args([config, "--out"]).arg(out.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(run().contains(" 70 of 70") && run().contains(" 0 of 70"));
    let read = |name: &str| std::fs::read_to_string(out.path().join(name)).unwrap();
    assert!(read("verdicts.csv").contains("\nphi_below_leak,conjecture,70,0,0,0,"));
    // Light chords leave every leaf nearest to its own centre.
    assert!(read("accuracy.csv").contains("\nnearest-hub,0.01,ari,1.0,"));
    assert!(read("leak.svg").contains("largest share leaving"));
}
