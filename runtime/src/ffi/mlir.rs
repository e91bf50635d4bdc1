//! The parts of MLIR's C API that melior lacks, or has only in a slower or panicking form.
//!
//! Every call here is sound for the same reason: a melior handle is valid for its lifetimes, and
//! what comes back is given the lifetimes of what went in.

use melior::{
    Context,
    ir::{
        Attribute, AttributeLike, Block, BlockLike, BlockRef, Identifier, Location, Operation, OperationRef,
        RegionLike, RegionRef, Type, TypeLike, Value, ValueLike, operation::OperationLike,
    },
};
use mlir_sys as sys;
use nvvm_model::{SourceLocation, plan::BLOCK_TAG};
use std::marker::PhantomData;

pub type Op<'c, 'a> = OperationRef<'c, 'a>;

pub(super) fn string_ref(text: &str) -> sys::MlirStringRef {
    sys::MlirStringRef { data: text.as_ptr().cast(), length: text.len() }
}

/// # Safety
/// The bytes must live for `'c`.
pub(super) unsafe fn bytes<'c>(text: sys::MlirStringRef) -> &'c [u8] {
    // SAFETY: the caller vouches for the lifetime; an empty string may have a null pointer.
    if text.length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(text.data.cast(), text.length) } }
}

pub fn identifier<'c>(identifier: Identifier<'c>) -> &'c str {
    // SAFETY: the context owns an identifier's text.
    let text = unsafe { bytes(sys::mlirIdentifierStr(identifier.to_raw())) };
    // SAFETY: ASCII is UTF-8. Testing for it is quicker, and passes ask for names very often.
    if text.is_ascii() { unsafe { str::from_utf8_unchecked(text) } } else { str::from_utf8(text).unwrap_or_default() }
}

pub fn name<'c>(op: Op<'c, '_>) -> &'c str {
    identifier(op.name())
}

pub fn id(op: Op) -> usize {
    op.to_raw().ptr as usize
}

pub fn value_id(value: Value) -> usize {
    value.to_raw().ptr as usize
}

pub fn type_id(ty: Type) -> usize {
    ty.to_raw().ptr as usize
}

pub fn attribute_id(attribute: Attribute) -> usize {
    attribute.to_raw().ptr as usize
}

pub fn attribute<'c>(op: Op<'c, '_>, name: &str) -> Option<Attribute<'c>> {
    // SAFETY: see the module's note.
    unsafe { Attribute::from_option_raw(sys::mlirOperationGetAttributeByName(op.to_raw(), string_ref(name))) }
}

/// An op's attributes, less its block tag. MLIR gathers them afresh for each question, so this asks fewer than melior does.
pub fn attributes<'c>(op: Op<'c, '_>) -> impl Iterator<Item = (&'c str, Attribute<'c>)> {
    (0..op.attribute_count())
        .map(move |index| {
            // SAFETY: see the module's note; the index is in range.
            let (name, value) = unsafe {
                let named = sys::mlirOperationGetAttribute(op.to_raw(), index as isize);
                (Identifier::from_raw(named.name), Attribute::from_raw(named.attribute))
            };
            (identifier(name), value)
        })
        .filter(|(name, _)| *name != BLOCK_TAG)
}

pub fn set_attribute<'c>(op: Op<'c, '_>, name: &str, attribute: Attribute<'c>) {
    // SAFETY: see the module's note. Changing an attribute frees nothing.
    unsafe { sys::mlirOperationSetAttributeByName(op.to_raw(), string_ref(name), attribute.to_raw()) }
}

pub fn remove_attribute(op: Op, name: &str) {
    // SAFETY: as for `set_attribute`.
    unsafe { sys::mlirOperationRemoveAttributeByName(op.to_raw(), string_ref(name)) };
}

/// The text of a string or symbol attribute.
pub fn text<'c>(attribute: Attribute<'c>) -> Option<std::borrow::Cow<'c, str>> {
    let raw = attribute.to_raw();
    // SAFETY: each getter follows the test for its kind, and the context owns the text.
    unsafe {
        let text = if sys::mlirAttributeIsAString(raw) {
            sys::mlirStringAttrGetValue(raw)
        } else if sys::mlirAttributeIsAFlatSymbolRef(raw) {
            sys::mlirFlatSymbolRefAttrGetValue(raw)
        } else {
            return None;
        };
        Some(String::from_utf8_lossy(bytes(text)))
    }
}

