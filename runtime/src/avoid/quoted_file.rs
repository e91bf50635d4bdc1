//! LLVM writes a quote in the name of a source file as `\"`, and ptxas ends the string there. It takes an octal escape.

pub fn rewrite(ptx: String) -> String {
    if !ptx.contains("\\\"") {
        return ptx;
    }
    let mended = |line: &str| {
        if !line.starts_with("\t.file\t") {
            return line.into();
        }
        // An escaped backslash may stand before the closing quote.
        Vec::from_iter(line.split("\\\\").map(|piece| piece.replace("\\\"", "\\042"))).join("\\\\")
    };
    ptx.split_inclusive('\n').map(mended).collect::<Vec<String>>().concat()
}
