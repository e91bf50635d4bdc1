//! The minus sign and the selector that a video instruction's register may have, as in `-%r1.h0`.

/// Which bytes or halves of a word an operand names, and whether it is negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Part {
    pub is_negated: bool,
    /// The bytes in each lane that the digits name; 0 with no selector.
    lane_bytes: u8,
    digit_count: u8,
    /// Read as a hexadecimal number.
    digits: u16,
}

impl Part {
    /// Splits an operand into its register and its part.
    pub fn split(operand: &str) -> (&str, Self) {
        let rest = operand.strip_prefix('-');
        let whole = Self { is_negated: rest.is_some(), ..Self::default() };
        let rest = rest.unwrap_or(operand).trim_start();
        let selected = || {
            let (register, selector) = rest.rsplit_once('.')?;
            let (letter, text) = selector.split_at_checked(1)?;
            let lane_bytes = [("b", 1), ("h", 2)].into_iter().find(|(known, _)| *known == letter)?.1;
            let is_selector = text.len() <= 4 && text.bytes().all(|digit| (b'0'..b'8').contains(&digit));
            let digits = u16::from_str_radix(text, 16).ok().filter(|_| is_selector)?;
            Some((register, Self { lane_bytes, digit_count: text.len() as u8, digits, ..whole }))
        };
        selected().unwrap_or((rest, whole))
    }

    /// The digits that go without saying in the operand at this place: the lanes of the second input follow those
    /// of the first.
    fn usual_digits(lane_bytes: u8, place: usize) -> u16 {
        match (lane_bytes, place == 2) {
            (1, false) => 0x3210,
            (1, true) => 0x7654,
            (_, false) => 0x10,
            (_, true) => 0x32,
        }
    }

    fn has_every_lane(self) -> bool {
        self.lane_bytes * self.digit_count == 4
    }

    /// The same, without a selector that goes without saying.
    pub(super) fn shortest(self, place: usize) -> Self {
        let is_usual = self.has_every_lane() && self.digits == Self::usual_digits(self.lane_bytes, place);
        if is_usual { Self { is_negated: self.is_negated, ..Self::default() } } else { self }
    }

    /// The numbers that an op's attributes may use for the parts of its result and its two inputs: a mask of each
    /// one's lanes and of its bytes, and the digits of both inputs together.
    pub(super) fn numbers(parts: [Self; 3]) -> Vec<i64> {
        let mask = |part: Self, size: u8| {
            let lanes = (0..part.digit_count).map(|index| part.digits >> (4 * index) & 7);
            lanes.fold(0, |mask, lane| mask | ((1 << size) - 1) << (lane * u16::from(size)))
        };
        let selected = parts.into_iter().filter(|part| part.lane_bytes > 0);
        let masks = selected.flat_map(|part| [mask(part, 1), mask(part, part.lane_bytes)]);
        let together =
            parts[1..].iter().find(|part| part.has_every_lane()).map(|&Self { lane_bytes, digit_count, .. }| {
                let digits = |place: usize| match parts[place].lane_bytes {
                    0 => Self::usual_digits(lane_bytes, place),
                    _ => parts[place].digits,
                };
                i64::from(digits(1)) | i64::from(digits(2)) << (4 * digit_count)
            });
        masks.chain(together).collect()
    }
}
