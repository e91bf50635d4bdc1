//! NumPy files. A kernel sees an array's elements in C order and little-endian, however they were saved.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use nvvm_model::support::comma_list;
use std::{
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

const NAMES: [(&str, &str); 14] = [
    ("bool", "|b1"),
    ("int8", "|i1"),
    ("uint8", "|u1"),
    ("int16", "<i2"),
    ("uint16", "<u2"),
    ("int32", "<i4"),
    ("uint32", "<u4"),
    ("int64", "<i8"),
    ("uint64", "<u8"),
    ("float16", "<f2"),
    ("float32", "<f4"),
    ("float64", "<f8"),
    ("complex64", "<c8"),
    ("complex128", "<c16"),
];

/// The type and the shape of an array.
pub struct Header {
    dtype: DType,
    shape: Vec<u64>,
}

/// Reverses the bytes of each number, if the type says that they are big-endian.
fn swap(dtype: &DType, bytes: &mut [u8]) {
    if let DType::Plain(plain) = dtype
        && plain.endianness() == Endianness::Big
    {
        let size = plain.size_field() as usize / if plain.type_char() == TypeChar::Complex { 2 } else { 1 };
        bytes.chunks_exact_mut(size.max(1)).for_each(<[u8]>::reverse);
    }
}

impl Header {
    fn bytes(&self, room: u64) -> Result<usize, String> {
        let element = self.dtype.num_bytes().ok_or("it holds Python objects; save an array of numbers")?;
        let bytes = self.shape.iter().fold(element as u64, |bytes, length| bytes.saturating_mul(*length));
        if bytes > room { Err("the buffers may have 4 GiB in all".into()) } else { Ok(bytes as usize) }
    }

    pub fn zeros(dtype: &str, shape: Vec<u64>, room: u64) -> Result<(Self, Vec<u8>), String> {
        let known = NAMES.iter().find(|(name, _)| *name == dtype).and_then(|(_, code)| code.parse().ok());
        let unknown = || {
            format!("`{dtype}` is not one of {}; `bf16` is stored as uint16", comma_list(NAMES.map(|(name, _)| name)))
        };
        let header = Self { dtype: DType::Plain(known.ok_or_else(unknown)?), shape };
        header.bytes(room).map(|length| (header, vec![0; length]))
    }

    pub fn read(path: &Path, room: u64) -> Result<(Self, Vec<u8>), String> {
        if path.exists() && !path.is_file() {
            return Err("it is not a plain file".into());
        }
        let mut file = BufReader::new(File::open(path).map_err(|why| why.to_string())?);
        let saved =
            NpyHeader::from_reader(&mut file).map_err(|why| format!("it is not a file from `numpy.save`: {why}"))?;
        let header = Self { dtype: saved.dtype(), shape: saved.shape().into() };
        if !matches!(header.dtype, DType::Plain(_)) && header.dtype.descr().contains("'>") {
            return Err("its records are big-endian; save them little-endian".into());
        }
        let mut bytes = vec![0; header.bytes(room)?];
        file.read_exact(&mut bytes).map_err(|_| "it is shorter than its header says")?;
        swap(&header.dtype, &mut bytes);
        let bytes = if saved.order() == Order::Fortran { header.in_c_order(&bytes) } else { bytes };
        Ok((header, bytes))
    }

    fn in_c_order(&self, bytes: &[u8]) -> Vec<u8> {
        let size = self.dtype.num_bytes().unwrap_or(1).max(1);
        let element = |mut index: usize| {
            let place = self.shape.iter().rev().fold(0, |place, length| {
                let coordinate = index % *length as usize;
                index /= *length as usize;
                place * *length as usize + coordinate
            });
            &bytes[place * size..][..size]
        };
        (0..bytes.len() / size).flat_map(element).copied().collect()
    }

    /// The whole file for these elements.
    pub fn file(&self, bytes: &[u8]) -> Vec<u8> {
        let shape = self.shape.iter().map(|length| format!("{length}, ")).collect::<String>();
        let header = format!("{{'descr': {}, 'fortran_order': False, 'shape': ({shape}), }}", self.dtype.descr());
        // The elements start at a multiple of 64 bytes, after a newline.
        let length = (header.len() + 13).next_multiple_of(64) - 12;
        let header = format!("{header:0$}\n", length - 1);
        let mut file = [b"\x93NUMPY\x02\x00", &(length as u32).to_le_bytes()[..], header.as_bytes(), bytes].concat();
        swap(&self.dtype, &mut file[12 + length..]);
        file
    }
}
