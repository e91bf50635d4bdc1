//! MLIR's conversion refuses `gpu.subgroup_reduce`.

use super::{
    Expansion, Need, Outcome,
    code::{self, Code, Named},
    refusal, types,
    warp::{Exchange, LANES},
};
use nvvm_model::Result;

pub const REDUCE: Expansion = Expansion { need: |_| Some(Need::Incomplete), apply };

/// The lanes that are reduced together: `size` of them, `stride` apart. Both are powers of two.
#[derive(Clone, Copy)]
pub struct Cluster {
    size: i64,
    stride: i64,
}

pub const WARP: Cluster = Cluster { size: LANES, stride: 1 };

impl Cluster {
    /// How far apart the two halves are that each step joins.
    fn distances(self) -> impl Iterator<Item = i64> {
        (0..self.size.trailing_zeros()).map(move |step| self.stride << step)
    }
}

fn apply(code: &Code) -> Result<Outcome> {
    let number = |name: &str, default: i64| code::number(code.op, name).unwrap_or(default);
    let (size, stride) = (number("cluster_size", LANES), number("cluster_stride", 1));
    if size < 1 || stride < 1 || size * stride > LANES {
        let why = format!("a warp has no room for {size} lanes that are {stride} apart");
        return Err(refusal(code.op, &why, "the size times the stride may be at most 32"));
    }
    let [value] = code.operands()?;
    Ok(Outcome::Replaced(vec![reduce(code, &value, &code.members(), Cluster { size, stride })?]))
}

/// Joins the values of those `members` that share a cluster, by the op's kind. Each of them gets the result.
pub fn reduce(code: &Code, value: &Named, members: &Named, cluster: Cluster) -> Result<Named> {
    let kind = code.case("op")?;
    let plain = code.retype(value, &signless(&value.ty));
    let name = match kind.as_str() {
        "add" | "mul" | "and" | "or" | "xor" => format!("{kind}{}", if types::is_float(&value.ty) { 'f' } else { 'i' }),
        _ => kind.clone(),
    };
    let at_once = (cluster.size == LANES).then(|| code.reduction_instruction(&kind, &plain, members)).flatten();
    let by_steps = || {
        let steps = Steps { code, join: &name, value: &plain, cluster };
        let is_full = code.compare("cmpi eq", members, &code.int(-1));
        code.if_else((&is_full, &plain.ty), || steps.of_all_lanes(), || steps.of_some_lanes(members))
    };
    Ok(code.retype(&at_once.map_or_else(by_steps, Ok)?, &value.ty))
}

/// `arith` takes no integer that has a sign.
pub fn signless(ty: &str) -> String {
    types::with_element(ty, types::element(ty).trim_start_matches(['s', 'u']))
}

struct Steps<'s, 'c, 'a> {
    code: &'s Code<'c, 'a>,
    /// The op of `arith` that joins two values.
    join: &'s str,
    value: &'s Named,
    cluster: Cluster,
}

impl Steps<'_, '_, '_> {
    fn of_all_lanes(&self) -> Result<Named> {
        let code = self.code;
        let (members, width) = (&code.int(-1), &code.int(LANES));
        self.cluster.distances().try_fold(self.value.clone(), |own, distance| {
            let other = code.exchange(&own, Exchange { mode: "bfly", members, offset: &code.int(distance), width })?;
            Ok(code.arith(self.join, &own, &other))
        })
    }

    /// The opposite lane may be missing. But all members of its half have the same value, so any of them will do.
    fn of_some_lanes(&self, members: &Named) -> Result<Named> {
        let (code, Cluster { stride, .. }) = (self.code, self.cluster);
        let (lane, width) = (code.lane(), &code.int(LANES));
        self.cluster.distances().try_fold(self.value.clone(), |own, distance| {
            let pattern = (0..distance).step_by(stride as usize).map(|lane| 1 << lane).sum();
            let opposite = code.arith("xori", &lane, &code.int(distance));
            let first = code.arith("andi", &opposite, &code.int(!(distance - stride)));
            let half = code.arith("andi", &code.arith("shli", &code.int(pattern), &first), members);
            let is_there = code.compare("cmpi ne", &half, &code.int(0));
            let source = code.select(&is_there, &code.lowest_lane(&half), &lane);
            let other = code.exchange(&own, Exchange { mode: "idx", members, offset: &source, width })?;
            Ok(code.select(&is_there, &code.arith(self.join, &own, &other), &own))
        })
    }
}
