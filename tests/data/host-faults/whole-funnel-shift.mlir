// values-mlir: values: in thread 0, %v12 has 0x38 from byte 16 on, and 0xffffffff on the host
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 4768] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v2 = llvm.load  %v1  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<5xi16>
  %v3 = llvm.getelementptr %in[%thread, 4576] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v4 = llvm.load  %v3  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<5xi16>
  %v5 = arith.cmpi ne, %v2, %v4 : vector<5xi16>
  %v6 = "arith.select"(%v5, %v2, %v4) : (vector<5xi1>, vector<5xi16>, vector<5xi16>) -> vector<5xi16>
  %v7 = llvm.getelementptr %in[%thread, 9056] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v8 = llvm.load  %v7  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<5xi32>
  %v9 = arith.constant dense<[40, 3661984456, 2, 31, 32]> : vector<5xi32>
  %v10 = llvm.getelementptr %in[%thread, 8544] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v11 = llvm.load  %v10  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<5xi32>
  %v12 = "llvm.intr.fshr"(%v8, %v11, %v9) : (vector<5xi32>, vector<5xi32>, vector<5xi32>) -> vector<5xi32>
  // SHOWS: %v6 0 16
  %v13 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  llvm.store  %v6, %v13  {alignment = 16 : i64} : vector<5xi16>, !llvm.ptr<1>
  // SHOWS: %v12 1024 32
  %v14 = llvm.getelementptr %out[%thread, 1024] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  llvm.store  %v12, %v14  {alignment = 16 : i64} : vector<5xi32>, !llvm.ptr<1>
  llvm.return
}
