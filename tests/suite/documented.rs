//! Runs the example in each builder's documentation, and holds it to the PTX shown there.

#[path = "documented_calls.rs"]
#[rustfmt::skip]
mod calls;

use crate::support::{keep, path, read, target};
use calls::EXAMPLES;
use nvvm_ops::{
    Cursor, GpuModule, OPS, OpKind, PendingOn, Result, Typed,
    kind::{Global, Ptr},
    melior::{
        dialect::llvm,
        ir::{BlockLike, Type, Value},
    },
};
use std::collections::BTreeMap;

/// An op's example, as the generator copied it out of the documentation.
pub struct Example {
    pub op: &'static str,
    /// The MLIR type of each value that it needs.
    pub inputs: &'static [&'static str],
    pub build: for<'c, 'a> fn(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<Vec<Value<'c, 'a>>>,
}

/// The values in a result, which the test stores so that the op is not removed.
pub trait Kept<'c, 'a> {
    fn kept(self) -> Vec<Value<'c, 'a>>;
}

impl<'c, 'a> Kept<'c, 'a> for Value<'c, 'a> {
    fn kept(self) -> Vec<Value<'c, 'a>> {
        vec![self]
    }
}

impl<'c, 'a, K> Kept<'c, 'a> for Typed<'c, 'a, K> {
    fn kept(self) -> Vec<Value<'c, 'a>> {
        vec![self.value()]
    }
}

/// It must not be read before its wait, and an asynchronous op is never removed.
impl<'c, 'a, W> Kept<'c, 'a> for PendingOn<'c, 'a, W> {
    fn kept(self) -> Vec<Value<'c, 'a>> {
        Vec::new()
    }
}

impl<'c, 'a, T: Kept<'c, 'a>> Kept<'c, 'a> for Option<T> {
    fn kept(self) -> Vec<Value<'c, 'a>> {
        self.map(T::kept).unwrap_or_default()
    }
}

impl<'c, 'a, T: Kept<'c, 'a>> Kept<'c, 'a> for Vec<T> {
    fn kept(self) -> Vec<Value<'c, 'a>> {
        self.into_iter().flat_map(T::kept).collect()
    }
}

/// What the committed rustdoc of one method shows.
struct Shown {
    gpu: String,
    statement: String,
    ptx: String,
}

fn without_space(code: &str) -> String {
    code.replace(",\n", ",").split_whitespace().collect::<String>().replace(",)", ")")
}

/// By the op's Rust name.
fn shown() -> BTreeMap<String, Shown> {
    let files = path("../generated/src/bindings/families").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut all = BTreeMap::new();
    for text in files.filter(|file| file.is_file()).map(|file| std::fs::read_to_string(file).unwrap()) {
        for rest in text.split("    /// # Example\n").skip(1) {
            let (doc, method) = rest.split_once("\n    fn ").unwrap();
            let doc = doc.replace("    /// ", "");
            let fenced = |language: &str| Some(doc.split_once(&format!("```{language}\n"))?.1.split_once("```")?.0);
            let (comments, code): (Vec<&str>, Vec<&str>) =
                fenced("ignore").unwrap().lines().partition(|line| line.starts_with("//"));
            let gpu = comments[0].rsplit(' ').next().unwrap().trim_end_matches('.').into();
            let name = method.split(['(', '<']).next().unwrap().trim_start_matches("r#").into();
            all.insert(
                name,
                Shown { gpu, statement: without_space(&code.join("\n")), ptx: fenced("text").unwrap_or("").into() },
            );
        }
    }
    all
}

fn words(ptx: &str) -> impl Iterator<Item = &str> {
    ptx.split(|c: char| c.is_whitespace() || ",;[]{}()|!@+".contains(c)).filter(|word| !word.is_empty())
}

/// Whether a kernel has the words shown, in their order. A field's name stands for its registers.
fn has(kernel: &str, shown: &str, op: &nvvm_ops::OpInfo) -> bool {
    let mut actual = words(kernel);
    let is_field = |word: &str| {
        let name = word.trim_start_matches('-').split('.').next().unwrap();
        op.fields.iter().any(|field| !field.is_attribute() && field.name == name)
    };
    words(shown).filter(|word| !is_field(word)).all(|word| match word.strip_suffix(".*") {
        Some(stem) => actual.any(|found| found.starts_with(stem)),
        None => actual.any(|found| found == word),
    })
}

fn add_kernel(module: &GpuModule, name: &str, example: &Example) -> Result<()> {
    let kernel = module.kernel(name).param::<Ptr<Global>>().max_registers(255);
    kernel.body(|b, params| {
        let context = b.builder().context();
        let input = |ty: &&str| {
            let (ty, options) = (Type::parse(context, ty).unwrap(), llvm::LoadStoreOptions::new().volatile(true));
            b.block()
                .append_operation(llvm::load(context, params[0], ty, b.location(), options))
                .result(0)
                .unwrap()
                .into()
        };
        let inputs: Vec<Value> = example.inputs.iter().map(input).collect();
        (example.build)(b, &inputs)?.into_iter().for_each(|value| keep(b, value, params[0]));
        Ok(())
    })?;
    Ok(())
}

#[test]
fn each_builder_has_an_example_and_the_tests_hold_that_very_code() {
    let (shown, compiled) = (shown(), read("suite/documented_calls.rs"));
    let compiled: Vec<String> = compiled.split("    Example {\n").skip(1).map(without_space).collect();
    assert_eq!((shown.len(), EXAMPLES.len(), compiled.len()), (OPS.len(), OPS.len(), OPS.len()));
    for (op, compiled) in OPS.iter().zip(compiled) {
        let statement = &shown[op.rust_name()].statement;
        assert!(statement.contains(&format!("{}(", op.rust_name())) && compiled.contains(statement), "{statement}");
    }
}

#[test]
fn each_example_gives_the_ptx_that_it_shows() {
    let (shown, context) = (shown(), nvvm_ops::context());
    let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for example in EXAMPLES {
        let op = OpKind::from_name(example.op).unwrap().info();
        let shown = &shown[op.rust_name()];
        // An instruction that PTX has removed cannot share a module with newer ones.
        let last_version = nvvm_model::op::Search::new(op).first().unwrap().needs().last_ptx;
        batches.entry((&shown.gpu, last_version)).or_default().push((op, example, shown));
    }
    let mut wrong = Vec::new();
    for ((gpu, _), batch) in batches {
        let module = GpuModule::new(&context, &nvvm_ops::registry(), target(gpu)).unwrap();
        for (number, (op, example, _)) in batch.iter().enumerate() {
            add_kernel(&module, &format!("k{number}"), example).unwrap_or_else(|error| panic!("{op:?}: {error}"));
        }
        let ptx = module.compile_to_ptx().unwrap_or_else(|error| panic!("{gpu}: {error}"));
        for (number, (op, _, shown)) in batch.iter().enumerate() {
            let kernel = ptx.split(".entry ").find(|kernel| kernel.starts_with(&format!("k{number}("))).unwrap();
            assert!(!has(kernel, &format!("{} never.there", shown.ptx), op));
            wrong.extend(
                (!has(kernel, &shown.ptx, op)).then(|| format!("{op:?} shows\n{}but gives\n{kernel}", shown.ptx)),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
