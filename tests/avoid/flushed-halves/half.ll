; What goes by way of `f32` may flush there, since no `f16` is that small.
; TARGET: sm_80
; CHECK-NOT: .ftz{{(.NaN)?}}.f16
; CHECK: add.rn.f16
; CHECK-NOT: .ftz{{(.NaN)?}}.f16
; CHECK: add.rn.f16x2
; CHECK-NOT: .ftz{{(.NaN)?}}.f16
define ptx_kernel void @k(ptr addrspace(1) %out, half %x, half %y, <4 x half> %v, <4 x half> %w, double %d) #0 {
  %1 = fadd half %x, %y
  store volatile half %1, ptr addrspace(1) %out
  %2 = fsub half %x, %y
  store volatile half %2, ptr addrspace(1) %out
  %3 = fmul half %x, %y
  store volatile half %3, ptr addrspace(1) %out
  %4 = fdiv half %x, %y
  store volatile half %4, ptr addrspace(1) %out
  %5 = fneg half %x
  store volatile half %5, ptr addrspace(1) %out
  %6 = call half @llvm.fabs.f16(half %x)
  store volatile half %6, ptr addrspace(1) %out
  %7 = call half @llvm.floor.f16(half %x)
  store volatile half %7, ptr addrspace(1) %out
  %8 = call half @llvm.sqrt.f16(half %x)
  store volatile half %8, ptr addrspace(1) %out
  %9 = call half @llvm.copysign.f16(half %x, half %y)
  store volatile half %9, ptr addrspace(1) %out
  %10 = call half @llvm.minnum.f16(half %x, half %y)
  store volatile half %10, ptr addrspace(1) %out
  %11 = call half @llvm.maximum.f16(half %x, half %y)
  store volatile half %11, ptr addrspace(1) %out
  %12 = call half @llvm.fma.f16(half %x, half %y, half %x)
  store volatile half %12, ptr addrspace(1) %out
  %13 = fcmp olt half %x, %y
  store volatile i1 %13, ptr addrspace(1) %out
  %14 = fcmp une half %x, %y
  store volatile i1 %14, ptr addrspace(1) %out
  %15 = fcmp uno half %x, %y
  store volatile i1 %15, ptr addrspace(1) %out
  %16 = fpext half %x to double
  store volatile double %16, ptr addrspace(1) %out
  %17 = fptrunc double %d to half
  store volatile half %17, ptr addrspace(1) %out
  %18 = call half @llvm.vector.reduce.fadd.v4f16(half %x, <4 x half> %v)
  store volatile half %18, ptr addrspace(1) %out
  %19 = fadd <4 x half> %v, %w
  store volatile <4 x half> %19, ptr addrspace(1) %out
  %20 = fneg <4 x half> %v
  store volatile <4 x half> %20, ptr addrspace(1) %out
  %21 = call <4 x half> @llvm.minnum.v4f16(<4 x half> %v, <4 x half> %w)
  store volatile <4 x half> %21, ptr addrspace(1) %out
  %22 = call <4 x half> @llvm.fma.v4f16(<4 x half> %v, <4 x half> %w, <4 x half> %v)
  store volatile <4 x half> %22, ptr addrspace(1) %out
  ret void
}
attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
