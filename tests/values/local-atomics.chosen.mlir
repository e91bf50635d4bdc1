// values-llvm: refused: nvvm-opt failed: error: LLVM cannot compile this for sm_100: unsupported atomic load
// TARGET: sm_100
llvm.mlir.global internal @program_memory29() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.mlir.global internal @program_memory33() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v26 = arith.constant 32 : i32
  %own0 = llvm.alloca %v26 x i8 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  %v27 = llvm.getelementptr %in[%thread, 864] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own0, %v27, %v26) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<1>, i32) -> ()
  %v28 = arith.constant 32 : i32
  %v30 = llvm.mlir.addressof @program_memory29 : !llvm.ptr<3>
  %own3 = llvm.getelementptr %v30[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<32 x i8>
  %v31 = llvm.getelementptr %in[%thread, 544] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own3, %v31, %v28) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  %v32 = arith.constant 32 : i32
  %v34 = llvm.mlir.addressof @program_memory33 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v34[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v35 = llvm.getelementptr %in[%thread, 960] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v35, %v32) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.addrspacecast %own3 : !llvm.ptr<3> to !llvm.ptr<0>
  %v2 = arith.constant 3 : i32
  %v3 = llvm.getelementptr %own0[%v2] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<4 x i8>
  %v4 = llvm.getelementptr %in[%thread, 128] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v5 = llvm.load  %v4  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v6 = "arith.extui"(%v5) : (i8) -> i32
  %v7 = arith.constant 5 : i32
  %v8 = "arith.remui"(%v6, %v7) : (i32, i32) -> i32
  %v9 = llvm.getelementptr %v1[%v8] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<4 x i8>
  %v10 = llvm.load  %v9  {alignment = 4 : i64} : !llvm.ptr<0> -> vector<4xi32>
  llvm.store  %v10, %v3  {alignment = 4 : i64} : vector<4xi32>, !llvm.ptr<0>
  %v11 = llvm.getelementptr %in[%thread, 960] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v12 = llvm.load  %v11  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v13 = "arith.trunci"(%v12) : (i8) -> i1
  %v14 = llvm.addrspacecast %own1 : !llvm.ptr<1> to !llvm.ptr<0>
  %v15 = llvm.select %v13, %own0, %v14 : i1, !llvm.ptr
  %v16 = arith.constant 3 : i32
  %v17 = llvm.getelementptr %v15[%v16] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<8 x i8>
  %v18 = llvm.load  %v17 atomic syncscope("block") seq_cst {alignment = 8 : i64} : !llvm.ptr<0> -> i64
  // SHOWS: %v18 0 8
  %v19 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v18, %v19  {alignment = 8 : i64} : i64, !llvm.ptr<1>
  // SHOWS: %own0 512 32
  %v20 = llvm.getelementptr %out[%thread, 512] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v21 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v20, %own0, %v21) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<0>, i32) -> ()
  // SHOWS: %own3 2560 32
  %v22 = llvm.getelementptr %out[%thread, 2560] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v23 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v22, %own3, %v23) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<3>, i32) -> ()
  // SHOWS: %own1 4608 32
  %v24 = llvm.getelementptr %out[%thread, 4608] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v25 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v24, %own1, %v25) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}
