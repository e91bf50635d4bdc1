//! Each error, by its place, underline, message and help.

use crate::support::{REST, check, check_files, errors, refused, summary};

/// The errors of an op that has these members on line 2.
fn in_op(members: &str) -> Vec<String> {
    errors(&format!("enum Mode {{ up, down }} op a {{\n{members}\n{REST} }}"))
}

#[test]
fn an_error_shows_its_file_line_underline_and_suggestion() {
    let text = "op a {\n    operand value: i32;\n    effects volatile;\n    lower asm \"nop {valeu};\";\n}\n";
    let expected = r#"error: unknown field `valeu`
 --> test.ops:4:21
  |
4 |     lower asm "nop {valeu};";
  |                     ^^^^^
  |
  = help: did you mean `value`?"#;
    assert_eq!(refused(check(text)).to_string(), expected);
}

#[test]
fn contradictory_effects_show_both_places() {
    let text = "trait Still { effects pure; }\nop a: Still {\n    result r: i32;\n    effects volatile;\n    lower asm \"nop {r};\";\n}";
    let shown = refused(check(text)).to_string();
    for part in [
        "error: `a` cannot be both `pure` and `volatile`\n --> test.ops:4:13",
        "4 |     effects volatile;\n  |             ^^^^^^^^",
        "1 | trait Still { effects pure; }\n  |                       ---- declared `pure` here",
    ] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn one_run_reports_every_error_and_goes_on_after_bad_syntax() {
    let text = format!(
        "op a {{ operand x i32; }}\nop b: Missing;\nclas C {{}}\nop c {{ operand x: i23; {REST} }}\nop d {{ efects pure; }}\nop e {{"
    );
    assert_eq!(
        errors(&text),
        [
            "1:18 «i32» expected `:` or `=`, found `i32`",
            "2:7 «Missing» unknown class `Missing` (declare it, or include the file that does)",
            "3:1 «clas» expected an item, such as `op` or `class`, found `clas` (did you mean `class`?)",
            "4:19 «i23» unknown type `i23` (did you mean `i32`?)",
            "5:8 «efects» expected `}` or a member, such as `operand` or `effects`, found `efects` (did you mean `effects`?)",
            "6:7 «» expected `}` or a member, such as `operand` or `effects`, found the end of the file",
        ]
    );
}

#[test]
fn a_broken_class_or_enum_is_not_also_reported_as_missing() {
    let text = format!(
        "class C {{ effects }}\nenum E {{ a b }}\nop a: C;\nop b {{ attr e: E; check e < 2 else \"\"; {REST} }}"
    );
    assert_eq!(errors(&text), ["1:19 «}» expected a name, found `}`", "2:14 «}» expected a string, found `}`"]);
}

#[test]
fn an_unclosed_string_or_brace_hides_no_later_error() {
    let unclosed: String = (0..40).map(|n| format!("op a{n} {{ effects pure;\n")).collect();
    let found = errors(&unclosed);
    assert_eq!(found.len(), 40);
    assert!(found.iter().all(|error| error.contains("expected `}`")), "{found:?}");
    let found = errors("op a { ptx \"x;\n}\nop b: Missing;");
    assert!(found[0].starts_with("2:1 «}» expected a closing `\"`"), "{found:?}");
    assert!(found[1].starts_with("3:7 «Missing»"), "{found:?}");
}

#[test]
fn effects_are_mandatory() {
    assert_eq!(
        errors("op a { lower asm \"nop;\"; }"),
        [
            "1:4 «a» `a` declares no effects (say what the instruction does, such as `effects pure;` or `effects reads(global), volatile;`)"
        ]
    );
    assert_eq!(
        errors("op a { attr f: flag; result r: i32; effects volatile if f, convergent; lower asm \"nop {r};\"; }"),
        [
            "1:4 «a» `a` does not say what a() does (add `pure`, `volatile`, `invariant`, `reads` or `writes`; `convergent` alone is not enough)"
        ]
    );
}

#[test]
fn a_fault_of_one_variant_is_found() {
    for (members, expected) in [
        ("operand p?: ptr<global>; effects writes(p); lower asm \"x;\";", "does not say what a() does"),
        (
            "attr f: flag; attr g: flag; effects volatile; lower asm \"x;\" if !f && g; lower asm \"y;\" if f || g;",
            "has no lowering for a()",
        ),
        (
            "attr f: flag; operand x[2]: i32; result r = x; effects volatile; ptx \"x\"; lower dialect if f; lower asm \"x;\";",
            "ties several results, which only assembly can",
        ),
    ] {
        let found = errors(&format!("op a {{ {members} }}"));
        assert!(found[0].contains(expected), "{found:?}");
    }
}

#[test]
fn effects_cannot_contradict() {
    let help = "(keep the one that the PTX ISA supports, or give each a condition)";
    for (effects, expected) in [
        ("pure, volatile", "2:15 «volatile» `a` cannot be both `pure` and `volatile`"),
        ("pure, reads(global)", "2:15 «reads» `a` cannot be both `pure` and `reads`"),
        ("writes(shared), pure", "2:9 «writes» `a` cannot be both `pure` and `writes`"),
        ("invariant, volatile", "2:20 «volatile» `a` cannot be both `invariant` and `volatile`"),
        ("pure, volatile if f", "2:15 «volatile» `a(f = true)` cannot be both `pure` and `volatile`"),
    ] {
        let text = format!("op a {{ attr f: flag; result r: i32; lower asm \"nop {{r}};\";\neffects {effects}; }}");
        assert_eq!(errors(&text), [format!("{expected} {help}")]);
    }
}

#[test]
fn cycles_are_named() {
    assert_eq!(
        errors("class A: B;\nclass B { use A; }\nop a: A;"),
        ["2:15 «A» the classes form a cycle: A -> B -> A (move what they share to a third class)"]
    );
    assert_eq!(
        summary(&refused(check_files(&[("a.ops", "include \"b.ops\";"), ("b.ops", "\ninclude \"a.ops\";")]))),
        ["2:9 «\"a.ops\"» the includes form a cycle: a.ops -> b.ops -> a.ops (move what both need to a third file)"]
    );
}

#[test]
fn a_cycle_at_the_end_of_a_long_chain_does_not_drop_an_op_in_silence() {
    let chain: String = (0..32).map(|n| format!("class C{n}: C{};\n", n + 1)).collect();
    let found = errors(&format!("{chain}class C32: Back;\nclass Back: C32;\nop a: Back;"));
    assert!(found.iter().any(|error| error.contains("cycle: C32 -> Back -> C32")), "{found:?}");
}

#[test]
fn a_missing_include_suggests_a_near_one() {
    assert_eq!(
        errors("include \"nvvm/cor.ops\";"),
        ["1:9 «\"nvvm/cor.ops\"» cannot find `nvvm/cor.ops` (did you mean `nvvm/core.ops`?)"]
    );
    assert_eq!(
        summary(&refused(check_files(&[("a.ops", "include \"sub\";"), ("sub/b.ops", "")]))),
        ["1:9 «\"sub\"» `sub` is not a file (name an .ops file)"]
    );
}

#[test]
fn names_are_declared_once() {
    for (items, expected) in [
        ("op a: C; op a: C;", "2:13 «a» the op `a` is declared twice (rename one of them)"),
        ("op a.b: C; op a_b: C;", "2:15 «a_b» the Rust name `a_b` is declared twice (rename one of them)"),
        ("op a: C; op b as a: C;", "2:13 «b» the Rust name `a` is declared twice (rename one of them)"),
        (
            "op a: C; op a.builder: C;",
            "2:13 «a.builder» the Rust type `ABuilder` is declared twice (rename one of them)",
        ),
        ("op a: C; op b: C { alias a; }", "2:26 «a» the Rust name `a` is declared twice (rename one of them)"),
        (
            "foreach n in 0..2 { op a: C; }",
            "2:24 «a» the op `a` is declared twice (put the loop's variable in the name)",
        ),
        ("class C;", "2:7 «C» the class `C` is declared twice (rename one of them)"),
        ("class D<p, p>;", "2:12 «p» the parameter `p` is declared twice (rename one of them)"),
        ("enum E { a_b, aB }", "2:15 «aB» two cases of `E` are `AB` in Rust (rename one of them)"),
        ("op cursor: C;", "2:4 «cursor» the Rust name `cursor` is taken by nvvm-ops itself (choose another)"),
        (
            "op test.ops: C;",
            "2:4 «test.ops» the Rust type `TestOps` is also the trait of the `test` family (rename this, or the file)",
        ),
    ] {
        assert_eq!(errors(&format!("class C {{ {REST} }}\n{items}"))[0], expected);
    }
}

#[test]
fn files_that_are_checked_at_once_share_their_names_and_limits() {
    let first_error = |texts: &[String]| {
        let file = |(index, text): (usize, &String)| nvvm_opdefs::Source::new(&format!("f{index}.ops"), text);
        let errors = refused(nvvm_opdefs::check(texts.iter().enumerate().map(file).collect()));
        (errors.list[0].span.file, errors.list[0].message.clone())
    };
    let op = |name: &str| format!("op {name} {{ {REST} }}");
    assert_eq!(first_error(&["a", "b", "a"].map(op)), (2, "the op `a` is declared twice".into()));
    assert_eq!(first_error(&["a.b", "a_b", "c"].map(op)), (1, "the Rust name `a_b` is declared twice".into()));

    let (file, message) = first_error(&["a", "b", "c"].map(|name| format!("foreach n in 0..4000 {{}} {}", op(name))));
    assert!(file == 2 && message.contains("10000"), "{file}: {message}");
}

#[test]
fn near_misses_get_a_suggestion() {
    for (members, expected) in [
        ("attr m: Mod;", "2:9 «Mod» unknown attribute type `Mod` (did you mean `Mode`?)"),
        ("attr m: Mode = dwon;", "2:16 «dwon» `dwon` is not a case of `Mode` (did you mean `down`?)"),
        ("operand p: ptr<shard>;", "2:16 «shard» unknown address space `shard` (did you mean `shared`?)"),
        ("effects convergant;", "2:9 «convergant» unknown effect `convergant` (did you mean `convergent`?)"),
        ("effects reads(globl);", "2:15 «globl» unknown resource `globl` (did you mean `global`?)"),
        ("effects async(aa);", "2:15 «aa» no op is named `aa` (did you mean `a`?)"),
        ("let n = bitz(i32);", "2:9 «bitz» unknown function `bitz` (did you mean `bits`?)"),
        ("requires sm in [104a];", "2:17 «104a» sm_104a is not a declared target (did you mean `100a`?)"),
        ("attr sat: flag; ptx \"x{.sta}\";", "2:25 «sta» unknown field `sta` (did you mean `sat`?)"),
    ] {
        assert_eq!(in_op(members), [expected]);
    }
}

#[test]
fn members_that_make_no_sense_are_refused() {
    for (members, expected) in [
        ("attr n: int in [1, 2] = 3;", "2:25 «3» the default of `n` is not among its values (it may be 1, 2)"),
        ("attr m: Mode in [up] = down;", "2:24 «down» the default of `m` is not among its values (it may be up)"),
        ("attr n: int in 0..8 step 0;", "2:26 «0» a step is 1 or more"),
        ("attr n: int = 99999999999999999999;", "2:15 «99999999999999999999» this number does not fit in 64 bits"),
        ("attr n[2]: int;", "2:6 «n» an attribute has no count"),
        (
            "operand x: 4;",
            "2:12 «4» expected a type, found a whole number (write a type, like `i32`, `vector<2, f16>` or `ptr<shared>`)",
        ),
        ("attr f: flag if g; attr g: flag;", "2:17 «g» unknown field `g` (declare it above this line)"),
        ("attr f: flag; attr g: flag if f if !f;", "2:33 «if» expected `;`, found `if`"),
        ("attr n: int; table n -> v { 1; }", "2:29 «1;» this row has 1 key and 0 values, but the table has 1 and 1"),
        ("requires ptx >= 8;", "2:17 «8» expected a PTX version, found a whole number (write it like `8.0`)"),
        (
            "unknown \"its effects\";",
            "2:9 «\"its effects\"» `a` is a draft: its effects (state it, then delete this line)",
        ),
        (
            "result r: i32; ptx \"x\"; lower dialect (r);",
            "2:40 «r» `r` is a result, so it cannot be passed in (list only the operands)",
        ),
        (
            "attr f: flag; check f && !f else \"\";",
            "1:27 «a» `a` accepts no call (its types, domains, tables and checks rule out every combination)",
        ),
    ] {
        assert_eq!(in_op(members), [expected]);
    }
}

#[test]
fn no_definition_can_spell_the_flags_of_assembly() {
    assert_eq!(
        in_op("lower asm \"nop;\" has_side_effects;"),
        [
            "2:18 «has_side_effects» `asm` has no option `has_side_effects` (side effects, clobbers and constraints follow from the op's `effects` and fields)"
        ]
    );
}

#[test]
fn items_that_make_no_sense_are_refused() {
    for (text, expected) in [
        ("trait T { lower dialect; }", "1:11 «lower» a trait cannot hold a lowering (make it a `class`)"),
        ("class C<p>; op a: C;", "1:19 «C» `C<p>` is given 0 arguments"),
        (
            "foreach n in [1] { enum E { a } }",
            "1:25 «E» only ops and `omit` may be in a `foreach` (move this out of the loop)",
        ),
        (
            "foreach t in [vector<2, f16>] {}",
            "1:14 «[vector<2, f16>]» `foreach` takes a range, or a list of words, numbers and strings (write it like `[x, y, z]` or `0..32`)",
        ),
        (
            "op a { effects volatile; lower dialect; }",
            "1:4 «a» `a` does not say which instruction it becomes (add `ptx \"opcode.modifiers\";`, which its tests look for)",
        ),
        (
            "op a { attr f: flag; effects volatile; lower asm \"x;\" if f; }",
            "1:4 «a» `a` has no lowering for a() (end with a `lower` that has no condition)",
        ),
        (
            "op a { effects pure; lower asm \"x;\"; }",
            "1:4 «a» `a` has no result and no effect that would keep it (declare what it writes, or that it is `volatile`)",
        ),
    ] {
        assert_eq!(errors(text), [expected]);
    }
}
