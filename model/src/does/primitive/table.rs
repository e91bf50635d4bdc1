//! The list of primitives.

use super::{
    Argument, Data, Description,
    Gives::{self, Many, Nothing, One},
    In, Pointer, Source, primitives,
};
use crate::{
    does::{Slot, Type, words::*},
    effects::{EffectSet, Resource},
};

const PURE: EffectSet = EffectSet::PURE;
const VOLATILE: EffectSet = EffectSet::VOLATILE;
const CONVERGENT: EffectSet = EffectSet::CONVERGENT;
const ASYNC: EffectSet = EffectSet::ASYNC;
const ORDERS: EffectSet = updates(Resource::Memory);
const MEETS: EffectSet = EffectSet::writing(Resource::Warp).and(CONVERGENT);
/// A tensor map lies in either.
const READS_MAP: EffectSet = EffectSet::reading(Resource::Global).and(EffectSet::reading(Resource::Constant));
const JOINS_GROUP: EffectSet = EffectSet::writing(Resource::AsyncGroup).and(ASYNC);

const fn updates(resource: Resource) -> EffectSet {
    EffectSet::reading(resource).and(EffectSet::writing(resource))
}

fn reads(pointer: &Pointer) -> EffectSet {
    EffectSet::reading(pointer.window.resource())
}

fn writes(pointer: &Pointer) -> EffectSet {
    EffectSet::writing(pointer.window.resource())
}

fn only_if(condition: bool, effects: EffectSet) -> EffectSet {
    if condition { effects } else { PURE }
}

fn ordering(order: &Order) -> EffectSet {
    only_if(order.acquires() || order.releases(), ORDERS)
}

/// An mbarrier is in shared memory, whatever pointer leads to it.
fn mbarrier(pointer: &Pointer) -> Resource {
    if pointer.window == Window::Cluster { Resource::Cluster } else { Resource::Shared }
}

/// A copy ends on its mbarrier, or else as part of a group.
fn completes(barrier: &Option<Pointer>) -> EffectSet {
    barrier.as_ref().map_or(JOINS_GROUP, |barrier| updates(mbarrier(barrier)).and(ASYNC))
}

fn multicasts(blocks: &Option<In<32>>) -> EffectSet {
    only_if(blocks.is_some(), EffectSet::writing(Resource::Cluster))
}

