//! Drives `nvvm-opgen lsp` from headless Neovim, through the plugin that users install.

mod protocol;

use nvvm_opdefs::syntax::{ITEM_KEYWORDS, MEMBER_KEYWORDS};
use std::{fs, path::Path, process::Command};

const SHARED: &str = "include \"nvvm/core.ops\";

enum Turn {
    /// Towards the high bits.
    left ptx \"l\",
    right ptx \"r\",
}

class Word<T> {
    operand value: T;
    result res: T;
}
";

const OWN: &str = "include \"shared.ops\";

/// Rotates a word.
op rotate : Word<i32> {
    attr turn: Turn = left;
    attr by: int in 1..=31;
    effects pure;
    requires sm >= 80;
    /* 😀é */ lower asm \"shf.{turn}.wrap.b32 {res}, {value}, {value}, {by};\";
}

op reverse : PureUnary<\"brev.b32\">;
";

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Runs one function of `cases.lua` with `own.ops` open.
fn in_neovim(case: &str) {
    let folder = tempfile::Builder::new().prefix("lsp é #").tempdir().unwrap();
    fs::write(folder.path().join("shared.ops"), SHARED).unwrap();
    fs::write(folder.path().join("own.ops"), OWN).unwrap();
    let output = Command::new("nvim")
        .args([
            "--headless",
            "--clean",
            "-n",
            "-c",
            "lua dofile(vim.env.CHECKOUT .. '/cli/tests/lsp/cases.lua')",
            "-c",
            "cquit",
        ])
        .current_dir(folder.path())
        .envs([("CASE", case), ("OPGEN", env!("CARGO_BIN_EXE_nvvm-opgen"))])
        .envs([("CHECKOUT", checkout()), ("XDG_CACHE_HOME", folder.path()), ("XDG_STATE_HOME", folder.path())])
        .output()
        .expect("nvim is missing; tests/install installs it");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("passed"), "{said}");
}

macro_rules! cases {
    ($($case:ident),* $(,)?) => {$(
        #[test]
        fn $case() {
            in_neovim(stringify!($case));
        }
    )*};
}

cases![
    errors_come_and_go_as_you_type,
    an_unsaved_file_is_seen_by_the_others,
    hover_shows_effects_targets_and_ptx,
    names_lead_to_their_definitions_and_uses,
    a_half_written_file_still_works,
    renaming_edits_every_file_and_keeps_the_ptx,
    symbols_are_listed,
    formatting_tidies_the_buffer,
    a_long_session_renews_the_worker,
    the_syntax_file_gives_colours,
];

#[test]
fn the_editors_grammars_have_every_keyword() {
    for file in ["neovim/syntax/nvvm-ops.vim", "vscode/syntaxes/nvvm-ops.tmLanguage.json"] {
        let text = fs::read_to_string(checkout().join("editors").join(file)).unwrap();
        let words: Vec<&str> = text.split([' ', '\n', '|', '(', ')']).collect();
        for keyword in ITEM_KEYWORDS.iter().chain(MEMBER_KEYWORDS) {
            assert!(words.contains(keyword), "{file} lacks `{keyword}`");
        }
    }
}
