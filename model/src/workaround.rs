//! The faults of LLVM 22 that our pipeline works round.

macro_rules! workarounds {
    ($($variant:ident $name:literal: $fault:literal,)*) => {
        /// One rewrite of the pipeline's Avoid step, named for the fault that it keeps away.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Workaround {
            $(#[doc = $fault] $variant,)*
        }

        impl Workaround {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name on a command line.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What LLVM does, in a sentence.
            pub const fn fault(self) -> &'static str {
                match self {
                    $(Self::$variant => $fault,)*
                }
            }
        }
    };
}

workarounds! {
    InexactRemainder "inexact-remainder": "A float remainder is computed from a rounded quotient.",
    DroppedRounding "dropped-rounding": "The rounding mode of a constrained intrinsic is ignored.",
    RepeatedNames "repeated-names": "A copy of assembly declares its labels and registers again.",
    EmptySharedArray "empty-shared-array": "A private shared array with no size becomes one static byte.",
    DynamicArrays "dynamic-arrays": "Two names of dynamic shared memory are taken for two objects.",
    HiddenOrdering "hidden-ordering": "A call is taken not to order memory, though its function does.",
    StoreBeforeExit "store-before-exit": "A store through a `noalias` pointer is deleted before an exit.",
    MergedVolatile "merged-volatile": "Volatile loads in two arms of a branch become one at the join.",
    ForeignLayout "foreign-layout": "The code generator ignores the module's own data layout.",
    InitialValues "initial-values": "Variables of unusual types are declared or filled wrongly.",
    InvalidNames "invalid-names": "Names that PTX cannot spell are written as they are.",
    PackedParameters "packed-parameters": "A vector of bits is passed with a byte for each, in room for its bits.",
    ParameterInPlace "parameter-in-place": "A `byval` parameter is used in place where it needs a copy.",
    LocalAtomics "local-atomics": "An atomic on the stack becomes an instruction that cannot reach it.",
    MissingFences "missing-fences": "Orderings and scopes that no instruction has are dropped, or crash.",
    StalePart "stale-part": "The loop of an atomic on part of a word keeps the value that it first saw.",
    FlushedSums "flushed-sums": "An atomic sum of `f32` in global memory loses subnormal numbers.",
    RelaxedAtomics "relaxed-atomics": "`atomicrmw` loses its ordering and its scope.",
    CachedLoads "cached-loads": "A volatile or atomic load goes through the read-only cache.",
    WideCopy "wide-copy": "A wide load is moved down to the store of its value.",
    DeletedMove "deleted-move": "A `memmove` between two address spaces is deleted.",
    MixedStrides "mixed-strides": "One index into one buffer is taken for one place, whatever the elements' size.",
    MaskedLoad "masked-load": "The lanes that a constant mask leaves out are loaded too.",
    MaskedShapes "masked-shapes": "A masked access of an unusual vector aborts, or finds its lanes in the wrong places.",
    PartialByte "partial-byte": "What fills part of a byte is read with the bits beside it, or too late.",
    PackedLanes "packed-lanes": "A constant vector is cut into other lanes wrongly, if their widths do not divide.",
    WideConversions "wide-conversions": "A conversion between a float and an integer of over 64 bits aborts.",
    BitConversions "bit-conversions": "Conversions between `i1` and floats give the wrong value.",
    SpilledLane "spilled-lane": "A lane that is out of range for a conversion spoils its neighbours.",
    DoubleRounding "double-rounding": "A 16-bit float is rounded to `f32` first.",
    NarrowedBfloats "narrowed-bfloats": "Arithmetic on `bf16` whose result becomes an `f16` is done in `f16`.",
    LostOverflow "lost-overflow": "An integer that is too large for an `f16` comes back from it unchanged.",
    LargeThreshold "large-threshold": "A rounded `bf16` is compared with infinity in place of a large constant.",
    FlushedHalves "flushed-halves": "Flushing `f32` to zero also reaches 16-bit floats.",
    SelectedBits "selected-bits": "A `select` of floats gives the other zero, or another NaN.",
    GuardedShift "guarded-shift": "The test of a 64-bit shift count is dropped.",
    SplitShift "split-shift": "A shift of 128 bits by a count that turns out to be zero fills a word with ones.",
    WidenedShift "widened-shift": "A shift into the sign bit changes sign when it is widened.",
    ProductOfSigns "product-of-signs": "The product of an odd number of lanes of -1 becomes 1.",
    SwappedPair "swapped-pair": "Swapping the bytes of a `<2 x i32>` aborts.",
    LastLane "last-lane": "Putting one lane into a register for two aborts.",
    FusedPairs "fused-pairs": "ptxas fuses a product and a sum of `f32` pairs that must each be rounded.",
    ClobberedCarry "clobbered-carry": "A wide sum overwrites the carry between two pieces of assembly.",
    QuotedFile "quoted-file": "A quote in the name of a source file ends the PTX string.",
}
