// Writes tensor memory and takes each lane's maximum, twice. The two `ld.red` lack `has_side_effects`.
llvm.mlir.global internal @slot() {addr_space = 3 : i32, alignment = 4 : i64} : i32

llvm.func @peaks(%out: !llvm.ptr<1>) attributes {nvvm.kernel, nvvm.reqntid = array<i32: 32, 1, 1>} {
  %columns = llvm.mlir.constant(32 : i32) : i32
  %slot = llvm.mlir.addressof @slot : !llvm.ptr<3>
  nvvm.tcgen05.alloc %slot, %columns : !llvm.ptr<3>, i32
  nvvm.barrier0
  %memory = llvm.load %slot : !llvm.ptr<3> -> !llvm.ptr<6>
  %address = llvm.ptrtoint %memory : !llvm.ptr<6> to i32
  %lane = nvvm.read.ptx.sreg.tid.x : i32
  %first = llvm.getelementptr %out[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  %second = llvm.getelementptr %first[32] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32

  // 1.0 and 2.0
  %small = llvm.mlir.constant(dense<[0x3f800000, 0x40000000]> : vector<2xi32>) : vector<2xi32>
  nvvm.tcgen05.st %memory, %small {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : vector<2xi32>
  nvvm.tcgen05.wait #nvvm.tcgen05_wait<store>
  %a = llvm.inline_asm "tcgen05.ld.red.sync.aligned.32x32b.x2.max.f32 {$0, $1}, $2, [$3];", "=r,=r,=r,r" %address : (i32) -> !llvm.struct<(i32, i32, i32)>
  nvvm.tcgen05.wait #nvvm.tcgen05_wait<load>
  %a_max = llvm.extractvalue %a[2] : !llvm.struct<(i32, i32, i32)>
  llvm.store %a_max, %first : i32, !llvm.ptr<1>

  // 8.0 and 4.0
  %large = llvm.mlir.constant(dense<[0x41000000, 0x40800000]> : vector<2xi32>) : vector<2xi32>
  nvvm.tcgen05.st %memory, %large {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : vector<2xi32>
  nvvm.tcgen05.wait #nvvm.tcgen05_wait<store>
  %b = llvm.inline_asm "tcgen05.ld.red.sync.aligned.32x32b.x2.max.f32 {$0, $1}, $2, [$3];", "=r,=r,=r,r" %address : (i32) -> !llvm.struct<(i32, i32, i32)>
  nvvm.tcgen05.wait #nvvm.tcgen05_wait<load>
  %b_max = llvm.extractvalue %b[2] : !llvm.struct<(i32, i32, i32)>
  llvm.store %b_max, %second : i32, !llvm.ptr<1>

  nvvm.tcgen05.dealloc %memory, %columns : !llvm.ptr<6>, i32
  llvm.return
}
