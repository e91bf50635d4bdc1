// The lint knows that this cannot be mended, so compiling it must fail and not give wrong PTX.
// TARGET: sm_103a
// LINT: result-as-input
// REJECT: input
llvm.func @k(%out: !llvm.ptr<1>, %address: i32, %most: f32) attributes {nvvm.kernel} {
  %v = llvm.inline_asm has_side_effects "tcgen05.ld.red.sync.aligned.32x32b.x2.max.f32 {$0, $1}, $2, [$3];", "=f,=f,f,r" %most, %address : (f32, i32) -> !llvm.struct<(f32, f32)>
  llvm.store %most, %out : f32, !llvm.ptr<1>
  llvm.return
}
