//! `file`: a user's own graph or points.

use super::shared::similarity;
use crate::input::Input;
use crate::keys::{KeyError, Values};
use crate::model::{Files, Generator};

pub fn build(keys: &Values, files: &mut Files) -> Result<Generator, KeyError> {
    let input = input(keys, files)?;
    let name = keys.spelled(|key| !["k", "ask_k", "label"].contains(&key));
    let facts = match files.facts.get(&name) {
        Some(facts) => facts.clone(),
        None => {
            let data = input.load(&|_, _| {}).map_err(|error| KeyError::new("file", error))?;
            files.notes.push(data.summary);
            files.facts.entry(name).or_insert(data.sample.facts()).clone()
        }
    };
    let k = keys.count("k").or(facts.classes);
    let k = k.ok_or_else(|| KeyError::missing("`k`, `truth` or `labels`"))?;
    let (expected, has_points) = (facts.clone(), input.points.is_some());
    let mut generator = Generator::new(k, facts.vertices, facts.edges as f64, move |_| {
        let sample = input.load(&|_, _| {})?.sample;
        match sample.facts() == expected {
            true => Ok(sample),
            false => {
                Err(format!("{} has changed since the run began", input.path.display()).into())
            }
        }
    });
    generator.identity = format!("file digest={} k={k}", facts.digest);
    (generator.is_file, generator.has_truth) = (true, facts.classes.is_some());
    generator.dimension = usize::from(has_points);
    Ok(generator)
}

fn input(keys: &Values, files: &Files) -> Result<Input, KeyError> {
    let has_points = keys.flag("points");
    let unused: &[&str] =
        if has_points { &["duplicates"] } else { &["neighbours", "sigma", "tau"] };
    if let Some(key) = unused.iter().find(|key| keys.has(key)) {
        return Err(KeyError::new(key, format!("`{key}` needs `points = {}`", !has_points)));
    }
    let mut options = formats::ReadOptions::default();
    for name in formats::OPTIONS.iter().map(|option| option.name) {
        if let Some(value) = keys.text(name) {
            let refuse = |cause| KeyError::new(name, format!("`{name}`: {cause}"));
            options.set(name, value).map_err(refuse)?;
        }
    }
    Ok(Input {
        path: files.folder.join(keys.text("file").ok_or_else(|| KeyError::missing("`file`"))?),
        truth: keys.text("truth").map(|path| files.folder.join(path)),
        options,
        largest_component: keys.flag("largest_component"),
        points: has_points.then(|| similarity(keys)).transpose()?,
    })
}
