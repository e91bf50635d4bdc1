; LLVM denies that a mapped address can be the one that it was made from.
; CHECK: mapa
; CHECK: ld.shared
@slot = internal addrspace(3) global i32 undef

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  store i32 1, ptr addrspace(3) @slot
  %far = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @slot, i32 %n) ; error: unsound-op
  store i32 2, ptr addrspace(7) %far
  %a = load i32, ptr addrspace(3) @slot
  store volatile i32 %a, ptr addrspace(1) %out
  ret void
}
