// stock-hardened, printed in the custom form: refused: mlir-opt failed: <stdin>:15:5: error: 'nvvm.barrier' op attribute 'reductionOp' failed to satisfy constraint: NVVM barrier reduction operation
//     nvvm.barrier {nvvm_ops.block = 1 : i64}
//     ^
// <stdin>:15:5: note: see current operation: "nvvm.barrier"() <{operandSegmentSizes = array<i32: 0, 0, 0>, reductionOp = {nvvm_ops.block = 1 : i64}}> : () -> ()
//| (target sm_101a 8.8)
//| (variant barrier)
//| (kernel (
//|   (if plain below lane p0 () else ())
//|   (op 0 built () ())))
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v1 = llvm.icmp "ult" %lane, %p0 : i32
  llvm.cond_br %v1, ^then2, ^else3
^then2:
  llvm.br ^join4
^else3:
  llvm.br ^join4
^join4:
  "nvvm.barrier"() {operandSegmentSizes = array<i32: 0, 0, 0>} : () -> ()
  llvm.return
}
