//! A crate's modules, and which module defines what a path names.

use crate::paths::{self, Import, Segments};
use quote::ToTokens;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};
use syn::{Expr, Item, ItemMod, Lit};

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    /// Every path that it names, as written.
    pub mentions: Vec<Segments>,
    defines: BTreeSet<String>,
    imports: Vec<Import>,
}

/// The modules by their path from the crate's root.
pub struct Modules(pub BTreeMap<Segments, Module>);

/// One module's use of what another defines.
pub struct Use<'a> {
    pub from: &'a Segments,
    pub of: Segments,
    /// The file and the path, for a message.
    pub place: String,
}

enum Named {
    Module(Segments),
    ItemOf(Segments),
}

/// The names being looked up, since globs can lead back to where they started.
type Trail = Vec<(Segments, String)>;

impl Modules {
    pub fn read(root: &Path) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add(Vec::new(), root, root.parent().unwrap(), parse(root));
        modules
    }

    fn add(&mut self, path: Segments, file: &Path, folder: &Path, items: Vec<Item>) {
        let mut module = Module { file: file.into(), ..Module::default() };
        for item in items {
            if let Item::Mod(child) = item {
                let name = child.ident.to_string();
                let (inner_path, inner_folder) = ([path.clone(), vec![name.clone()]].concat(), folder.join(&name));
                let inner_file =
                    if child.content.is_some() { file.into() } else { file_of(&child, file, &inner_folder) };
                let items = child.content.map_or_else(|| parse(&inner_file), |(_, items)| items);
                self.add(inner_path, &inner_file, &inner_folder, items);
                continue;
            }
            if let Item::Use(import) = &item {
                module.imports.extend(paths::imports(&import.tree, &[]));
            }
            module.defines.extend(defined_name(&item));
            paths::mentioned(item.to_token_stream(), &mut module.mentions);
        }
        self.0.insert(path, module);
    }

    /// Every use, with re-exports followed to the module that has the definition.
    pub fn uses(&self) -> Vec<Use<'_>> {
        let mut uses = Vec::new();
        for (from, module) in &self.0 {
            // A single word is a local name, or one that a `use` has brought in.
            for path in module.mentions.iter().filter(|path| path.len() > 1).collect::<BTreeSet<_>>() {
                let Some(Named::Module(of) | Named::ItemOf(of)) = self.resolve(from, path, &mut Trail::new()) else {
                    continue;
                };
                uses.push(Use { from, of, place: format!("{} uses {}", module.file.display(), path.join("::")) });
            }
        }
        uses
    }

    fn resolve(&self, from: &Segments, path: &[String], trail: &mut Trail) -> Option<Named> {
        path.iter().try_fold(Named::Module(from.clone()), |named, segment| match (named, segment.as_str()) {
            (Named::Module(_), "crate") => Some(Named::Module(Vec::new())),
            (Named::Module(module), "super") => Some(Named::Module(module.split_last()?.1.to_vec())),
            (Named::Module(module), name) if name != "self" => {
                // A name that another module does not seem to have was defined there by a macro.
                self.look_up(&module, name, trail).or_else(|| (module != *from).then_some(Named::ItemOf(module)))
            }
            (named, _) => Some(named),
        })
    }

    fn look_up(&self, path: &Segments, name: &str, trail: &mut Trail) -> Option<Named> {
        let (module, child) = (&self.0[path], [path.clone(), vec![name.into()]].concat());
        if self.0.contains_key(&child) {
            return Some(Named::Module(child));
        }
        if module.defines.contains(name) {
            return Some(Named::ItemOf(path.clone()));
        }
        let step = (path.clone(), name.to_string());
        if trail.contains(&step) {
            return None;
        }
        trail.push(step);
        let found = match module.imports.iter().find(|import| import.name.as_deref() == Some(name)) {
            Some(import) => self.resolve(path, &import.path, trail),
            None => module.imports.iter().filter(|import| import.name.is_none()).find_map(|glob| {
                let Named::Module(source) = self.resolve(path, &glob.path, trail)? else { return None };
                self.look_up(&source, name, trail)
            }),
        };
        trail.pop();
        found
    }
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display())).items
}

fn file_of(module: &ItemMod, parent: &Path, folder: &Path) -> PathBuf {
    let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"));
    if let Some(Expr::Lit(given)) = attribute.map(|attribute| &attribute.meta.require_name_value().unwrap().value)
        && let Lit::Str(given) = &given.lit
    {
        return parent.with_file_name(given.value());
    }
    Some(folder.with_extension("rs")).filter(|file| file.exists()).unwrap_or_else(|| folder.join("mod.rs"))
}

fn defined_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}
