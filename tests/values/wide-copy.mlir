// values-llvm: values: in thread 1, %own0 has 0x8072ff808072ff80 from byte 128 on, and 0x8001bf028072ff80 on the host
// TARGET: sm_75
llvm.mlir.global internal @program_memory18() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<20480 x i8>
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v15 = arith.constant 320 : i32
  %own0 = llvm.alloca %v15 x i8 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  %v16 = llvm.getelementptr %in[%thread, 992] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own0, %v16, %v15) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<1>, i32) -> ()
  %v17 = arith.constant 320 : i32
  %v19 = llvm.mlir.addressof @program_memory18 : !llvm.ptr<3>
  %own3 = llvm.getelementptr %v19[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<320 x i8>
  %v20 = llvm.getelementptr %in[%thread, 288] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own3, %v20, %v17) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 192] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v2 = llvm.load  %v1  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v3 = "arith.trunci"(%v2) : (i8) -> i1
  %v4 = llvm.addrspacecast %own3 : !llvm.ptr<3> to !llvm.ptr<0>
  %v5 = llvm.select %v3, %own0, %v4 : i1, !llvm.ptr
  %v6 = arith.constant 32 : i32
  %v7 = llvm.getelementptr %v5[%v6] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<4 x i8>
  %v8 = arith.constant 31 : i32
  %v9 = llvm.getelementptr %v5[%v8] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<4 x i8>
  %v10 = llvm.load  %v9  {alignment = 4 : i64} : !llvm.ptr<0> -> vector<16xi64>
  llvm.store  %v10, %v7  {alignment = 4 : i64} : vector<16xi64>, !llvm.ptr<0>
  // SHOWS: %own0 0 320
  %v11 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<320 x i8>
  %v12 = arith.constant 320 : i32
  "llvm.intr.memcpy"(%v11, %own0, %v12) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<0>, i32) -> ()
  // SHOWS: %own3 20480 320
  %v13 = llvm.getelementptr %out[%thread, 20480] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<320 x i8>
  %v14 = arith.constant 320 : i32
  "llvm.intr.memcpy"(%v13, %own3, %v14) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<3>, i32) -> ()
  llvm.return
}
