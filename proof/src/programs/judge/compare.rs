//! Compares what each lane did in the source with what it did in the PTX.

use super::{
    fault::{Fault, FaultKind},
    lane::{Event, Lane},
    source::Site,
};
use nvvm_model::EffectSet;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The lanes that run one convergent op together in the source.
struct Meeting<'a> {
    name: &'a str,
    site: &'a Site,
    /// One bit for each lane.
    lanes: u32,
    /// The copy in the PTX that they run.
    copy: u64,
}

/// `runs` holds each lane after the source, and after the PTX.
pub fn compare(runs: &[(Lane, Lane)], sites: &HashMap<u64, Site>) -> Result<(), Fault> {
    let mut meetings: BTreeMap<u64, Meeting> = BTreeMap::new();
    for (source, ptx) in runs {
        let lane = source.number;
        let in_lane = |fault: Fault| fault.kind.because(format!("in lane {lane}, {}", fault.message));
        for (meant, done) in pair_effects(source, ptx).map_err(in_lane)? {
            let Some(site) = sites.get(&meant.context).filter(|_| gathers_lanes(meant)) else { continue };
            let first = Meeting { name: meant.name, site, lanes: 0, copy: done.place };
            let meeting = meetings.entry(meant.place).or_insert(first);
            if meeting.copy != done.place {
                return Err(split(meant.name, meeting.lanes.trailing_zeros(), lane));
            }
            meeting.lanes |= 1 << lane;
        }
        check_reads(source, ptx).map_err(in_lane)?;
        if !source.exited && source.cells != ptx.cells {
            return Err(in_lane(FaultKind::Values.because("memory ends up with other contents")));
        }
    }
    check_whole_warp(runs)?;
    check_apart(&meetings)
}

/// Lanes that exit never meet again, so it is no matter which copy of the exit they run.
fn gathers_lanes(event: &Event) -> bool {
    event.effects.is_convergent() && !event.effects.contains(EffectSet::EXITS)
}

fn split(name: &str, one: u32, other: u32) -> Fault {
    FaultKind::Split.because(format!("lanes {one} and {other} meet at `{name}` in the source, but not in the PTX"))
}

/// Pairs up the events that must happen. They may change places only where they do not conflict.
fn pair_effects<'e, 'a>(source: &'e Lane<'a>, ptx: &'e Lane<'a>) -> Result<Vec<(&'e Event<'a>, &'e Event<'a>)>, Fault> {
    let needed = |lane: &'e Lane<'a>| lane.events.iter().filter(|event| !event.effects.is_removable());
    let mut unpaired: std::collections::VecDeque<&Event> = needed(ptx).collect();
    let mut pairs = Vec::new();
    for meant in needed(source) {
        let stops = |done: &&Event| done.name == meant.name || done.effects.conflicts_with(meant.effects);
        let found = unpaired.iter().position(stops).and_then(|at| unpaired.remove(at));
        let name = meant.name;
        match found {
            None => return Err(FaultKind::Effects.because(format!("`{name}` is missing"))),
            Some(done) if done.name != name => {
                return Err(FaultKind::Effects.because(format!("`{}` runs where `{name}` should", done.name)));
            }
            Some(done) if done.given != meant.given => {
                return Err(FaultKind::Values.because(format!("`{name}` gets other operands, or reads other state")));
            }
            Some(done) => pairs.push((meant, done)),
        }
    }
    match unpaired.front() {
        Some(extra) => Err(FaultKind::Effects.because(format!("`{}` runs once too often", extra.name))),
        None => Ok(pairs),
    }
}

/// An op that changes nothing may be merged or dropped, but must not run where the source has no such run.
fn check_reads(source: &Lane, ptx: &Lane) -> Result<(), Fault> {
    let meant: HashSet<u64> = source.events.iter().map(|event| event.given).collect();
    match ptx.events.iter().find(|done| !meant.contains(&done.given)) {
        Some(done) => Err(FaultKind::Effects.because(format!("`{}` runs where the source skips it", done.name))),
        None => Ok(()),
    }
}

/// In the source, only whole warps run a convergent op that may be merged or dropped. So whichever
/// uses are left, every lane must run the same ones.
fn check_whole_warp(runs: &[(Lane, Lane)]) -> Result<(), Fault> {
    fn shared<'a>(lane: &Lane<'a>) -> Vec<(&'a str, u64)> {
        let events = lane.events.iter().filter(|event| gathers_lanes(event) && event.effects.is_removable());
        events.map(|event| (event.name, event.place)).collect()
    }
    for pair in runs.windows(2) {
        let (one, other) = (shared(&pair[0].1), shared(&pair[1].1));
        let differs = (0..one.len().max(other.len())).find(|at| one.get(*at) != other.get(*at));
        if let Some((name, _)) = differs.and_then(|at| one.get(at).or(other.get(at))) {
            return Err(split(name, pair[0].1.number, pair[1].1.number));
        }
    }
    Ok(())
}

/// Two statements may share a copy, as the arms of a uniform branch can, unless some lanes run one
/// while others run the other.
fn check_apart(meetings: &BTreeMap<u64, Meeting>) -> Result<(), Fault> {
    let mut by_copy: BTreeMap<u64, Vec<&Meeting>> = BTreeMap::new();
    meetings.values().for_each(|meeting| by_copy.entry(meeting.copy).or_default().push(meeting));
    for sharing in by_copy.values() {
        for (index, one) in sharing.iter().enumerate() {
            let at_once = |other: &&&Meeting| {
                let rounds = one.site.rounds.iter().zip(&other.site.rounds);
                let mut common_loops = rounds.take_while(|(one, other)| one.0 == other.0);
                let is_another = one.site.statement != other.site.statement && one.lanes & other.lanes == 0;
                is_another && common_loops.all(|(one, other)| one == other)
            };
            if let Some(other) = sharing[..index].iter().find(at_once) {
                let (name, one, other) = (one.name, one.lanes.trailing_zeros(), other.lanes.trailing_zeros());
                let message =
                    format!("lanes {one} and {other} each have their own `{name}` in the source, but share one");
                return Err(FaultKind::Merged.because(message));
            }
        }
    }
    Ok(())
}
