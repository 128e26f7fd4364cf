//! Binds the pages of a live text that were saved as separate files into one report.

use std::collections::BTreeMap;

use pressbox_core::report::Report;

use crate::account::Account;
use crate::correcting::extract_corrected;
use crate::extraction::extract;

/// The accounts, with those that are pages of one text read again as one.
pub fn bind_pages(mut accounts: Vec<Account>) -> Vec<Account> {
    let feed = |account: &Account| {
        let feed = account
            .pages
            .as_deref()
            .map(|(pages, _)| pages.feed.clone());
        feed.filter(|feed| !feed.is_empty())
    };
    let mut texts: BTreeMap<_, Vec<Account>> = BTreeMap::new();
    for page in accounts.extract_if(.., |account| feed(account).is_some()) {
        texts.entry(feed(&page)).or_default().push(page);
    }
    for mut parts in texts.into_values() {
        parts.sort_by(|a, b| (a.digest, &a.origin).cmp(&(b.digest, &b.origin)));
        match bind(&parts) {
            Some(whole) => accounts.push(whole),
            None => accounts.append(&mut parts),
        }
    }
    accounts
}

fn bind(parts: &[Account]) -> Option<Account> {
    let (first, rest) = parts.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let (mut pages, supplied) = *first.pages.clone()?;
    for (more, _) in rest.iter().filter_map(|part| part.pages.as_deref()) {
        pages.total = pages.total.max(more.total);
        pages.held.extend(more.held.iter().cloned());
    }
    let mut report = Report {
        origin: first.origin.clone(),
        commentary: pages.lines(),
        pages: Some(pages).filter(|pages| !pages.is_whole()),
        supplied,
        ..Report::default()
    };
    report.fixture.date = parts.iter().filter_map(|part| part.fixture.date).min();

    let accounts = match parts.iter().find_map(|part| part.correction.as_deref()) {
        Some(correction) => extract_corrected(&report, correction),
        None => extract(&report),
    };
    let mut whole = accounts.ok()?.into_iter().next()?;
    whole.other_origins = rest.iter().map(|part| part.origin.clone()).collect();
    let events = whole
        .scoresheets
        .iter_mut()
        .flat_map(|scoresheet| &mut scoresheet.events);
    for evidence in events.flat_map(|event| &mut event.evidence) {
        let has_it = |part: &Account| {
            let held = part
                .pages
                .as_deref()
                .into_iter()
                .flat_map(|(pages, _)| &pages.held);
            held.flat_map(|(_, lines)| lines)
                .any(|line| line.text.trim() == evidence.quote)
        };
        evidence.report = parts.iter().position(has_it).unwrap_or_default() as u32;
    }
    Some(whole)
}
