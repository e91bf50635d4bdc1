//! The builders beside melior's `OperationBuilder`, making the same IR.

use crate::measure::{Goal, Result, median, rounds, row};
use nvvm_ops::{
    Builder, Cursor, MmaShape, ShflKind,
    melior::{
        Context,
        ir::{
            Attribute, Block, BlockLike, Identifier, Location, Type, Value, ValueLike,
            operation::{OperationBuilder, OperationLike},
        },
    },
    prelude::*,
    ty,
};
use std::{hint::black_box, time::Instant};

const CALLS: usize = 2_000;
const ROUNDS: usize = 101;

type Call = for<'c, 'a> fn(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> nvvm_ops::Result<()>;

const CASES: [(&str, &[&str], Call); 4] = [
    ("a register", &[], |b, _| b.tid_x().build().map(|_| ())),
    ("`shfl.sync`", &["i32", "f32"], |b, v| b.shfl_sync(v[0], v[1], v[0], v[0], ShflKind::Bfly).build().map(drop)),
    ("a TMA load", &["!llvm.ptr<7>", "!llvm.ptr", "i32", "!llvm.ptr<3>"], |b, v| {
        b.tma_load(v[0], v[1], &[v[2]; 2], v[3]).build()
    }),
    ("`mma.sync`", &["vector<2xf16>", "f32"], |b, v| {
        b.mma_sync(&[v[0]; 4], &[v[0]; 2], &[v[1]; 4], MmaShape::M16n8k16, ty::F16, ty::F16, ty::F32).build().map(drop)
    }),
];

/// One op of what a builder made, as a user of plain melior would hold it.
struct Recorded<'c> {
    name: String,
    operands: Vec<usize>,
    attributes: Vec<(Identifier<'c>, Attribute<'c>)>,
    printed: Vec<(String, String)>,
    results: Vec<Type<'c>>,
}

fn record<'c>(block: &Block<'c>, inputs: &[Value<'c, '_>]) -> Vec<Recorded<'c>> {
    let mut values: Vec<_> = inputs.iter().map(|value| value.to_raw().ptr).collect();
    let text = |name: Identifier| name.as_string_ref().as_str().unwrap_or_default().to_string();
    let ops = std::iter::successors(block.first_operation(), |op| op.next_in_block());
    let recorded = ops.map(|op| {
        let operands = op
            .operands()
            .filter_map(|operand| values.iter().position(|known| *known == operand.to_raw().ptr))
            .collect();
        values.extend(op.results().map(|result| result.to_raw().ptr));
        // MLIR fills these in by itself, so nobody would write them.
        let defaulted = ["CConv", "TailCallKind", "fastmathFlags", "tail_call_kind"];
        let attributes: Vec<_> =
            op.attributes().filter(|(name, _)| !defaulted.contains(&text(*name).as_str())).collect();
        let printed = attributes.iter().map(|(name, value)| (text(*name), value.to_string())).collect();
        Recorded {
            name: text(op.name()),
            operands,
            attributes,
            printed,
            results: op.results().map(|result| result.r#type()).collect(),
        }
    });
    recorded.collect()
}

fn replay<'c, 'a>(
    context: &'c Context,
    block: &'a Block<'c>,
    location: Location<'c>,
    ops: &[Recorded<'c>],
    parse: bool,
    scratch: &mut [Vec<Value<'c, 'a>>; 2],
) -> Result<()> {
    let [values, operands] = scratch;
    for op in ops {
        operands.clear();
        operands.extend(op.operands.iter().map(|index| values[*index]));
        let mut builder = OperationBuilder::new(&op.name, location);
        if !operands.is_empty() {
            builder = builder.add_operands(operands);
        }
        if parse {
            for (name, text) in &op.printed {
                builder = builder.add_attributes(&[(
                    Identifier::new(context, name),
                    Attribute::parse(context, text).ok_or("an attribute does not parse")?,
                )]);
            }
        } else if !op.attributes.is_empty() {
            builder = builder.add_attributes(&op.attributes);
        }
        if !op.results.is_empty() {
            builder = builder.add_results(&op.results);
        }
        let built = block.append_operation(builder.build()?);
        for index in 0..op.results.len() {
            values.push(built.result(index)?.into());
        }
    }
    Ok(())
}

pub fn run() -> Result<()> {
    let context = nvvm_ops::context();
    let (location, builder) = (Location::unknown(&context), Builder::new(&context, "sm_90".parse()?));
    for (name, types, call) in CASES {
        let types = types
            .iter()
            .map(|ty| Some((Type::parse(&context, ty)?, location)))
            .collect::<Option<Vec<_>>>()
            .ok_or("a type does not parse")?;
        let source = Block::new(&types);
        let inputs =
            (0..types.len()).map(|index| Ok(source.argument(index)?.into())).collect::<Result<Vec<Value>>>()?;
        call(&builder.at(&source, location), &inputs)?;
        let recorded = record(&source, &inputs);

        // Nanoseconds a call. The block is freed after the clock stops.
        let per_call = |start: Instant| start.elapsed().as_secs_f64() * 1e9 / CALLS as f64;
        let mut ours = || {
            let block = Block::new(&[]);
            let (b, start) = (builder.at(&block, location), Instant::now());
            (0..CALLS).try_for_each(|_| black_box(call)(&b, &inputs))?;
            Ok(per_call(start))
        };
        let theirs = |parse: bool| {
            let block = Block::new(&[]);
            let (mut scratch, start) = ([inputs.clone(), Vec::new()], Instant::now());
            for _ in 0..CALLS {
                scratch[0].truncate(inputs.len());
                replay(&context, &block, location, black_box(&recorded), parse, &mut scratch)?;
            }
            Ok(per_call(start))
        };
        let times = rounds(ROUNDS, [&mut ours, &mut || theirs(true), &mut || theirs(false)])?;
        if recorded.iter().any(|op| !op.attributes.is_empty()) {
            row(
                &format!("Building {name}"),
                "`OperationBuilder`, parsing",
                median(&times, |[ours, parsing, _]| [*ours, *parsing]),
                "ns",
                Goal::TimesFaster(2.0),
            );
        }
        let cached = median(&times, |[ours, _, cached]| [*ours, *cached]);
        row(&format!("Building {name}"), "`OperationBuilder`, cached", cached, "ns", Goal::AtMostTimes(1.0));
    }
    Ok(())
}
