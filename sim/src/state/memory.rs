//! A piece of memory, with what the checks remember of it.

use super::footprint::Footprint;
use crate::check::{LINE, Published, Shadow};
use nvvm_model::does::{little_endian, mask};
use rustc_hash::FxHashMap;
use std::{ops::Range, rc::Rc};

/// Which piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Global(u32),
    Constant,
    Parameters,
    /// Of the block of this rank.
    Shared(u32),
    Tensor(u32),
    /// Of the thread at this place in the cluster.
    Local(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub area: Area,
    pub offset: usize,
}

#[derive(Default)]
pub struct Region {
    pub bytes: Vec<u8>,
    /// For each line, the bytes that nothing has written. Lines past the end have none.
    unwritten: Vec<u64>,
    pub shadow: Shadow,
    pub published: FxHashMap<usize, Rc<Published>>,
    /// Kept while other cores run blocks on copies of it.
    pub footprint: Option<Footprint>,
}

/// A region's bytes, and which of them are unwritten.
pub struct Contents(Vec<u8>, Vec<u64>);

/// Each line that a range of bytes touches, with those bytes of it.
#[inline]
pub fn line_masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let lines = range.start / LINE..if range.is_empty() { 0 } else { range.end.div_ceil(LINE) };
    lines.map(move |line| {
        let below = |end: usize| mask(end.saturating_sub(line * LINE).min(LINE) as u32);
        (line, below(range.end) & !below(range.start))
    })
}

impl Address {
    pub fn plus(self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

impl Region {
    pub fn new(bytes: Vec<u8>, shadow: Shadow) -> Self {
        Self { bytes, shadow, ..Self::default() }
    }

    pub fn contents(&self) -> Contents {
        Contents(self.bytes.clone(), self.unwritten.clone())
    }

    pub fn fill(&mut self, contents: Contents) {
        Contents(self.bytes, self.unwritten) = contents;
    }

    pub fn track(&mut self) {
        self.footprint = Some(Footprint::new(self.bytes.len()));
    }

    /// Adds an access to the footprint, if one is kept.
    #[inline(always)]
    pub fn leave_print(&mut self, range: Range<usize>, is_write: bool) {
        if let Some(footprint) = &mut self.footprint {
            line_masks(range).for_each(|(line, bytes)| footprint.mark(line, bytes, is_write));
        }
    }

    /// Of up to 8 bytes.
    #[inline(always)]
    pub fn read(&self, offset: usize, size: usize) -> u64 {
        let bytes = &self.bytes[offset..];
        match bytes.first_chunk() {
            Some(word) => u64::from_le_bytes(*word) & mask(8 * size as u32),
            None => little_endian(&bytes[..size]),
        }
    }

    /// Gives whether that changed the bytes.
    #[inline(always)]
    pub fn write(&mut self, offset: usize, size: usize, value: u64) -> bool {
        let difference = (self.read(offset, size) ^ value) & mask(8 * size as u32);
        let (bytes, new) = (&mut self.bytes[offset..], value.to_le_bytes());
        match size {
            4 => bytes[..4].copy_from_slice(&new[..4]),
            8 => bytes[..8].copy_from_slice(&new),
            _ => bytes[..size].iter_mut().zip(new).for_each(|(to, byte)| *to = byte),
        }
        difference != 0
    }

    #[inline]
    pub fn unwritten_in(&self, line: usize) -> u64 {
        self.unwritten.get(line).copied().unwrap_or(0)
    }

    /// A bit for each of up to 64 bytes.
    pub fn unwritten(&self, offset: usize, size: usize) -> u64 {
        let (line, start) = (offset / LINE, offset % LINE);
        let both = u128::from(self.unwritten_in(line + 1)) << LINE | u128::from(self.unwritten_in(line));
        (both >> start) as u64 & mask(size as u32)
    }

    #[inline]
    pub fn mark_written_in(&mut self, line: usize, bytes: u64) {
        self.unwritten.get_mut(line).into_iter().for_each(|unwritten| *unwritten &= !bytes);
    }

    pub fn mark_unwritten(&mut self, range: Range<usize>) {
        self.unwritten.resize(self.unwritten.len().max(range.end.div_ceil(LINE)), 0);
        line_masks(range).for_each(|(line, bytes)| self.unwritten[line] |= bytes);
    }
}
