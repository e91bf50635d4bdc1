// values-llvm: values: in thread 1, %v7 has 0xf from byte 0 on, and 0x5 on the host
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v16 = arith.constant 32 : i32
  %own0 = llvm.alloca %v16 x i8 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  %v17 = llvm.getelementptr %in[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own0, %v17, %v16) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v2 = llvm.load  %v1  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v3 = "arith.trunci"(%v2) : (i8) -> i4
  %v4 = llvm.getelementptr %in[%thread, 64] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v5 = llvm.load  %v4  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v6 = "arith.trunci"(%v5) : (i8) -> i4
  %v7 = "llvm.add"(%v3, %v6) : (i4, i4) -> i4
  %v8 = arith.constant 1 : i32
  %v9 = llvm.getelementptr %own0[%v8] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<1 x i8>
  %v10 = llvm.load  %v9  {alignment = 1 : i64} : !llvm.ptr<0> -> vector<2xi64>
  %v11 = "arith.extui"(%v7) : (i4) -> i8
  // SHOWS: %v7 0 1
  %v12 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v11, %v12  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  // SHOWS: %v10 64 16
  %v13 = llvm.getelementptr %out[%thread, 64] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  llvm.store  %v10, %v13  {alignment = 16 : i64} : vector<2xi64>, !llvm.ptr<1>
  // SHOWS: %own0 1088 32
  %v14 = llvm.getelementptr %out[%thread, 1088] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v15 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v14, %own0, %v15) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<0>, i32) -> ()
  llvm.return
}
