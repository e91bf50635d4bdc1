//! Rounding modes, for which PTX may have no instruction. LLVM folds the constants, so the PTX holds the results.

use super::compiled;

/// The bits that `arith.truncf` gives for each of these `f32`s.
fn truncated(to: &str, mode: &str, values: &[u32]) -> Vec<u16> {
    let one = |(at, bits): (usize, &u32)| {
        format!(
            "%x{at} = arith.constant {bits:#010x} : f32\n%r{at} = arith.truncf %x{at} {mode} : f32 to {to}\n\
             %b{at} = arith.bitcast %r{at} : {to} to i16\nllvm.store volatile %b{at}, %out : i16, !llvm.ptr<1>\n"
        )
    };
    let body = String::from_iter(values.iter().enumerate().map(one));
    let text = format!("llvm.func @k(%out: !llvm.ptr<1>) attributes {{nvvm.kernel}} {{\n{body}llvm.return }}");
    let ptx = compiled("sm_75", &[], &text).unwrap();
    let stored = ptx.lines().filter(|line| line.contains("st.volatile")).filter_map(|line| line.rsplit(' ').next());
    stored.map(|number| number.trim_end_matches(';').parse::<i32>().unwrap() as u16).collect()
}

#[test]
fn each_mode_rounds_a_bfloat_as_its_low_bits_say() {
    // Zero, the least and the largest numbers, an odd and an even one, each with a low half around the tie.
    let highs = [0, 1, 0x3f80, 0x3f81, 0x7f7f].into_iter().flat_map(|high: u32| [high, high | 0x8000]);
    let finite = highs.flat_map(|high| [0, 1, 0x7fff, 0x8000, 0x8001].map(|low| high << 16 | low));
    let values = Vec::from_iter(finite.chain([0x7f80_0000, 0xff80_0000]));
    for mode in ["toward_zero", "upward", "downward", "to_nearest_away"] {
        let expected = values.iter().map(|bits| {
            let (low, is_negative) = (bits & 0xffff, bits >> 31 == 1);
            let steps_out = match mode {
                "upward" => low != 0 && !is_negative,
                "downward" => low != 0 && is_negative,
                _ => low >= 0x8000 && mode == "to_nearest_away",
            };
            (bits >> 16) as u16 + u16::from(steps_out)
        });
        assert_eq!(truncated("bf16", mode, &values), Vec::from_iter(expected), "{mode}");
    }
}

#[test]
fn a_tie_between_halves_goes_away_from_zero() {
    let values = [2049.0_f32, -2049.0, 2048.5, 2051.0].map(f32::to_bits);
    assert_eq!(truncated("f16", "to_nearest_away", &values), [0x6801, 0xe801, 0x6800, 0x6802]);
}