pub fn text_of<'c>(op: Op<'c, '_>, name: &str) -> Option<std::borrow::Cow<'c, str>> {
    text(attribute(op, name)?)
}

pub fn integer(attribute: Attribute) -> Option<i64> {
    let raw = attribute.to_raw();
    // SAFETY: the getter follows the tests that it is an integer of at most 64 bits.
    unsafe {
        let ty = sys::mlirAttributeIsAInteger(raw).then(|| sys::mlirAttributeGetType(raw))?;
        let fits = !sys::mlirTypeIsAInteger(ty)
            || (sys::mlirIntegerTypeIsSignless(ty) && sys::mlirIntegerTypeGetWidth(ty) <= 64);
        fits.then(|| sys::mlirIntegerAttrGetValueInt(raw))
    }
}

/// The number in an integer attribute, or those in an array of them.
pub fn numbers(attribute: Attribute) -> Vec<i64> {
    let listed = || attribute.to_string().split([':', ',', '>']).filter_map(|word| word.trim().parse().ok()).collect();
    integer(attribute).map_or_else(listed, |number| vec![number])
}

/// A context, reached from an op or a type as well as from melior's owner of it.
#[derive(Clone, Copy)]
pub struct Ctx<'c>(pub(super) sys::MlirContext, PhantomData<&'c Context>);

impl<'c> Ctx<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self(context.to_raw(), PhantomData)
    }

    pub fn of(op: Op<'c, '_>) -> Self {
        // SAFETY: see the module's note.
        Self(unsafe { sys::mlirOperationGetContext(op.to_raw()) }, PhantomData)
    }

    pub fn owns(self, ty: Type) -> bool {
        // SAFETY: see the module's note.
        unsafe { sys::mlirContextEqual(self.0, sys::mlirTypeGetContext(ty.to_raw())) }
    }

    pub fn attribute(self, text: &str) -> Option<Attribute<'c>> {
        // SAFETY: see the module's note. MLIR parses its own copy of the text.
        unsafe { Attribute::from_option_raw(sys::mlirAttributeParseGet(self.0, string_ref(text))) }
    }

    /// Like `attribute`, for a guess: no diagnostic is shown if it does not parse.
    pub fn attribute_quietly(self, text: &str) -> Option<Attribute<'c>> {
        self.catching_errors(|| self.attribute(text)).0
    }

    pub fn array(self, items: &[Attribute<'c>]) -> Attribute<'c> {
        let items: Vec<_> = items.iter().map(|item| item.to_raw()).collect();
        // SAFETY: see the module's note. The length goes with the array.
        unsafe { Attribute::from_raw(sys::mlirArrayAttrGet(self.0, items.len() as isize, items.as_ptr())) }
    }

    /// A dictionary without some of its entries. Any other attribute comes back as it is.
    pub fn dictionary_without(self, dictionary: Attribute<'c>, is_dropped: impl Fn(&str) -> bool) -> Attribute<'c> {
        if !dictionary.is_dictionary() {
            return dictionary;
        }
        // SAFETY: see the module's note. It is a dictionary, and each index is below its length.
        unsafe {
            let all = (0..sys::mlirDictionaryAttrGetNumElements(dictionary.to_raw()))
                .map(|index| sys::mlirDictionaryAttrGetElement(dictionary.to_raw(), index));
            let kept = Vec::from_iter(all.filter(|entry| !is_dropped(identifier(Identifier::from_raw(entry.name)))));
            Attribute::from_raw(sys::mlirDictionaryAttrGet(self.0, kept.len() as isize, kept.as_ptr()))
        }
    }

    /// A 64-bit integer attribute.
    pub fn number(self, value: i64) -> Attribute<'c> {
        // SAFETY: see the module's note.
        unsafe { Attribute::from_raw(sys::mlirIntegerAttrGet(sys::mlirIntegerTypeGet(self.0, 64), value)) }
    }

    pub fn ty(self, text: &str) -> Option<Type<'c>> {
        // SAFETY: as for `attribute`.
        unsafe { Type::from_option_raw(sys::mlirTypeParseGet(self.0, string_ref(text))) }
    }

    pub fn identifier(self, text: &str) -> Identifier<'c> {
        // SAFETY: see the module's note.
        unsafe { Identifier::from_raw(sys::mlirIdentifierGet(self.0, string_ref(text))) }
    }

    pub fn can_create(self, op: &str) -> bool {
        // SAFETY: see the module's note.
        unsafe {
            sys::mlirContextIsRegisteredOperation(self.0, string_ref(op))
                || sys::mlirContextGetAllowUnregisteredDialects(self.0)
        }
    }

    /// Whether MLIR has a definition of this op.
    pub fn knows(self, op: &str) -> bool {
        // SAFETY: see the module's note.
        unsafe { sys::mlirContextIsRegisteredOperation(self.0, string_ref(op)) }
    }

    /// Whether MLIR has this dialect, which it then loads.
    pub fn has_dialect(self, name: &str) -> bool {
        // SAFETY: see the module's note.
        unsafe { !sys::mlirContextGetOrLoadDialect(self.0, string_ref(name)).ptr.is_null() }
    }

    /// Loads the GPU, LLVM, math and NVVM dialects.
    pub fn load_dialects(self) {
        // SAFETY: a dialect's handle is static, and loading one twice does nothing.
        unsafe {
            for handle in [
                sys::mlirGetDialectHandle__gpu__(),
                sys::mlirGetDialectHandle__llvm__(),
                sys::mlirGetDialectHandle__math__(),
                sys::mlirGetDialectHandle__nvvm__(),
            ] {
                sys::mlirDialectHandleLoadDialect(handle, self.0);
            }
        }
    }

    /// Loads `scf`, which branches and loops are made of, and the dialects that it is flattened to.
    pub fn load_flow_dialects(self) {
        // SAFETY: as for `load_dialects`.
        unsafe {
            for handle in [
                sys::mlirGetDialectHandle__arith__(),
                sys::mlirGetDialectHandle__cf__(),
                sys::mlirGetDialectHandle__scf__(),
            ] {
                sys::mlirDialectHandleLoadDialect(handle, self.0);
            }
        }
    }
}

