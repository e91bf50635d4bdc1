use nvvm_ops::{Effects, ShflKind};

#[derive(Effects)]
enum Inst {
    #[nvvm(shfl_snyc)]
    UnknownOp,
    #[nvvm(shfl_sync)]
    MissingField {
        kind: ShflKind,
        mask: u32,
        value: u32,
        offset: u32,
    },
    #[nvvm(nanosleep)]
    MisspeltField {
        nanosecnds: u32,
    },
    #[nvvm(clock)]
    ExtraField {
        destination: u32,
    },
    #[nvvm(nanosleep)]
    UnnamedField(u32),
    NoAttribute,
    #[nvvm(effects(volatil))]
    UnknownEffect,
    #[nvvm(effects(reads(globl)))]
    UnknownResource,
    #[nvvm(effects(pure, volatile))]
    Contradiction,
    #[nvvm(clock, effects(pure))]
    OpAndEffects,
    #[nvvm(shfl.sync)]
    DottedName,
}

fn main() {}
