//! A crate's own ops, through `opdefs!`.

mod breaking;

use crate::support::{keep, ops, path, target};
use nvvm_opdefs::{
    Source,
    emit::{self, Mlir},
};
use nvvm_ops::{Effects, GpuModule, Lower, Reader, Scalar, kind::*, melior::pass::PassManager, prelude::*};
use syn::visit_mut::VisitMut;

mod from_file {
    nvvm_ops::opdefs!("data/extra.ops");
}

mod inline {
    nvvm_ops::opdefs! {
        include "nvvm/core.ops";

        foreach n in [0, 1] {
            /// Counter {n}. A doc comment may hold "quotes" and
            /// ```
            /// panic!("a fence");
            /// ```
            op counter.pm{n} as counter_{n} : SpecialRegister<"pm{n}">;
        }

        /// Keywords work as names.
        op keywords as match {
            operand self: i32;
            attr fn: int in 1..=3;
            attr type?: Scalar in [s32, u32];
            result move: i32;
            effects pure;
            lower asm "add.{type ? type : "s32"} {move}, {self}, {fn};";
        }
    }
}

mod hiding {
    nvvm_ops::opdefs! {
        include "nvvm/bits.ops";

        /// Named like a built-in enum.
        enum BoolOp { not, cnot }

        /// Named like a built-in op.
        op lop3 as invert {
            operand x: i32;
            attr how: BoolOp;
            result r: i32;
            effects pure;
            lower asm "{how}.b32 {r}, {x};";
        }

        /// Gives the same IR as the built-in `lop3`.
        op majority {
            operand a: i32;
            operand b: i32;
            operand c: i32;
            result r: i32;
            effects pure;
            requires ptx >= 4.3;
            lower asm "lop3.b32 {r}, {a}, {b}, {c}, 232;";
        }

        /// Gives the same IR as a built-in `ld`, which may be merged.
        op poll {
            operand addr: ptr<global>;
            result r: i32;
            effects volatile, reads(addr);
            lower asm "ld.global.cg.b32 {r}, [{addr}];";
        }
    }
}

use {from_file::prelude::*, inline::prelude::*};

#[test]
fn their_names_hide_built_in_ones() {
    let (context, registry) = (nvvm_ops::context(), nvvm_ops::registry().with(hiding::OPS));
    assert_eq!(registry.get("lop3").unwrap().rust_name, "invert");
    let module = GpuModule::new(&context, &registry, target("sm_80")).unwrap();
    let built = module.kernel("k").param::<Ptr<Global>>().param::<I32>().body(|b, p| {
        use hiding::prelude::*;
        keep(b, b.invert(p[1], hiding::BoolOp::Cnot).build()?, p[0]);
        Ok(())
    });
    built.unwrap();
    assert!(module.compile_to_ptx().unwrap().contains("cnot.b32"));
}

#[test]
fn one_that_a_later_release_also_declares_is_read_back_both_ways() {
    let (context, registry) = (nvvm_ops::context(), nvvm_ops::registry().with(hiding::OPS));
    let module = GpuModule::new(&context, &registry, target("sm_80")).unwrap();
    let built = module.kernel("k").param::<I32>().body(|b, p| {
        use hiding::prelude::*;
        b.majority(p[0], p[0], p[0]).build()?;
        let (reader, built) = (Reader::new(&registry), ops(b.block())[0]);
        assert_eq!(reader.op(&built).unwrap().name(), "majority");
        assert!(matches!(hiding::View::read(&reader, &built), Some(hiding::View::Majority { .. })));
        assert!(matches!(nvvm_ops::View::read(&reader, &built), Some(nvvm_ops::View::Lop3 { truth: 232, .. })));
        Ok(())
    });
    built.unwrap();
}

#[test]
fn one_keeps_its_effects_beside_a_built_in_twin_that_claims_less() {
    let left_with = |registry: &nvvm_ops::Registry| {
        let context = nvvm_ops::context();
        let mut module = GpuModule::new(&context, registry, target("sm_80")).unwrap();
        let built = module.kernel("k").param::<Ptr<Global>>().body(|b, p| {
            use hiding::prelude::*;
            let polled = [b.poll(p[0]).build()?, b.poll(p[0]).build()?];
            polled.into_iter().for_each(|value| keep(b, value, p[0]));
            Ok(())
        });
        built.unwrap();
        let manager = PassManager::new(&context);
        manager.add_pass(nvvm_ops::cse_pass(registry));
        manager.run(module.module_mut()).unwrap();
        module.to_string().matches("ld.global.cg").count()
    };
    assert_eq!([nvvm_ops::registry(), nvvm_ops::registry().with(hiding::OPS)].each_ref().map(left_with), [1, 2]);
}

