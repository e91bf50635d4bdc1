//! Shows on standard error how far a run is, and how long it has left.

use crate::console;
use nvvm_proof::{ByStage, Progress};
use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

const INTERVAL: Duration = Duration::from_secs(10);

pub struct Meter {
    start: Instant,
    last_shown: Mutex<Instant>,
    /// The cost of the whole run, of the rounds that have ended, and of each stage of the current one.
    total: usize,
    ended: usize,
    round: ByStage,
}

impl Meter {
    pub fn new(total: usize) -> Self {
        let start = Instant::now();
        Self { start, last_shown: start.into(), total, ended: 0, round: ByStage::default() }
    }

    pub fn start_round(&mut self, costs: ByStage) {
        self.ended += std::mem::replace(&mut self.round, costs).iter().sum::<usize>();
    }

    pub fn show(&self, Progress { stage, done, total }: Progress) {
        let Ok(mut last) = self.last_shown.lock() else { return };
        if done < total && last.elapsed() < INTERVAL {
            return;
        }
        *last = Instant::now();
        let earlier: usize = self.round[..stage as usize].iter().sum();
        let spent = self.ended + earlier + self.round[stage as usize] * done / total.max(1);
        let (share, seconds) = (spent.max(1) as f64 / self.total.max(1) as f64, self.start.elapsed().as_secs_f64());
        let left = match (seconds * (1.0 - share) / share).round() as u64 {
            short @ ..100 => format!("{short} s"),
            long => format!("{} min", long.div_ceil(60)),
        };
        let percent = (share * 100.0) as u32;
        console::note(format_args!(
            "[{seconds:>4.0} s] {stage}: {done} of {total}; {percent}% done, about {left} left"
        ));
    }
}
