; This GPU computes `bf16` in `f32`, where the same numbers are subnormal.
; TARGET: sm_80
; CHECK-NOT: .ftz
; CHECK: add.rn.f32
; CHECK-NOT: .ftz
define ptx_kernel void @k(ptr addrspace(1) %out, bfloat %x, bfloat %y, <4 x bfloat> %v, <4 x bfloat> %w, double %d) #0 {
  %1 = fadd bfloat %x, %y
  store volatile bfloat %1, ptr addrspace(1) %out
  %2 = fsub bfloat %x, %y
  store volatile bfloat %2, ptr addrspace(1) %out
  %3 = fmul bfloat %x, %y
  store volatile bfloat %3, ptr addrspace(1) %out
  %4 = fdiv bfloat %x, %y
  store volatile bfloat %4, ptr addrspace(1) %out
  %5 = fneg bfloat %x
  store volatile bfloat %5, ptr addrspace(1) %out
  %6 = call bfloat @llvm.fabs.bf16(bfloat %x)
  store volatile bfloat %6, ptr addrspace(1) %out
  %7 = call bfloat @llvm.floor.bf16(bfloat %x)
  store volatile bfloat %7, ptr addrspace(1) %out
  %8 = call bfloat @llvm.sqrt.bf16(bfloat %x)
  store volatile bfloat %8, ptr addrspace(1) %out
  %9 = call bfloat @llvm.copysign.bf16(bfloat %x, bfloat %y)
  store volatile bfloat %9, ptr addrspace(1) %out
  %10 = call bfloat @llvm.minnum.bf16(bfloat %x, bfloat %y)
  store volatile bfloat %10, ptr addrspace(1) %out
  %11 = call bfloat @llvm.maximum.bf16(bfloat %x, bfloat %y)
  store volatile bfloat %11, ptr addrspace(1) %out
  %12 = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %y, bfloat %x)
  store volatile bfloat %12, ptr addrspace(1) %out
  %13 = fcmp olt bfloat %x, %y
  store volatile i1 %13, ptr addrspace(1) %out
  %14 = fcmp une bfloat %x, %y
  store volatile i1 %14, ptr addrspace(1) %out
  %15 = fcmp uno bfloat %x, %y
  store volatile i1 %15, ptr addrspace(1) %out
  %16 = fpext bfloat %x to double
  store volatile double %16, ptr addrspace(1) %out
  %17 = fptrunc double %d to bfloat
  store volatile bfloat %17, ptr addrspace(1) %out
  %18 = call bfloat @llvm.vector.reduce.fadd.v4bf16(bfloat %x, <4 x bfloat> %v)
  store volatile bfloat %18, ptr addrspace(1) %out
  %19 = fadd <4 x bfloat> %v, %w
  store volatile <4 x bfloat> %19, ptr addrspace(1) %out
  %20 = fneg <4 x bfloat> %v
  store volatile <4 x bfloat> %20, ptr addrspace(1) %out
  %21 = call <4 x bfloat> @llvm.minnum.v4bf16(<4 x bfloat> %v, <4 x bfloat> %w)
  store volatile <4 x bfloat> %21, ptr addrspace(1) %out
  %22 = call <4 x bfloat> @llvm.fma.v4bf16(<4 x bfloat> %v, <4 x bfloat> %w, <4 x bfloat> %v)
  store volatile <4 x bfloat> %22, ptr addrspace(1) %out
  ret void
}
attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
