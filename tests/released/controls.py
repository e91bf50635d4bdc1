"""Shows that the API comparison sees each kind of break, through a re-export from another crate."""

from pathlib import Path

from api import Api
from build import Crate, Workspace

LIBRARY = """
pub use inner::*;
mod inner {
    #[derive(Clone)] pub struct Closed { pub a: u8 }
    pub struct Opaque<'a>(&'a u8);
    impl<'a> Opaque<'a> { pub fn get(&self, index: u32) -> &'a u8 { self.0 } }
    pub enum Choice { One, Sized { bytes: u8 }, #[non_exhaustive] Open { bits: u8 } }
    pub trait Hook { fn call(&self); }
    pub fn free<T: Copy>(_: T) {}
}"""
BREAKS = [
    ("pub fn free", "fn free"),
    ("index: u32", "index: u64"),
    ("T: Copy", "T: Copy + Send"),
    ("#[derive(Clone)]", ""),
    ("pub a: u8", "pub a: u8, pub b: u8"),
    ("(&'a u8);", "(&'a u8, *const u8);"),
    ("bytes: u8", "bytes: u8, more: u8"),
    ("bits: u8", "bits: i8"),
    ("One", "One, Two"),
    ("fn call(&self);", "fn call(&self); fn more(&self);"),
]
HARMLESS = [
    ("bits: u8", "bits: u8, more: u8"),
    ("inner", "moved"),
    ("'a", "'b"),
    ("fn call(&self);", "fn call(&self); fn more(&self) {}"),
]


def faults(workspace: Workspace, out: Path) -> list[str]:
    def listed(text: str) -> set[str]:
        (out / "library.rs").write_text(text)
        (out / "facade.rs").write_text("pub use library::*;")
        library = Crate("library", out / "library.rs", [], [])
        facade = Crate("facade", out / "facade.rs", [], ["library"], {"library": workspace.check(library, out)})
        return Api([workspace.document(facade, out), workspace.document(library, out)]).lines

    before = listed(LIBRARY)
    wrong = [edit for edit in BREAKS + HARMLESS if bool(before - listed(LIBRARY.replace(*edit))) != (edit in BREAKS)]
    return [f"misjudged the change from `{old}` to `{new}`" for old, new in wrong]
