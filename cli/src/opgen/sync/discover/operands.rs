//! Finds an instruction's operands. ptxas says nothing of them but "mismatch" until their kinds are right.

use super::statement::{Complaints, Operand, Statement, WIDTHS, ask, is_about_size};
use crate::{console::Outcome, sync::oracle::Oracle};

const MOST_OPERANDS: usize = 5;
/// Of the lists of operands that pass, so many are tried further.
const MOST_SHAPES: usize = 3;
const VECTOR_SIZES: [usize; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64, 96, 128];

fn is_mismatch(complaints: &Complaints) -> bool {
    complaints.iter().any(|complaint| complaint.contains("Arguments mismatch") || complaint.contains("crashed"))
}

/// The number that follows these words in a complaint.
fn number_after(complaint: &str, words: &str) -> Option<u64> {
    complaint.split_once(words)?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// The statement with the shortest lists of operands whose kinds pass, registers before immediates.
pub fn shapes(oracle: &Oracle, start: &Statement) -> Outcome<Vec<Statement>> {
    let kinds =
        WIDTHS.map(Operand::Register).into_iter().chain([Operand::Address, Operand::Handle, Operand::Immediate(1)]);
    let mut all = vec![start.clone()];
    for _ in 0..=MOST_OPERANDS {
        let mut passing = Vec::from_iter(all.iter().zip(ask(oracle, &all)?).filter(|(_, said)| !is_mismatch(said)));
        if !passing.is_empty() {
            let immediates =
                |one: &Statement| one.operands.iter().filter(|own| matches!(own, Operand::Immediate(_))).count();
            passing.sort_by_key(|(one, _)| immediates(one));
            let plainest = passing.into_iter().take(MOST_SHAPES).map(|(one, _)| with_addresses(oracle, one.clone()));
            return plainest.map(|one| mended(oracle, one?)).collect();
        }
        let longer =
            |one: &Statement, kind| Statement { operands: [&one.operands[..], &[kind]].concat(), ..one.clone() };
        all = all.iter().flat_map(|one| kinds.clone().map(move |kind| longer(one, kind))).collect();
    }
    Ok(Vec::new())
}

/// ptxas also takes a bare register for some addresses, and `[a, b]` for a number that an address follows.
fn with_addresses(oracle: &Oracle, mut statement: Statement) -> Outcome<Statement> {
    for place in (0..statement.operands.len()).rev() {
        let plainer = match statement.operands[place] {
            Operand::Handle => &[Operand::Register(32), Operand::Address][..],
            Operand::Register(_) => &[Operand::Address],
            _ => continue,
        };
        let mut changed = statement.clone();
        changed.operands.splice(place..=place, plainer.iter().copied());
        if !ask(oracle, std::slice::from_ref(&changed))?.iter().any(is_mismatch) {
            statement = changed;
        }
    }
    Ok(statement)
}

/// Follows the complaints that say what an operand should be.
fn mended(oracle: &Oracle, mut statement: Statement) -> Outcome<Statement> {
    loop {
        let mend = |complaint: &String| {
            let vector = number_after(complaint, "Vector expected for argument ");
            let value = number_after(complaint, "expected to be '");
            let mut places = statement.operands.iter().enumerate();
            match (vector, value) {
                (Some(place), _) => match places.nth(place as usize)? {
                    (place, Operand::Register(bits)) => Some((place, Operand::Vector(*bits, 1))),
                    _ => None,
                },
                (_, Some(value)) => {
                    Some((places.rfind(|(_, own)| **own == Operand::Immediate(1))?.0, Operand::Immediate(value)))
                }
                _ => None,
            }
        };
        match ask(oracle, std::slice::from_ref(&statement))?.iter().flatten().find_map(mend) {
            Some((place, new)) if statement.operands[place] != new => statement.operands[place] = new,
            _ => return Ok(statement),
        }
    }
}

/// Every way to give some of its registers another width, the fewest changes first.
fn widths(statement: &Statement) -> Vec<Statement> {
    let mut all = vec![statement.clone()];
    for (old, new) in WIDTHS.iter().flat_map(|old| WIDTHS.map(|new| (*old, new))).filter(|(old, new)| old != new) {
        let change = |operand: &Operand| match *operand {
            Operand::Register(bits) if bits == old => Operand::Register(new),
            Operand::Vector(bits, count) if bits == old => Operand::Vector(new, count),
            other => other,
        };
        let operands = Vec::from_iter(statement.operands.iter().map(change));
        all.extend((operands != statement.operands).then(|| Statement { operands, ..statement.clone() }));
    }
    all
}

/// Those of the statements that ptxas accepts once their registers have the right widths and counts.
pub fn fitted(oracle: &Oracle, statements: &[Statement]) -> Outcome<Vec<Statement>> {
    let tries = Vec::from_iter(statements.iter().map(widths));
    let mut said = ask(oracle, &tries.concat())?.into_iter();
    let passing = tries.into_iter().filter_map(|tries| {
        let judged = Vec::from_iter(tries.into_iter().zip(said.by_ref()));
        judged.into_iter().find(|(_, said)| said.iter().all(|complaint| is_about_size(complaint))).map(|(one, _)| one)
    });
    let mut rows = Vec::from_iter(passing);
    let sized = |row: &Statement, count: usize| {
        let resize =
            |own: &Operand| if let Operand::Vector(bits, _) = own { Operand::Vector(*bits, count) } else { *own };
        Statement { operands: row.operands.iter().map(resize).collect(), ..row.clone() }
    };
    if rows.iter().flat_map(|row| &row.operands).any(|operand| matches!(operand, Operand::Vector(..))) {
        // ptxas names each vector whose size is wrong, so all of them can be tried at once.
        let tries = Vec::from_iter(rows.iter().flat_map(|row| VECTOR_SIZES.map(|count| sized(row, count))));
        for (row, said) in rows.iter_mut().zip(ask(oracle, &tries)?.chunks(VECTOR_SIZES.len())) {
            for (place, operand) in row.operands.iter_mut().enumerate() {
                let is_right =
                    |said: &Complaints| !said.iter().any(|one| number_after(one, "Argument ") == Some(place as u64));
                if let (Operand::Vector(_, count), Some(right)) = (operand, said.iter().position(is_right)) {
                    *count = VECTOR_SIZES[right];
                }
            }
        }
    }
    let said = ask(oracle, &rows)?;
    Ok(rows.into_iter().zip(said).filter(|(_, said)| said.is_empty()).map(|(row, _)| row).collect())
}

/// Whether each operand is written. ptxas refuses a constant for a result, and `_` in a vector that is read.
pub fn results(oracle: &Oracle, statement: &Statement) -> Outcome<Vec<bool>> {
    let is_vector = |operand: &Operand| matches!(operand, Operand::Vector(..));
    let spoilt = |(place, operand): (usize, &Operand)| {
        if !is_vector(operand) {
            return statement.with_operand(place, Operand::Immediate(1)).to_string();
        }
        let (mut text, earlier) =
            (statement.to_string(), statement.operands[..place].iter().filter(|own| is_vector(own)));
        text.insert_str(text.match_indices('{').nth(earlier.count()).map_or(0, |(at, _)| at + 1), "_, ");
        text
    };
    let said = oracle.complaints(&Vec::from_iter(statement.operands.iter().enumerate().map(spoilt)))?;
    let is_result = |(operand, said): (&Operand, Complaints)| {
        let says = |words: &str| said.iter().any(|complaint| complaint.contains(words));
        if is_vector(operand) { !says("as a source") } else { says("Result register") }
    };
    Ok(statement.operands.iter().zip(said).map(is_result).collect())
}