/// Creates an op with no region.
#[inline]
pub fn create<'c>(
    location: Location<'c>,
    name: &str,
    operands: &[Value<'c, '_>],
    attributes: &[(Identifier<'c>, Attribute<'c>)],
    results: &[Type<'c>],
) -> Operation<'c> {
    // SAFETY: see the module's note. Each length goes with its array, and `Value` is a transparent
    // wrapper. Without type inference creation cannot fail.
    unsafe {
        let mut state = sys::mlirOperationStateGet(string_ref(name), location.to_raw());
        if !operands.is_empty() {
            sys::mlirOperationStateAddOperands(&mut state, operands.len() as isize, operands.as_ptr().cast());
        }
        for (name, value) in attributes {
            let named = sys::MlirNamedAttribute { name: name.to_raw(), attribute: value.to_raw() };
            sys::mlirOperationStateAddAttributes(&mut state, 1, &named);
        }
        results.iter().for_each(|ty| sys::mlirOperationStateAddResults(&mut state, 1, &ty.to_raw()));
        Operation::from_raw(sys::mlirOperationCreate(&mut state))
    }
}

/// Puts an op before `before`, or else at the end of `block`.
#[inline]
pub fn insert<'c: 'a, 'a>((block, before): (BlockRef<'c, 'a>, Option<Op<'c, 'a>>), op: Operation<'c>) -> Op<'c, 'a> {
    match before {
        Some(before) => block.insert_operation_before(before, op),
        None => block.append_operation(op),
    }
}

/// An op's results, without the list that `results` allocates.
#[inline]
pub fn each_result<'c: 'a, 'a>(op: Op<'c, 'a>) -> impl Iterator<Item = Value<'c, 'a>> {
    // SAFETY: see the module's note; each index is in range.
    (0..op.result_count())
        .map(move |index| unsafe { Value::from_raw(sys::mlirOperationGetResult(op.to_raw(), index as isize)) })
}

