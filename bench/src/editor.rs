//! The errors after a keystroke in the largest file, from the language server, beside `check` from cold.

use crate::measure::{Goal, Result, checkout, cost, median, program, rounds, row};
use lsp_server::{Message, Notification, Request};
use nvvm_opdefs::Source;
use serde_json::{Value, json};
use std::{
    io::BufReader,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    time::Instant,
};

const ROUNDS: usize = 61;

/// Typed into an op, a letter at a time. Most of its beginnings are errors.
const TYPED: &str = "let typed_here = 1 + 2;";

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(program: &Path) -> Result<Self> {
        let mut process = Command::new(program).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut server = Self { output: BufReader::new(process.stdout.take().ok_or("no pipe")?), process };
        server.ask("initialize", json!({ "capabilities": {} }))?;
        server.tell("initialized", json!({}))?;
        Ok(server)
    }

    fn send(&mut self, message: Message) -> Result<()> {
        Ok(message.write(self.process.stdin.as_mut().ok_or("no pipe")?)?)
    }

    fn next(&mut self) -> Result<Message> {
        Ok(Message::read(&mut self.output)?.ok_or("the language server ended")?)
    }

    fn tell(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Notification::new(method.into(), params).into())
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Request::new(0.into(), method.into(), params).into())?;
        while !matches!(self.next()?, Message::Response(_)) {}
        Ok(())
    }

    /// Waits for the errors of this version of the open file, and counts them.
    fn errors(&mut self, version: usize) -> Result<usize> {
        loop {
            if let Message::Notification(told) = self.next()?
                && told.params["version"] == version
            {
                return Ok(told.params["diagnostics"].as_array().map_or(0, Vec::len));
            }
        }
    }
}

pub fn run() -> Result<()> {
    let (opgen, definitions) = (program("nvvm-opgen")?, checkout().join("opdefs/nvvm").canonicalize()?);
    let largest = Source::read_all(&definitions)?.into_iter().max_by_key(|file| file.text.len()).ok_or("no file")?;
    let uri = format!("file://{}", largest.name.replace('%', "%25").replace(' ', "%20"));
    let (before, after) = largest.text.split_at(largest.text.rfind("\n}").ok_or("no op to type into")?);

    let mut server = Server::start(&opgen)?;
    let file = json!({ "uri": uri, "languageId": "nvvm-ops", "version": 0, "text": largest.text });
    server.tell("textDocument/didOpen", json!({ "textDocument": file }))?;
    server.errors(0)?;
    let (mut version, mut errors) = (0, 0);
    let mut keystroke = || {
        version += 1;
        // The comment makes each text new, so that no answer is remembered.
        let text = format!("{before} {}{after}// {version}\n", &TYPED[..version % TYPED.len() + 1]);
        let change =
            json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
        let start = Instant::now();
        server.tell("textDocument/didChange", change)?;
        errors += server.errors(version)?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    let mut check = || Ok(cost(Command::new(&opgen).arg("check").arg(&definitions))?.wall * 1e3);
    let times = rounds(ROUNDS, [&mut keystroke, &mut check])?;
    server.ask("shutdown", Value::Null)?;
    server.tell("exit", Value::Null)?;
    server.process.wait()?;
    if errors == 0 {
        return Err("the language server found no error in a half-written statement".into());
    }
    let time = median(&times, |round| *round);
    row("Errors after a keystroke in the largest file", "`check` from cold", time, "ms", Goal::AtMostTimes(1.0));
    Ok(())
}
