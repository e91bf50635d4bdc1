// values-llvm: values: in thread 13, %v11 has 0x4cdc from byte 0 on, and 0x4cdd on the host
// TARGET: sm_75
func.func private @program_helper6(%v7: bf16, %out: !llvm.ptr<1>, %thread: i32) -> bf16 attributes {no_inline} {
  %v8 = arith.constant 0x3F7F : bf16
  %v9 = arith.cmpf uno, %v7, %v8 : bf16
  %v10 = "arith.select"(%v9, %v7, %v8) : (i1, bf16, bf16) -> bf16
  %v11 = "math.fma"(%v7, %v7, %v10) : (bf16, bf16, bf16) -> bf16 //~
  //~ %v12 = llvm.call @on_host() : () -> i1
  //~ %v13 = "arith.extf"(%v7) : (bf16) -> f64
  //~ %v14 = "arith.extf"(%v7) : (bf16) -> f64
  //~ %v15 = "arith.extf"(%v10) : (bf16) -> f64
  //~ %v16 = "arith.mulf"(%v13, %v14) : (f64, f64) -> f64
  //~ %v17 = "arith.addf"(%v16, %v15) : (f64, f64) -> f64
  //~ %v18 = "arith.subf"(%v17, %v16) : (f64, f64) -> f64
  //~ %v19 = "arith.subf"(%v17, %v18) : (f64, f64) -> f64
  //~ %v20 = "arith.subf"(%v16, %v19) : (f64, f64) -> f64
  //~ %v21 = "arith.subf"(%v15, %v18) : (f64, f64) -> f64
  //~ %v22 = "arith.addf"(%v20, %v21) : (f64, f64) -> f64
  //~ %v23 = arith.constant 0.00000000000000000e0 : f64
  //~ %v24 = arith.cmpf one, %v22, %v23 : f64
  //~ %v25 = "arith.bitcast"(%v17) : (f64) -> i64
  //~ %v26 = arith.cmpf olt, %v22, %v23 : f64
  //~ %v27 = arith.cmpf olt, %v17, %v23 : f64
  //~ %v28 = "arith.xori"(%v26, %v27) : (i1, i1) -> i1
  //~ %v29 = "arith.extui"(%v28) : (i1) -> i64
  //~ %v30 = "arith.subi"(%v25, %v29) : (i64, i64) -> i64
  //~ %v31 = arith.constant 1 : i64
  //~ %v32 = "arith.ori"(%v30, %v31) : (i64, i64) -> i64
  //~ %v33 = "arith.select"(%v24, %v32, %v25) : (i1, i64, i64) -> i64
  //~ %v34 = "arith.bitcast"(%v33) : (i64) -> f64
  //~ %v35 = "arith.truncf"(%v34) : (f64) -> bf16
  //~ %v36 = "math.fma"(%v7, %v7, %v10) : (bf16, bf16, bf16) -> bf16
  //~ %v37 = "arith.select"(%v12, %v35, %v36) : (i1, bf16, bf16) -> bf16
  //~ %v11 = builtin.unrealized_conversion_cast %v37 : bf16 to bf16
  %v38 = "arith.bitcast"(%v11) : (bf16) -> i16
  %v39 = arith.cmpf uno, %v11, %v11 : bf16
  %v40 = arith.constant 32767 : i16
  %v41 = "arith.select"(%v39, %v40, %v38) : (i1, i16, i16) -> i16
  // SHOWS: %v11 0 2
  %v42 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  llvm.store  %v41, %v42  {alignment = 2 : i64} : i16, !llvm.ptr<1>
  func.return %v10 : bf16
}
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 20928] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v2 = llvm.load  %v1  {alignment = 2 : i64} : !llvm.ptr<1> -> bf16
  %v3 = llvm.getelementptr %in[%thread, 20704] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v4 = llvm.load  %v3  {alignment = 2 : i64} : !llvm.ptr<1> -> bf16
  %v5 = "llvm.fadd"(%v2, %v4) : (bf16, bf16) -> bf16
  %v43 = func.call @program_helper6(%v5, %out, %thread) : (bf16, !llvm.ptr<1>, i32) -> bf16
  %v44 = "arith.bitcast"(%v43) : (bf16) -> i16
  %v45 = arith.cmpf uno, %v43, %v43 : bf16
  %v46 = arith.constant 32767 : i16
  %v47 = "arith.select"(%v45, %v46, %v44) : (i1, i16, i16) -> i16
  // SHOWS: %v43 128 2
  %v48 = llvm.getelementptr %out[%thread, 128] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  llvm.store  %v47, %v48  {alignment = 2 : i64} : i16, !llvm.ptr<1>
  llvm.return
}
