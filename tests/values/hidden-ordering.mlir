// values-llvm: values: in thread 0, %v31 has 0xa from byte 0 on, and 0x800a on the host
// TARGET: sm_75
llvm.mlir.global internal @program_memory4() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<512 x i8>
llvm.mlir.global internal @program_memory11() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<512 x i8>
llvm.func  @program_helper32(%v33: i32, %v34: i32, %v26: !llvm.ptr<0>) -> i32 attributes {no_inline} {
  llvm.store  %v33, %v26 atomic release {alignment = 4 : i64} : i32, !llvm.ptr<0>
  scf.while : () -> () {
  %v35 = llvm.load  %v26 atomic acquire {alignment = 4 : i64} : !llvm.ptr<0> -> i32
  %v36 = arith.cmpi eq, %v35, %v34 : i32
  %v37 = arith.constant 1 : i1
  %v38 = "arith.xori"(%v36, %v37) : (i1, i1) -> i1
  scf.condition(%v38)
  } do {
  //~ llvm.call @pause() : () -> ()
  scf.yield
  }
  llvm.return %v33 : i32
}
func.func private @program_helper41(%v42: i32, %v26: !llvm.ptr<0>) -> i32 {
  scf.while : () -> () {
  %v43 = arith.constant 0 : i32
  %v44 = llvm.atomicrmw umax %v26, %v43 syncscope("device") seq_cst {alignment = 4 : i64} : !llvm.ptr<0>, i32
  %v45 = arith.cmpi eq, %v44, %v42 : i32
  %v46 = arith.constant 1 : i1
  %v47 = "arith.xori"(%v45, %v46) : (i1, i1) -> i1
  scf.condition(%v47)
  } do {
  //~ llvm.call @pause() : () -> ()
  scf.yield
  }
  func.return %v42 : i32
}
llvm.func internal @program_helper51(%v52: i32, %v26: !llvm.ptr<0>) -> i32 attributes {no_inline} {
  llvm.fence syncscope("device") release
  %v53 = llvm.atomicrmw xchg %v26, %v52 syncscope("device") monotonic {alignment = 4 : i64} : !llvm.ptr<0>, i32
  llvm.return %v52 : i32
}
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 8864] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1  {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %v3 = arith.constant 0 : i32
  %v5 = llvm.mlir.addressof @program_memory4 : !llvm.ptr<1>
  %v6 = arith.constant 63 : i32
  %v7 = "arith.andi"(%thread, %v6) : (i32, i32) -> i32
  %v8 = llvm.getelementptr %v5[%v7] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v9 = llvm.addrspacecast %v8 : !llvm.ptr<1> to !llvm.ptr<0>
  %v10 = "arith.extui"(%v2) : (i32) -> i64
  llvm.store  %v10, %v9  {alignment = 8 : i64} : i64, !llvm.ptr<0>
  %v12 = llvm.mlir.addressof @program_memory11 : !llvm.ptr<1>
  %v13 = arith.constant 63 : i32
  %v14 = "arith.andi"(%thread, %v13) : (i32, i32) -> i32
  %v15 = llvm.getelementptr %v12[%v14] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v16 = llvm.addrspacecast %v15 : !llvm.ptr<1> to !llvm.ptr<0>
  %v17 = "arith.extui"(%v3) : (i32) -> i64
  llvm.store  %v17, %v16  {alignment = 8 : i64} : i64, !llvm.ptr<0>
  gpu.barrier //~
  //~ llvm.call @meet() : () -> ()
  %v18 = llvm.mlir.addressof @program_memory4 : !llvm.ptr<1>
  %v19 = arith.constant 31 : i32
  %v20 = "arith.andi"(%thread, %v19) : (i32, i32) -> i32
  %v21 = llvm.getelementptr %v18[%v20] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v22 = llvm.mlir.addressof @program_memory11 : !llvm.ptr<1>
  %v23 = arith.constant 31 : i32
  %v24 = "arith.andi"(%thread, %v23) : (i32, i32) -> i32
  %v25 = llvm.getelementptr %v22[%v24] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v26 = llvm.addrspacecast %v25 : !llvm.ptr<1> to !llvm.ptr<0>
  %v27 = arith.constant 31 : i32
  %v28 = arith.cmpi ule, %thread, %v27 : i32
  %v29 = arith.constant 1 : i32
  %v30 = arith.constant 2 : i32
  %v31 = scf.if %v28 -> i32 {
  llvm.store  %v2, %v21  {alignment = 8 : i64} : i32, !llvm.ptr<1>
  %v39 = llvm.call @program_helper32(%v29, %v30, %v26) : (i32, i32, !llvm.ptr<0>) -> i32
  %v40 = llvm.load  %v21  {alignment = 8 : i64} : !llvm.ptr<1> -> i32
  scf.yield %v40 : i32
  } else {
  %v48 = func.call @program_helper41(%v29, %v26) : (i32, !llvm.ptr<0>) -> i32
  %v49 = llvm.load  %v21  {alignment = 8 : i64} : !llvm.ptr<1> -> i32
  %v50 = "arith.addi"(%v49, %v2) : (i32, i32) -> i32
  llvm.store  %v50, %v21  {alignment = 8 : i64} : i32, !llvm.ptr<1>
  %v54 = llvm.call @program_helper51(%v30, %v26) : (i32, !llvm.ptr<0>) -> i32
  scf.yield %v49 : i32
  }
  // SHOWS: %v31 0 4
  %v55 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v31, %v55  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  llvm.return
}