#[test]
fn one_line_runs_their_generated_tests() {
    nvvm_ops::verify_ops(&[from_file::OPS, inline::OPS].concat()).unwrap();
}

#[derive(Effects, Lower)]
#[nvvm(ops = from_file)]
enum Inst {
    #[nvvm(rotate)]
    Rotate { value: usize, turn: from_file::Turn, by: u8 },
    #[nvvm(count_in, r#type = Scalar::S32)]
    Count { counter: usize },
    #[nvvm(clock)]
    Now,
}

#[test]
fn they_get_builders_guards_effects_views_derives_and_passes() {
    let (context, registry) = (nvvm_ops::context(), nvvm_ops::registry().with(from_file::OPS).with(inline::OPS));
    let rotate = Inst::Rotate { value: 2, turn: from_file::Turn::Left, by: 3 };
    assert!(rotate.is_speculatable() && Inst::Count { counter: 1 }.is_convergent() && !Inst::Now.is_mergeable());
    let mut module = GpuModule::new(&context, &registry, target("sm_80")).unwrap();
    let built = module.kernel("k").param::<Ptr<Global>>().param::<Ptr<Shared>>().param::<I32>().body(|b, p| {
        for _ in 0..2 {
            let turned = rotate.lower(b, |id| p[*id])?.unwrap()[0];
            let mixed = b.divide(b.population(b.brev(turned).build()?).build()?, b.counter_1().build()?).build()?;
            keep(b, b.r#match(mixed, 2).r#type(Scalar::U32).build()?, p[0]);
            keep(b, b.count_in(p[1]).build()?, p[0]);
        }
        let (reader, first) = (Reader::new(&registry), ops(b.block())[0]);
        assert!(matches!(
            from_file::View::read(&reader, &first),
            Some(from_file::View::Rotate { by: 3, turn: from_file::Turn::Left, .. })
        ));
        assert!(nvvm_ops::View::read(&reader, &first).is_none());
        Ok(())
    });
    built.unwrap();
    let manager = PassManager::new(&context);
    manager.add_pass(nvvm_ops::cse_pass(&registry));
    manager.run(module.module_mut()).unwrap();
    let ir = module.to_string();
    assert_eq!(
        ["llvm.ctpop", "shf.l", "%pm1", "atom.shared", "llvm.call @llvm.sideeffect"]
            .map(|text| ir.matches(text).count()),
        [1, 1, 2, 2, 4]
    );
    nvvm_ops::assemble(&module.compile_to_ptx().unwrap(), target("sm_80")).unwrap();
}

/// Reads each `mod x;` of the committed bindings from its file.
struct Inliner(std::path::PathBuf);

impl VisitMut for Inliner {
    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if module.content.is_none() {
            let folder = self.0.join(module.ident.to_string());
            let mut file = syn::parse_file(&std::fs::read_to_string(folder.with_extension("rs")).unwrap()).unwrap();
            Inliner(folder).visit_file_mut(&mut file);
            module.attrs.extend(file.attrs);
            (module.content, module.semi) = (Some((Default::default(), file.items)), None);
        }
    }
}

#[test]
fn the_macro_and_the_command_give_the_same_code_for_the_full_definitions() {
    let definitions = nvvm_opdefs::check(Source::read_all(&path("../opdefs/nvvm")).unwrap()).unwrap();

    // What `opdefs!` expands to, with the gate that a crate of its own uses.
    let expanded = emit::bindings(&definitions, Mlir::Feature, false).children.remove(0);
    let mut committed =
        syn::parse_file(&std::fs::read_to_string(path("../generated/src/bindings.rs")).unwrap()).unwrap();
    Inliner(path("../generated/src/bindings")).visit_file_mut(&mut committed);
    let (expanded, committed) = (
        prettyplease::unparse(&syn::parse2(expanded.inline(Mlir::Feature)).unwrap()),
        prettyplease::unparse(&committed),
    );
    assert!(expanded.len() > 1_000_000);
    assert_eq!(expanded.lines().zip(committed.lines()).find(|(left, right)| left != right), None);
    assert_eq!(expanded.len(), committed.len());
}
