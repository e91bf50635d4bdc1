// The total is read from the buffer's first word after the last barrier. Warp 0 can write its next partial sum there
// before another warp has read it. That needs a third barrier, or another place for the total.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: {{(bar(rier)?\.sync(.|[[:space:]])*){3}|ld\.shared.*\[_[a-z_0-9]+\+[0-9]+\]|\.shared \.align(.|[[:space:]])*\.shared \.align}}
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %trips: i32) kernel {
    %thread = nvvm.read.ptx.sreg.tid.x : i32
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %last = scf.for %i = %zero to %trips step %one iter_args(%own = %thread) -> i32 : i32 {
      %total = gpu.all_reduce add %own uniform {} : (i32) -> i32
      %next = arith.xori %total, %thread : i32
      scf.yield %next : i32
    }
    %slot = llvm.getelementptr %out[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
    llvm.store %last, %slot : i32, !llvm.ptr<1>
    gpu.return
  }
}
