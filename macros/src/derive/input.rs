//! Reads a compiler's instruction type, and holds each variant against its op.

use super::{
    effects::{Declared, Vocabulary, name_of},
    signature::{Field, Kind, Signature, Signatures},
    unknown,
};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::{
    Attribute, Data, DeriveInput, Error, Fields, Ident, Member, Path, Result, Token, Type,
    ext::IdentExt,
    parse::{ParseStream, Parser},
    spanned::Spanned,
};

/// What `#[nvvm(..)]` says of the whole type.
#[derive(Default)]
pub struct Settings {
    pub id: Option<Type>,
    pub ops: Option<Path>,
}

/// One variant, or the struct.
pub struct Instruction {
    /// `Self::Variant`, or `Self`.
    pub path: TokenStream,
    pub meaning: Meaning,
    pub values: Vec<Values>,
}

/// A field that holds operands or results.
pub struct Values {
    pub member: Member,
    pub ty: Type,
    /// The op's name for an operand; otherwise the field's own.
    pub name: String,
    pub is_result: bool,
}

pub enum Meaning {
    /// It is not an NVVM op.
    Own(Declared),
    /// The op's marker type, and the fields given.
    Op(TokenStream, Vec<(Field, Source)>),
}

pub enum Source {
    Member(Member, Box<Type>),
    Fixed(TokenStream),
}

/// One thing in an `#[nvvm(..)]`.
enum Argument {
    Word(Ident),
    Setting(Ident, TokenStream),
    /// With its parentheses.
    Effects(Ident, TokenStream),
}

fn arguments(attributes: &[Attribute]) -> Result<Vec<Argument>> {
    let mut all = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("nvvm")) {
        attribute.parse_args_with(|input: ParseStream| {
            while !input.is_empty() {
                let name = input.call(Ident::parse_any)?;
                all.push(if name == "effects" && input.peek(syn::token::Paren) {
                    Argument::Effects(name, input.parse::<TokenTree>()?.into())
                } else if input.parse::<Option<Token![=]>>()?.is_some() {
                    Argument::Setting(name, up_to_comma(input)?)
                } else {
                    Argument::Word(name)
                });
                if !input.is_empty() && input.parse::<Token![,]>().is_err() {
                    return Err(input.error("expected `,`\nhelp: an op goes by its Rust name, such as `shfl_sync`"));
                }
            }
            Ok(())
        })?;
    }
    Ok(all)
}

fn up_to_comma(input: ParseStream) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

impl Settings {
    pub fn read(item: &DeriveInput) -> Result<Self> {
        let mut settings = Self::default();
        for argument in arguments(&item.attrs)? {
            match argument {
                Argument::Setting(name, value) if name == "id" => settings.id = Some(syn::parse2(value)?),
                Argument::Setting(name, value) if name == "ops" => settings.ops = Some(syn::parse2(value)?),
                _ if matches!(item.data, Data::Struct(_)) => {}
                Argument::Word(name) | Argument::Setting(name, _) | Argument::Effects(name, _) => {
                    return Err(unknown("an enum has no setting", &name, ["id", "ops"].into_iter()));
                }
            }
        }
        Ok(settings)
    }
}

/// Keeps the values, or joins every error.
fn all<T>(results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), None::<Error>);
    for result in results {
        match (result, &mut errors) {
            (Ok(value), _) => values.push(value),
            (Err(error), Some(earlier)) => earlier.combine(error),
            (Err(error), None) => errors = Some(error),
        }
    }
    errors.map_or(Ok(values), Err)
}

