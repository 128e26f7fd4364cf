//! What a run read, and what became of the files that the archive already held.

/// What a run read.
#[derive(Debug, Default)]
pub struct Summary {
    pub files: usize,
    pub unchanged: usize,
    /// Unchanged files that were read again, with other flags.
    pub reflagged: usize,
    /// Files that kept a flag of their own, where their folder was given another.
    pub kept_flags: usize,
    pub reports: usize,
    /// Reports that make no match, and are kept as text.
    pub articles: usize,
    /// The events that those list.
    pub stray_events: usize,
    /// Line-ups that name no teams, and join the reports with their id.
    pub lineups: usize,
    pub lines: usize,
    pub lines_not_understood: usize,
    /// Files that cannot be reports, and why.
    pub skipped: Vec<(String, String)>,
    pub errors: Vec<(String, String)>,
    /// How files were read, and what of them was left out.
    pub notes: Vec<(String, String)>,
    pub changes: Vec<Change>,
}

impl Summary {
    pub(crate) fn add(&mut self, mut other: Summary) {
        self.files += other.files;
        self.unchanged += other.unchanged;
        self.reflagged += other.reflagged;
        self.kept_flags += other.kept_flags;
        self.reports += other.reports;
        self.articles += other.articles;
        self.stray_events += other.stray_events;
        self.lineups += other.lineups;
        self.lines += other.lines;
        self.lines_not_understood += other.lines_not_understood;
        self.skipped.append(&mut other.skipped);
        self.errors.append(&mut other.errors);
        self.notes.append(&mut other.notes);
    }

    /// False for one file of which every row is broken.
    pub(crate) fn is_worth_storing(&self) -> bool {
        self.reports > 0 || self.errors.is_empty()
    }

    pub(crate) fn failed(name: &str, cause: impl ToString) -> Summary {
        Summary {
            errors: vec![(name.into(), cause.to_string())],
            ..Summary::default()
        }
    }
}

/// What became of a stored file. `source` is the path that was just indexed.
#[derive(Debug, serde::Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    /// Another file came under its name, and both are in force.
    SetAside {
        source: String,
        kept_as: String,
    },
    Revised {
        source: String,
        #[serde(flatten)]
        difference: Difference,
    },
    Moved {
        source: String,
        from: String,
    },
}

/// How a file differs from its earlier self.
#[derive(Debug, Default, serde::Serialize)]
pub struct Difference {
    /// Each is a match's teams, score and date.
    pub added: Vec<String>,
    pub dropped: Vec<String>,
    /// How many other reports are no longer as they were.
    pub replaced: usize,
}
