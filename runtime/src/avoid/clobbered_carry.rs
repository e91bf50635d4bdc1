//! LLVM adds integers of more than 64 bits through the carry flag, and does not know that assembly can hold a carry
//! there. So it may put such a sum between `add.cc` and `addc`.
//!
//! Products, negations and conversions become such sums only inside the code generator. So in a function whose
//! assembly reads the flag, LLVM's own sums are rewritten in the PTX, to keep their carry in a predicate.

const READERS: [&str; 3] = ["addc.", "subc.", "madc."];
const CARRY: &str = "%own_carry";

pub fn rewrite(ptx: String) -> String {
    if !ptx.contains(".cc.s") {
        return ptx;
    }
    let mut is_assembly = false;
    let lines = Vec::from_iter(ptx.split_inclusive('\n').map(|line| {
        is_assembly = line.trim() == "// begin inline asm" || is_assembly && line.trim() != "// end inline asm";
        (line, is_assembly)
    }));
    let mut mended = String::with_capacity(ptx.len());
    for function in lines.split_inclusive(|line| *line == ("}\n", false)) {
        let reads_flag =
            |(line, is_assembly): &(&str, bool)| *is_assembly && READERS.iter().any(|name| line.contains(name));
        let is_at_risk = function.iter().any(reads_flag);
        for (line, is_assembly) in function {
            let replaced = (is_at_risk && !is_assembly).then(|| without_flag(line)).flatten();
            mended += replaced.as_deref().unwrap_or(line);
        }
    }
    mended
}

fn without_flag(line: &str) -> Option<String> {
    if line == "{\n" {
        return Some(format!("{line}\t.reg .pred \t{CARRY};\n"));
    }
    let (name, operands) = line.split_once(';')?.0.trim().split_once(char::is_whitespace)?;
    let (operation, bits) = name.split_once(".cc.s")?;
    let [result, x, y] = Vec::from_iter(operands.split(',').map(str::trim))[..] else { return None };
    let carry_in =
        if operation.ends_with('c') { format!("selp.b{bits} c, 1, 0, {CARRY}") } else { format!("mov.b{bits} c, 0") };
    let (first, second) = (format!("setp.lt.u{bits} p"), format!("setp.lt.or.u{bits} {CARRY}, t, c, p"));
    let steps = if operation.starts_with("add") {
        format!("add.u{bits} t, {x}, {y}; {first}, t, {x}; add.u{bits} t, t, c; {second}")
    } else {
        format!("sub.u{bits} t, {x}, {y}; {first}, {x}, {y}; {second}; sub.u{bits} t, t, c")
    };
    Some(format!("\t{{ .reg .b{bits} t, c; .reg .pred p; {carry_in}; {steps}; mov.b{bits} {result}, t; }}\n"))
}
