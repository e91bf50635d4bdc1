//! Exit statuses, pipes, colour and completions.

use crate::support::{Folder, Run};
use std::io;

#[test]
fn wrong_usage_is_status_2() {
    let folder = Folder::new();
    for arguments in
        ["", "chek", "check --fast", "explain", "list --target banana", "completions dos", "verify --all --seed 1"]
    {
        let run = folder.run(arguments);
        assert!(run.status == Some(2) && run.out.is_empty() && !run.err.is_empty(), "{arguments}: {run:?}");
    }
    assert!(folder.run("--help").succeeds().out.contains("generate"));
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::new();
    for (arguments, status) in [
        ("list my.ops", 0),
        ("list --json my.ops", 0),
        ("explain ticks --defs my.ops", 0),
        ("completions bash", 0),
        ("--help", 0),
        ("check my.ops", 0),
        ("check gone.ops", 1),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let run = Run::of(folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer));
        assert_eq!(run.status, Some(status), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_fault() {
    Folder::new().shell("\"$OPGEN\" list my.ops > /dev/full").fails("cannot write the output");
}

#[test]
fn colour_is_for_a_terminal_only() {
    let folder = Folder::new();
    folder.write("my.ops", "op a;");
    assert!(!folder.run("check my.ops").fails("declares no effects").err.contains('\x1b'));
    let on_terminal = |no_colour: &str| {
        let spawn = "import os, pty; pty.spawn([os.environ['OPGEN'], 'check', 'my.ops'])";
        let shown = folder.shell(&format!("NO_COLOR={no_colour} python3 -c \"{spawn}\"")).succeeds().out;
        assert!(shown.contains("declares no effects"), "{shown}");
        shown.contains('\x1b')
    };
    assert!(on_terminal("") && !on_terminal("1"));
}

#[test]
fn completions_know_the_commands() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.run(&format!("completions {shell}")).succeeds().out.contains("explain"));
    }
    folder.shell("\"$OPGEN\" completions bash > script && bash -n script").succeeds();
}
