// values-llvm: values: in thread 3, %v17 has 0xfc00 from byte 0 on, and 0x8000fc00 on the host
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 20480] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1  {alignment = 4 : i64} : !llvm.ptr<1> -> vector<2xbf16>
  %v3 = "arith.extf"(%v2) : (vector<2xbf16>) -> vector<2xf64>
  %v4 = "arith.bitcast"(%v3) : (vector<2xf64>) -> vector<2xi64>
  %v5 = arith.cmpf uno, %v3, %v3 : vector<2xf64>
  %v6 = arith.constant dense<18444492273895866368> : vector<2xi64>
  %v7 = "arith.select"(%v5, %v6, %v4) : (vector<2xi1>, vector<2xi64>, vector<2xi64>) -> vector<2xi64>
  %v8 = "arith.bitcast"(%v7) : (vector<2xi64>) -> vector<2xf64>
  %v9 = "arith.bitcast"(%v3) : (vector<2xf64>) -> vector<2xi64>
  %v10 = arith.cmpf uno, %v3, %v3 : vector<2xf64>
  %v11 = arith.constant dense<18444492273895866368> : vector<2xi64>
  %v12 = "arith.select"(%v10, %v11, %v9) : (vector<2xi1>, vector<2xi64>, vector<2xi64>) -> vector<2xi64>
  %v13 = "arith.bitcast"(%v12) : (vector<2xi64>) -> vector<2xf64>
  %v14 = arith.constant dense<0.00000000000000000e0> : vector<2xf64>
  %v15 = "arith.maxnumf"(%v8, %v13) : (vector<2xf64>, vector<2xf64>) -> vector<2xf64>
  %v16 = "arith.addf"(%v15, %v14) : (vector<2xf64>, vector<2xf64>) -> vector<2xf64>
  %v17 = "arith.truncf"(%v16) : (vector<2xf64>) -> vector<2xf16>
  %v18 = "arith.bitcast"(%v17) : (vector<2xf16>) -> vector<2xi16>
  %v19 = arith.cmpf uno, %v17, %v17 : vector<2xf16>
  %v20 = arith.constant dense<32767> : vector<2xi16>
  %v21 = "arith.select"(%v19, %v20, %v18) : (vector<2xi1>, vector<2xi16>, vector<2xi16>) -> vector<2xi16>
  // SHOWS: %v17 0 4
  %v22 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v21, %v22  {alignment = 4 : i64} : vector<2xi16>, !llvm.ptr<1>
  llvm.return
}
