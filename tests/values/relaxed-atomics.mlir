// values-llvm: finding: nothing orders two accesses to byte 0 of `k0_memory4`, and one is a write
// TARGET: sm_90
llvm.mlir.global internal @program_memory4() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<512 x i8>
llvm.mlir.global internal @program_memory10() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<512 x i8>
llvm.func internal @program_helper32(%v33: i32, %v23: !llvm.ptr<3>) -> i32 {
  scf.while : () -> () {
  %v34 = arith.constant 0 : i32
  %v35 = llvm.atomicrmw umax %v23, %v34 syncscope("block") monotonic {alignment = 4 : i64} : !llvm.ptr<3>, i32
  %v36 = arith.cmpi eq, %v35, %v33 : i32
  %v37 = arith.constant 1 : i1
  %v38 = "arith.xori"(%v36, %v37) : (i1, i1) -> i1
  scf.condition(%v38)
  } do {
  //~ llvm.call @pause() : () -> ()
  scf.yield
  }
  llvm.fence syncscope("block") acquire
  llvm.return %v33 : i32
}
func.func private @program_helper43(%v44: i32, %v23: !llvm.ptr<3>) -> i32 attributes {no_inline} {
  scf.while : () -> () {
  %v45 = arith.constant 0 : i32
  %v46 = llvm.atomicrmw umax %v23, %v45 syncscope("device") acquire {alignment = 4 : i64} : !llvm.ptr<3>, i32
  %v47 = arith.cmpi eq, %v46, %v44 : i32
  %v48 = arith.constant 1 : i1
  %v49 = "arith.xori"(%v47, %v48) : (i1, i1) -> i1
  scf.condition(%v49)
  } do {
  //~ llvm.call @pause() : () -> ()
  scf.yield
  }
  func.return %v44 : i32
}
llvm.func internal @program_helper53(%v54: i32, %v23: !llvm.ptr<3>) -> i32 attributes {no_inline} {
  %v55 = llvm.atomicrmw xchg %v23, %v54 syncscope("cluster") seq_cst {alignment = 4 : i64} : !llvm.ptr<3>, i32
  llvm.return %v54 : i32
}
llvm.func  @program_helper62(%v63: i32, %v23: !llvm.ptr<3>) -> i32 {
  llvm.store  %v63, %v23 atomic syncscope("cluster") seq_cst {alignment = 4 : i64} : i32, !llvm.ptr<3>
  llvm.return %v63 : i32
}
llvm.func  @program_helper66(%v67: i32, %v23: !llvm.ptr<3>) -> i32 {
  scf.while : () -> () {
  %v68 = llvm.load  %v23 atomic syncscope("device") monotonic {alignment = 4 : i64} : !llvm.ptr<3> -> i32
  %v69 = arith.cmpi eq, %v68, %v67 : i32
  %v70 = arith.constant 1 : i1
  %v71 = "arith.xori"(%v69, %v70) : (i1, i1) -> i1
  scf.condition(%v71)
  } do {
  //~ llvm.call @pause() : () -> ()
  scf.yield
  }
  llvm.fence syncscope("device") acquire
  llvm.return %v67 : i32
}
func.func private @program_helper74(%v75: i32, %v23: !llvm.ptr<3>) -> i32 attributes {no_inline} {
  llvm.store  %v75, %v23 atomic syncscope("device") seq_cst {alignment = 4 : i64} : i32, !llvm.ptr<3>
  func.return %v75 : i32
}
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 512] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v2 = llvm.load  %v1  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v3 = arith.constant 0 : i32
  %v5 = llvm.mlir.addressof @program_memory4 : !llvm.ptr<1>
  %v6 = arith.constant 63 : i32
  %v7 = "arith.andi"(%thread, %v6) : (i32, i32) -> i32
  %v8 = llvm.getelementptr %v5[%v7] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v9 = "arith.extui"(%v2) : (i8) -> i64
  llvm.store  %v9, %v8  {alignment = 8 : i64} : i64, !llvm.ptr<1>
  %v11 = llvm.mlir.addressof @program_memory10 : !llvm.ptr<3>
  %v12 = arith.constant 63 : i32
  %v13 = "arith.andi"(%thread, %v12) : (i32, i32) -> i32
  %v14 = llvm.getelementptr %v11[%v13] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<8 x i8>
  %v15 = "arith.extui"(%v3) : (i32) -> i64
  llvm.store  %v15, %v14  {alignment = 8 : i64} : i64, !llvm.ptr<3>
  gpu.barrier //~
  //~ llvm.call @meet() : () -> ()
  %v16 = llvm.mlir.addressof @program_memory4 : !llvm.ptr<1>
  %v17 = arith.constant 31 : i32
  %v18 = "arith.andi"(%thread, %v17) : (i32, i32) -> i32
  %v19 = llvm.getelementptr %v16[%v18] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v20 = llvm.mlir.addressof @program_memory10 : !llvm.ptr<3>
  %v21 = arith.constant 31 : i32
  %v22 = "arith.andi"(%thread, %v21) : (i32, i32) -> i32
  %v23 = llvm.getelementptr %v20[%v22] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<8 x i8>
  %v24 = arith.constant 31 : i32
  %v25 = arith.cmpi ule, %thread, %v24 : i32
  %v26 = arith.constant 0 : i32
  %v27 = arith.constant 1 : i32
  %v28 = arith.constant 2 : i32
  %v29 = arith.constant 3 : i32
  %v30 = arith.constant 4 : i32
  %v31 = scf.if %v25 -> i8 {
  %v39 = llvm.call @program_helper32(%v26, %v23) : (i32, !llvm.ptr<3>) -> i32
  %v40 = arith.constant 1 : i8
  %v41 = "arith.addi"(%v2, %v40) : (i8, i8) -> i8
  llvm.store  %v41, %v19  {alignment = 8 : i64} : i8, !llvm.ptr<1>
  llvm.fence syncscope("block") release
  %v42 = llvm.atomicrmw xchg %v23, %v27 syncscope("block") monotonic {alignment = 4 : i64} : !llvm.ptr<3>, i32
  %v50 = func.call @program_helper43(%v28, %v23) : (i32, !llvm.ptr<3>) -> i32
  %v51 = arith.constant 2 : i8
  %v52 = "arith.addi"(%v2, %v51) : (i8, i8) -> i8
  llvm.store  %v52, %v19  {alignment = 8 : i64} : i8, !llvm.ptr<1>
  %v56 = llvm.call @program_helper53(%v29, %v23) : (i32, !llvm.ptr<3>) -> i32
  scf.yield %v2 : i8
  } else {
  scf.while : () -> () {
  %v57 = llvm.load  %v23 atomic syncscope("device") monotonic {alignment = 4 : i64} : !llvm.ptr<3> -> i32
  %v58 = arith.cmpi eq, %v57, %v27 : i32
  %v59 = arith.constant 1 : i1
  %v60 = "arith.xori"(%v58, %v59) : (i1, i1) -> i1
  scf.condition(%v60)
  } do {
  //~ llvm.call @pause() : () -> ()
  scf.yield
  }
  llvm.fence syncscope("device") acquire
  %v61 = llvm.load  %v19  {alignment = 8 : i64} : !llvm.ptr<1> -> i8
  %v64 = llvm.call @program_helper62(%v28, %v23) : (i32, !llvm.ptr<3>) -> i32
  %v65 = "arith.addi"(%v2, %v61) : (i8, i8) -> i8
  %v72 = llvm.call @program_helper66(%v29, %v23) : (i32, !llvm.ptr<3>) -> i32
  %v73 = llvm.load  %v19  {alignment = 8 : i64} : !llvm.ptr<1> -> i8
  %v76 = func.call @program_helper74(%v30, %v23) : (i32, !llvm.ptr<3>) -> i32
  %v77 = "arith.addi"(%v65, %v73) : (i8, i8) -> i8
  scf.yield %v77 : i8
  }
  // SHOWS: %v31 0 1
  %v78 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v31, %v78  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  llvm.return
}
