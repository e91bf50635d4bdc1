//! What the server and its worker say to each other, one JSON value a line, and the server's end of that.

use lsp_server::{Request, Response};
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde::{Deserialize, Serialize};
use std::{
    io::{self, BufRead, BufReader, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};
use tempfile::TempDir;

#[derive(Clone, Serialize, Deserialize)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

/// It holds all that a new worker needs to know.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub revision: u64,
    pub documents: Vec<Document>,
    /// With none, the job is to find the errors.
    pub request: Option<Request>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Answer {
    pub response: Option<Response>,
    /// For each open file, and each other file that has an error.
    pub diagnostics: Vec<PublishDiagnosticsParams>,
    /// Whether the worker has leaked all the memory that it may.
    pub is_spent: bool,
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

pub struct Worker {
    process: Option<Process>,
    /// Where the built-in files are written when the editor is to show one.
    built_in: TempDir,
}

impl Worker {
    pub fn new() -> io::Result<Self> {
        Ok(Self { process: None, built_in: tempfile::Builder::new().prefix("nvvm-opgen-lsp-").tempdir()? })
    }

    /// Runs a job. The process may have been killed since the last one, so a new one gets a second try.
    pub fn ask(&mut self, job: &Job) -> io::Result<Answer> {
        self.ask_once(job).or_else(|_| self.ask_once(job))
    }

    /// After a failure, or once the process is spent, the next job starts a new one.
    fn ask_once(&mut self, job: &Job) -> io::Result<Answer> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        process.input.write_all((serde_json::to_string(job)? + "\n").as_bytes())?;
        let mut line = String::new();
        process.output.read_line(&mut line)?;
        let answer: Answer = serde_json::from_str(&line)?;
        self.process = (!answer.is_spent).then_some(process);
        Ok(answer)
    }

    fn start(&self) -> io::Result<Process> {
        // On Linux this link still works after a rebuild has replaced the program.
        let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::new(program);
        command.args(["lsp", "--worker"]).arg(self.built_in.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Process { child, input, output: BufReader::new(output) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
