//! LLVM's atomics, and the PTX for them. MLIR and LLVM's C API number them alike.

use super::lane::Lane;

/// What an `atomicrmw` does, as LLVM spells it.
#[rustfmt::skip]
pub const UPDATES: [&str; 21] = [
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
    "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Ordering {
    NotAtomic = 0,
    Relaxed = 2,
    Acquire = 4,
    Release = 5,
    AcquireRelease = 6,
    Sequential = 7,
}

impl Ordering {
    pub fn of(number: u32) -> Self {
        let all = [Self::NotAtomic, Self::Acquire, Self::Release, Self::AcquireRelease, Self::Sequential];
        all.into_iter().find(|known| *known as u32 == number).unwrap_or(Self::Relaxed)
    }

    pub fn acquires(self) -> bool {
        self >= Self::Acquire && self != Self::Release
    }

    pub fn releases(self) -> bool {
        self >= Self::Release
    }

    /// The fences that give it to a relaxed access, before and after, as LLVM spells them.
    pub fn fences(self) -> [Option<&'static str>; 2] {
        let before = if self == Self::Sequential { "seq_cst" } else { "release" };
        [self.releases().then_some(before), self.acquires().then_some("acquire")]
    }
}

/// Whether an address is in shared memory, which nothing outside its cluster can reach.
pub fn is_on_chip(address: Lane) -> bool {
    matches!(address, Lane::Pointer(3 | 7))
}

/// The text and the constraints of assembly for an `atomicrmw`, if PTX has it. `qualifiers` are such as `.acquire.gpu`.
pub fn atom(update: &str, value: Lane, address: Lane, qualifiers: &str) -> Option<(String, String)> {
    let space = match address {
        Lane::Pointer(0) => "",
        Lane::Pointer(1) => ".global",
        Lane::Pointer(3) => ".shared",
        Lane::Pointer(7) => ".shared::cluster",
        _ => return None,
    };
    let (bits, register) = match value {
        Lane::Half | Lane::BFloat if update == "fadd" => (16, 'h'),
        Lane::Int(32) => (32, 'r'),
        Lane::Float => (32, 'f'),
        Lane::Int(64) | Lane::Pointer(0 | 1) => (64, 'l'),
        Lane::Double => (64, 'd'),
        _ => return None,
    };
    let operation = match (update, value) {
        ("xchg", _) => "exch.b",
        ("add" | "sub", _) => "add.u",
        ("fadd", Lane::Half) => "add.noftz.f",
        ("fadd", Lane::BFloat) => "add.noftz.bf",
        ("fadd", _) => "add.f",
        ("and", _) => "and.b",
        ("or", _) => "or.b",
        ("xor", _) => "xor.b",
        ("max", _) => "max.s",
        ("min", _) => "min.s",
        ("umax", _) => "max.u",
        ("umin", _) => "min.u",
        ("uinc_wrap", Lane::Int(32)) => "inc.u",
        ("udec_wrap", Lane::Int(32)) => "dec.u",
        _ => return None,
    };
    let start = format!("atom{qualifiers}{space}.{operation}{bits} $0, [$1]");
    let text = match update {
        "sub" => format!("{{ .reg .b{bits} minus; neg.s{bits} minus, $2; {start}, minus; }}"),
        _ => format!("{start}, $2;"),
    };
    Some((text, format!("={register},l,{register},~{{memory}}")))
}
