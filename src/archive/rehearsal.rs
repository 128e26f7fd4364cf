//! Reads files as `index` would, and stores nothing.

use std::path::{Path, PathBuf};

use super::intake::{ERRORS_NAMED, copy_of};
use super::sources::{self, Source};
use super::{Folder, Tally};
use crate::extract::extract;
use crate::model::Match;
use crate::names::Aliases;
use crate::read::{self, Form, ReadOptions, Scrutiny, Unread};
use crate::reconcile::reconcile;

const MATCHES_SHOWN: usize = 3;

/// How one file would be read.
#[derive(Default)]
pub(crate) struct Rehearsal {
    pub source: String,
    pub forms: Vec<Form>,
    pub reports: usize,
    pub first_matches: Vec<Match>,
    pub skipped: Option<String>,
    pub errors: Vec<String>,
}

pub(crate) fn rehearse(
    archive: &Path,
    paths: &[PathBuf],
    options: &ReadOptions,
) -> impl Iterator<Item = Rehearsal> {
    let mut tally = Tally::default();
    let sources = sources::find(paths, Folder::open(archive).ok().as_ref(), &mut tally);
    let failed = tally.errors.into_iter().map(|(source, cause)| Rehearsal {
        source,
        errors: vec![cause],
        ..Rehearsal::default()
    });
    let skipped = tally.skipped.into_iter().map(|(source, why)| Rehearsal {
        source,
        skipped: Some(why),
        ..Rehearsal::default()
    });
    failed
        .chain(skipped)
        .chain(sources.into_iter().map(|source| one(source, options)))
}

fn one(source: Source, options: &ReadOptions) -> Rehearsal {
    let copy = source.open().and_then(copy_of);
    let (source, named) = (source.name, source.is_named);
    let mut found = Rehearsal::default();
    let forms = copy.map_err(Unread::from).and_then(|(mut bytes, ..)| {
        read::read(
            &mut bytes,
            &source,
            options,
            Scrutiny::New,
            &mut |report| match report.and_then(|report| extract(&report)) {
                Ok(accounts) => {
                    found.reports += 1;
                    if found.first_matches.len() < MATCHES_SHOWN {
                        let games = reconcile(accounts, &Aliases::default())
                            .into_iter()
                            .filter_map(|dossier| dossier.game);
                        found
                            .first_matches
                            .extend(games.take(MATCHES_SHOWN - found.first_matches.len()));
                    }
                }
                Err(cause) => found
                    .errors
                    .extend((found.errors.len() < ERRORS_NAMED).then_some(cause)),
            },
        )
    });
    match forms {
        Ok(forms) => Rehearsal {
            source,
            forms,
            ..found
        },
        Err(Unread::NotAReport(why)) if !named => Rehearsal {
            source,
            skipped: Some(why.into()),
            ..Rehearsal::default()
        },
        Err(cause) => Rehearsal {
            source,
            errors: vec![cause.to_string()],
            ..Rehearsal::default()
        },
    }
}
