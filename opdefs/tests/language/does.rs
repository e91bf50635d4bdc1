//! `does` blocks: what they compute, and what `check` refuses in them.

use nvvm_model::{
    op::{Search, Step},
    specialise::{Ports, distinct_variants, specialise, unclaimed},
    support::parallel,
};
use nvvm_opdefs::{Definitions, Source};

fn check(text: &str) -> Result<Definitions, String> {
    nvvm_opdefs::check(vec![Source {
        name: "my.ops".into(),
        path: None,
        text: text.to_string().leak(),
        imported: false,
    }])
    .map_err(|errors| errors.to_string())
}

fn op(does: &str) -> String {
    format!(
        "include \"nvvm/core.ops\"; fn twice(x) = x + x;
        op my {{ operand a: i32; operand b: i32; operand c?: i32; attr kind: MinMax; result res: i32; effects pure; lower asm \"my;\"; does {{ {does} }} }}"
    )
}

#[test]
fn a_block_computes_what_it_says() {
    let cases = [
        ("res = a - b * 2 >> 1 | 1;", Some(0x7fff_fff5)),
        ("res = signed(a) >> 1;", Some(-5i32 as u32)),
        ("res = [a[16..32], b[0..16]];", Some(0x0006_ffff)),
        ("res = min(split(a, s8), split(b, s8));", Some(0xffff_fff6)),
        ("res = u32(signed(a[0..8]));", Some(-10i32 as u32)),
        ("let sum = b; for i in 1..=3 { sum = sum + i; } res = twice(sum);", Some(24)),
        ("res = b; if a > b { res = 1; } else if a == b { res = 2; }", Some(1)),
        ("res = match b { 0..5 => a, [5, 6] => u32(7), _ => b };", Some(7)),
        ("res = [b + i for i in 0..8][b];", Some(12)),
        ("res = kind == min && !given(c) ? 1 : 2;", Some(1)),
        ("res = convert(quotient(convert(b, f32, rn), 4.0, rn), s32, rp);", Some(2)),
        ("undefined_if(b == 6); res = a;", None),
        ("res = approximate(a);", None),
    ];
    for (does, wanted) in cases {
        let variant = Search::new(check(&op(does)).unwrap().ops[0].info).first().unwrap();
        let mut ports = [0xffff_fff6, 6, 0];
        let found = specialise(&variant, &Ports::of(&variant)).unwrap().evaluate(&mut ports).map(|()| ports[2] as u32);
        assert_eq!(found, wanted, "{does}");
    }
}

#[test]
fn a_mistake_is_reported_with_its_place() {
    let cases = [
        ("res = aa;", "unknown name `aa`"),
        ("res = twise(a);", "did you mean `twice`?"),
        ("res = twice(a, b);", "`twice(x)` is given 2 arguments"),
        ("res = a + c;", "found a field that is absent"),
        ("res = a + signed(b);", "a `u32` and a `s32` do not go together"),
        ("res = a[0..8];", "does not fit 32 bits"),
        ("res = a[32];", "no place 32 among 32"),
        ("res = a + 0x100000000;", "does not fit a `u32`"),
        ("res = twice(view(a, f32));", "called from here"),
        ("res = a ? a : b;", "expected a condition"),
        ("res = kind == rn ? a : b;", "`rn` is not a case of `MinMax`"),
        ("res = match kind { min => a };", "nothing here fits this variant"),
        ("if a > b { res = a; }", "not all of the result `res` gets a value"),
        ("a = b; res = a;", "can be assigned"),
        ("for i in 0..4000 { for j in 0..4000 { res = a; } }", "too large"),
        ("res = a +;", "found `;`"),
    ];
    for (does, message) in cases {
        let said = check(&op(does)).map(drop).unwrap_err();
        assert!(said.contains(message) && said.contains("my.ops:"), "{does}: {said}");
    }
    assert!(check("fn f(x) = g(x); fn g(x) = f(x);").map(drop).unwrap_err().contains("leads back to itself"));
}

#[test]
fn the_manuals_example_is_sound_and_needs_each_of_its_effects() {
    let page = include_str!("../../../docs/semantics.md");
    let example = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    check(example).unwrap();
    for (old, new) in [("writes(addr)", "reads(addr)"), (", writes(warp)", ""), (", convergent", "")] {
        let said = check(&example.replace(old, new)).map(drop).unwrap_err();
        assert!(said.contains("claims less than it does"), "{said}");
    }
}

#[test]
fn a_built_in_op_cannot_claim_less_than_it_does() {
    for (file, old, new, op) in [
        ("nvvm/warp.ops", "effects writes(warp), convergent;", "effects pure;", "shfl.sync"),
        ("nvvm/tmem.ops", "volatile, convergent", "convergent", "tcgen05.ld.red"),
    ] {
        let edit = |source: Source| Source {
            text: if source.name == file { source.text.replace(old, new).leak() } else { source.text },
            ..source
        };
        let said =
            nvvm_opdefs::check(Source::embedded().into_iter().map(edit).collect()).map(drop).unwrap_err().to_string();
        assert!(said.lines().any(|line| line.contains(&format!("`{op}(")) && line.contains("claims less")), "{said}");
    }
}

/// `check` tries only some variants of a large op.
#[test]
fn every_variant_of_the_built_in_ops_is_well_typed_and_claims_enough() {
    let definitions = nvvm_opdefs::check(Source::embedded()).unwrap_or_else(|errors| panic!("{errors}"));
    let ops = Vec::from_iter(
        definitions.ops.iter().chain(&definitions.notation).map(|item| item.info).filter(|op| op.does.is_some()),
    );
    let counts = parallel(&ops, |op| {
        let mut count = 0;
        distinct_variants(op).walk(&mut |variant, is_whole| {
            count += usize::from(is_whole);
            match is_whole.then(|| specialise(variant, &Ports::of(variant))) {
                Some(Ok(program)) => assert_eq!(unclaimed(variant, &program), None, "{variant}"),
                Some(Err(failure)) => assert!(failure.is_unmodelled, "{variant}: {}", failure.message),
                None => {}
            }
            Step::Descend
        });
        count
    });
    assert!(counts.len() > 400 && counts.iter().all(|count| *count > 0));
}
