// values-llvm: values: in thread 9, %own3 has 0x7ff8000000000000 from byte 16 on, and 0xfff8000000000000 on the host
// TARGET: sm_80
llvm.mlir.global internal @program_memory18() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v17 = arith.constant 32 : i32
  %v19 = llvm.mlir.addressof @program_memory18 : !llvm.ptr<3>
  %own3 = llvm.getelementptr %v19[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<32 x i8>
  %v20 = llvm.getelementptr %in[%thread, 32] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own3, %v20, %v17) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 28832] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> f64
  %v3 = "math.sqrt"(%v2) : (f64) -> f64
  %v4 = "arith.bitcast"(%v3) : (f64) -> i64
  %v5 = arith.cmpf uno, %v3, %v3 : f64
  %v6 = arith.constant 18444492273895866368 : i64
  %v7 = "arith.select"(%v5, %v6, %v4) : (i1, i64, i64) -> i64
  %v8 = "arith.bitcast"(%v7) : (i64) -> f64
  %v9 = llvm.getelementptr %in[%thread, 5088] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v10 = llvm.load  %v9  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v11 = "arith.extui"(%v10) : (i16) -> i32
  %v12 = arith.constant 4 : i32
  %v13 = "arith.remui"(%v11, %v12) : (i32, i32) -> i32
  %v14 = llvm.getelementptr %own3[%v13] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<8 x i8>
  llvm.store volatile %v8, %v14  {alignment = 8 : i64} : f64, !llvm.ptr<3>
  // SHOWS: %own3 0 32
  %v15 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v16 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v15, %own3, %v16) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<3>, i32) -> ()
  llvm.return
}
