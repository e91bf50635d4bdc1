//! Speaks to the server directly, as editors other than Neovim do.

use crate::{OWN, SHARED};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::{
    fs,
    io::BufReader,
    process::{Child, ChildStdout, Command, Stdio},
};
use tempfile::TempDir;

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    folder: TempDir,
    /// That of `own.ops`, with nothing escaped.
    uri: String,
}

impl Editor {
    fn new(shared: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::Builder::new().prefix("[é] 100% ").tempdir().unwrap();
        fs::write(folder.path().join("shared.ops"), shared).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_nvvm-opgen"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, uri) =
            (BufReader::new(server.stdout.take().unwrap()), format!("file://{}/own.ops", folder.path().display()));
        let mut editor = Self { server, output, folder, uri };
        editor.ask("initialize", json!({ "capabilities": {} }));
        editor.send(Notification::new("initialized".into(), json!({})));
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// The whole response, and the notifications before it.
    fn ask(&mut self, method: &str, params: Value) -> (Value, Vec<Value>) {
        self.send(Request::new(1.into(), method.into(), params));
        let mut told = Vec::new();
        loop {
            match Message::read(&mut self.output).unwrap().unwrap() {
                Message::Notification(notification) => told.push(notification.params),
                response => return (json!(response), told),
            }
        }
    }

    fn open(&mut self, text: &str) {
        let document = json!({ "uri": self.uri, "languageId": "nvvm-ops", "version": 1, "text": text });
        self.send(Notification::new("textDocument/didOpen".into(), json!({ "textDocument": document })));
    }

    /// Opens the text, and gives each error as `uri: message`.
    fn errors(&mut self, text: &str) -> Vec<String> {
        self.open(text);
        let Some(Message::Notification(first)) = Message::read(&mut self.output).unwrap() else { panic!() };
        assert_eq!(first.method, "textDocument/publishDiagnostics", "{first:?}");
        let files = [vec![first.params], self.ask("workspace/symbol", json!({ "query": "-" })).1].concat();
        let errors =
            files.iter().flat_map(|file| file["diagnostics"].as_array().unwrap().iter().map(move |one| (file, one)));
        errors.map(|(file, one)| format!("{}: {}", file["uri"].as_str().unwrap(), one["message"])).collect()
    }

    /// Opens the text, and asks at its `‸`.
    fn ask_at(&mut self, method: &str, text: &str, new_name: &str) -> Value {
        self.open(&text.replace('‸', ""));
        let before = Vec::from_iter(text.split('‸').next().unwrap().split('\n'));
        let position = json!({ "line": before.len() - 1, "character": before.last().unwrap().encode_utf16().count() });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position, "newName": new_name });
        self.ask(&format!("textDocument/{method}"), params).0
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

#[test]
fn errors_outlive_the_worker_under_the_editors_own_uri() {
    let mut editor = Editor::new(SHARED);
    for field in ["bye", "buy"] {
        let errors = editor.errors(&OWN.replace("{by}", &format!("{{{field}}}")));
        assert!(
            errors.len() == 1 && errors[0].starts_with(&format!("{}: \"unknown field `{field}`", editor.uri)),
            "{errors:?}"
        );
        let worker = fs::read_to_string(format!("/proc/{0}/task/{0}/children", editor.server.id())).unwrap();
        assert!(Command::new("kill").args(["-KILL", worker.trim()]).status().unwrap().success());
    }
    let renamed = editor.ask_at("rename", &OWN.replace("{by}", "{b‸y}"), "count");
    assert_eq!(renamed["result"]["changes"][&editor.uri].as_array().unwrap().len(), 2, "{renamed}");
}

#[test]
fn a_file_that_is_not_utf8_has_the_only_error() {
    let wide = Vec::from_iter(SHARED.encode_utf16().flat_map(u16::to_le_bytes));
    for shared in [[SHARED.as_bytes(), b"// caf\xe9"].concat(), wide] {
        let mut editor = Editor::new(shared);
        fs::write(editor.folder.path().join("own.ops"), b"// \xe9").unwrap();
        for text in [OWN, &OWN.replace("include \"shared.ops\";", "")] {
            let errors = editor.errors(text);
            assert!(
                errors.len() == 1 && errors[0].contains("/shared.ops: ") && errors[0].contains("UTF-8"),
                "{errors:?}"
            );
        }
    }
}

#[test]
fn a_rename_that_would_break_or_change_an_op_is_refused() {
    let mut editor = Editor::new(SHARED);
    let flag = "op f : Word<i32> { attr s‸at: flag; effects pure; lower asm \"x{.sat} {res}, {value};\"; }";
    for (text, new, why) in [
        (OWN.replace("{by}", "{b‸y}"), "turn", "would cause an error"),
        (OWN.replace("{by}", "{b‸y}"), "a b", "is not a name"),
        (OWN.replace("{by}", "{b‸y} {gone}"), "count", "mend it first"),
        (OWN.replace("PureUnary", "Pure‸Unary"), "Mine", "built-in"),
        (OWN.replace("effects", "eff‸ects"), "x", "no declared name"),
        (format!("{OWN}{flag}"), "clamp", "would change what `f` compiles to"),
    ] {
        let response = editor.ask_at("rename", &text, new);
        assert!(response["error"]["message"].as_str().is_some_and(|said| said.contains(why)), "{why}: {response}");
    }
}

#[test]
fn completions_fit_their_place() {
    let mut editor = Editor::new(format!("{SHARED}enum Size {{ small, large }}"));
    for (members, wanted, unwanted) in [
        ("‸", "attr effects", "left i32 by op"),
        ("// a ‸\n", "", "attr by"),
        ("effects pure; /* a\n ‸ */", "", "attr by"),
        ("lower asm \"x; ‸\";", "", "attr by"),
        ("lower asm \"x; {‸}\";", "res by", "attr f32"),
        ("attr ‸", "", "by flag Turn"),
        ("attr a: ‸", "flag Turn", "by i32 Word"),
        ("attr a: Size = ‸", "small large", "left i32 value"),
        ("attr a: Size in [small, ‸", "large", "left i32"),
        ("operand a: ‸", "i32 ptr", "left global value bits"),
        ("operand a: ptr<‸", "global shared", "i32 left"),
        ("check size == ‸", "small", "left i32 bits"),
        ("check by > 1 &&\n turn in [‸", "left", "small attr"),
        ("let a = match size { small => 1, ‸ };", "large _", "left attr"),
        ("table ‸", "turn size", "value i32"),
        ("table turn, size {\n [left, right], ‸\n }", "small _", "left attr"),
        ("effects reads(‸", "global value", "by pure"),
        ("effects volatile if turn == ‸", "left", "pure small"),
        ("requires sm >= 80, ‸", "ptx", "by"),
    ] {
        let fields = "attr turn: Turn; attr size: Size; attr by: int;";
        let text = format!("include \"shared.ops\";\nop a : Word<i32> {{\n{fields}\n{members}\n}}\n");
        let response = editor.ask_at("completion", &text, "");
        let offered =
            Vec::from_iter(response["result"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()));
        let fits = wanted.split_whitespace().all(|word| offered.contains(&word))
            && !unwanted.split(' ').any(|word| offered.contains(&word));
        assert!(fits && offered.is_empty() == wanted.is_empty(), "{members}: {offered:?}");
    }
}
