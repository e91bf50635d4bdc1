//! `fmt` changes white space, and nothing else.

use crate::support::*;
use std::fs;

const UNTIDY: &str = "\u{feff}\n\n// Größe  \r\ninclude   \"nvvm/core.ops\" ;\n\n\n
enum  Shape=\"#a<{case}>\" {x ,y,
/// Kept  as it is.
z}
foreach n in [ 1,2 ] {

\top a.{n}   as {\"a\"}_{n + 1} {
operand  v :ptr<global,shared>;attr s:Shape=x;   // Aligned.
  attr  k: int in 0..=3;
table s, k->w {
x,       0  -> 1;
    // A comment.
          [y, z],  _  -> 16;
}
/* Two
  lines. */
let t=match s {
x=>1,
_=>2,
};
check k==0
||s!=x else \"a  ,b {k > 1 ? \"  ;  \"} {{\";
effects reads( v ),volatile;
lower asm \"a  {v};\";


}
}";

const TIDY: &str = "// Größe
include \"nvvm/core.ops\";

enum Shape = \"#a<{case}>\" { x, y,
    /// Kept  as it is.
    z }
foreach n in [1, 2] {
    op a.{n} as {\"a\"}_{n + 1} {
        operand v: ptr<global, shared>; attr s: Shape = x;   // Aligned.
        attr k: int in 0..=3;
        table s, k -> w {
            x,       0  -> 1;
            // A comment.
            [y, z],  _  -> 16;
        }
        /* Two
  lines. */
        let t = match s {
            x => 1,
            _ => 2,
        };
        check k == 0
            || s != x else \"a  ,b {k > 1 ? \"  ;  \"} {{\";
        effects reads(v), volatile;
        lower asm \"a  {v};\";
    }
}
";

#[test]
fn white_space_is_tidied_once() {
    let folder = Folder::with(&[("a.ops", UNTIDY)]);
    opgen(&["fmt", "--check", folder.path()]).exits(1).prints("a.ops:1: not formatted");
    assert_eq!(folder.read("a.ops"), UNTIDY);
    opgen(&["fmt", folder.path()]).exits(0);
    assert_eq!(folder.read("a.ops"), TIDY);
    opgen(&["fmt", "--check", folder.path()]).exits(0);

    let modified = || fs::metadata(folder.file("a.ops")).unwrap().modified().unwrap();
    let before = modified();
    assert_eq!(opgen(&["fmt", &folder.file("a.ops")]).exits(0).err, "");
    assert_eq!(modified(), before);
}

#[test]
fn the_definitions_keep_their_meaning_and_their_indentation_is_restored() {
    let (tidy, flat) = (Folder::definitions(), Folder::definitions());
    for (name, text) in flat.contents().iter().filter(|(name, _)| name.ends_with(".ops")) {
        flat.write(name, &text.lines().map(|line| format!("\t{}\r\n", line.trim_start())).collect::<String>());
    }
    let before = tidy.contents();
    opgen(&["fmt", tidy.path(), flat.path()]).exits(0);
    opgen(&["fmt", "--check", tidy.path()]).exits(0);
    opgen(&["diff", "opdefs/nvvm", flat.path()]).exits(0).prints("0 changes");
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    for (name, text) in tidy.contents() {
        assert!(visible(&text) == visible(&before[&name]) && text == flat.read(&name), "{name}");
    }
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_the_rest_are_formatted() {
    let broken = "op  a {\n  effects pure\n}";
    let folder = Folder::with(&[("a.ops", broken), ("b.ops", "enum  A {a}"), ("empty.ops", "")]);
    opgen(&["fmt", folder.path()]).fails_with("a.ops:3:1");
    assert_eq!(Vec::from_iter(folder.contents().into_values()), [broken, "enum A { a }\n", ""]);
}

#[test]
fn a_link_stays_a_link() {
    let folder = Folder::with(&[("real.txt", "enum  A {a}")]);
    std::os::unix::fs::symlink("real.txt", folder.file("a.ops")).unwrap();
    opgen(&["fmt", folder.path()]).exits(0);
    assert_eq!(folder.read("real.txt"), "enum A { a }\n");
    assert!(fs::symlink_metadata(folder.file("a.ops")).unwrap().is_symlink());
}

#[test]
fn braces_in_a_name_are_told_from_a_body() {
    let folder = Folder::with(&[("a.ops", "op a{\nn}_b{n}{\neffects pure;\n}")]);
    opgen(&["fmt", folder.path()]).exits(0);
    assert_eq!(folder.read("a.ops"), "op a{\nn}_b{n} {\n    effects pure;\n}\n");
}
