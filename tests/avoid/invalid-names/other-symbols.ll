; A digit first, a dot in a function's name, and a private name that LLVM leaves out.
; TARGET: sm_80
; CHECK: .entry k(
@"1st" = internal addrspace(3) global i32 undef
@filenames = private addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
define i32 @read.one(ptr addrspace(1) %at) noinline {
  %v = load volatile i32, ptr addrspace(1) %at
  ret i32 %v
}
define ptx_kernel void @k(i32 %i) {
  %at = getelementptr i32, ptr addrspace(1) @filenames, i32 %i
  %v = call i32 @read.one(ptr addrspace(1) %at)
  store volatile i32 %v, ptr addrspace(3) @"1st"
  ret void
}
