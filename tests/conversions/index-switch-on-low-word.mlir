// Only the low 32 bits are compared, so 2^32 + 1 takes case 1.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: ld.param.{{[bus]}}64 {{.*}}[k_param_1]
gpu.module @m {
  llvm.func @k(%out: !llvm.ptr<1>, %number: i64) attributes {nvvm.kernel} {
    %which = arith.index_cast %number : i64 to index
    %r = scf.index_switch %which -> i32
    case 1 {
      %hit = arith.constant 11 : i32
      scf.yield %hit : i32
    }
    default {
      %miss = arith.constant 22 : i32
      scf.yield %miss : i32
    }
    llvm.store %r, %out : i32, !llvm.ptr<1>
    llvm.return
  }
}
