//! Makes a half-written file parse, so that the rest of a broken op can still be understood.
//!
//! It only overwrites and appends, so all that stays keeps its offset. The parser judges each guess.

use nvvm_opdefs::syntax;
use std::ops::Range;

const MAX_REPAIRS: usize = 8;

/// The text with its syntax errors mended or blanked out. `work` grows by the bytes that were parsed.
pub fn repaired(mut text: &'static str, work: &mut usize) -> &'static str {
    let mut first_error = |text: &'static str| {
        *work += text.len();
        syntax::parse(0, text).1.first().map_or(usize::MAX, |error| error.span.start)
    };
    let mut error = first_error(text);
    for _ in 0..MAX_REPAIRS {
        if error == usize::MAX {
            break;
        }
        let mut best = (error, text);
        for guess in guesses(text, error) {
            let guess: &'static str = guess.leak();
            // Of two that get as far, the earlier has kept more.
            best = std::cmp::max_by_key((first_error(guess), guess), best, |(reached, _)| *reached);
            if best.0 == usize::MAX {
                break;
            }
        }
        if best.0 == error {
            break;
        }
        (error, text) = best;
    }
    text
}

/// Ways to get past the error at `at`, the mildest first.
fn guesses(text: &str, at: usize) -> Vec<String> {
    let written = text[..at].trim_end().len();
    let after_last = |end: usize, marks: &[char]| text[..end].rfind(marks).map_or(0, |mark| mark + 1);
    let line_end = text[at..].find('\n').map_or(text.len(), |length| at + length);
    let statement = after_last(at, &[';', '{', '}']);
    let blanked =
        |range: Range<usize>| format!("{}{}{}", &text[..range.start], " ".repeat(range.len()), &text[range.end..]);
    let inserted = [";", "}"].into_iter().filter_map(|symbol| match text.as_bytes().get(written) {
        None => Some(format!("{text}{symbol}")),
        Some(b' ' | b'\n') => Some(format!("{}{symbol}{}", &text[..written], &text[written + 1..])),
        Some(_) => None,
    });
    let blanks = [
        // An unfinished statement may have taken the first word of the next line for its own.
        statement..after_last(at, &['\n']).max(statement),
        statement..at,
        after_last(written, &['\n'])..written,
        statement..text[at..line_end].find(';').map_or(line_end, |length| at + length + 1),
        after_last(at, &['\n'])..line_end,
    ];
    // The unfinished statement may be the last of an op that is not closed yet.
    let closed = blanks[..2].iter().filter(|range| !range.is_empty()).map(|range| {
        let mut guess = blanked(range.clone());
        guess.replace_range(range.end - 1..range.end, "}");
        guess
    });
    inserted.chain(blanks.clone().map(blanked)).chain(closed).collect()
}
