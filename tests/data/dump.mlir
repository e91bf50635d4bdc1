// A dump in generic form, from an imagined compiler with a `tile` dialect and an NVVM dialect of its own.
!shape = !tile.shape<"4x4">
!buffer = !tile.buffer<f32, !shape>
#first = loc("sum.py":7:4)
"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "tile.kernel"() <{function_type = (!buffer, !llvm.ptr<3>) -> (), sym_name = "sum"}> ({
    ^bb0(%tile: !buffer, %shared: !llvm.ptr<3>):
      %0 = "tile.address"(%tile) : (!buffer) -> i32 loc(#first)
      %1 = "llvm.inline_asm"(%0) <{asm_string = "ld.shared.f32 $0, [$1];", constraints = "=f,r"}> : (i32) -> f32 loc(#first)
      "llvm.inline_asm"() <{asm_string = "bar.sync 0;", constraints = "", has_side_effects}> : () -> () loc(unknown)
      %2 = "tile.address"(%tile) : (!buffer) -> i32 loc("sum.py":9:4)
      %3 = "llvm.inline_asm"(%2) <{asm_string = "ld.shared.f32 $0, [$1];", constraints = "=f,r"}> : (i32) -> f32 loc("b = peek(t)"("sum.py":9:8))
      %4 = "nvvm.larger"(%1, %3) : (f32, f32) -> f32 loc("sum.py":10:4)
      %5 = "vector.splat"(%4) : (f32) -> vector<4xf32> loc("sum.py":10:4)
      // MORE
      "tile.store"(%tile, %5) : (!buffer, vector<4xf32>) -> () loc("sum.py":11:4)
      "func.return"() : () -> () loc(unknown)
    }) {gpu.kernel, launch = #tile.launch<128>} : () -> () loc("sum.py":5:0)
  }) : () -> () loc(unknown)
}) : () -> () loc(unknown)
