//! Remembers work that has been done: one small file for each piece, named after all that it rests on.
//!
//! A file is written in one step and holds its own checksum, so a damaged or shared cache costs only time.

use crate::{
    console::{self, Failure},
    files,
};
use nvvm_model::support::digest;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    env, fs,
    hash::Hash,
    path::PathBuf,
    sync::Once,
    time::{Duration, SystemTime},
};

/// A record that nobody has used for so long is removed.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

const EXTENSION: &str = "proof";

/// A longer file is not one of ours.
const MAX_BYTES: u64 = 1 << 20;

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

    pub fn get<Record: DeserializeOwned + Hash>(&self, key: u64) -> Option<Record> {
        let path = self.path(key);
        fs::metadata(&path).ok().filter(|found| found.is_file() && found.len() <= MAX_BYTES)?;
        let (checksum, record): (u64, Record) = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        // If this fails, it is only forgotten sooner.
        let _ = fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        (checksum == digest((key, &record))).then_some(record)
    }

    pub fn put(&self, key: u64, record: &(impl Serialize + Hash)) {
        let text = serde_json::json!([digest((key, &record)), record]).to_string();
        if let Err(Failure::Message(why)) = files::overwrite(&self.path(key), &text) {
            self.complained.call_once(|| console::note(format_args!("note: this work is not remembered: {why}")));
        }
    }

    /// Removes the records that have long been unused.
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
