//! What a kernel says of its launch, beyond what its PTX says.

use crate::parameter::{Role, Signature};
use nvvm_model::{
    Error, ErrorKind, Result,
    support::{comma_list, counted},
};
use std::{fmt, marker::PhantomData};

/// A kernel's name, its parameters `P`, and what a launch must give it. It lacks only PTX to be a [`Kernel`](crate::Kernel).
pub struct Declaration<P>(pub(crate) Declared, PhantomData<fn(P)>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declared {
    pub name: String,
    /// One for each parameter, or none at all.
    pub parameters: Vec<Named>,
    pub shared: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Named {
    /// All that was written.
    pub text: String,
    pub name: String,
    /// The factors of a buffer's least length, each with whether it divides.
    length: Vec<(Factor, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Factor {
    Number(u64),
    Parameter(usize),
    Grid(usize),
}

fn name_of(text: &str) -> &str {
    text.split('[').next().unwrap_or(text).trim()
}

impl<P: Signature> Declaration<P> {
    /// The kernel of this name.
    pub fn new(name: &str) -> Self {
        Self(Declared { name: name.into(), parameters: Vec::new(), shared: 0 }, PhantomData)
    }

    /// Names each parameter, for errors and findings. A buffer may add its least length in elements, as in
    /// `"c[m * n]"`, and a shorter one is then refused before the launch.
    ///
    /// A length is made of numbers, integer parameters, `grid.x`, `grid.y` and `grid.z`, with `*` and `/`. It is worked
    /// out from left to right, and `/` rounds up.
    pub fn named(mut self, parameters: &[&str]) -> Result<Self> {
        let refuse = |problem: String| Error::new(ErrorKind::Argument, format!("in `{}`, {problem}", self.0.name));
        let mut roles = Vec::new();
        P::roles(&mut roles);
        if roles.len() != parameters.len() {
            let (given, wanted) = (counted(parameters.len(), "name"), counted(roles.len(), "parameter"));
            return Err(refuse(format!("`named` is given {given} for {wanted}"))
                .with_help("an array needs a name for each member"));
        }
        let names = Vec::from_iter(parameters.iter().map(|text| name_of(text)).zip(roles));
        let integers = names.iter().filter(|(_, role)| *role == Role::Integer).map(|(name, _)| *name);
        let help = format!(
            "write `name` or `name[length]`; a length joins numbers and these with `*` and `/`: {}",
            comma_list(integers.chain(GRID))
        );
        let read = |(index, text): (usize, &&str)| {
            Named::read(text, index, &names).map_err(|problem| refuse(format!("`{text}` {problem}")).with_help(&help))
        };
        self.0.parameters = parameters.iter().enumerate().map(read).collect::<Result<_>>()?;
        Ok(self)
    }

    /// The bytes of dynamic shared memory that it needs. A launch gets this much unless it asks for more.
    #[must_use]
    pub fn shared(mut self, bytes: u32) -> Self {
        self.0.shared = bytes;
        self
    }
}

const GRID: [&str; 3] = ["grid.x", "grid.y", "grid.z"];

impl Named {
    fn read(text: &str, index: usize, names: &[(&str, Role)]) -> Result<Self, String> {
        let ((name, role), mut length) = (names[index], Vec::new());
        if name.is_empty() || names[..index].iter().any(|(other, _)| *other == name) {
            return Err("needs a name of its own".into());
        }
        if let Some((_, rest)) = text.split_once('[') {
            let formula = rest.trim_end().strip_suffix(']').ok_or("does not end with `]`")?;
            if role != Role::Buffer {
                return Err("has a length, but is no buffer".into());
            }
            let signs = ["*"].into_iter().chain(formula.matches(['*', '/']));
            for (word, sign) in formula.split(['*', '/']).map(str::trim).zip(signs) {
                let factor = (word.parse().ok().map(Factor::Number))
                    .or_else(|| GRID.iter().position(|axis| *axis == word).map(Factor::Grid))
                    .or_else(|| names.iter().position(|known| *known == (word, Role::Integer)).map(Factor::Parameter));
                length.push((factor.ok_or_else(|| format!("has `{word}` in its length"))?, sign == "/"));
            }
        }
        Ok(Self { text: text.into(), name: name.into(), length })
    }

    /// The fewest elements that the buffer may have, given the value of each integer parameter.
    pub fn least_length(&self, integers: &[i128], grid: [u32; 3]) -> Result<u64, String> {
        self.length.iter().try_fold(u64::from(!self.length.is_empty()), |length, (factor, divides)| {
            let value = match *factor {
                Factor::Number(number) => number.into(),
                Factor::Parameter(index) => integers[index],
                Factor::Grid(axis) => grid[axis].into(),
            };
            match u64::try_from(value) {
                Ok(value) if !divides => Ok(length.saturating_mul(value)),
                Ok(value @ 1..) => Ok(length.div_ceil(value)),
                _ => Err(format!("the length in `{}` cannot be made with {value}", self.text)),
            }
        })
    }
}

impl<P> Clone for Declaration<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<P> PartialEq for Declaration<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P> fmt::Debug for Declaration<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Declaration").field(&self.0.name).finish()
    }
}
