// LLVM indexes a vector through local memory, which the judge must follow.
//| (target sm_90 9.5)
//| (variant atom.exch.b128 (addr !llvm.ptr) (order relaxed) (scope cluster) (value i128))
//| (variant atom.exch.b128 (addr !llvm.ptr) (order relaxed) (scope cta) (value i128))
//| (kernel (
//|   (if plain overlaps lane v2 (
//|     (op 0 built (input0 input1) (v2 0 3))) else (
//|     (op 1 built (input0 input1) (v2 0 2))))
//|   (store (global 2 volatile) v2)))
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v2 = llvm.mlir.constant(0 : i32) : i32
  %v7 = llvm.getelementptr %inputs[16] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v8 = llvm.load volatile %v7 : !llvm.ptr<1> -> !llvm.ptr // input 0
  %v9 = llvm.getelementptr %inputs[2048] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v10 = llvm.load volatile %v9 : !llvm.ptr<1> -> i128 // input 1
  %v13 = llvm.mlir.constant(3 : i32) : i32
  %v17 = llvm.mlir.constant(2 : i32) : i32
  %v20 = llvm.getelementptr %global[8] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v1 = llvm.and %lane, %p1 : i32
  %v3 = llvm.icmp "ne" %v1, %v2 : i32
  llvm.cond_br %v3, ^then4, ^else5
^then4:
  %o11_0 = "llvm.inline_asm"(%v8, %v10) {asm_string = "atom.cluster.exch.b128 $0, [$1], $2;", constraints = "=q,l,q,~{memory}", has_side_effects = unit} : (!llvm.ptr, i128) -> (i128)
  %v12 = llvm.bitcast %o11_0 : i128 to vector<4xi32>
  %v14 = llvm.extractelement %v12[%v13 : i32] : vector<4xi32>
  llvm.br ^join6(%v14 : i32)
^else5:
  %o15_0 = "llvm.inline_asm"(%v8, %v10) {asm_string = "atom.cta.exch.b128 $0, [$1], $2;", constraints = "=q,l,q,~{memory}", has_side_effects = unit} : (!llvm.ptr, i128) -> (i128)
  %v16 = llvm.bitcast %o15_0 : i128 to vector<4xi32>
  %v18 = llvm.extractelement %v16[%v17 : i32] : vector<4xi32>
  llvm.br ^join6(%v18 : i32)
^join6(%v19: i32):
  llvm.store volatile %v19, %v20 : i32, !llvm.ptr<1>
  llvm.return
}
