use nvvm_model::{Registry, Result};
use nvvm_opdefs::Source;
use nvvm_sim::{Argument, Buffer, Kernel, Kind, Launch, Options, Report};
use std::sync::OnceLock;

pub const WORDS: usize = 4096;

pub fn registry() -> &'static Registry {
    static ALL: OnceLock<Registry> = OnceLock::new();
    ALL.get_or_init(|| nvvm_opdefs::check(Source::embedded()).unwrap_or_else(|errors| panic!("{errors}")).registry())
}

/// A kernel with one buffer of zeros at `out`. `id` is the thread's index and `block` the block's, `first` holds in
/// thread 0, and `own` and `cell` are the addresses of the thread's word in the buffer and in `tile`.
pub struct Case {
    pub ptx: String,
    pub launch: Launch,
    pub options: Options,
}

pub fn kernel(threads: u32, body: &str) -> Case {
    module(threads, "", body)
}

pub fn module(threads: u32, before: &str, body: &str) -> Case {
    let ptx = format!(
        ".version 8.7\n.target sm_100a\n.address_size 64\n{before}
        .entry k(.param .u64 buffer) {{
        .reg .pred first, p, q;  .reg .b32 id, block, cell, x, y, z;  .reg .b64 out, own, at;
        .shared .align 1024 .b32 tile[1024];  .shared .b64 full;
        ld.param.u64 out, [buffer];  mov.u32 id, %tid.x;  mov.u32 block, %ctaid.x;  setp.eq.u32 first, id, 0;
        mad.wide.u32 own, id, 4, out;  mov.u32 cell, tile;  mad.lo.u32 cell, id, 4, cell;
        {body}\n}}"
    );
    whole(threads, &ptx)
}

pub fn whole(threads: u32, ptx: &str) -> Case {
    let buffers = vec![Buffer { name: "out".into(), bytes: vec![0; 4 * WORDS], is_written: true }];
    let launch = Launch {
        grid: [1; 3],
        block: [threads, 1, 1],
        cluster: None,
        shared: 0,
        buffers,
        arguments: vec![Argument::Buffer(0)],
    };
    Case { ptx: ptx.into(), launch, options: Options::default() }
}

impl Case {
    pub fn blocks(mut self, count: u32) -> Self {
        self.launch.grid[0] = count;
        self
    }

    pub fn cluster(mut self, count: u32) -> Self {
        self.launch.cluster = Some([count, 1, 1]);
        self.blocks(count)
    }

    pub fn without(mut self, text: &str) -> Self {
        self = self.replacing(text, "");
        self
    }

    pub fn replacing(mut self, old: &str, new: &str) -> Self {
        assert!(self.ptx.contains(old), "{old}");
        self.ptx = self.ptx.replacen(old, new, 1);
        self
    }

    pub fn run(&self, seed: u64) -> Result<(Report, Vec<u32>)> {
        let (mut launch, mut options) = (self.launch.clone(), self.options);
        options.seed = seed;
        let report = Kernel::decode(&self.ptx, "k", "k.ptx", registry())?.run(&mut launch, &options)?;
        Ok((
            report,
            launch.buffers[0].bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect(),
        ))
    }

    /// With each of several seeds, it has no error and the buffer starts with these words.
    #[track_caller]
    pub fn gives(&self, words: &[u32]) {
        for seed in 0..4 {
            let (report, found) = self.run(seed).unwrap();
            assert_eq!(report.errors().next().map(ToString::to_string), None);
            assert!(report.is_complete);
            assert_eq!(found[..words.len()], *words, "seed {seed}");
        }
    }

    /// With each of several seeds, it has an error of this kind. Gives the last as text.
    #[track_caller]
    pub fn finds(&self, kind: Kind) -> String {
        let one = |seed: u64| {
            let (report, _) = self.run(seed).unwrap();
            let found = report.errors().find(|finding| finding.kind == kind);
            found.unwrap_or_else(|| panic!("seed {seed} finds no {kind}: {:#?}", report.findings)).to_string()
        };
        Vec::from_iter((0..4).map(one)).remove(0)
    }

    #[track_caller]
    pub fn is_refused(&self, message: &str) -> nvvm_model::Error {
        let error = self.run(0).map(drop).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        error
    }
}
