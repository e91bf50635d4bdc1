// values-mlir: refused: nvvm-opt crashed (signal: 6 (SIGABRT)): LLVM ERROR: Cannot select: 0x4a2d03f4cf0: v2f32 = scalar_to_vector 0x4a2d03f45f0
//   0x4a2d03f45f0: f32 = sint_to_fp 0x4a2d03f4580
//     0x4a2d03f4580: i64,ch = load<(invariant load (s64) from %ir.5, addrspace 1)> 0x4a2d03a0120, 0x4a2d03f4510, undef:i64
//       0x4a2d03f4510: i64 = add 0x4a2d03f4430, Constant:i64<12992>
//         0x4a2d03f4430: i64 = add 0x4a2d03f3fd0, 0x4a2d03f47b0
//           0x4a2d03f3fd0: i64,ch = load<(dereferenceable invariant load (s64), addrspace 101)> 0x4a2d03a0120, ExternalSymbol:i64'k0_param_0', undef:i64
//           0x4a2d03f47b0: i64 = NVPTXISD::MUL_WIDE_UNSIGNED 0x4a2d03f4270, Constant:i32<8>
//             0x4a2d03f4270: i32 = AssertZext 0x4a2d03f4190, ValueType:ch:i10
//               0x4a2d03f4190: i32 = llvm.nvvm.read.ptx.sreg.tid.x TargetConstant:i64<9837>
// In function: k0
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 12992] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v3 = "arith.sitofp"(%v2) : (i64) -> f32
  %v4 = "arith.bitcast"(%v3) : (f32) -> i32
  %v5 = arith.cmpf uno, %v3, %v3 : f32
  %v6 = arith.constant 2147483647 : i32
  %v7 = "arith.select"(%v5, %v6, %v4) : (i1, i32, i32) -> i32
  %v8 = "llvm.bitcast"(%v7) : (i32) -> vector<2xbf16>
  %v9 = "vector.interleave"(%v8, %v8) : (vector<2xbf16>, vector<2xbf16>) -> vector<4xbf16>
  %v10 = "arith.bitcast"(%v9) : (vector<4xbf16>) -> vector<4xi16>
  %v11 = arith.cmpf uno, %v9, %v9 : vector<4xbf16>
  %v12 = arith.constant dense<32767> : vector<4xi16>
  %v13 = "arith.select"(%v11, %v12, %v10) : (vector<4xi1>, vector<4xi16>, vector<4xi16>) -> vector<4xi16>
  // SHOWS: %v9 0 8
  %v14 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v13, %v14  {alignment = 8 : i64} : vector<4xi16>, !llvm.ptr<1>
  llvm.return
}
