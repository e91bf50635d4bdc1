// Four samples of three bytes are three words, with the bytes in the same order.
// TARGET: sm_75
// CHECK: words[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
llvm.mlir.global @words() {addr_space = 1 : i32} : vector<3xi32> {
  %samples = llvm.mlir.constant(dense<[0x030201, 0x060504, 0x090807, 0x0C0B0A]> : vector<4xi24>) : vector<4xi24>
  %words = llvm.bitcast %samples : vector<4xi24> to vector<3xi32>
  llvm.return %words : vector<3xi32>
}
