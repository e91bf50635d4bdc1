//! What a worker and its parent send each other: a list of byte strings.

use std::{
    collections::VecDeque,
    ffi::OsString,
    io::{self, Read, Write},
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::{Path, PathBuf},
    str::FromStr,
};

/// Fields are read in the order in which they were added.
#[derive(Default)]
pub struct Message(VecDeque<Vec<u8>>);

impl Message {
    #[must_use]
    pub fn with(mut self, field: impl Into<Vec<u8>>) -> Self {
        self.0.push_back(field.into());
        self
    }

    #[must_use]
    pub fn with_path(self, path: &Path) -> Self {
        self.with(path.as_os_str().as_bytes())
    }

    pub fn path(&mut self) -> PathBuf {
        OsString::from_vec(self.bytes()).into()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        self.0.pop_front().unwrap_or_default()
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    pub fn parsed<T: FromStr>(&mut self) -> Option<T> {
        self.text().parse().ok()
    }

    pub(super) fn send(&self, mut to: impl Write) -> io::Result<()> {
        let sizes = [self.0.len()].into_iter().chain(self.0.iter().map(Vec::len));
        to.write_all(&sizes.flat_map(usize::to_ne_bytes).collect::<Vec<u8>>())?;
        self.0.iter().try_for_each(|field| to.write_all(field))
    }

    pub(super) fn receive(mut from: impl Read) -> io::Result<Self> {
        let mut size = || {
            let mut bytes = [0; size_of::<usize>()];
            from.read_exact(&mut bytes).map(|()| usize::from_ne_bytes(bytes))
        };
        let sizes: Vec<usize> = (0..size()?).map(|_| size()).collect::<io::Result<_>>()?;
        let field = |size: usize| {
            let mut bytes = vec![0; size];
            from.read_exact(&mut bytes).map(|()| bytes)
        };
        sizes.into_iter().map(field).collect::<io::Result<_>>().map(Self)
    }
}
