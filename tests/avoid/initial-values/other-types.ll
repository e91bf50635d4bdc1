; Each is printed with the wrong bytes, or with a type that PTX lacks.
; TARGET: sm_80
; CHECK-DAG: flag[1] = {1}
; CHECK-DAG: minus[2] = {128, 191}
; CHECK-DAG: odd[4] = {255, 255, 255}
; CHECK-DAG: wide[16] = {1, 0, 0, 0, 0, 0, 0, 0, 1}
; CHECK-DAG: nibbles[2] = {33, 3}
; CHECK-DAG: bits[1] = {141}
; CHECK-DAG: mixed[3] = {12885032961, 4, generic(flag)}
; CHECK-DAG: .extern .global .align 1 .b8 elsewhere[1]
@flag = addrspace(1) global i1 true
@minus = addrspace(1) global bfloat -1.0
@odd = addrspace(1) global i24 -1
@wide = addrspace(1) global i65 18446744073709551617
@nibbles = addrspace(1) global <3 x i4> <i4 1, i4 2, i4 3>
@bits = addrspace(1) global <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1>
@mixed = addrspace(1) global { <3 x i16>, i8, ptr } { <3 x i16> <i16 1, i16 2, i16 3>, i8 4, ptr addrspacecast (ptr addrspace(1) @flag to ptr) }
@elsewhere = external addrspace(1) global i1
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %bit = load i1, ptr addrspace(1) @elsewhere
  store i1 %bit, ptr addrspace(1) %out
  ret void
}
