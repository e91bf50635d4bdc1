//! Files as people save them give the same result as clean ones.

use crate::support::{Folder, Run, SAMPLE};

#[test]
fn the_way_a_file_is_saved_changes_no_output() {
    let output = |text: &str| {
        let folder = Folder::new();
        folder.write("a folder/my.ops", text);
        folder.write("a folder/._my.ops", [0, 5, 22, 7, 0xff]);
        folder.write("a folder/notes.txt", "not a definition");
        Run::of(folder.command("generate --out out").arg("a folder")).succeeds();
        folder.tree("out")
    };
    let clean = output(SAMPLE);
    for text in [
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace('\n', " \t\n"),
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.replace("    ", "\t").replace("/// ", "///\t"),
        SAMPLE.trim_end().into(),
        format!("{SAMPLE}// no newline"),
        SAMPLE.replace("i64]", "i64,]").replace("pure;", "pure,;").replace("\">;", "\",>,;"),
        SAMPLE.replace("A sample.", "Größe — 寄存器 🙂"),
    ] {
        assert!(text != SAMPLE && output(&text) == clean, "{text:?}");
    }
}

#[test]
fn another_encoding_is_refused_at_its_first_byte() {
    let wide = |mark: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("{mark}{SAMPLE}").encode_utf16().flat_map(bytes).collect()
    };
    let widest = format!("\u{feff}{SAMPLE}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    for (bytes, message) in [
        (wide("\u{feff}", u16::to_le_bytes), "my.ops:1:1: byte 0xff is not UTF-8"),
        (wide("\u{feff}", u16::to_be_bytes), "UTF-16"),
        (wide("", u16::to_le_bytes), "my.ops:1:2: byte 0x00 is not UTF-8"),
        (widest, "my.ops:1:1: byte 0xff"),
        (b"\n// caf\xe9".to_vec(), "my.ops:2:7: byte 0xe9 is not UTF-8"),
    ] {
        let folder = Folder::new();
        folder.write("my.ops", bytes);
        folder.run("check my.ops").fails(message).fails("save it as UTF-8");
    }
}

#[test]
fn an_error_has_the_same_place_with_any_line_ending() {
    let folder = Folder::new();
    folder.write("my.ops", format!("\u{feff}{}", SAMPLE.replace("pure", "puer").replace('\n', "\r\n")));
    let run = folder.run("check my.ops").fails("--> my.ops:12:13").fails("did you mean `pure`?").fails("\n1 error in");
    assert_eq!(run.out, "");
}

#[test]
fn every_unreadable_path_is_named() {
    let folder = Folder::new();
    folder.write("empty/notes.txt", "");
    folder.run("check gone.ops empty my.ops").fails("cannot read gone.ops").fails("empty holds no .ops file");
}

#[test]
fn a_file_named_twice_is_read_once() {
    assert_eq!(Folder::new().run("check my.ops ./my.ops .").succeeds().err, "2 ops are well formed\n");
}

#[test]
fn a_cut_list_of_errors_says_so() {
    let folder = Folder::new();
    folder.write("my.ops", "op ;\n".repeat(300));
    folder.run("check my.ops").fails("200 errors in the definitions, and there may be more");
}

#[test]
fn a_pipe_in_a_folder_is_not_waited_for() {
    let folder = Folder::new();
    folder.shell("mkfifo pipe.ops").succeeds();
    for command in ["check .", "fmt .", "generate . --out out"] {
        folder.run(command).fails("pipe.ops: it is not a plain file");
    }
}
