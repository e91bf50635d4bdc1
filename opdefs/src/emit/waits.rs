//! Emits `Start` for the builder of an asynchronous op, and `PassThrough` for that of a wait or a fence.

use super::{Entry, RT};
use crate::code;

/// Such a builder has no `Build`, through which the others get their op's traits.
pub(super) fn start(Entry { signature, .. }: &Entry) -> Vec<String> {
    let (marker, output) = (&signature.marker, signature.output(RT));
    let gets: Vec<String> = signature.results.iter().map(|result| format!("built.get({})", result.index)).collect();
    let gather = match &gets[..] {
        [only] => format!("self.0.build(|built| {only})"),
        several => code::list(
            "self.0.build(|built| Ok((",
            &Vec::from_iter(several.iter().map(|get| format!("{get}?"))),
            ")))",
            2,
        ),
    };
    let start = format!(
        "\
impl<'c, 'a> rt::Start for {marker}Builder<'_, 'c, 'a> {{
    type Started = {output};

    fn start(mut self) -> rt::Result<Self::Started> {{
        {gather}
    }}
}}
"
    );
    let op = format!(
        "\
impl rt::Op for {marker}Builder<'_, '_, '_> {{
    fn info() -> &'static rt::OpInfo {{
        <{marker} as rt::Op>::info()
    }}
}}
"
    );
    let marked =
        |name| format!("#[diagnostic::do_not_recommend]\nimpl rt::{name} for {marker}Builder<'_, '_, '_> {{}}\n");
    [start, op].into_iter().chain(signature.traits.iter().map(marked)).collect()
}

pub(super) fn pass_through(Entry { signature, .. }: &Entry) -> Option<String> {
    let operand = signature.passed?;
    Some(format!(
        "\
impl<'c, 'a> rt::PassThrough<'c, 'a> for {marker}Builder<'_, 'c, 'a> {{
    fn tie(mut self, values: &[rt::Value<'c, 'a>]) -> rt::Result<Vec<rt::Value<'c, 'a>>> {{
        self.0.operand::<rt::InFlight>({operand}, values);
        self.0.build(|built| built.get({result}))
    }}
}}
",
        marker = signature.marker,
        result = signature.results[0].index,
    ))
}
