//! How names in definitions become Rust names.

/// Words that even `r#` cannot make a name of.
const RESERVED: [&str; 5] = ["self", "Self", "super", "crate", "_"];
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Whether `name` can name a Rust function or field.
pub fn is_snake_case(name: &str) -> bool {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(allowed)
}

/// A name as Rust source spells it: `r#type` for `type`, and `self_` for `self`.
pub fn rust_spelling(name: &str) -> String {
    match name {
        _ if RESERVED.contains(&name) => format!("{name}_"),
        _ if KEYWORDS.contains(&name) => format!("r#{name}"),
        _ => name.into(),
    }
}

/// Whether two names are spelled alike in Rust, as `self` and `self_` are.
pub fn same_in_rust(first: &str, second: &str) -> bool {
    let respelled = |from: &str, to: &str| to.strip_suffix('_') == Some(from) && RESERVED.contains(&from);
    first == second || respelled(first, second) || respelled(second, first)
}

/// `tcgen05_ld` as `Tcgen05Ld`. An underscore between digits stays, to keep the numbers apart.
pub fn camel_case(name: &str) -> String {
    let mut out = String::new();
    for word in name.split('_').filter(|word| !word.is_empty()) {
        let digit = |c: char| c.is_ascii_digit();
        if out.ends_with(digit) && word.starts_with(digit) {
            out.push('_');
        }
        let mut letters = word.chars();
        out.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    rust_spelling(&out)
}

/// A case's Rust name. One that starts with a digit takes the last capital of its enum's name:
/// `32x32b` of `TmemShape` is `S32x32b`.
pub fn case_name(enum_name: &str, case: &str) -> String {
    let camel = camel_case(case);
    if camel.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return camel;
    }
    format!("{}{camel}", enum_name.chars().rfind(char::is_ascii_uppercase).unwrap_or('V'))
}

/// A file's name as that of a module.
pub fn module_name(stem: &str) -> String {
    let name: String =
        stem.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' }).collect();
    // The generated code uses these as the first part of a path.
    let taken = ["clippy", "diagnostic", "either", "families", "kinds", "platform", "rt", "tables", "view"]
        .contains(&name.as_str());
    if is_snake_case(&name) && rust_spelling(&name) == name && !taken {
        name
    } else {
        format!("family_{}", name.trim_matches('_'))
    }
}
