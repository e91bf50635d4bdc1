//! Remembers the ops that have been proved: one small file for each, named after all that its proof rests on.
//!
//! A file is written in one step and holds its own checksum, so a damaged or shared cache costs only time.

use crate::{
    console::{self, Failure},
    files,
};
use nvvm_model::support::digest;
use nvvm_proof::{ByStage, Tried};
use std::{
    collections::BTreeSet,
    env, fs,
    path::PathBuf,
    sync::Once,
    time::{Duration, SystemTime},
};

/// A proof that nobody has used for so long is removed.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

const EXTENSION: &str = "proof";

/// A longer file is not one of ours.
const MAX_BYTES: u64 = 1 << 16;

type Record = (ByStage, BTreeSet<String>, Option<(usize, usize)>);

pub struct Cache {
    folder: PathBuf,
    complained: Once,
}

impl Cache {
    /// The user's cache; `None` if there is no home for it.
    pub fn open() -> Option<Self> {
        let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let folder = named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("nvvm-opgen");
        Some(Self { folder, complained: Once::new() })
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.{EXTENSION}"))
    }

    pub fn get(&self, key: u64) -> Option<Tried> {
        let path = self.path(key);
        fs::metadata(&path).ok().filter(|found| found.is_file() && found.len() <= MAX_BYTES)?;
        let (checksum, record): (u64, Record) = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        // If this fails, the proof is only forgotten sooner.
        let _ = fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        let is_whole = checksum == digest((key, &record));
        let (cases, unassembled, thinned) = record;
        is_whole.then_some(Tried { cases, unassembled, thinned })
    }

    pub fn put(&self, key: u64, tried: &Tried) {
        let record: Record = (tried.cases, tried.unassembled.clone(), tried.thinned);
        let text = serde_json::json!([digest((key, &record)), record]).to_string();
        if let Err(Failure::Message(why)) = files::overwrite(&self.path(key), &text) {
            self.complained.call_once(|| console::note(format_args!("note: these proofs are not remembered: {why}")));
        }
    }

    /// Removes the proofs that have long been unused.
    pub fn tidy(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
            if age > Some(KEPT_FOR) && entry.path().extension().is_some_and(|own| own == EXTENSION) {
                // Another run may have removed it first.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
