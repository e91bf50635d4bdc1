//! The kinds of a primitive's parameters.

use crate::does::{Slot, Type, Window, Words};

/// The arguments of one call. Each method takes the next one, and fails if it is of another kind.
pub trait Source {
    type Error;

    fn integer(&mut self, bits: u32) -> Result<Slot, Self::Error>;
    fn pointer(&mut self) -> Result<Pointer, Self::Error>;
    fn data(&mut self) -> Result<Data, Self::Error>;
    fn number(&mut self) -> Result<u32, Self::Error>;
    fn flag(&mut self) -> Result<bool, Self::Error>;
    fn ty(&mut self) -> Result<Type, Self::Error>;
    fn word<T: Words>(&mut self) -> Result<T, Self::Error>;
    /// Takes it only if it is absent.
    fn absent(&mut self) -> bool;
    /// Puts its elements in its place, and counts them.
    fn spread(&mut self) -> usize;
}

pub trait Argument: Sized {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error>;

    fn each_slot(&mut self, _visit: &mut dyn FnMut(&mut Slot)) {}
}

/// An integer of up to so many bits that each lane holds.
#[derive(Clone, Copy, Debug)]
pub struct In<const BITS: u32>(pub Slot);

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub window: Window,
    pub address: Slot,
}

/// One or more values of one type of up to 64 bits.
#[derive(Clone, Debug)]
pub struct Data {
    pub ty: Type,
    pub slots: Vec<Slot>,
}

impl<const BITS: u32> Argument for In<BITS> {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        source.integer(BITS).map(Self)
    }

    fn each_slot(&mut self, visit: &mut dyn FnMut(&mut Slot)) {
        visit(&mut self.0);
    }
}

impl Argument for Pointer {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        source.pointer()
    }

    fn each_slot(&mut self, visit: &mut dyn FnMut(&mut Slot)) {
        visit(&mut self.address);
    }
}

impl Argument for Data {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        source.data()
    }

    fn each_slot(&mut self, visit: &mut dyn FnMut(&mut Slot)) {
        self.slots.iter_mut().for_each(visit);
    }
}

impl<T: Argument> Argument for Option<T> {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        (!source.absent()).then(|| T::read(source)).transpose()
    }

    fn each_slot(&mut self, visit: &mut dyn FnMut(&mut Slot)) {
        self.iter_mut().for_each(|inner| inner.each_slot(visit));
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        (0..source.spread()).map(|_| T::read(source)).collect()
    }

    fn each_slot(&mut self, visit: &mut dyn FnMut(&mut Slot)) {
        self.iter_mut().for_each(|inner| inner.each_slot(visit));
    }
}

impl Argument for u32 {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        source.number()
    }
}

impl Argument for bool {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        source.flag()
    }
}

impl Argument for Type {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        source.ty()
    }
}

impl<T: Words> Argument for T {
    fn read<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        source.word()
    }
}
