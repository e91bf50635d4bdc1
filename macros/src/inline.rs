//! Turns the tokens of inline definitions back into text, remembering where each came from.

use nvvm_opdefs::limits::MAX_NESTING;
use proc_macro::{Delimiter, Spacing, Span, TokenStream, TokenTree};

#[derive(Default)]
pub struct Inline {
    pub text: String,
    /// Where each token starts in the text.
    tokens: Vec<(usize, Span)>,
    /// Whether the last token must touch the next.
    joined: bool,
}

type Failure = (Span, String);

/// The text of `[doc = "..."]`.
fn doc_comment(tree: &TokenTree) -> Option<String> {
    let TokenTree::Group(group) = tree else { return None };
    match &group.stream().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Ident(name), _, text] if name.to_string() == "doc" => {
            Some(syn::parse::<syn::LitStr>(text.clone().into()).ok()?.value())
        }
        _ => None,
    }
}

impl Inline {
    pub fn new(tokens: TokenStream) -> Result<Self, Failure> {
        let mut inline = Self::default();
        inline.write(tokens, 0).map(|()| inline)
    }

    /// The token that holds an offset.
    pub fn span_at(&self, offset: usize) -> Span {
        self.tokens.iter().rfind(|(start, _)| *start <= offset).map_or_else(Span::call_site, |(_, span)| *span)
    }

    fn push(&mut self, text: &str, span: Span) {
        let place = |span: Span| (span.line(), span.column());
        // Names such as `tid_{axis}` depend on what touches what. An editor may give no positions.
        let touches = self.tokens.last().is_some_and(|(_, last)| match place(span.start()) == place(span.end()) {
            false => place(last.end()) == place(span.start()),
            true => text == "." || self.text.ends_with(['.', '_']),
        });
        if !std::mem::take(&mut self.joined) && !touches && !self.text.ends_with('\n') {
            self.text.push(if self.text.ends_with([';', '{', '}']) { '\n' } else { ' ' });
        }
        self.tokens.push((self.text.len(), span));
        self.text += text;
    }

    fn write(&mut self, tokens: TokenStream, depth: usize) -> Result<(), Failure> {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(tree) = tokens.next() {
            match &tree {
                TokenTree::Group(group) if depth > MAX_NESTING => {
                    return Err((group.span_open(), format!("this nests more than {MAX_NESTING} deep")));
                }
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None => ("", ""),
                    };
                    self.push(open, group.span_open());
                    self.write(group.stream(), depth + 1)?;
                    self.push(close, group.span_close());
                }
                TokenTree::Punct(punct) => match tokens.peek().filter(|_| punct.as_char() == '#').and_then(doc_comment)
                {
                    Some(doc) => {
                        tokens.next();
                        doc.split(['\n', '\r']).for_each(|line| {
                            self.push(
                                &format!("///{}{line}\n", if line.starts_with(' ') { "" } else { " " }),
                                punct.span(),
                            )
                        });
                    }
                    None => {
                        self.push(&punct.to_string(), punct.span());
                        self.joined = punct.spacing() == Spacing::Joint;
                    }
                },
                other => self.push(&other.to_string(), other.span()),
            }
        }
        Ok(())
    }
}
