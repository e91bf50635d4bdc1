//! Runs each row of `instructions.txt` as a kernel.

use nvvm_model::{Registry, does::mask};
use nvvm_opdefs::Source;
use nvvm_sim::{Argument, Buffer, Kernel, Launch, Options};

/// The bits of a number in a register of this width.
fn bits_of(number: &str, width: u32) -> u64 {
    match (number.strip_prefix("0x"), number.contains('.'), width) {
        (Some(digits), ..) => u64::from_str_radix(digits, 16).unwrap(),
        (_, true, 32) => number.parse::<f32>().unwrap().to_bits().into(),
        (_, true, _) => number.parse::<f64>().unwrap().to_bits(),
        _ => number.parse::<i64>().unwrap() as u64 & mask(width),
    }
}

/// A kernel that stores a row's results 8 bytes apart, and what they must be.
fn kernel_of(mut row: &str) -> (String, Vec<u64>) {
    let (mut before, mut body, mut after, mut wanted) = (String::new(), String::new(), String::new(), Vec::new());
    while let Some(open) = row.find(['(', '[']) {
        let (number, rest) = row[open + 1..].split_once([')', ']']).unwrap();
        let width = [1, 8, 16, 32, 64]["pbhrl".find(&row[open - 1..open]).unwrap()];
        let (name, bits) = (format!("%v{}", row.len()), bits_of(number, width));
        let ty = if width == 1 { "pred".into() } else { format!("b{width}") };
        before += &format!(".reg .{ty} {name};\n");
        if row[open..].starts_with('[') {
            let widen = if width == 1 { "selp.u64 %wide, 1, 0,".into() } else { format!("cvt.u64.u{width} %wide,") };
            after += &format!("{widen} {name};\nst.u64 [%out+{}], %wide;\n", 8 * wanted.len());
            wanted.push(bits);
        } else if width == 1 {
            before += &format!("mov.pred {name}, {bits};\n");
        } else {
            before += &format!("mov.u64 %wide, {bits:#x};\ncvt.u{width}.u64 {name}, %wide;\n");
        }
        body += &format!("{}{name}", &row[..open - 1]);
        row = rest;
    }
    let body = (body + row).replace('<', "[").replace('>', "]");
    let start = ".version 9.4\n.target sm_107a\n.address_size 64\n.entry row(.param .u64 out) {\n\
        .reg .b64 %out, %wide;\nld.param.u64 %out, [out];\n";
    (format!("{start}{before}{body};\n{after}ret;\n}}\n"), wanted)
}

fn fault_of(row: &str, registry: &Registry) -> Option<String> {
    let (ptx, wanted) = kernel_of(row);
    let mut launch = Launch {
        grid: [1; 3],
        block: [1; 3],
        cluster: None,
        shared: 0,
        buffers: vec![Buffer { name: "out".into(), bytes: vec![0xee; 8 * wanted.len()], is_written: true }],
        arguments: vec![Argument::Buffer(0)],
    };
    let report = Kernel::decode(&ptx, "row", "row.ptx", registry)
        .and_then(|kernel| kernel.run(&mut launch, &Options::default()));
    let results = Vec::from_iter(launch.buffers[0].bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
    match report {
        Err(error) => Some(format!("{row}\n    {error}")),
        Ok(_) => (wanted.is_empty() || results != wanted).then(|| format!("{row}\n    gave {results:x?}")),
    }
}

#[test]
fn every_row_gives_its_results() {
    let registry = nvvm_opdefs::check(Source::embedded()).unwrap().registry();
    let rows = include_str!("instructions.txt").lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
    let faults = Vec::from_iter(rows.filter_map(|row| fault_of(row, &registry)));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
