//! `lsp`: a language server for `.ops` files, on standard input and output.
//!
//! Checked definitions are never freed. So this process keeps only the open files' text, and a
//! worker process does all the checking. A new worker takes over once the old one has done its share.

mod analysis;
mod completion;
mod cursor;
mod hover;
mod job;
mod offers;
mod outline;
mod places;
mod rename;
mod repair;
mod requests;
mod siblings;
mod spellings;
mod surroundings;
mod worker;

use crate::console::Outcome;
use job::{Answer, Document, Job, Worker};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CompletionOptions, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, MessageType,
    OneOf, PublishDiagnosticsParams, RenameOptions, ServerCapabilities, ShowMessageParams, TextDocumentSyncKind,
    TextDocumentSyncOptions,
    notification::{self, Notification as _},
};
use spellings::Spellings;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// Changes nothing; some editors always pass it
    #[arg(long)]
    stdio: bool,
    /// Runs as a server's worker, which may write the built-in files into this folder
    #[arg(long, hide = true)]
    worker: Option<PathBuf>,
}

struct Server {
    connection: Connection,
    worker: Worker,
    spellings: Spellings,
    /// The open files. The one that changed last comes first.
    documents: Vec<Document>,
    /// Counts the changes to the files, so that the worker can tell whether its results still hold.
    revision: u64,
    /// The errors that the editor shows, for each file that has any.
    shown: Vec<PublishDiagnosticsParams>,
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(lsp_types::TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions::default()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

pub fn run(options: Options) -> Outcome {
    if let Some(built_in) = options.worker {
        return worker::run(built_in);
    }
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(capabilities())?)?;
    Server {
        connection,
        worker: Worker::new()?,
        spellings: Spellings::default(),
        documents: Vec::new(),
        revision: 0,
        shown: Vec::new(),
    }
    .serve()?;
    Ok(threads.join()?)
}

impl Server {
    fn serve(mut self) -> Outcome {
        let mut diagnosed = self.revision;
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => return Ok(()),
                Message::Request(request) => self.answer(request)?,
                Message::Notification(told) if told.method == notification::Exit::METHOD => break,
                Message::Notification(told) => self.note(told),
                Message::Response(_) => {}
            }
            // Keystrokes that come faster than a check share one.
            if diagnosed != self.revision && self.connection.receiver.is_empty() {
                diagnosed = self.revision;
                self.diagnose()?;
            }
        }
        Err("the editor left without asking the server to shut down".into())
    }

    fn note(&mut self, Notification { method, mut params }: Notification) {
        self.spellings.escape(&mut params);
        let (uri, text) = match method.as_str() {
            notification::DidOpenTextDocument::METHOD => {
                let Ok(DidOpenTextDocumentParams { text_document: file }) = serde_json::from_value(params) else {
                    return;
                };
                (file.uri, Some((file.version, file.text)))
            }
            notification::DidChangeTextDocument::METHOD => {
                let Ok(mut change) = serde_json::from_value::<DidChangeTextDocumentParams>(params) else { return };
                let Some(whole) = change.content_changes.pop() else { return };
                (change.text_document.uri, Some((change.text_document.version, whole.text)))
            }
            notification::DidCloseTextDocument::METHOD => {
                let Ok(DidCloseTextDocumentParams { text_document }) = serde_json::from_value(params) else { return };
                (text_document.uri, None)
            }
            notification::DidSaveTextDocument::METHOD | notification::DidChangeWatchedFiles::METHOD => {
                return self.revision += 1;
            }
            _ => return,
        };
        self.revision += 1;
        self.documents.retain(|open| open.uri != uri);
        self.documents.splice(..0, text.map(|(version, text)| Document { uri, version, text }));
    }

    fn ask(&mut self, request: Option<Request>) -> std::io::Result<Answer> {
        self.worker.ask(&Job { revision: self.revision, documents: self.documents.clone(), request })
    }

    fn answer(&mut self, mut request: Request) -> Outcome {
        self.spellings.escape(&mut request.params);
        let id = request.id.clone();
        let response =
            self.ask(Some(request)).and_then(|answer| answer.response.ok_or(std::io::ErrorKind::InvalidData.into()));
        let failed =
            |error| Response::new_err(id, ErrorCode::InternalError as i32, format!("the checker failed: {error}"));
        self.send(response.unwrap_or_else(failed).into())
    }

    fn diagnose(&mut self) -> Outcome {
        let mut files = match self.ask(None) {
            Ok(answer) => answer.diagnostics,
            Err(error) => {
                let message =
                    ShowMessageParams { typ: MessageType::ERROR, message: format!("the checker failed: {error}") };
                return self.tell::<notification::ShowMessage>(message);
            }
        };
        let old = std::mem::replace(&mut self.shown, files.clone());
        self.shown.retain(|file| !file.diagnostics.is_empty());
        let cleared: Vec<_> = old.into_iter().filter(|old| files.iter().all(|file| file.uri != old.uri)).collect();
        files.extend(cleared.into_iter().map(|old| PublishDiagnosticsParams::new(old.uri, Vec::new(), None)));
        files.into_iter().try_for_each(|file| self.tell::<notification::PublishDiagnostics>(file))
    }

    fn tell<N: notification::Notification>(&self, params: N::Params) -> Outcome {
        self.send(Notification::new(N::METHOD.into(), params).into())
    }

    fn send(&self, message: Message) -> Outcome {
        let mut message = serde_json::to_value(message)?;
        self.spellings.restore(&mut message);
        Ok(self.connection.sender.send(serde_json::from_value(message)?)?)
    }
}