pub fn read(item: &DeriveInput, signatures: &Signatures, vocabulary: &Vocabulary) -> Result<Vec<Instruction>> {
    match &item.data {
        Data::Enum(data) => all(data.variants.iter().map(|variant| {
            let name = &variant.ident;
            instruction(quote!(Self::#name), name, arguments(&variant.attrs)?, &variant.fields, signatures, vocabulary)
        })),
        Data::Struct(data) => {
            let mut own = arguments(&item.attrs)?;
            own.retain(|argument| !matches!(argument, Argument::Setting(name, _) if name == "id" || name == "ops"));
            Ok(vec![instruction(quote!(Self), &item.ident, own, &data.fields, signatures, vocabulary)?])
        }
        Data::Union(data) => {
            Err(Error::new(data.union_token.span, "a union cannot be an instruction\nhelp: use an enum or a struct"))
        }
    }
}

/// The word in a field's last `#[nvvm(..)]`.
fn mark(field: &syn::Field) -> Option<String> {
    if let Argument::Word(word) = arguments(&field.attrs).ok()?.pop()? { Some(word.to_string()) } else { None }
}

/// Each field that is not skipped, taken for an operand unless it is marked as a result.
fn marked_values(fields: &Fields) -> Vec<Values> {
    let kept = fields.iter().zip(fields.members()).filter(|(field, _)| mark(field).as_deref() != Some("skip"));
    kept.map(|(field, member)| Values {
        name: name_of(&member),
        member,
        ty: field.ty.clone(),
        is_result: mark(field).as_deref() == Some("result"),
    })
    .collect()
}

fn instruction(
    path: TokenStream,
    name: &Ident,
    arguments: Vec<Argument>,
    fields: &Fields,
    signatures: &Signatures,
    vocabulary: &Vocabulary,
) -> Result<Instruction> {
    let meaning = meaning(name, arguments, fields, signatures, vocabulary)?;
    let mut values = marked_values(fields);
    if let Meaning::Op(_, given) = &meaning {
        values.retain_mut(|values| {
            let is_source = |source: &Source| matches!(source, Source::Member(member, _) if *member == values.member);
            let Some((field, _)) = given.iter().find(|(_, source)| is_source(source)) else { return true };
            (values.name, values.is_result) = (field.name.clone(), false);
            matches!(field.kind, Kind::Operand { .. })
        });
    }
    Ok(Instruction { path, meaning, values })
}

fn meaning(
    name: &Ident,
    arguments: Vec<Argument>,
    fields: &Fields,
    signatures: &Signatures,
    vocabulary: &Vocabulary,
) -> Result<Meaning> {
    let mut arguments = arguments.into_iter();
    let extra = |argument: Argument| {
        let (Argument::Word(word) | Argument::Setting(word, _) | Argument::Effects(word, _)) = argument;
        Error::new(word.span(), format!("`{name}` is one op or has its own effects, not both or two"))
    };
    let op = match arguments.next() {
        Some(Argument::Effects(_, effects)) => {
            let operands = marked_values(fields).into_iter().filter(|values| !values.is_result);
            let operands: Vec<String> = operands.map(|values| values.name).collect();
            let effects = (|input: ParseStream| vocabulary.read(input, &operands)).parse2(effects)?;
            return arguments.next().map_or(Ok(Meaning::Own(effects)), |argument| Err(extra(argument)));
        }
        Some(Argument::Word(op)) => op,
        _ => {
            let help = "name its op with `#[nvvm(shfl_sync)]`, or state its effects with `#[nvvm(effects(pure))]`";
            return Err(Error::new(name.span(), format!("nothing says what `{name}` does\nhelp: {help}")));
        }
    };
    let signature =
        signatures.find(&op.unraw().to_string()).ok_or_else(|| unknown("no op is named", &op, signatures.names()))?;

    let fixed = arguments.map(|argument| match argument {
        Argument::Setting(name, value) => bind(&signature, &name, Source::Fixed(value)).map(Some),
        other => Err(extra(other)),
    });
    let members = fields.iter().zip(fields.members()).map(|(field, member)| {
        let name = match (self::arguments(&field.attrs)?.pop(), &field.ident) {
            (Some(Argument::Word(word)), _) if word == "skip" => return Ok(None),
            // An op may have an input of that name.
            (Some(Argument::Word(word)), _)
                if word == "result" && signature.fields.iter().all(|own| word != own.name) =>
            {
                return Ok(None);
            }
            (Some(Argument::Word(word)), _) => word,
            (None, Some(own)) => own.clone(),
            _ => {
                return Err(Error::new(
                    field.ty.span(),
                    "which of the op's fields is this?\nhelp: write `#[nvvm(its_name)]` or `#[nvvm(skip)]` before it",
                ));
            }
        };
        bind(&signature, &name, Source::Member(member, Box::new(field.ty.clone()))).map(Some)
    });
    let bound: Vec<(Field, Source, Span)> = all(fixed.chain(members))?.into_iter().flatten().collect();

    let uses = |field: &Field| {
        bound.iter().filter(|(own, ..)| own.index == field.index).map(|(.., span)| *span).collect::<Vec<Span>>()
    };
    all(signature.fields.iter().map(|field| match uses(field)[..] {
        [] if field.required => Err(Error::new(
            name.span(),
            format!("`{op}` needs `{}`\nhelp: add a field of that name to `{name}`", field.name),
        )),
        [_, again, ..] => Err(Error::new(again, format!("`{}` is given twice", field.name))),
        _ => Ok(()),
    }))?;
    Ok(Meaning::Op(signature.marker, bound.into_iter().map(|(field, source, _)| (field, source)).collect()))
}

fn bind(signature: &Signature, name: &Ident, source: Source) -> Result<(Field, Source, Span)> {
    let names = signature.fields.iter().map(|field| field.name.as_str());
    let Some(field) = signature.fields.iter().find(|field| name.unraw() == field.name) else {
        let error = unknown(&format!("`{}` has no field", signature.name), name, names.chain(["#[nvvm(skip)]"]));
        return Err(error);
    };
    match (&field.kind, &source) {
        (Kind::Types, _) => Err(Error::new(
            name.span(),
            format!("`{name}` holds MLIR types, which a derive cannot give\nhelp: call the builder for this op"),
        )),
        (Kind::Operand { .. }, Source::Fixed(_)) => Err(Error::new(
            name.span(),
            format!("`{name}` is an operand, so it cannot be fixed\nhelp: make it a field"),
        )),
        _ => Ok((field.clone(), source, name.span())),
    }
}
