//! `[quantities]` and `[[conjecture]]`.

use super::node::Node;
use super::source::Source;
use experiment::single::Checker;
use experiment::{Definitions, Error, Fault, Registry, Result};
use std::path::Path;
use theory::expression::{Expression, RESERVED};
use theory::{Cell, Claim};

/// Of each kind.
const MAX_DEFINITIONS: usize = 1000;

/// After those of the registry. Their names are checked against the columns later.
pub fn read(top: &Node, registry: &Registry) -> Result<Definitions> {
    let mut definitions = registry.definitions.clone();
    let (quantities, conjectures) =
        (top.or("quantities", Vec::new(), Node::entries)?, top.items_of("conjecture"));
    if quantities.len().max(conjectures.len()) > MAX_DEFINITIONS {
        return Err(
            top.error(format!("there are more than {MAX_DEFINITIONS} quantities or conjectures"))
        );
    }
    for (name, node) in quantities {
        if RESERVED.contains(&name)
            || !Expression::parse(name).is_ok_and(|it| it.as_name() == Some(name))
        {
            let rule =
                "letters, digits and `_`, not starting with a digit, and not a function's name";
            return Err(node.error(format!("`{name}` cannot name a quantity: use {rule}")));
        }
        let constant =
            node.number().ok().and_then(|number| Expression::parse(&number.to_string()).ok());
        definitions.quantities.push((name.into(), constant.map_or_else(|| node.expression(), Ok)?));
    }
    for node in conjectures {
        node.allow_only(&["name", "premise", "conclusion"])?;
        let (name, conclusion) = (node.required("name")?.text()?, node.required("conclusion")?);
        let text = Claim::spelled(node.or("premise", "", Node::text)?, conclusion.text()?);
        let premise = node.get("premise").map(|premise| premise.expression()).transpose()?;
        definitions.conjectures.push(Claim::conjecture(
            name,
            text,
            premise,
            conclusion.expression()?,
        ));
    }
    Ok(definitions)
}

/// The fault, with its line in the file.
pub fn locate(top: &Node, fault: &Fault) -> Error {
    let is_named =
        |node: &Node| node.get("name").is_some_and(|it| it.value.as_str() == Some(&fault.name));
    let node = match fault.key {
        "" => top.at("quantities").at(&fault.name),
        key => top
            .items_of("conjecture")
            .into_iter()
            .rfind(is_named)
            .map_or(top.clone(), |it| it.at(key)),
    };
    node.error(&fault.message)
}

/// For one graph: the definitions of a file, which may use those of its variables that are one number.
pub fn read_checker(path: Option<&Path>, registry: &Registry) -> Result<Checker> {
    let source = path.map_or_else(|| Source::parse(String::new(), String::new()), Source::read)?;
    let top = Node::top(&source)?;
    let variables = top.or("vars", Vec::new(), Node::entries)?;
    let constant =
        |(name, node): &(&str, Node)| Some((name.to_string(), Cell::from(node.number().ok()?)));
    let constants: Vec<_> = variables.iter().filter_map(constant).collect();
    Checker::new(&read(&top, registry)?, &constants).map_err(|fault| locate(&top, &fault))
}
