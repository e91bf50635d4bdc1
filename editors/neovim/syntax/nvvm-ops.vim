" Colours for the definition language of nvvm-ops.
if exists("b:current_syntax")
  finish
endif

syntax keyword nvvmItem op class trait enum foreach include target ptx_versions omit instruction synonym fn
syntax keyword nvvmMember attr operand result effects does requires lower replaces lacks means table let check use
syntax keyword nvvmMember ptx spelt differs alias fragments unknown
syntax keyword nvvmKeyword as in if else for match step unenforced
syntax keyword nvvmConstant true false absent llvm
syntax keyword nvvmType i1 i8 i16 i32 i64 i128 f16 bf16 f32 f64 ptr vector struct any flag int range
syntax match nvvmType /\<\u\w*\>/
syntax match nvvmNumber /\<\(0x\x\+\|\d[0-9_]*\(\.\d\)\?\)\>/
syntax match nvvmComment +//.*+ contains=@Spell
syntax match nvvmDoc +///\(/\)\@!.*+ contains=@Spell
syntax region nvvmComment start=+/\*+ end=+\*/+ contains=@Spell
syntax region nvvmString start=+"+ end=+"+ contains=nvvmHole,nvvmEscape
syntax region nvvmHole matchgroup=Delimiter start=+{+ end=+}+ contained contains=TOP
syntax match nvvmEscape /{{\|}}\|\\["\\nt]/ contained

highlight default link nvvmItem Structure
highlight default link nvvmMember Statement
highlight default link nvvmKeyword Keyword
highlight default link nvvmConstant Constant
highlight default link nvvmType Type
highlight default link nvvmNumber Number
highlight default link nvvmComment Comment
highlight default link nvvmDoc SpecialComment
highlight default link nvvmString String
highlight default link nvvmEscape SpecialChar

let b:current_syntax = "nvvm-ops"