pub fn block_ref<'c: 'a, 'a>(block: &'a Block<'c>) -> BlockRef<'c, 'a> {
    // SAFETY: see the module's note.
    unsafe { BlockRef::from_raw(block.to_raw()) }
}

pub fn op_ref<'c: 'a, 'a>(op: &'a Operation<'c>) -> Op<'c, 'a> {
    // SAFETY: see the module's note.
    unsafe { OperationRef::from_raw(op.to_raw()) }
}

pub fn set_location<'c>(op: Op<'c, '_>, location: Location<'c>) {
    // SAFETY: see the module's note.
    unsafe { sys::mlirOperationSetLocation(op.to_raw(), location.to_raw()) }
}

pub fn defining_op<'c: 'a, 'a>(value: Value<'c, 'a>) -> Option<Op<'c, 'a>> {
    // SAFETY: see the module's note; the getter follows the test for its kind.
    value.is_operation_result().then(|| unsafe { OperationRef::from_raw(sys::mlirOpResultGetOwner(value.to_raw())) })
}

pub fn operands<'c: 'a, 'a>(op: Op<'c, 'a>) -> Vec<Value<'c, 'a>> {
    // SAFETY: see the module's note; each index is in range.
    (0..op.operand_count())
        .map(|index| unsafe { Value::from_raw(sys::mlirOperationGetOperand(op.to_raw(), index as isize)) })
        .collect()
}

pub fn results<'c: 'a, 'a>(op: Op<'c, 'a>) -> Vec<Value<'c, 'a>> {
    each_result(op).collect()
}

pub fn set_operand<'c>(op: Op<'c, '_>, index: usize, value: Value<'c, '_>) {
    if index < op.operand_count() {
        // SAFETY: see the module's note; the index is in range.
        unsafe { sys::mlirOperationSetOperand(op.to_raw(), index as isize, value.to_raw()) }
    }
}

/// The ops that use a value, once for each use.
pub fn users<'c: 'a, 'a>(value: Value<'c, 'a>) -> impl Iterator<Item = Op<'c, 'a>> {
    // SAFETY: see the module's note; each use is tested for null before it is read.
    unsafe {
        let present = |used: sys::MlirOpOperand| (!sys::mlirOpOperandIsNull(used)).then_some(used);
        let uses = std::iter::successors(present(sys::mlirValueGetFirstUse(value.to_raw())), move |used| {
            present(sys::mlirOpOperandGetNextUse(*used))
        });
        uses.map(|used| OperationRef::from_raw(sys::mlirOpOperandGetOwner(used)))
    }
}

pub fn is_unused(op: Op) -> bool {
    results(op).into_iter().all(|result| users(result).next().is_none())
}

pub fn replace_uses<'c>(of: Value<'c, '_>, with: Value<'c, '_>) {
    // SAFETY: see the module's note.
    unsafe { sys::mlirValueReplaceAllUsesOfWith(of.to_raw(), with.to_raw()) }
}

pub fn regions<'c: 'a, 'a>(op: Op<'c, 'a>) -> Vec<RegionRef<'c, 'a>> {
    // SAFETY: see the module's note; each index is in range.
    (0..op.region_count())
        .map(|index| unsafe { RegionRef::from_raw(sys::mlirOperationGetRegion(op.to_raw(), index as isize)) })
        .collect()
}

pub fn blocks<'c: 'a, 'a>(region: RegionRef<'c, 'a>) -> Vec<BlockRef<'c, 'a>> {
    std::iter::successors(region.first_block(), |block| block.next_in_region()).collect()
}

pub fn next<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<Op<'c, 'a>> {
    // SAFETY: see the module's note.
    unsafe { OperationRef::from_option_raw(sys::mlirOperationGetNextInBlock(op.to_raw())) }
}

pub fn parent<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<Op<'c, 'a>> {
    // SAFETY: see the module's note.
    unsafe { OperationRef::from_option_raw(sys::mlirOperationGetParentOperation(op.to_raw())) }
}

