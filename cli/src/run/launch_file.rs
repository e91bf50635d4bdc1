//! Reads a launch from its JSON file, and the NumPy files that it names. docs/simulator.md has the format.

use crate::npy::Header;
use nvvm_cli::input::{Input, file_error};
use nvvm_model::{Error, ErrorKind, Result, SourceLocation, does::Format, support::comma_list};
use nvvm_sim::{Argument, Buffer, Launch, MapElement, TensorMap};
use serde::Deserialize;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const VERSION: u64 = 1;
/// Of all buffers together.
const MAX_BYTES: u64 = 4 << 30;

pub struct LaunchFile {
    pub name: String,
    pub kernel: String,
    pub launch: Launch,
    /// One for each buffer.
    pub headers: Vec<Header>,
    /// The files that were read.
    pub inputs: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: u64,
    kernel: String,
    grid: [u32; 3],
    block: [u32; 3],
    cluster: Option<[u32; 3]>,
    shared: Option<u32>,
    #[serde(default)]
    buffers: BTreeMap<String, WrittenBuffer>,
    #[serde(default)]
    arguments: Vec<WrittenArgument>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenBuffer {
    from: Option<PathBuf>,
    dtype: Option<String>,
    shape: Option<Vec<u64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum WrittenArgument {
    Buffer(String),
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64),
    F16(Real),
    Bf16(Real),
    F32(Real),
    F64(Real),
    Bytes(String),
    TensorMap(WrittenMap),
}

/// JSON has no number for an infinity or a NaN.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or \"inf\", \"-inf\" or \"nan\"")]
enum Real {
    Number(f64),
    Word(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenMap {
    buffer: String,
    #[serde(rename = "type", with = "Element")]
    element: MapElement,
    dims: Vec<u64>,
    #[serde(default)]
    strides: Vec<u64>,
    #[serde(rename = "box")]
    box_dims: Vec<u32>,
    #[serde(default)]
    swizzle: u32,
}

#[derive(Deserialize)]
#[serde(remote = "MapElement", rename_all = "lowercase")]
enum Element {
    U8,
    U16,
    U32,
    I32,
    U64,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

impl WrittenArgument {
    fn resolve(self, buffers: &[Buffer]) -> Result<Argument, String> {
        let index = |name: &str| {
            let unknown = || {
                format!(
                    "there is no buffer `{name}`; there are: {}",
                    comma_list(buffers.iter().map(|buffer| &buffer.name))
                )
            };
            buffers.iter().position(|buffer| buffer.name == name).ok_or_else(unknown)
        };
        let float = |real: Real, format: Format| {
            let value = match real {
                Real::Number(value) => value,
                Real::Word(word) => word.parse().map_err(|_| format!("`{word}` is not a number"))?,
            };
            let bits = format.nearest(value);
            if value.is_finite() && !format.to_f64(bits).is_finite() {
                return Err(format!("{value:e} is too large for `{}`", format.name()));
            }
            Ok(Argument::Float(bits.to_le_bytes()[..format.bits() as usize / 8].into()))
        };
        let integer = |bytes: &[u8]| Ok(Argument::Integer(bytes.into()));
        match self {
            Self::Buffer(name) => index(&name).map(Argument::Buffer),
            Self::I8(value) => integer(&value.to_le_bytes()),
            Self::I16(value) => integer(&value.to_le_bytes()),
            Self::I32(value) => integer(&value.to_le_bytes()),
            Self::I64(value) => integer(&value.to_le_bytes()),
            Self::U8(value) => integer(&value.to_le_bytes()),
            Self::U16(value) => integer(&value.to_le_bytes()),
            Self::U32(value) => integer(&value.to_le_bytes()),
            Self::U64(value) => integer(&value.to_le_bytes()),
            Self::F16(real) => float(real, Format::F16),
            Self::Bf16(real) => float(real, Format::Bf16),
            Self::F32(real) => float(real, Format::F32),
            Self::F64(real) => float(real, Format::F64),
            Self::Bytes(digits) => hex::decode(digits.replace(' ', ""))
                .map(Argument::Bytes)
                .map_err(|why| format!("`bytes` must be hexadecimal: {why}")),
            Self::TensorMap(WrittenMap { buffer, element, dims, strides, box_dims, swizzle }) => {
                Ok(Argument::TensorMap(index(&buffer)?, TensorMap { element, dims, strides, box_dims, swizzle }))
            }
        }
    }
}

impl LaunchFile {
    pub fn read(path: &Path) -> Result<Self> {
        let input = Input::named(path);
        let (text, name) = (input.text()?, input.name);
        let malformed = |error: serde_json::Error| {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&message[..], |(message, _)| message);
            let help = if error.is_data() {
                "write counts as whole numbers with no point; docs/simulator.md has the fields"
            } else {
                "a launch is plain JSON, with no comments; write an infinity or a NaN as \"inf\" or \"nan\""
            };
            let place = SourceLocation::new(&name, error.line().max(1), error.column().max(1));
            Error::new(ErrorKind::Argument, message).with_help(help).at(Some(place))
        };
        let Versioned { version } = serde_json::from_str(&text).map_err(malformed)?;
        if version != VERSION {
            return Err(file_error(
                &name,
                format!("this launch has version {version}, and nvvm-run reads version {VERSION}"),
            )
            .with_help("update nvvm-run"));
        }
        let written: Written = serde_json::from_str(&text).map_err(malformed)?;
        let (mut buffers, mut headers, mut inputs, mut room) =
            (Vec::new(), Vec::new(), vec![path.to_path_buf()], MAX_BYTES);
        for (own, buffer) in written.buffers {
            let is_written = buffer.from.is_some();
            let loaded = match buffer {
                _ if own.is_empty() || own.contains(['/', '\\', '\0']) => Err("its name must be fit for a file".into()),
                WrittenBuffer { from: Some(from), dtype: None, shape: None } => {
                    let from = path.parent().unwrap_or(path).join(from);
                    inputs.push(from.clone());
                    Header::read(&from, room).map_err(|why| format!("cannot read {}: {why}", from.display()))
                }
                WrittenBuffer { from: None, dtype: Some(dtype), shape: Some(shape) } => {
                    Header::zeros(&dtype, shape, room)
                }
                _ => Err("give either `from`, or `dtype` and `shape`".into()),
            };
            let (header, bytes) = loaded.map_err(|why| file_error(&name, format!("in the buffer `{own}`: {why}")))?;
            room -= bytes.len() as u64;
            headers.push(header);
            buffers.push(Buffer { name: own, bytes, is_written });
        }
        let resolve = |(index, argument): (usize, WrittenArgument)| {
            argument.resolve(&buffers).map_err(|why| file_error(&name, format!("in argument {index}: {why}")))
        };
        let arguments = written.arguments.into_iter().enumerate().map(resolve).collect::<Result<_>>()?;
        let Written { kernel, grid, block, cluster, shared, .. } = written;
        let launch = Launch { grid, block, cluster, shared: shared.unwrap_or(0), buffers, arguments };
        Ok(Self { name, kernel, launch, headers, inputs })
    }
}
