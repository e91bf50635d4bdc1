llvm.func @migrates(%out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %before = nvvm.read.ptx.sreg.smid : i32
  llvm.store volatile %before, %out : i32, !llvm.ptr<1>
  %after = nvvm.read.ptx.sreg.smid : i32
  llvm.store volatile %after, %out : i32, !llvm.ptr<1>
  llvm.return
}
