// values-mlir: values: in thread 0, %v11 has 0x200010003020002 from byte 0 on, and 0x200010000020002 on the host
// TARGET: sm_80
llvm.mlir.global internal @program_memory38() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v37 = arith.constant 32 : i32
  %v39 = llvm.mlir.addressof @program_memory38 : !llvm.ptr<3>
  %own3 = llvm.getelementptr %v39[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<32 x i8>
  %v40 = llvm.getelementptr %in[%thread, 960] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own3, %v40, %v37) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  %v41 = arith.constant 32 : i32
  %own0 = llvm.alloca %v41 x i8 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  %v42 = llvm.getelementptr %in[%thread, 576] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own0, %v42, %v41) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 29184] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v2 = llvm.load  %v1  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<8xf64>
  %v3 = "arith.negf"(%v2) : (vector<8xf64>) -> vector<8xf64>
  %v4 = arith.constant dense<-1.00000000000000000e0> : vector<8xf64>
  %v5 = arith.constant dense<4.00000000000000000e0> : vector<8xf64>
  %v6 = arith.cmpf ogt, %v3, %v4 : vector<8xf64>
  %v7 = arith.cmpf olt, %v3, %v5 : vector<8xf64>
  %v8 = "arith.andi"(%v6, %v7) : (vector<8xi1>, vector<8xi1>) -> vector<8xi1>
  %v9 = "arith.fptoui"(%v3) : (vector<8xf64>) -> vector<8xi2>
  %v10 = arith.constant dense<2> : vector<8xi2>
  %v11 = "arith.select"(%v8, %v9, %v10) : (vector<8xi1>, vector<8xi2>, vector<8xi2>) -> vector<8xi2>
  %v12 = llvm.addrspacecast %own3 : !llvm.ptr<3> to !llvm.ptr<0>
  %v13 = llvm.getelementptr %in[%thread, 9088] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v14 = llvm.load  %v13  {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %v15 = arith.constant 5 : i32
  %v16 = "arith.remui"(%v14, %v15) : (i32, i32) -> i32
  %v17 = llvm.getelementptr %v12[%v16] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<4 x i8>
  %v18 = llvm.getelementptr %in[%thread, 12704] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v19 = llvm.load  %v18  {alignment = 16 : i64} : !llvm.ptr<1> -> i128
  %v20 = "arith.trunci"(%v19) : (i128) -> i32
  %v21 = arith.constant 5 : i32
  %v22 = "arith.remui"(%v20, %v21) : (i32, i32) -> i32
  %v23 = llvm.getelementptr %own0[%v22] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<4 x i8>
  %v24 = llvm.getelementptr %in[%thread, 384] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v25 = llvm.load  %v24  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v26 = "arith.trunci"(%v25) : (i8) -> i1
  %v27 = "arith.extui"(%v26) : (i1) -> i32
  %v28 = arith.constant 17 : i32
  %v29 = "arith.remui"(%v27, %v28) : (i32, i32) -> i32
  "llvm.intr.memmove"(%v17, %v23, %v29) <{isVolatile = false, arg_attrs = [{llvm.align = 4 : i64}, {llvm.align = 4 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<0>, i32) -> () //~
  //~ %v30 = "arith.extui"(%v29) : (i32) -> i64
  //~ "llvm.intr.memmove"(%v17, %v23, %v30) <{isVolatile = false, arg_attrs = [{llvm.align = 4 : i64}, {llvm.align = 4 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<0>, i64) -> ()
  %v31 = "arith.extui"(%v11) : (vector<8xi2>) -> vector<8xi8>
  // SHOWS: %v11 0 8
  %v32 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v31, %v32  {alignment = 8 : i64} : vector<8xi8>, !llvm.ptr<1>
  // SHOWS: %own3 512 32
  %v33 = llvm.getelementptr %out[%thread, 512] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v34 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v33, %own3, %v34) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<3>, i32) -> ()
  // SHOWS: %own0 2560 32
  %v35 = llvm.getelementptr %out[%thread, 2560] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v36 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v35, %own0, %v36) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<0>, i32) -> ()
  llvm.return
}
