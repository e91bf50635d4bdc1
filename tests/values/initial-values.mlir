// values-llvm: values: in thread 0, %v6 has 0x407188000000 from byte 0 on, and 0x4071880000000000 on the host
// TARGET: sm_90
llvm.mlir.global  @program_table1() {addr_space = 1 : i32, alignment = 64 : i64} : !llvm.struct<(i8, vector<3xi16>, f64)> {
  %all0 = llvm.mlir.zero : !llvm.struct<(i8, vector<3xi16>, f64)>
  %one0 = llvm.mlir.constant(21 : i8) : i8
  %all1 = llvm.insertvalue %one0, %all0[0] : !llvm.struct<(i8, vector<3xi16>, f64)>
  %one1 = llvm.mlir.constant(dense<[256, 128, 127]> : vector<3xi16>) : vector<3xi16>
  %all2 = llvm.insertvalue %one1, %all1[1] : !llvm.struct<(i8, vector<3xi16>, f64)>
  %one2 = llvm.mlir.constant(0x4071880000000000 : f64) : f64
  %all3 = llvm.insertvalue %one2, %all2[2] : !llvm.struct<(i8, vector<3xi16>, f64)>
  llvm.return %all3 : !llvm.struct<(i8, vector<3xi16>, f64)>
}
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v2 = llvm.mlir.addressof @program_table1 : !llvm.ptr<1>
  %v3 = llvm.load %v2 {alignment = 64 : i64} : !llvm.ptr<1> -> !llvm.struct<(i8, vector<3xi16>, f64)>
  %v4 = llvm.extractvalue %v3[0] : !llvm.struct<(i8, vector<3xi16>, f64)>
  %v5 = llvm.extractvalue %v3[1] : !llvm.struct<(i8, vector<3xi16>, f64)>
  %v6 = llvm.extractvalue %v3[2] : !llvm.struct<(i8, vector<3xi16>, f64)>
  // SHOWS: %v4 0 1
  %v7 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v4, %v7  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  // SHOWS: %v5 64 8
  %v8 = llvm.getelementptr %out[%thread, 64] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v5, %v8  {alignment = 8 : i64} : vector<3xi16>, !llvm.ptr<1>
  %v9 = "arith.bitcast"(%v6) : (f64) -> i64
  %v10 = arith.cmpf uno, %v6, %v6 : f64
  %v11 = arith.constant 18444492273895866368 : i64
  %v12 = "arith.select"(%v10, %v11, %v9) : (i1, i64, i64) -> i64
  // SHOWS: %v6 576 8
  %v13 = llvm.getelementptr %out[%thread, 576] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v12, %v13  {alignment = 8 : i64} : i64, !llvm.ptr<1>
  llvm.return
}
