//! Finds the paths that some Rust code names.

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::UseTree;

pub type Segments = Vec<String>;

/// What one leaf of a `use` brings in. A glob has no name.
pub struct Import {
    pub name: Option<String>,
    pub path: Segments,
}

pub fn imports(tree: &UseTree, prefix: &[String]) -> Vec<Import> {
    let extended = |segment: &syn::Ident| match segment.to_string() {
        segment if segment == "self" && !prefix.is_empty() => prefix.to_vec(),
        segment => [prefix, &[segment]].concat(),
    };
    match tree {
        UseTree::Path(path) => imports(&path.tree, &extended(&path.ident)),
        UseTree::Group(group) => group.items.iter().flat_map(|tree| imports(tree, prefix)).collect(),
        UseTree::Glob(_) => vec![Import { name: None, path: prefix.to_vec() }],
        UseTree::Name(leaf) => vec![Import { name: extended(&leaf.ident).pop(), path: extended(&leaf.ident) }],
        UseTree::Rename(leaf) => vec![Import { name: Some(leaf.rename.to_string()), path: extended(&leaf.ident) }],
    }
}

/// Every path in `code`, single words and keywords included. Working on tokens also covers macro calls.
pub fn mentioned(code: TokenStream, found: &mut Vec<Segments>) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    let mut rest = tokens.as_slice();
    while let [first, after @ ..] = rest {
        rest = after;
        match first {
            TokenTree::Group(group) => mentioned(group.stream(), found),
            // Quoted code is data here. It runs in another crate.
            TokenTree::Ident(word) if word.to_string().starts_with("quote") && starts_with(after, '!') => {
                rest = after.get(2..).unwrap_or_default();
            }
            TokenTree::Ident(word) if word == "use" => {
                let statement = after.iter().take_while(|token| token.to_string() != ";").cloned().collect();
                let leaves = syn::parse2(statement).map(|tree| imports(&tree, &[])).unwrap_or_default();
                found.extend(leaves.into_iter().map(|import| import.path));
            }
            TokenTree::Ident(word) => {
                let mut path = vec![word.to_string()];
                while let [TokenTree::Punct(colon), _, TokenTree::Ident(next), after @ ..] = rest
                    && (colon.as_char(), colon.spacing()) == (':', Spacing::Joint)
                {
                    path.push(next.to_string());
                    rest = after;
                }
                found.push(path);
            }
            _ => {}
        }
    }
}

fn starts_with(tokens: &[TokenTree], sign: char) -> bool {
    matches!(tokens.first(), Some(TokenTree::Punct(punct)) if punct.as_char() == sign)
}
