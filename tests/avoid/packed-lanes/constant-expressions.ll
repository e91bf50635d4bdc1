; The samples 0x123456 and 0x789ABC are the halves 0x3456, 0xBC12 and 0x789A. In `nested` the first is negative.
; TARGET: sm_75
; CHECK: nested[16] = {7, 0, 0, 0, 0, 0, 0, 0, 86, 52, 242, 188, 154, 120}
; CHECK-DAG: st.global.b16 {{.*}}+4], 30874;
; CHECK-DAG: st.global.b32 {{.*}}, {{3155309654|-1139657642}};
@nested = addrspace(1) global {i8, <3 x half>} {i8 7, <3 x half> bitcast (<2 x i24> <i24 u0xF23456, i24 u0x789ABC> to <3 x half>)}

define ptx_kernel void @k(ptr addrspace(1) %p) {
  store <3 x i16> bitcast (<2 x i24> <i24 u0x123456, i24 u0x789ABC> to <3 x i16>), ptr addrspace(1) %p
  ret void
}
