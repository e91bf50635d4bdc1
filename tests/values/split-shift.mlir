// values-llvm: values: in thread 0, %v16 has 0xffffffffffffffff from byte 40 on, and 0x0 on the host
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 29088] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v2 = llvm.load  %v1  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xf64>
  %v3 = "arith.bitcast"(%v2) : (vector<4xf64>) -> vector<4xi64>
  %v4 = arith.cmpf uno, %v2, %v2 : vector<4xf64>
  %v5 = arith.constant dense<18444492273895866368> : vector<4xi64>
  %v6 = "arith.select"(%v4, %v5, %v3) : (vector<4xi1>, vector<4xi64>, vector<4xi64>) -> vector<4xi64>
  %v7 = "llvm.bitcast"(%v6) : (vector<4xi64>) -> vector<8xi32>
  %v8 = llvm.getelementptr %in[%thread, 12704] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v9 = llvm.load  %v8  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xi128>
  %v10 = arith.constant dense<[302485077598108215323728414739825426489, 70442765144900547679778246848122191902, 1189814992754266079232, 248039306228689525183720836483168337955]> : vector<4xi128>
  %v11 = "llvm.and"(%v9, %v10) : (vector<4xi128>, vector<4xi128>) -> vector<4xi128>
  %v12 = "arith.shli"(%v11, %v11) : (vector<4xi128>, vector<4xi128>) -> vector<4xi128>
  %v13 = arith.constant dense<128> : vector<4xi128>
  %v14 = arith.cmpi ult, %v11, %v13 : vector<4xi128>
  %v15 = arith.constant dense<0> : vector<4xi128>
  %v16 = "arith.select"(%v14, %v12, %v15) : (vector<4xi1>, vector<4xi128>, vector<4xi128>) -> vector<4xi128>
  // SHOWS: %v7 0 32
  %v17 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  llvm.store  %v7, %v17  {alignment = 16 : i64} : vector<8xi32>, !llvm.ptr<1>
  // SHOWS: %v16 2048 64
  %v18 = llvm.getelementptr %out[%thread, 2048] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  llvm.store  %v16, %v18  {alignment = 16 : i64} : vector<4xi128>, !llvm.ptr<1>
  llvm.return
}
