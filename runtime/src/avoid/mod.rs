//! Rewrites what LLVM is known to get wrong into forms that it gets right.
//!
//! Each file states one fault. Its cases in `tests/avoid` show that stock LLVM still has it, so an upgrade tells
//! which files can go.

mod bit_conversions;
mod cached_loads;
mod clobbered_carry;
mod deleted_move;
mod double_rounding;
mod dropped_rounding;
mod dynamic_arrays;
mod empty_shared_array;
mod flushed_halves;
mod flushed_sums;
mod foreign_layout;
mod fused_pairs;
mod guarded_shift;
mod hidden_ordering;
mod inexact_remainder;
mod initial_values;
mod invalid_names;
mod large_threshold;
mod last_lane;
mod local_atomics;
mod lost_overflow;
mod masked_load;
mod masked_shapes;
mod merged_volatile;
mod missing_fences;
mod mixed_strides;
mod narrowed_bfloats;
mod packed_lanes;
mod packed_parameters;
mod parameter_in_place;
mod partial_byte;
mod product_of_signs;
mod quoted_file;
mod relaxed_atomics;
mod repeated_names;
mod selected_bits;
mod spilled_lane;
mod split_shift;
mod stale_part;
mod store_before_exit;
mod support;
mod swapped_pair;
mod translated_lanes;
mod wide_conversions;
mod wide_copy;
mod widened_fma;
mod widened_shift;

pub use translated_lanes::cast_through_integers;
pub use widened_fma::keep_fma_narrow;

use crate::ffi::llvm::{Machine, Module};
use nvvm_model::pipeline::{Protection, Workaround};

/// A rewrite fails on what it cannot mend, and says why.
type Outcome<T = ()> = Result<T, String>;

type Rewrite = fn(&mut Module, &Machine) -> Outcome;

/// The step of the pipeline that a rewrite comes before.
#[derive(Clone, Copy)]
pub enum Before {
    Libdevice,
    Optimiser,
    CodeGenerator,
}

const BEFORE_LIBDEVICE: &[(Workaround, Rewrite)] = &[(Workaround::InexactRemainder, inexact_remainder::rewrite)];

const BEFORE_OPTIMISER: &[(Workaround, Rewrite)] = &[
    (Workaround::DroppedRounding, dropped_rounding::rewrite),
    (Workaround::RepeatedNames, repeated_names::rewrite),
    (Workaround::EmptySharedArray, empty_shared_array::rewrite),
    (Workaround::DynamicArrays, dynamic_arrays::rewrite),
    (Workaround::HiddenOrdering, hidden_ordering::rewrite),
    (Workaround::LocalAtomics, local_atomics::keep_aligned),
    (Workaround::PackedLanes, packed_lanes::rewrite),
    (Workaround::NarrowedBfloats, narrowed_bfloats::rewrite),
    (Workaround::LostOverflow, lost_overflow::add_fences),
    (Workaround::LargeThreshold, large_threshold::add_fences),
    (Workaround::ProductOfSigns, product_of_signs::rewrite),
    (Workaround::StoreBeforeExit, store_before_exit::add_marks),
    (Workaround::MergedVolatile, merged_volatile::add_uses),
];

/// The optimiser makes many of these forms, and would undo their repairs.
const BEFORE_CODE_GENERATOR: &[(Workaround, Rewrite)] = &[
    (Workaround::StoreBeforeExit, store_before_exit::remove_marks),
    (Workaround::MergedVolatile, merged_volatile::remove_uses),
    (Workaround::LostOverflow, support::remove_idle_fences),
    (Workaround::LargeThreshold, support::remove_idle_fences),
    // From here on the module has the machine's layout.
    (Workaround::ForeignLayout, foreign_layout::rewrite),
    (Workaround::InitialValues, initial_values::rewrite),
    (Workaround::InvalidNames, invalid_names::rewrite),
    (Workaround::PackedParameters, packed_parameters::rewrite),
    // Each of these leaves atomics for the next.
    (Workaround::ParameterInPlace, parameter_in_place::rewrite),
    (Workaround::LocalAtomics, local_atomics::rewrite),
    (Workaround::MissingFences, missing_fences::rewrite),
    (Workaround::StalePart, stale_part::rewrite),
    (Workaround::FlushedSums, flushed_sums::rewrite),
    (Workaround::RelaxedAtomics, relaxed_atomics::rewrite),
    (Workaround::CachedLoads, cached_loads::rewrite),
    (Workaround::MaskedShapes, masked_shapes::rewrite),
    (Workaround::MaskedLoad, masked_load::rewrite),
    (Workaround::PartialByte, partial_byte::rewrite),
    (Workaround::WideCopy, wide_copy::rewrite),
    // After all that writes a `memmove`, or works out address spaces.
    (Workaround::DeletedMove, deleted_move::rewrite),
    (Workaround::MixedStrides, mixed_strides::rewrite),
    (Workaround::WideConversions, wide_conversions::rewrite),
    (Workaround::BitConversions, bit_conversions::rewrite),
    (Workaround::SpilledLane, spilled_lane::rewrite),
    (Workaround::DoubleRounding, double_rounding::rewrite),
    (Workaround::FlushedHalves, flushed_halves::rewrite),
    (Workaround::SelectedBits, selected_bits::rewrite),
    (Workaround::GuardedShift, guarded_shift::rewrite),
    (Workaround::SplitShift, split_shift::rewrite),
    (Workaround::WidenedShift, widened_shift::rewrite),
    (Workaround::SwappedPair, swapped_pair::rewrite),
    (Workaround::LastLane, last_lane::rewrite),
    (Workaround::FusedPairs, fused_pairs::rewrite),
];

type TextRewrite = fn(String) -> String;

/// No form of IR keeps the code generator from these.
const IN_PTX: &[(Workaround, TextRewrite)] =
    &[(Workaround::ClobberedCarry, clobbered_carry::rewrite), (Workaround::QuotedFile, quoted_file::rewrite)];

pub struct Avoid<'a> {
    machine: &'a Machine,
    without: Option<Protection>,
}

impl<'a> Avoid<'a> {
    pub fn new(machine: &'a Machine, without: Option<Protection>) -> Self {
        Self { machine, without }
    }

    fn is_on(&self, workaround: Workaround) -> bool {
        self.without != Some(Protection::Avoid(workaround))
    }

    pub fn rewrite(&self, stage: Before, module: &mut Module) -> Outcome {
        let rewrites = match stage {
            Before::Libdevice => BEFORE_LIBDEVICE,
            Before::Optimiser => BEFORE_OPTIMISER,
            Before::CodeGenerator => BEFORE_CODE_GENERATOR,
        };
        for (_, rewrite) in rewrites.iter().filter(|(workaround, _)| self.is_on(*workaround)) {
            rewrite(module, self.machine)?;
        }
        if cfg!(debug_assertions) { module.verify() } else { Ok(()) }
    }

    pub fn mend_ptx(&self, ptx: String) -> String {
        IN_PTX.iter().filter(|(workaround, _)| self.is_on(*workaround)).fold(ptx, |ptx, (_, rewrite)| rewrite(ptx))
    }
}
