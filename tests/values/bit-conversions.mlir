// values-llvm: values: in thread 0, %v18 has 0x1 from byte 0 on, and 0x0 on the host
// TARGET: sm_80
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 24896] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1  {alignment = 4 : i64} : !llvm.ptr<1> -> f32
  %v3 = arith.truncf %v2 downward : f32 to f16 //~
  //~ %v4 = "arith.truncf"(%v2) : (f32) -> f16
  //~ %v5 = "arith.extf"(%v4) : (f16) -> f32
  //~ %v6 = "math.absf"(%v2) : (f32) -> f32
  //~ %v7 = "math.absf"(%v5) : (f32) -> f32
  //~ %v8 = arith.cmpf ogt, %v7, %v6 : f32
  //~ %v9 = arith.cmpf ogt, %v5, %v2 : f32
  //~ %v10 = "arith.bitcast"(%v4) : (f16) -> i16
  //~ %v11 = arith.constant 65535 : i16
  //~ %v12 = "arith.addi"(%v10, %v11) : (i16, i16) -> i16
  //~ %v13 = arith.constant 1 : i16
  //~ %v14 = "arith.addi"(%v10, %v13) : (i16, i16) -> i16
  //~ %v15 = "arith.select"(%v8, %v12, %v14) : (i1, i16, i16) -> i16
  //~ %v16 = "arith.select"(%v9, %v15, %v10) : (i1, i16, i16) -> i16
  //~ %v17 = "arith.bitcast"(%v16) : (i16) -> f16
  //~ %v3 = builtin.unrealized_conversion_cast %v17 : f16 to f16
  %v18 = llvm.call_intrinsic "llvm.fptoui.sat"(%v3) : (f16) -> i1
  %v19 = "arith.extui"(%v18) : (i1) -> i8
  // SHOWS: %v18 0 1
  %v20 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v19, %v20  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  llvm.return
}
