// The translator folds this cast. The samples 0x123456 and 0x789ABC are the halves 0x3456, 0xBC12 and 0x789A.
// TARGET: sm_75
// CHECK-DAG: st.global.b16 {{.*}}+4], 30874;
// CHECK-DAG: st.global.b32 {{.*}}, {{3155309654|-1139657642}};
llvm.func @k(%p: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %pair = llvm.mlir.constant(dense<[0x123456, 0x789ABC]> : vector<2xi24>) : vector<2xi24>
  %halves = llvm.bitcast %pair : vector<2xi24> to vector<3xi16>
  llvm.store %halves, %p : vector<3xi16>, !llvm.ptr<1>
  llvm.return
}
