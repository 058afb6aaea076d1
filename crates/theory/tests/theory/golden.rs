use crate::{Case, case, golden_folder};
use serde_json::{Value, json};
use spectral::{EigenSettings, Laplacian, SolverChoice, lowest_eigenpairs};
use theory::{Analysis, PhiStatus, Selection, Spectrum, statement};

fn assert_close(found: f64, expected: &Value, absolute: f64, what: &str) {
    let expected = expected.as_f64().unwrap();
    assert!(
        (found - expected).abs() <= 1e-6 * expected.abs() + absolute,
        "{what}: {found}, not {expected}"
    );
}

#[test]
fn every_case_matches_on_both_solvers() {
    let names: Vec<_> = std::fs::read_dir(golden_folder())
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert_eq!(names.len(), 12);
    for name in &names {
        for solver in [SolverChoice::Dense, SolverChoice::Sparse] {
            check(name.to_str().unwrap(), solver);
        }
    }
}

fn check(name: &str, solver: SolverChoice) {
    let Case { graph, partition, expected } = case(name);
    let laplacian = Laplacian::normalized(&graph).unwrap();
    let settings = EigenSettings { solver, ..EigenSettings::for_theory() };
    let pairs = lowest_eigenpairs(&laplacian, partition.cluster_count(), &settings, 0).unwrap();
    let a = Analysis::new(
        &graph,
        &Spectrum::new(&laplacian, &pairs, 0).unwrap(),
        &partition,
        &Vec::new,
    )
    .unwrap();
    for (i, &value) in a.eigenvalues.iter().enumerate() {
        assert_close(value, &expected["eigenvalues"][i], 1e-13, name);
    }
    for (key, value, absolute) in [
        ("lambda_k_plus_1", a.lambda_k_plus_1.value, 1e-13),
        ("xi_min", a.xi_min.value, 0.0),
        ("theta_max", a.theta_max.value, 0.0),
        ("phi_partition", a.phi.value, 0.0),
        ("phi_spectral_lower", a.conductance.spectral_lower.value, 1e-13),
        ("certificate_bound", a.conductance.certificate.volume_bound.value, 0.0),
        ("residual_norm", a.residual.norm.value, 1e-13),
        ("structure_error", a.residual.structure_error.value, 1e-20),
        ("theorem1_bound", a.theorem1_bound().value, 0.0),
        ("theorem2_bound", a.theorem2_bound().value, 0.0),
        ("theorem3_bound", a.theorem3_bound().value, 0.0),
        ("sharp1_bound", a.sharp1_bound().value, 0.0),
        ("sharp2_bound", a.sharp2_bound().value, 0.0),
        ("sharp3_bound", a.sharp3_bound().value, 0.0),
        ("residual_bound", a.residual_bound().value, 1e-13),
        ("recovery_margin", a.residual.margin.unwrap().value, 0.0),
        ("phi_optimum", a.conductance.upper, 0.0),
    ] {
        if let Some(expected) = expected.get(key) {
            assert_close(value, expected, absolute, &format!("{name}, {solver:?}, {key}"));
        }
    }
    assert!(expected.get("phi_optimum").is_none() || a.conductance.status != PhiStatus::Bracket);

    let list = |key: &str| serde_json::from_value::<Vec<usize>>(expected[key].clone()).unwrap();
    let labels =
        graph::Partition::new(list("labels").into_iter().map(|label| label as u32).collect());
    let (active_set, selected) = (&list("active_set"), &list("selected"));
    let judge = |name| {
        statement(name)
            .unwrap()
            .judge(&a, &Selection { active_set, selected, labels: &labels, converged: true })
    };
    let below = |name| judge(name).ratio.unwrap() < 1.0;
    let verdicts = ["theorem1", "theorem2", "theorem3"]
        .map(|name| (name.to_owned(), json!(judge(name).verdict.name())));
    for (key, value) in [
        ("i_star", json!(a.hubs.i_star)),
        ("recovered", json!(a.recovers(selected))),
        ("vertexwise_holds", json!(below("vertexwise"))),
        ("whole_partition_holds", json!(below("whole_partition"))),
        ("verdicts", Value::Object(verdicts.into_iter().collect())),
    ] {
        assert_eq!(expected.get(key).unwrap_or(&value), &value, "{name}, {solver:?}, {key}");
    }
}
