//! What a user sees of the API: misuse that must not compile, each with its pinned message, and examples that must.

#[path = "documented.rs"]
mod documented;

#[test]
fn misuse_does_not_compile() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
