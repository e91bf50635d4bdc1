// values-llvm: refused: ptxas failed: ptxas in.ptx, line 66; error   : State space incorrect for instruction 'atom'
// ptxas in.ptx, line 66; error   : Modifier '.relaxed' cannot be applied to '.local' space
// ptxas fatal   : Ptx assembly aborted due to errors
// TARGET: sm_75
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v19 = arith.constant 32 : i32
  %own0 = llvm.alloca %v19 x i8 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  %v20 = llvm.getelementptr %in[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own0, %v20, %v19) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 12768] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v3 = "arith.trunci"(%v2) : (i64) -> i32
  %v4 = arith.constant 32 : i32
  %v5 = "arith.remui"(%v3, %v4) : (i32, i32) -> i32
  %v6 = llvm.getelementptr %own0[%v5] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<1 x i8>
  %v7 = llvm.load  %v6  {alignment = 1 : i64} : !llvm.ptr<0> -> i8
  %v8 = llvm.getelementptr %in[%thread, 160] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v9 = llvm.load  %v8  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v10 = "arith.trunci"(%v9) : (i8) -> i1
  %v11 = arith.constant 27 : i8
  %v12 = "arith.extui"(%v10) : (i1) -> i8
  %v13 = "arith.xori"(%v7, %v12) : (i8, i8) -> i8
  %v14 = llvm.cmpxchg %v6, %v13, %v11  monotonic monotonic {alignment = 1 : i64} : !llvm.ptr<0>, i8
  %v15 = llvm.extractvalue %v14[0] : !llvm.struct<(i8, i1)>
  %v16 = llvm.extractvalue %v14[1] : !llvm.struct<(i8, i1)>
  // SHOWS: %own0 0 32
  %v17 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v18 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v17, %own0, %v18) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<0>, i32) -> ()
  llvm.return
}
