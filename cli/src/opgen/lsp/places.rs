//! Converts between the checker's paths and byte offsets, and the protocol's URIs and UTF-16 positions.

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `None` for a file that is not on disk, such as one that was never saved.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file"));
    Some(percent_decode_str(uri.path().as_str()).decode_utf8().ok().filter(|_| is_file)?.as_ref().into())
}

/// The one spelling of a URI that this server uses. An editor's has no query or fragment, so `?` and `#` are escaped too.
pub fn escaped(uri: &str) -> String {
    let (scheme, rest) = uri.split_once(':').unwrap_or(("file", uri));
    format!("{scheme}:{}", percent_encode(&Vec::from_iter(percent_decode_str(rest)), ESCAPED))
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    format!("file://{}", utf8_percent_encode(path.to_str()?, ESCAPED)).parse().ok()
}

pub struct Lines {
    text: &'static str,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: &'static str) -> Self {
        Self { text, starts: std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    pub fn text(&self) -> &'static str {
        self.text
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let before =
            self.text[self.starts[line]..].char_indices().take_while(|(at, _)| self.starts[line] + at < offset);
        let column: usize = before.map(|(_, letter)| letter.len_utf16()).sum();
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, start: usize, end: usize) -> Range {
        Range::new(self.position(start), self.position(end))
    }

    /// A position past the end of its line, or of the file, counts as that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut column = 0;
        let before = self.text[start..].chars().take_while(|letter| {
            column += letter.len_utf16();
            *letter != '\n' && column <= position.character as usize
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }
}
