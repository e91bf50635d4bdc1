//! Compiled kernels, run in the simulator.

use crate::support::{read, stock_ptx, target};
use nvvm_examples::checks::{
    EXAMPLES,
    expected::{attention, compare, product, values},
};
use nvvm_ops::{
    CompileOptions, ErrorKind, MlirDump,
    launch::{Declaration, Device, Out},
};

fn simulator() -> Device {
    Device::simulator(&nvvm_ops::registry()).unwrap()
}

#[test]
fn each_example_matches_the_cpu_with_no_finding() {
    let device = Device::from_env(&nvvm_ops::registry()).unwrap();
    let faults = EXAMPLES.into_iter().filter_map(|(name, compile)| {
        match compile().and_then(|example| example.check(&example.ptx, &device)) {
            Err(error) if error.kind() == ErrorKind::Target && device.sm().is_some() => None,
            Err(error) => Some(format!("{name}: {error}")),
            Ok(outcome) => (!outcome.warnings.is_empty()).then(|| format!("{name}: {}", outcome.warnings.join("\n"))),
        }
    });
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_example_with_edited_ptx_fails() {
    let example = EXAMPLES.iter().find(|(name, _)| *name == "rms_gemv").unwrap().1().unwrap();
    for (from, to, kind, text) in [
        ("fma.rn.f32", "fma.rn.sat.f32", ErrorKind::Custom, "`y[0]` is"),
        ("bar.sync", "// bar.sync", ErrorKind::Kernel, "rms_gemv.rs:"),
    ] {
        assert!(example.ptx.contains(from), "{}", example.ptx);
        let error = example.check(&example.ptx.replace(from, to), &simulator()).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(text), "{error}");
    }
}

#[test]
fn stock_llvm_merges_two_reads_of_tensor_memory_and_gets_wrong_numbers() {
    let source = read("data/reread-tensor-memory.mlir");
    let peaks = |ptx: String| {
        let (kernel, mut out) = (Declaration::<Out<f32>>::new("peaks").with_ptx([ptx]).unwrap(), [0.0; 64]);
        kernel.launch(&simulator(), 1, &mut out).unwrap();
        out
    };
    let context = nvvm_ops::context();
    let module = MlirDump::parse(&context, source.as_bytes(), "peaks.mlir").unwrap();
    let ours = module.compile_with(&nvvm_ops::registry(), &CompileOptions::new().target(target("sm_103a"))).unwrap();
    assert_eq!(peaks(ours.concat()), [[2.0; 32], [8.0; 32]].as_flattened());
    assert_eq!(peaks(stock_ptx("sm_103a", &source)), [2.0; 64]);
}

#[test]
fn the_cpus_answers_are_right() {
    let a = values(2 * 8, 7);
    let b = Vec::from_iter([3, 5].iter().flat_map(|unit| (0..8).map(move |column| f32::from(column == *unit))));
    assert_eq!(product(&a, &b, 8), [a[3], a[5], a[8 + 3], a[8 + 5]]);
    compare("mixed", &attention(&[0.0, 3_f32.ln()], &[0.0, 1.0], &[4.0, 8.0], 1), &[6.0_f32, 7.0], 1e-6).unwrap();
}

#[test]
fn a_difference_is_named() {
    let difference = |found: &[f32]| compare("c", found, &[1.0_f32, 3.0], 0.5).unwrap_err().to_string();
    assert_eq!(difference(&[1.0, 2.0]), "`c[1]` is 2, and should be 3");
    assert_eq!(difference(&[1.0]), "`c[1]` is NaN, and should be 3");
    assert_eq!(difference(&[f32::NAN, 3.0]), "`c[0]` is NaN, and should be 1");
}
