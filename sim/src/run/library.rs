//! The functions that the driver gives to kernels.

use super::{
    Turn,
    call::{Value, number},
};
use crate::{finding::Kind, lanes, state::Flow};
use fish_printf::{Arg, ToArg, printf_c_locale};
use nvvm_model::does::{LANES, Lanes, Window, sign_extend};

/// As on a GPU, unless the host asks for more.
const HEAP_BYTES: usize = 8 << 20;
/// Of all that a launch prints. The rest is dropped, as on a GPU.
const MAX_PRINTED: usize = 16 << 20;
/// Of one string, and of one conversion's width or precision.
const MAX_TEXT: u64 = 1 << 16;

impl Turn<'_, '_> {
    pub(super) fn call_library(&mut self, name: &str, arguments: &[Value]) -> Flow<Lanes> {
        let mut answers = [0; LANES];
        for lane in lanes::each(self.lanes) {
            answers[lane] = match (name, &Vec::from_iter(arguments.iter().map(|value| number(&value[lane])))[..]) {
                ("vprintf", &[format, values]) => self.print(format, values, lane)?,
                ("__assertfail", &[condition, file, line, ..]) => {
                    let message = format!(
                        "the assertion `{}` fails at {}:{line}",
                        self.text(condition, lane)?,
                        self.text(file, lane)?
                    );
                    let spot = self.spot(lane);
                    return Err(self.world.machine.stop(
                        Kind::Trap,
                        message,
                        "see what leads to this line",
                        &[(spot, "fails it")],
                    ));
                }
                ("malloc", &[bytes]) => self.allocate(bytes),
                ("free", _) => 0,
                _ => {
                    let message = format!("`{name}` is called, but this PTX does not define it");
                    return Err(self.world.machine.give_up(
                        self.path.site,
                        message,
                        "link its definition into the module",
                    ));
                }
            };
        }
        Ok(answers)
    }

    fn allocate(&mut self, bytes: u64) -> u64 {
        let machine = &mut *self.world.machine;
        let index = machine.heap.unwrap_or_else(|| machine.add_global("the heap".into(), Vec::new(), true));
        machine.heap = Some(index);
        let heap = &mut machine.globals[index];
        let start = heap.region.bytes.len().next_multiple_of(16);
        let Some(end) = start.checked_add(bytes as usize).filter(|end| *end <= HEAP_BYTES) else { return 0 };
        heap.region.bytes.resize(end, 0);
        heap.region.mark_unwritten(if machine.options.checks { start..end } else { 0..0 });
        heap.start + start as u64
    }

    fn peek(&mut self, address: u64, size: usize, lane: usize) -> Flow<u64> {
        let at = self.locate(Window::Generic, address, size, size, lane)?;
        Ok(self.world.region(at.area).read(at.offset, size))
    }

    fn text(&mut self, address: u64, lane: usize) -> Flow<String> {
        let bytes = (0..MAX_TEXT).map(|at| self.peek(address.wrapping_add(at), 1, lane).map(|byte| byte as u8));
        let bytes: Vec<u8> = bytes.take_while(|byte| !matches!(byte, Ok(0))).collect::<Flow<_>>()?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// Gives how many values it took. Each lies at the next multiple of its size.
    fn print(&mut self, format: u64, mut values: u64, lane: usize) -> Flow<u64> {
        let (format, mut out, mut count) = (self.text(format, lane)?, String::new(), 0);
        let mut next = |turn: &mut Self, size: usize| {
            let at = values.wrapping_add(size as u64 - 1) & !(size as u64 - 1);
            (values, count) = (at.wrapping_add(size as u64), count + 1);
            turn.peek(at, size, lane)
        };
        let mut rest = &format[..];
        while let Some((before, after)) = rest.split_once('%') {
            out += before;
            let (options, tail) =
                after.split_at(after.find(|c: char| !"0123456789+-#. *hlzjt".contains(c)).unwrap_or(after.len()));
            let Some(letter) = tail.chars().next() else { break };
            rest = &tail[letter.len_utf8()..];
            let mut conversion = String::from("%");
            for option in options.chars().filter(|option| !option.is_alphabetic()) {
                conversion += &if option == '*' { (next(self, 4)? as i32).to_string() } else { option.into() };
            }
            let is_modest = conversion
                .split(|c: char| !c.is_ascii_digit())
                .all(|digits| digits.len() <= MAX_TEXT.ilog10() as usize);
            let size = if options.contains(['l', 'z', 'j', 't']) { 8 } else { 4 };
            let bits = (8 * size as u32) >> options.matches('h').count().min(2);
            let value: Arg = match letter {
                'd' | 'i' => sign_extend(next(self, size)?, bits).to_arg(),
                'u' | 'o' | 'x' | 'X' => (next(self, size)? & nvvm_model::does::mask(bits)).to_arg(),
                'p' => (next(self, 8)? as usize).to_arg(),
                'c' => char::from(next(self, 4)? as u8).to_arg(),
                's' => Arg::String(next(self, 8).and_then(|address| self.text(address, lane))?),
                _ if "fFeEgGaA".contains(letter) => f64::from_bits(next(self, 8)?).to_arg(),
                _ => {
                    out.push(letter);
                    continue;
                }
            };
            conversion.push(letter);
            if !is_modest || printf_c_locale(&mut out, &conversion[..], &mut [value]).is_err() {
                out += &conversion;
            }
        }
        let printed = &mut self.world.machine.report.printed;
        if printed.len() < MAX_PRINTED {
            *printed += &(out + rest);
        }
        Ok(count)
    }
}
