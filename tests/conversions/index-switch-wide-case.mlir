// The case 2^32 + 1 is cut to 1, so the selector 1 takes it.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: st.volatile.global.b32 {{.*}}, 22;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel {
    %which = gpu.lane_id upper_bound 1
    %one = arith.constant 1 : index
    %selector = arith.addi %which, %one : index
    %r = scf.index_switch %selector -> i32
    case 4294967297 {
      %hit = arith.constant 11 : i32
      scf.yield %hit : i32
    }
    default {
      %miss = arith.constant 22 : i32
      scf.yield %miss : i32
    }
    llvm.store volatile %r, %out : i32, !llvm.ptr<1>
    gpu.return
  }
}
