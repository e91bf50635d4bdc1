//! How a worker and its parent send each other values. Both are the same program, so the format has no version.
//!
//! A serialisation crate and its derive would add to every user's build.

use std::{
    ffi::OsString,
    io::{self, Read, Write},
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::PathBuf,
};

/// A value that can be sent.
pub trait Message: Sized {
    fn write_to(&self, to: &mut Vec<u8>);
    /// Reads one from the start of `from`, and leaves the rest.
    fn read_from(from: &mut &[u8]) -> Option<Self>;
}

pub fn encoded(message: &impl Message) -> Vec<u8> {
    let mut bytes = Vec::new();
    message.write_to(&mut bytes);
    bytes
}

pub fn decoded<T: Message>(mut bytes: &[u8]) -> Option<T> {
    T::read_from(&mut bytes).filter(|_| bytes.is_empty())
}

pub(super) fn send(bytes: &[u8], mut to: impl Write) -> io::Result<()> {
    to.write_all(&bytes.len().to_ne_bytes()).and_then(|()| to.write_all(bytes))
}

pub(super) fn receive(mut from: impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; size_of::<usize>()];
    from.read_exact(&mut length)?;
    let mut bytes = vec![0; usize::from_ne_bytes(length)];
    from.read_exact(&mut bytes).map(|()| bytes)
}

/// Makes a struct a [`Message`]. It does not compile unless every field is listed.
macro_rules! message_struct {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl $crate::ffi::worker::Message for $name {
            fn write_to(&self, to: &mut Vec<u8>) {
                $($crate::ffi::worker::Message::write_to(&self.$field, to);)*
            }

            fn read_from(from: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::ffi::worker::Message::read_from(from)?),* })
            }
        }
    };
}

/// Makes an enum a [`Message`]. It does not compile unless every variant is listed.
macro_rules! message_enum {
    ($name:ident $(<$($param:ident),*>)? { $($variant:ident $(($($field:ident),*))?),* $(,)? }) => {
        impl$(<$($param: $crate::ffi::worker::Message),*>)? $crate::ffi::worker::Message for $name$(<$($param),*>)? {
            fn write_to(&self, to: &mut Vec<u8>) {
                match self {$(
                    Self::$variant$(($($field),*))? => {
                        $crate::ffi::worker::Message::write_to(&String::from(stringify!($variant)), to);
                        $($($crate::ffi::worker::Message::write_to($field, to);)*)?
                    }
                )*}
            }

            fn read_from(from: &mut &[u8]) -> Option<Self> {
                match <String as $crate::ffi::worker::Message>::read_from(from)?.as_str() {
                    $(stringify!($variant) => {
                        $($(let $field = $crate::ffi::worker::Message::read_from(from)?;)*)?
                        Some(Self::$variant$(($($field),*))?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

/// Makes types [`Message`]s by their `Display` and `FromStr`.
macro_rules! message_as_text {
    ($($name:ty),*) => {$(
        impl $crate::ffi::worker::Message for $name {
            fn write_to(&self, to: &mut Vec<u8>) {
                $crate::ffi::worker::Message::write_to(&self.to_string(), to);
            }

            fn read_from(from: &mut &[u8]) -> Option<Self> {
                <String as $crate::ffi::worker::Message>::read_from(from)?.parse().ok()
            }
        }
    )*};
}

pub(crate) use {message_as_text, message_enum, message_struct};

message_as_text!(bool, u32, usize);
message_enum!(Option<T> { None, Some(value) });
message_enum!(Result<T, E> { Ok(value), Err(error) });

fn put_bytes(bytes: &[u8], to: &mut Vec<u8>) {
    to.extend(bytes.len().to_ne_bytes());
    to.extend_from_slice(bytes);
}

impl Message for Box<[u8]> {
    fn write_to(&self, to: &mut Vec<u8>) {
        put_bytes(self, to);
    }

    fn read_from(from: &mut &[u8]) -> Option<Self> {
        let length = usize::from_ne_bytes(from.split_off(..size_of::<usize>())?.try_into().ok()?);
        from.split_off(..length).map(Self::from)
    }
}

impl Message for String {
    fn write_to(&self, to: &mut Vec<u8>) {
        put_bytes(self.as_bytes(), to);
    }

    fn read_from(from: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Box::<[u8]>::read_from(from)?.into()).ok()
    }
}

/// A path arrives absolute, since the worker may have started in another folder.
impl Message for PathBuf {
    fn write_to(&self, to: &mut Vec<u8>) {
        put_bytes(std::path::absolute(self).unwrap_or_default().as_os_str().as_bytes(), to);
    }

    fn read_from(from: &mut &[u8]) -> Option<Self> {
        Some(OsString::from_vec(Box::<[u8]>::read_from(from)?.into()).into())
    }
}

impl<T: Message> Message for Vec<T> {
    fn write_to(&self, to: &mut Vec<u8>) {
        self.len().write_to(to);
        self.iter().for_each(|item| item.write_to(to));
    }

    fn read_from(from: &mut &[u8]) -> Option<Self> {
        (0..usize::read_from(from)?).map(|_| T::read_from(from)).collect()
    }
}
