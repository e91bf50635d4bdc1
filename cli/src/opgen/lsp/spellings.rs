//! Editors leave characters such as `[` and `é` raw in a URI, which the protocol's crate refuses. So each URI is
//! escaped as it comes in, and goes out as the editor spelt it, since that is how the editor finds its file.

use super::places::escaped;
use serde_json::Value;
use std::collections::HashMap;

/// The editor's spelling of each escaped URI.
#[derive(Default)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    pub fn escape(&mut self, message: &mut Value) {
        respell(message, &mut |theirs| {
            let ours = escaped(theirs);
            self.0.insert(ours.clone(), theirs.into());
            ours
        });
    }

    pub fn restore(&self, message: &mut Value) {
        respell(message, &mut |ours| self.0.get(ours).map_or(ours, String::as_str).into());
    }
}

fn respell(value: &mut Value, change: &mut dyn FnMut(&str) -> String) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, change)),
        Value::Object(members) => {
            for (key, member) in members {
                match (key.as_str(), member) {
                    ("uri", Value::String(uri)) => *uri = change(uri),
                    ("changes", Value::Object(edits)) => {
                        *edits = std::mem::take(edits).into_iter().map(|(uri, edits)| (change(&uri), edits)).collect();
                    }
                    (_, member) => respell(member, change),
                }
            }
        }
        _ => {}
    }
}