pub fn block_of<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<BlockRef<'c, 'a>> {
    // SAFETY: see the module's note.
    unsafe { BlockRef::from_option_raw(sys::mlirOperationGetBlock(op.to_raw())) }
}

/// The ops of a block. Collect them before changing it.
pub fn ops<'c: 'a, 'a>(block: BlockRef<'c, 'a>) -> impl Iterator<Item = Op<'c, 'a>> {
    std::iter::successors(block.first_operation(), |op| next(*op))
}

/// The blocks directly inside an op.
pub fn own_blocks<'c: 'a, 'a>(op: Op<'c, 'a>) -> Vec<BlockRef<'c, 'a>> {
    regions(op).into_iter().flat_map(blocks).collect()
}

/// Every op inside `root`, in the order written. Do not remove ops while it runs.
///
/// It is lazy because a large module outgrows the cache, and then each pass over its ops costs.
pub fn walk<'c: 'a, 'a>(root: Op<'c, 'a>) -> impl Iterator<Item = Op<'c, 'a>> {
    let firsts = |op: Op<'c, 'a>| own_blocks(op).into_iter().rev().filter_map(|block| block.first_operation());
    let mut stack: Vec<Op> = firsts(root).collect();
    std::iter::from_fn(move || {
        let op = stack.pop()?;
        stack.extend(next(op));
        if op.region_count() > 0 {
            stack.extend(firsts(op));
        }
        Some(op)
    })
}

/// `root`, and then every op inside it.
pub fn with_inner<'c: 'a, 'a>(root: Op<'c, 'a>) -> impl Iterator<Item = Op<'c, 'a>> {
    std::iter::once(root).chain(walk(root))
}

/// Every block inside `root`.
pub fn all_blocks<'c: 'a, 'a>(root: Op<'c, 'a>) -> Vec<BlockRef<'c, 'a>> {
    std::iter::once(root).chain(walk(root)).flat_map(own_blocks).collect()
}

/// Starts the name of a location that holds an op's place in the input. See [`places`](super::places).
pub(super) const INPUT_PLACE: &str = "nvvm-ops input ";

fn input_place(name: &str) -> Option<SourceLocation> {
    let mut parts = name.strip_prefix(INPUT_PLACE)?.rsplitn(3, ':');
    let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some(SourceLocation::new(parts.next()?, line, column))
}

/// The first file, line and column in a location.
pub fn source_location(location: Location) -> Option<SourceLocation> {
    if location.is_file_line_col_range() {
        let file = identifier(location.file_line_col_range_filename());
        Some(SourceLocation::new(
            file,
            location.file_line_col_range_start_line(),
            location.file_line_col_range_start_column(),
        ))
    } else if location.is_name() {
        input_place(identifier(location.name_value())).or_else(|| source_location(location.name_child_location()))
    } else if location.is_call_site() {
        source_location(location.call_site_callee())
    } else if location.is_fused() {
        (0..location.fused_num_locations()).find_map(|index| source_location(location.fused_location(index)))
    } else {
        None
    }
}

pub fn place(op: Op) -> Option<SourceLocation> {
    source_location(op.location())
}

/// The line and column of an op whose location is nothing else.
pub fn line_and_column(op: Op) -> Option<(usize, usize)> {
    let at = op.location();
    at.is_file_line_col_range().then(|| (at.file_line_col_range_start_line(), at.file_line_col_range_start_column()))
}

/// Takes an op out of its block, and keeps it for good, so that every handle to it stays valid.
pub fn detach(op: Op) {
    // SAFETY: see the module's note. Nothing is freed.
    unsafe { sys::mlirOperationRemoveFromParent(op.to_raw()) }
}

/// Reports an error at an op, to the context's diagnostic handlers.
pub fn emit_error(op: Op, message: &str) {
    let message = std::ffi::CString::new(message.replace('\0', "")).unwrap_or_default();
    // SAFETY: see the module's note. MLIR copies the text.
    unsafe { sys::mlirEmitError(op.location().to_raw(), message.as_ptr()) }
}
