//! From a file's bytes to text that LLVM is known to read, or to an error that says why not.

use super::text::{Edits, Text, respelled, tokens};
use nvvm_model::{Error, ErrorKind, Result, SourceLocation, pipeline::LLVM_MAJOR};
use nvvm_runtime::{
    Isolation,
    toolbox::{Death, steps::Step},
};

/// How bitcode starts: bare, and in its wrapper.
const MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// LLVM takes time in the square of the depth to read nested types and constants.
const MAX_NESTING: usize = 2_000;

pub fn is_bitcode(input: &[u8]) -> bool {
    MAGIC.iter().any(|magic| input.starts_with(magic))
}

pub fn read(input: &[u8], file: &str, isolation: Isolation) -> Result<Text> {
    let start = || Some(SourceLocation::new(file, 1, 1));
    let run = |step: Step, input: &[u8]| step.run(input, isolation, crashed);
    let source = if is_bitcode(input) {
        run(Step::Print, input).map_err(|error| unread_bitcode(&error).at(start()))?
    } else {
        respelled(&decoded(input, file)?)
    };
    let text = Text::new(file, source);
    if let Some(token) = tokens(&text.source, 0..text.source.len()).find(|token| token.depth > MAX_NESTING) {
        let error = Error::new(ErrorKind::Ir, format!("brackets nest more than {MAX_NESTING} deep here"));
        return Err(error.with_help("flatten the nested types or constants").at(Some(text.place(token.start))));
    }
    if tokens(&text.source, 0..text.source.len()).next().is_none() {
        return Err(Error::new(ErrorKind::Ir, "there is no LLVM IR here")
            .with_help("give a module with a `define`")
            .at(start()));
    }
    if Error::answer(run(Step::Verify, tagged(&text).as_bytes()))?.is_some() {
        return Ok(text);
    }
    // Either the text is wrong, or its layout is too odd to follow, and LLVM's own printing of it stands in.
    let text = Text::new(
        file,
        run(Step::Print, text.source.as_bytes()).map_err(|error| unread_text(&error, &text).at(start()))?,
    );
    run(Step::Verify, tagged(&text).as_bytes()).map_err(|error| error.at(start()))?;
    Ok(text)
}

pub fn tagged(text: &Text) -> String {
    let mut edits = Edits::new(text);
    edits.tag();
    edits.finish()
}

fn decoded(input: &[u8], file: &str) -> Result<String> {
    let text = str::from_utf8(input).map_err(|error| {
        let line = input[..error.valid_up_to()].split(|byte| *byte == b'\n').count();
        Error::new(ErrorKind::Ir, "this is neither LLVM bitcode nor text in UTF-8")
            .with_help("save the text as UTF-8")
            .at(Some(SourceLocation::new(file, line, 1)))
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n"))
}

/// LLVM ends its process on a broken module that has debug information, once it has said what is wrong.
fn crashed(Death { status, said }: Death) -> Error {
    let complaint = said.split_once("LLVM ERROR: Broken module").map(|(complaint, _)| complaint.into());
    Error::new(
        ErrorKind::Ir,
        complaint
            .unwrap_or_else(|| format!("LLVM crashed while it read this file ({status}) {said}").replace('\n', " ")),
    )
}

fn unread_bitcode(error: &Error) -> Error {
    if error.kind() == ErrorKind::Interrupted {
        return error.clone();
    }
    let why = error.message().lines().next().unwrap_or_default();
    let why = why.split_once("error: ").map_or(why, |(_, why)| why);
    Error::new(error.kind(), format!("LLVM {LLVM_MAJOR} cannot read this bitcode: {why}"))
        .with_help("it is damaged, or too new; text from a newer LLVM is more likely to be read than its bitcode")
}

/// Words what LLVM's parser or verifier said, and finds the place.
fn unread_text(error: &Error, text: &Text) -> Error {
    if error.kind() == ErrorKind::Interrupted {
        return error.clone();
    }
    let mut lines = error.message().lines();
    let first = lines.next().unwrap_or_default().trim_end();
    let parsed = first.split_once(": error: ").and_then(|(place, why)| {
        let mut numbers = place.rsplit(':').map(|number| number.parse::<usize>().ok());
        Some((numbers.next()??, numbers.next()??, why))
    });
    let Some((column, line, why)) = parsed else {
        // The verifier prints what it blames, with its own numbers for attributes and metadata.
        let blamed = lines.filter_map(|line| line.split(['#', '!']).next()).map(|line| line.trim_matches([' ', ',']));
        let mut blamed = blamed.map(|words| words.trim_start_matches("ptr ")).filter(|words| words.len() > 2).take(8);
        let place = blamed.find_map(|words| text.source.find(words));
        let error = Error::new(error.kind(), first).at(place.map(|at| text.place(at)));
        let is_intrinsic = first.to_lowercase().contains("intrinsic");
        return if is_intrinsic {
            error
                .with_help(format!("if a newer LLVM wrote this file, this form of it is too new for LLVM {LLVM_MAJOR}"))
        } else {
            error
        };
    };
    let written = text.source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let blamed = tokens(written, 0..written.len()).find(|token| token.end() >= column).map_or("", |token| token.text);
    let error = if blamed == "\u{1b}" {
        Error::new(ErrorKind::Ir, "this is a terminal's colour code").with_help("save the IR without colours")
    } else if is_unknown_word(blamed, why) {
        Error::new(ErrorKind::Ir, format!("LLVM {LLVM_MAJOR} does not know `{blamed}` here: {why}")).with_help(format!(
            "it is misspelt, or too new: of a newer LLVM's spellings, only floats are read. Remove it, or write it as LLVM {LLVM_MAJOR} does"
        ))
    } else {
        Error::new(ErrorKind::Ir, why)
    };
    error.at(Some(SourceLocation::new(&text.file, line, column)))
}

/// A new keyword, field or constant shows as a word in a place where the parser wants something else.
fn is_unknown_word(word: &str, complaint: &str) -> bool {
    let is_word = word.trim_start_matches(['+', '-', '!', '#']).starts_with(|c: char| c.is_ascii_alphabetic());
    is_word && ["expected", "invalid", "unterminated", "unknown"].iter().any(|start| complaint.starts_with(start))
}
