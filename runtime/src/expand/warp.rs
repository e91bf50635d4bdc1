//! The warp's own instructions, of which the collective `gpu` ops are made.

use super::{
    code::{Code, Named},
    refusal, types,
};
use crate::{
    build::dialects,
    ffi::{
        blocks,
        mlir::{self, Op},
    },
};
use melior::ir::RegionLike;
use nvvm_model::Result;

pub const LANES: i64 = 32;

/// Which lanes a shuffle reads. `mode` is one of PTX's.
pub struct Exchange<'n> {
    pub mode: &'n str,
    pub members: &'n Named,
    pub offset: &'n Named,
    /// A lane that names one beyond this many gets its own value.
    pub width: &'n Named,
}

/// Whether the op is in a kernel's first block, which every thread runs once.
pub fn starts_kernel(op: Op) -> bool {
    let is_first =
        |function: Op| mlir::regions(function)[0].first_block().map(blocks::id) == mlir::block_of(op).map(blocks::id);
    mlir::parent(op).is_some_and(|function| dialects::is_kernel(function) && is_first(function))
}

impl Code<'_, '_> {
    pub fn barrier(&self) {
        self.line("nvvm.barrier0");
    }

    pub fn dynamic_shared_bytes(&self) -> Named {
        self.register("dynamic.smem.size")
    }

    fn register(&self, name: &str) -> Named {
        self.value("i32", format_args!("nvvm.read.ptx.sreg.{name} : i32"))
    }

    pub fn lane(&self) -> Named {
        self.value("i32", "nvvm.read.ptx.sreg.laneid range <i32, 0, 32> : i32")
    }

    /// The thread's number in its block. Warps are cut from the block in this order.
    pub fn thread(&self) -> Named {
        ["y", "x"].into_iter().fold(self.register("tid.z"), |outer, axis| {
            let start = self.arith("muli", &outer, &self.register(&format!("ntid.{axis}")));
            self.arith("addi", &start, &self.register(&format!("tid.{axis}")))
        })
    }

    /// How many warps the block has. The last may be short.
    pub fn warps(&self) -> Named {
        let times = |product: Named, extent: &str| self.arith("muli", &product, &self.register(extent));
        let threads = ["ntid.y", "ntid.z"].into_iter().fold(self.register("ntid.x"), times);
        self.arith("divui", &self.arith("addi", &threads, &self.int(LANES - 1)), &self.int(LANES))
    }

    /// The mask of the first `count` lanes, of which there are 1 to 32.
    pub fn first_lanes(&self, count: &Named) -> Named {
        self.arith("shrui", &self.int(-1), &self.arith("subi", &self.int(LANES), count))
    }

    /// Poison if the mask is empty.
    pub fn lowest_lane(&self, mask: &Named) -> Named {
        self.value("i32", format_args!("\"llvm.intr.cttz\"({mask}) <{{is_zero_poison = true}}> : (i32) -> i32"))
    }

    /// The mask of the lanes that run the op together.
    pub fn members(&self) -> Named {
        if starts_kernel(self.op) || mlir::attribute(self.op, "uniform").is_some() {
            self.living_lanes()
        } else {
            self.value("i32", "llvm.call_intrinsic \"llvm.nvvm.activemask\"() : () -> i32")
        }
    }

    /// Waits for the whole warp, and gives its mask. A short warp lacks lanes, and so does one whose lanes have exited.
    pub fn living_lanes(&self) -> Named {
        let (all, yes) = (self.int(-1), self.constant(1, "i1"));
        self.value("i32", format_args!("nvvm.vote.sync ballot {all}, {yes} -> i32"))
    }

    /// One instruction for a whole reduction, if the GPU has it.
    pub fn reduction_instruction(&self, kind: &str, value: &Named, members: &Named) -> Option<Named> {
        let kind = match kind {
            "add" | "and" | "or" | "xor" => kind,
            "minsi" => "min",
            "maxsi" => "max",
            "minui" => "umin",
            "maxui" => "umax",
            _ => return None,
        };
        let has_it = value.ty == "i32" && self.target.is_some_and(|target| target.sm() >= 80);
        has_it.then(|| self.value("i32", format_args!("nvvm.redux.sync {kind} {value}, {members} : i32 -> i32")))
    }

    /// Another lane's value, which travels a word at a time. Only a lane that is a member may be named.
    pub fn exchange(&self, value: &Named, Exchange { mode, members, offset, width }: Exchange) -> Result<Named> {
        let limit = if mode == "up" { self.int(0) } else { self.arith("subi", width, &self.int(1)) };
        self.by_words(value, |word| {
            self.value("i32", format_args!("nvvm.shfl.sync {mode} {members}, {word}, {offset}, {limit} : i32 -> i32"))
        })
    }

    fn by_words(&self, value: &Named, each: impl Fn(&Named) -> Named) -> Result<Named> {
        if value.ty.starts_with("!llvm.ptr") {
            let moved = self.by_words(&self.cast("llvm.ptrtoint", value, "i64"), each)?;
            return Ok(self.cast("llvm.inttoptr", &moved, &value.ty));
        }
        let (element, lanes) = (types::element(&value.ty), types::lanes(&value.ty));
        let bits = types::bits(element).filter(|bits| *bits > 0 && (lanes.is_some() || element == value.ty));
        let Some(bits) = bits.map(|bits| u64::from(bits) * u64::from(lanes.unwrap_or(1))) else {
            let help = "pass its parts one by one, as numbers, pointers or vectors of one dimension";
            return Err(refusal(self.op, &format!("a {} cannot pass between lanes", value.ty), help));
        };
        let (lowered, count) = (types::with_element(&value.ty, &types::lowered(element)), bits.div_ceil(32));
        let (whole, padded) = (format!("i{bits}"), format!("i{}", count * 32));
        let packed = self.cast("llvm.zext", &self.cast("llvm.bitcast", &self.retype(value, &lowered), &whole), &padded);
        let moved = match count {
            1 => each(&packed),
            _ => {
                let words = self.cast("llvm.bitcast", &packed, &format!("vector<{count}xi32>"));
                self.cast("llvm.bitcast", &self.by_lanes(&words, "i32", each), &padded)
            }
        };
        Ok(self.retype(&self.cast("llvm.bitcast", &self.cast("llvm.trunc", &moved, &whole), &lowered), &value.ty))
    }

    /// Maps a scalar, or each element of a vector that has one dimension, to an `element`.
    pub fn by_lanes(&self, value: &Named, element: &str, each: impl Fn(&Named) -> Named) -> Named {
        let Some(lanes) = types::lanes(&value.ty) else { return each(value) };
        let (from, to) = (&value.ty, types::with_element(&value.ty, element));
        (0..lanes).fold(self.value(&to, format_args!("llvm.mlir.poison : {to}")), |vector, lane| {
            let at = self.int(lane.into());
            let old =
                self.value(types::element(from), format_args!("llvm.extractelement {value}[{at} : i32] : {from}"));
            let new = each(&old);
            self.value(&to, format_args!("llvm.insertelement {new}, {vector}[{at} : i32] : {to}"))
        })
    }
}