primitives! {
    /// A size or an index of the launch.
    geometry => Geometry(of: Geometry, axis: Axis) -> One(Type::U32), [PURE];
    /// Another number that stays the same while the thread runs.
    property => Property(of: Property) -> One(Type::U32), [PURE];
    /// A number that may change.
    reading => Reading(of: Reading) -> One(Type::U64), [VOLATILE];
    /// The thread's carry flag.
    carry_flag => Carry() -> One(Type::BIT), [EffectSet::reading(Resource::Carry)];
    /// Sets the carry flag.
    set_carry => SetCarry(value: In<1>) -> Nothing, [EffectSet::writing(Resource::Carry)];

    /// Goes on at a label.
    jump => Jump(label: In<64>) -> Nothing, [PURE];
    /// Goes on at one label of a `.branchtargets` list.
    jump_among => JumpAmong(labels: In<64>, index: In<32>) -> Nothing, [PURE];
    /// Calls a function with lists of parameters.
    invoke => Invoke(function: In<64>, arguments: Option<In<64>>, results: Option<In<64>>)
        -> Nothing, [ORDERS, VOLATILE, CONVERGENT];
    /// Returns from the function, or ends a kernel's thread.
    leave => Leave() -> Nothing, [EffectSet::EXITS];
    /// Ends the thread.
    exit => Exit() -> Nothing, [EffectSet::EXITS, EffectSet::reading(Resource::Memory), CONVERGENT];
    /// Ends the whole launch with an error.
    trap => Trap() -> Nothing, [EffectSet::EXITS, EffectSet::reading(Resource::Memory)];
    /// Lets other threads run.
    pause => Pause() -> Nothing, [VOLATILE];
    /// Acts on something that the simulator leaves out, such as a cache or a profiler.
    hint => Hint() -> Nothing, [VOLATILE];
    /// The address of the stack's end.
    stack_top => StackTop() -> One(Type::U64), [VOLATILE];
    /// Moves the stack's end.
    set_stack_top => SetStackTop(top: In<64>) -> Nothing, [VOLATILE, EffectSet::writing(Resource::Local)];
    /// Gives up registers, or waits for more.
    resize_registers => ResizeRegisters(count: u32, grows: bool) -> Nothing, [MEETS, VOLATILE];

    /// So many values from memory. Together they must be aligned to their size.
    load => Load(from: Pointer, ty: Type, count: u32, order: Order, scope: Scope) -> Many(ty, count), [
        if *order == Order::Invariant { EffectSet::INVARIANT } else { reads(from) },
        only_if(order.is_strong(), VOLATILE),
        ordering(order),
    ];
    /// Writes values to memory. Together they must be aligned to their size.
    store => Store(to: Pointer, data: Data, order: Order, scope: Scope)
        -> Nothing, [writes(to), only_if(order.is_strong(), VOLATILE), ordering(order)];
    /// The read of an atomic update. Lanes with one address then run the instruction one after another.
    begin_atomic => BeginAtomic(at: Pointer, ty: Type, count: u32, order: Order, scope: Scope)
        -> Many(ty, count), [reads(at), ordering(order)];
    /// The write of an atomic update.
    end_atomic => EndAtomic(at: Pointer, data: Data, order: Order, scope: Scope)
        -> Nothing, [writes(at), ordering(order)];
    /// Writes so many bytes of zeros to shared memory.
    clear => Clear(to: Pointer, bytes: In<64>) -> Nothing, [EffectSet::writing(Resource::Shared)];
    /// Orders the thread's accesses for the threads of a scope.
    fence => Fence(order: Order, scope: Scope) -> Nothing, [ORDERS];
    /// Orders ordinary accesses before later ones of the asynchronous proxy.
    proxy_fence => ProxyFence() -> Nothing, [ORDERS];
    /// Keeps accesses on their side of it, in a way that the simulator needs no help with.
    keep_order => KeepOrder() -> Nothing, [ORDERS];

    /// The lanes that run this instruction together.
    active_lanes => ActiveLanes() -> One(Type::U32), [VOLATILE, CONVERGENT];
    /// Waits until every lane of the warp that has not exited is at this instruction.
    converge => Converge() -> Nothing, [CONVERGENT];
    /// After `converge`, the value that another lane holds.
    from_lane => FromLane(value: Data, lane: In<32>) -> Many(value.ty, value.slots.len() as u32), [CONVERGENT];
    /// Waits for the lanes of the mask, and gives the value that one of them holds.
    shuffle => Shuffle(mask: In<32>, value: In<32>, lane: In<32>) -> One(Type::U32), [MEETS];
    /// Waits for the lanes of the mask. Gives those whose value is not 0, and all that took part.
    ballot => Ballot(mask: In<32>, value: In<1>) -> Many(Type::U32, 2), [MEETS];
    /// Waits for the lanes of the mask. Gives those with the same value, and all that took part.
    matching => Matching(mask: In<32>, value: In<64>) -> Many(Type::U32, 2), [MEETS];
    /// Waits for the lanes of the mask, and combines their values.
    reduce_lanes => ReduceLanes(mask: In<32>, value: Data, combine: Combine) -> One(value.ty), [MEETS];
    /// Waits for the lanes of the mask, and orders their accesses.
    sync_lanes => SyncLanes(mask: In<32>) -> Nothing, [MEETS, ORDERS];
    /// Arrives at a barrier of the block, and perhaps waits. Gives how many votes were set, and how many there were.
    barrier => Barrier(id: In<32>, threads: Option<In<32>>, vote: In<1>, waits: bool, is_aligned: bool)
        -> Many(Type::U32, 2), [MEETS, ORDERS, updates(Resource::Barrier)];
    /// Arrives at the cluster's barrier.
    cluster_arrive => ClusterArrive(order: Order) -> Nothing, [MEETS, ordering(order), updates(Resource::Barrier)];
    /// Waits until every thread of the cluster has arrived.
    cluster_wait => ClusterWait() -> Nothing, [MEETS, ORDERS, updates(Resource::Barrier)];
    /// Takes a cluster that has not started off the launch, and reports its first block through an mbarrier.
    cancel_cluster => CancelCluster(response: Pointer, barrier: Pointer, tells_all: bool)
        -> Nothing, [writes(response), completes(&Some(*barrier)), only_if(*tells_all, EffectSet::writing(Resource::Cluster)), VOLATILE];

    /// Makes an mbarrier that counts so many arrivals; without a count, unmakes it.
    mbarrier_set => MbarrierSet(at: Pointer, count: Option<In<32>>) -> Nothing, [EffectSet::writing(Resource::Shared)];
    /// Adds to the bytes that an mbarrier expects, and then arrives. Gives the phase's number, and how many arrivals
    /// it lacked before.
    mbarrier_update => MbarrierUpdate(at: Pointer, bytes: In<32>, arrivals: In<32>, drops: bool, order: Order)
        -> Many(Type::U32, 2), [updates(mbarrier(at)), ordering(order)];
    /// Whether the phase of this parity is over.
    mbarrier_test => MbarrierTest(at: Pointer, parity: In<1>, order: Order)
        -> One(Type::BIT), [EffectSet::reading(Resource::Shared), VOLATILE, ordering(order)];

    /// Closes a group of the queue's work.
    commit => Commit(queue: Queue) -> Nothing, [updates(Resource::AsyncGroup)];
    /// Waits until at most so many of the queue's groups are left.
    wait => Wait(queue: Queue, pending: u32) -> Nothing, [updates(Resource::AsyncGroup), ORDERS];
    /// Arrives at an mbarrier, or at that of each block in the mask, once the queue's work so far is done.
    arrive_after => ArriveAfter(queue: Queue, barrier: Pointer, blocks: Option<In<32>>, is_counted: bool)
        -> Nothing, [ORDERS];
    /// Starts a small copy. The bytes past `valid` are zeros.
    copy_small => CopySmall(to: Pointer, from: Pointer, bytes: u32, valid: In<32>)
        -> Nothing, [reads(from), writes(to), JOINS_GROUP];
    /// Starts a bulk copy or reduction. `byte_mask` picks among each 16 bytes.
    copy_bulk => CopyBulk(
        to: Pointer, from: Pointer, bytes: In<32>, barrier: Option<Pointer>, blocks: Option<In<32>>,
        combine: Option<Combine>, ty: Option<Type>, byte_mask: Option<In<16>>
    ) -> Nothing, [reads(from), writes(to), only_if(combine.is_some(), reads(to)), completes(barrier), multicasts(blocks)];
    /// Starts a store or a reduction of values in another block.
    store_remote => StoreRemote(to: Pointer, data: Data, barrier: Pointer, combine: Option<Combine>)
        -> Nothing, [writes(to), only_if(combine.is_some(), reads(to)), ASYNC, ORDERS];
    /// Starts a copy of a tensor's box, or of four of its rows. With `is_paired`, the mbarrier may be the peer's.
    load_box => LoadBox(
        to: Pointer, map: Pointer, coordinates: Vec<In<32>>, by_rows: bool, barrier: Pointer, blocks: Option<In<32>>,
        is_paired: bool
    ) -> Nothing, [READS_MAP, writes(to), completes(&Some(*barrier)), multicasts(blocks)];
    /// Starts a copy or a reduction into a tensor's box, or into four of its rows.
    store_box => StoreBox(map: Pointer, from: Pointer, coordinates: Vec<In<32>>, by_rows: bool, combine: Option<Combine>)
        -> Nothing, [READS_MAP, reads(from), EffectSet::writing(Resource::Global), JOINS_GROUP];
    /// The warp copies a tensor map.
    copy_map => CopyMap(to: Pointer, from: Pointer) -> Nothing, [reads(from), writes(to), CONVERGENT];
    /// Changes one field of a tensor map.
    set_map_field => SetMapField(map: Pointer, field: MapField, dimension: u32, value: In<64>) -> Nothing, [reads(map), writes(map)];

    /// After `converge`, each lane puts values in a tile. A column is as wide as a value. The shorter list repeats.
    place => Place(tile: Tile, data: Data, rows: Vec<In<32>>, columns: Vec<In<32>>) -> Nothing, [CONVERGENT];
    /// The opposite of `place`.
    take => Take(tile: Tile, ty: Type, rows: Vec<In<32>>, columns: Vec<In<32>>)
        -> Many(ty, rows.len().max(columns.len()) as u32), [CONVERGENT];
    /// Adds the product of the tiles `left` and `right` to `sums`, whose type goes from `c` to `d`. A row of A stores
    /// `k` elements of `width` bits, and has so many scale `factors`.
    multiply => Multiply(
        m: u32, n: u32, k: u32, width: u32, a: Type, b: Type, c: Type, d: Type, manner: Vec<Manner>,
        rounding: Option<Rounding>, scale: Option<Type>, factors: Option<u32>
    ) -> Nothing, [CONVERGENT];
    /// Starts to read rows of the matrix that a warpgroup's descriptor names into a tile. With `by_warp`, each warp
    /// reads the rows after those of the one before.
    fetch_tile => FetchTile(tile: Tile, descriptor: In<64>, by_warp: bool, rows: u32, bytes: u32, is_transposed: bool)
        -> Nothing, [EffectSet::reading(Resource::Shared), JOINS_GROUP, CONVERGENT];
    /// Lets the products that follow have registers that the thread has used.
    fence_registers => FenceRegisters() -> Nothing, [updates(Resource::AsyncGroup), CONVERGENT];
    /// Hands registers to a product, until a wait finishes it.
    lend_registers => LendRegisters(sums: Data, inputs: Option<Data>) -> Nothing, [JOINS_GROUP, CONVERGENT];
    /// Closes a group of the warp's products.
    commit_products => CommitProducts() -> Nothing, [updates(Resource::AsyncGroup), CONVERGENT];
    /// Waits for the four warps of the warpgroup, and until at most so many of their groups are left.
    await_products => AwaitProducts(pending: u32) -> Nothing, [updates(Resource::AsyncGroup), ORDERS, CONVERGENT];

    /// Waits for free columns of tensor memory, and stores their address.
    allocate_tensor => AllocateTensor(to: Pointer, columns: In<32>, is_paired: bool, is_exclusive: bool)
        -> Nothing, [EffectSet::writing(Resource::Shared), EffectSet::writing(Resource::Tensor), CONVERGENT];
    /// Frees columns of tensor memory.
    free_tensor => FreeTensor(at: Pointer, columns: In<32>) -> Nothing, [writes(at), CONVERGENT];
    /// Forbids the block to allocate more.
    end_allocations => EndAllocations() -> Nothing, [EffectSet::writing(Resource::Tensor), CONVERGENT];
    /// Starts to read lanes of tensor memory into the tile `moved`, from its row `first` on.
    load_tensor => LoadTensor(from: Pointer, first: u32, lanes: u32, columns: u32)
        -> Nothing, [reads(from), VOLATILE, ASYNC, CONVERGENT];
    /// The opposite of `load_tensor`.
    store_tensor => StoreTensor(to: Pointer, first: u32, lanes: u32, columns: u32)
        -> Nothing, [writes(to), ASYNC, CONVERGENT];
    /// Waits for the warp's loads from tensor memory, or for its stores.
    await_tensor => AwaitTensor(queue: Queue) -> Nothing, [updates(Resource::Tensor), CONVERGENT];
    /// Starts a copy from shared memory, whose elements of so many `bits` become bytes. Each 32 lanes get the rows
    /// from one of `firsts` on.
    copy_to_tensor => CopyToTensor(
        to: Pointer, descriptor: In<64>, firsts: Vec<u32>, rows: u32, bytes: u32, bits: u32, is_paired: bool
    ) -> Nothing, [EffectSet::reading(Resource::Shared), writes(to), ASYNC];
    /// Starts to give each of 32 lanes, but the last, eight columns of the next.
    shift_tensor => ShiftTensor(at: Pointer, is_paired: bool) -> Nothing, [reads(at), writes(at), ASYNC];
    /// Starts the product that an instruction descriptor describes, with its sums in tensor memory. A has either a
    /// descriptor or an address. `scales` has the addresses of A's and B's factors, each for a `block` of elements.
    multiply_in_tensor => MultiplyInTensor(
        d: Pointer, a_shared: Option<In<64>>, a_tensor: Option<Pointer>, b: In<64>, descriptor: In<32>,
        accumulates: In<1>, inputs: Inputs, manner: Vec<Manner>, metadata: Option<Pointer>, scales: Vec<Pointer>,
        block: Option<u32>, halvings: Option<u32>, disabled_lanes: Vec<In<32>>, zero_columns: Option<In<64>>
    ) -> Nothing, [EffectSet::reading(Resource::Shared), reads(d), writes(d), ASYNC];
}
