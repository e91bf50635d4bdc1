//! The rules for the modules of one crate. Each gives its faults as messages.

use crate::modules::{Modules, Use};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// For each module: the siblings that it uses, each with one place where it does.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

/// The circles among sibling modules. A module counts together with all that is inside it, so a
/// folder and its own files may use each other.
pub fn circles(modules: &Modules) -> Vec<String> {
    let mut graph = Graph::new();
    for Use { from, of, place } in modules.uses() {
        if let Some(fork) = from.iter().zip(&of).position(|(a, b)| a != b) {
            graph.entry(from[..=fork].join("::")).or_default().entry(of[..=fork].join("::")).or_insert(place);
        }
    }
    let circles: BTreeSet<BTreeSet<&str>> = graph.keys().filter_map(|start| shortest_circle(&graph, start)).collect();
    circles.into_iter().map(|places| format!("an import circle:\n  {}", Vec::from_iter(places).join("\n  "))).collect()
}

fn shortest_circle<'a>(graph: &'a Graph, start: &'a String) -> Option<BTreeSet<&'a str>> {
    let (mut queue, mut seen) = (VecDeque::from([(start, BTreeSet::new())]), BTreeSet::new());
    while let Some((module, places)) = queue.pop_front() {
        for (next, place) in graph.get(module).into_iter().flatten() {
            let places = &places | &BTreeSet::from([place.as_str()]);
            if next == start {
                return Some(places);
            }
            if seen.insert(next) {
                queue.push_back((next, places));
            }
        }
    }
    None
}

/// The uses of a folder by one that comes before it in `order`.
pub fn against_order(modules: &Modules, order: &[&str]) -> Vec<String> {
    for folder in order {
        assert!(modules.0.contains_key(&vec![folder.to_string()]), "there is no module `{folder}`");
    }
    let rank = |path: &[String]| order.iter().position(|folder| path.first().is_some_and(|first| first == folder));
    let backwards = |found: &Use| rank(found.from).zip(rank(&found.of)).is_some_and(|(from, of)| from < of);
    let message = |found: Use| format!("{}, but `{}` comes after `{}`", found.place, found.of[0], found.from[0]);
    modules.uses().into_iter().filter(backwards).map(message).collect()
}

/// The files with `unsafe` that are not in the top-level module `allowed`.
pub fn unsafe_outside(modules: &Modules, allowed: Option<&str>) -> Vec<String> {
    let others = modules.0.iter().filter(|(path, _)| allowed.is_none() || path.first().map(String::as_str) != allowed);
    others
        .filter(|(_, module)| module.mentions.iter().any(|path| path[0] == "unsafe"))
        .map(|(_, module)| format!("{} has `unsafe`", module.file.display()))
        .collect()
}

/// The uses of files, processes, the environment or the network.
pub fn outside_world(modules: &Modules) -> Vec<String> {
    let reaches_out = |path: &[String]| match path {
        [first, second, ..] => {
            first == "std" && ["env", "fs", "net", "os", "path", "process"].contains(&second.as_str())
        }
        _ => false,
    };
    let mut faults = BTreeSet::new();
    for module in modules.0.values() {
        let found = module.mentions.iter().filter(|path| reaches_out(path));
        faults.extend(found.map(|path| format!("{} uses std::{}", module.file.display(), path[1])));
    }
    faults.into_iter().collect()
}
