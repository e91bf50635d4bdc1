// values-mlir: values: in thread 0, %v10 has 0x7f from byte 0 on, and 0x440635a9 on the host
// TARGET: sm_80
//~ llvm.mlir.global internal @program_memory3() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<256 x i8>
llvm.mlir.global external @program_dynamic4() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8> //~
llvm.mlir.global external @program_dynamic7() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8> //~
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = arith.constant 127 : i32
  %v2 = arith.constant 1141257641 : i32
  %v5 = llvm.mlir.addressof @program_dynamic4 : !llvm.ptr<3> //~
  //~ %v5 = llvm.mlir.addressof @program_memory3 : !llvm.ptr<3>
  %v6 = llvm.getelementptr %v5[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<4 x i8>
  %v8 = llvm.mlir.addressof @program_dynamic7 : !llvm.ptr<3> //~
  //~ %v8 = llvm.mlir.addressof @program_memory3 : !llvm.ptr<3>
  %v9 = llvm.getelementptr %v8[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<4 x i8>
  llvm.store  %v1, %v6  {alignment = 4 : i64} : i32, !llvm.ptr<3>
  llvm.store  %v2, %v9  {alignment = 4 : i64} : i32, !llvm.ptr<3>
  %v10 = llvm.load  %v6  {alignment = 4 : i64} : !llvm.ptr<3> -> i32
  // SHOWS: %v10 0 4
  %v11 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v10, %v11  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  llvm.return
}
