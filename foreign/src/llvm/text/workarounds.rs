//! Edits the text so that a stock LLVM keeps clear of its own faults. The rules say where.

use super::{
    edit::Edits,
    tokens::{Token, tokens},
};
use nvvm_analysis::description::{atomic::Ordering, ordinary::Fix};
use nvvm_model::plan::quote;

const ORDERINGS: [&str; 5] = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// An operand as it is spelt.
pub struct Operand {
    pub ty: String,
    /// Its name, or the constant.
    pub value: String,
}

impl std::fmt::Display for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.value)
    }
}

/// One number in every lane.
fn splat(ty: &str, number: &str) -> String {
    match ty.strip_suffix('>').and_then(|inside| inside.split_once(" x ")) {
        Some((_, lane)) => format!("splat ({lane} {number})"),
        None => number.into(),
    }
}

fn bits_like(ty: &str) -> String {
    ty.split_once(" x ").map_or("i1".into(), |(count, _)| format!("{count} x i1>"))
}

impl Edits<'_> {
    /// Applies a fix that changes one instruction. `operands` are in LLVM's order, and `ty` is that of its result.
    pub fn work_round(&mut self, tag: usize, fix: &Fix, operands: &[Operand], ty: &str) {
        let fresh = |index: usize| format!("%nvvm_ops.avoid.{}.{index}", self.text.statements[tag].start);
        let (first, second) = (fresh(0), fresh(1));
        match (fix, operands) {
            (Fix::Fences { ordering, assembly }, [address, value]) => {
                self.add_fences(tag, *ordering, assembly.is_none());
                if let Some((text, constraints)) = assembly {
                    let assembly = format!("asm sideeffect {}, {}", quote(text), quote(constraints));
                    self.replace(tag, format!("call {ty} {assembly}({address}, {value})"));
                }
            }
            (Fix::Clobber, _) => self.add_before(tag, "call void asm sideeffect \"\", \"~{memory}\"()"),
            (Fix::SecondUse, [value, ..]) => self.add_before(tag, &format!("call void (...) @llvm.fake.use({value})")),
            (Fix::GenericAddresses, [to, from, bytes, volatile]) => {
                for (name, address) in [(&first, to), (&second, from)] {
                    let cast = if address.ty == "ptr" { "bitcast" } else { "addrspacecast" };
                    self.add_before(tag, &format!("{name} = {cast} {address} to ptr"));
                }
                let callee = format!("@llvm.memmove.p0.p0.{}", bytes.ty);
                self.replace(tag, format!("call void {callee}(ptr {first}, ptr {second}, {bytes}, {volatile})"));
            }
            (Fix::Compare { is_signed }, [float]) => {
                let (test, limit) = if *is_signed { ("ole", "-1.0") } else { ("oge", "1.0") };
                self.replace(tag, format!("fcmp {test} {float}, {}", splat(&float.ty, limit)));
            }
            (Fix::SelectMinusOne, [integer]) => {
                self.add_before(tag, &format!("{first} = icmp ne {integer}, zeroinitializer"));
                let minus = splat(ty, "-1.0");
                self.replace(tag, format!("select {} {first}, {ty} {minus}, {ty} zeroinitializer", bits_like(ty)));
            }
            (Fix::MayWrap, _) => {
                let flag = self.statement(tag).into_iter().find(|word| word.text == "nsw");
                self.changes.extend(flag.map(|flag| (flag.start - 1..flag.end(), String::new())));
            }
            (Fix::HideCount, [_, count]) => {
                self.add_before(tag, &format!("{first} = call i64 asm \"\", \"=l,0\"({count})"));
                let words = self.statement(tag);
                let after_comma = words.iter().skip_while(|word| word.depth > 0 || word.text != ",").nth(1);
                self.changes.extend(after_comma.map(|old| (old.span(), first)));
            }
            _ => {}
        }
    }

    /// The name that an instruction gives its operand with this index. LLVM may print another number for it.
    pub fn local_name(&self, tag: usize, index: usize) -> Option<String> {
        let words = self.statement(tag);
        let callee = words.iter().position(|word| word.text.starts_with("@llvm."));
        let (words, depth) = (&words[callee.unwrap_or(0)..], usize::from(callee.is_some()));
        let operand = words.split(|word| word.depth == depth && word.text == ",").nth(index)?;
        operand.iter().rfind(|word| word.depth == depth && word.text.starts_with('%')).map(|name| name.text.into())
    }

    fn add_fences(&mut self, tag: usize, ordering: Ordering, stays: bool) {
        let words = self.statement(tag);
        let scope = words.iter().position(|word| word.text == "syncscope").and_then(|at| words.get(at + 2));
        let scope = scope.map(|name| format!("syncscope({}) ", name.text)).unwrap_or_default();
        let [before, after] = ordering.fences().map(|fence| fence.map(|fence| format!("fence {scope}{fence}")));
        before.into_iter().for_each(|fence| self.add_before(tag, &fence));
        after.into_iter().for_each(|fence| self.add_after(tag, &fence));
        let old = words.iter().find(|word| stays && ORDERINGS.contains(&word.text));
        self.changes.extend(old.map(|old| (old.span(), "monotonic".into())));
    }

    /// Keeps the name of its result, and its place in the source.
    fn replace(&mut self, tag: usize, instruction: String) {
        let (words, whole) = (self.statement(tag), &self.text.statements[tag]);
        let start = if words.get(1).is_some_and(|word| word.text == "=") { words[2].start } else { whole.start };
        let place = words.windows(2).find(|pair| pair[0].text == "!dbg" && pair[1].text != "!DILocation");
        let place = place.map(|pair| format!(", !dbg {}", pair[1].text)).unwrap_or_default();
        self.changes.push((start..whole.end, instruction + &place));
    }

    /// Makes every function use the variable `kept` in place of `old`, and aligns it to at least `alignment` bytes.
    pub fn merge_variables(&mut self, old: &str, kept: &str, alignment: u32) {
        let text = self.text;
        let names =
            |word: &Token, name: &str| word.text.strip_prefix('@').is_some_and(|own| own.trim_matches('"') == name);
        let uses = text.statements.iter().flat_map(|statement| text.tokens(statement)).filter(|word| names(word, old));
        self.changes.extend(uses.map(|word| (word.span(), format!("@{}", quote(kept)))));
        let Some(start) = text.definition(kept) else { return };
        let end = text.source[start..].find('\n').map_or(text.source.len(), |length| start + length);
        let words = Vec::from_iter(tokens(&text.source, start..end));
        let stated = words.windows(2).find(|pair| pair[0].text == "align").map(|pair| pair[1].span());
        let last = words.last().map_or(end, |word| word.end());
        let change = stated.map_or((last..last, format!(", align {alignment}")), |span| (span, alignment.to_string()));
        if !self.changes.contains(&change) {
            self.changes.push(change);
        }
    }
}
