//! The `status` and `check` commands, which report on an archive.

use std::fmt;
use std::io::Write;

use pressbox_archive as archive;
use pressbox_core::article::Made;
use pressbox_core::model::Keyword;
use pressbox_core::plan::{Field, Filter};
use pressbox_index::{Partition, Snapshot};
use pressbox_query::Lexicon;
use pressbox_search::answer::wording::counted;
use pressbox_search::engine::Engine;
use pressbox_show::sheet;
use serde_json::{Value, json};

use super::args::Common;
use super::error::Result;
use super::progress::Bar;
use super::{Status, warn, write_result};

/// How much an archive holds.
pub(super) struct Holdings {
    pub matches: usize,
    pub events: usize,
}

impl Holdings {
    pub(super) fn of(snapshot: &Snapshot) -> Holdings {
        Holdings {
            matches: snapshot.count_matches(),
            events: snapshot.count_events(),
        }
    }
}

impl fmt::Display for Holdings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "The archive holds {} and {}.",
            counted(self.matches as i64, "match"),
            counted(self.events as i64, "event")
        )
    }
}

/// How many reports came to each outcome. Copies count once.
pub(super) struct Outcomes([usize; Made::ALL.len()]);

impl Outcomes {
    pub(super) fn of(snapshot: &Snapshot) -> Outcomes {
        let mut counts = [0; Made::ALL.len()];
        (snapshot.made().into_values()).for_each(|made| counts[made as usize] += 1);
        Outcomes(counts)
    }

    fn each(&self) -> impl Iterator<Item = (Made, usize, String)> {
        let counted = Made::ALL.iter().zip(self.0);
        counted.map(|(&made, count)| (made, count, format!("of:reports made:{made}")))
    }

    fn total(&self) -> usize {
        self.0.iter().sum()
    }

    pub(super) fn json(&self) -> Value {
        let entry = |(made, count, query): (Made, _, _)| {
            (made.word(), json!({"reports": count, "query": query}))
        };
        Value::from_iter(self.each().map(entry))
    }

    pub(super) fn remedy(&self) -> Option<String> {
        let is_wanting = |(made, count, _): (Made, usize, String)| {
            matches!(made, Made::Undated | Made::NoMatch) && count > 0
        };
        let remedy = "`pressbox correct` gives a report the date or the teams that it lacks.";
        self.each().any(is_wanting).then(|| remedy.into())
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let digits = self.0.iter().max().map_or(0, |most| most.to_string().len());
        let line = |(made, count, query): (Made, usize, String)| {
            let outcome = made.outcome();
            (count > 0)
                .then(|| format!("  {count:>digits$} made {outcome:21}  pressbox search {query}"))
        };
        let heading = format!("Of its {}:", counted(self.total() as i64, "report"));
        let heading = (self.total() > 0).then_some(heading);
        heading
            .into_iter()
            .chain(self.each().filter_map(line))
            .collect()
    }
}

pub(super) fn status(common: &Common, out: &mut dyn Write) -> Result<Status> {
    let (mut result, outcomes) = archive::reading(&common.index, &Bar::default(), |snapshot| {
        let engine = Engine::new(snapshot);
        let values = |field| engine.values(field, &Filter::ALL);
        let (Holdings { matches, events }, dates) = (Holdings::of(snapshot), values(Field::Date));
        let outcomes = Outcomes::of(snapshot);
        let result = json!({
            "format": archive::format_of(&common.index)?, "files": snapshot.stamp.files, "matches": matches, "events": events,
            "teams": values(Field::Team).len(), "passages": snapshot.count(Partition::Passages),
            "first_date": dates.first(), "last_date": dates.last(), "competitions": values(Field::Competition),
        });
        Result::Ok((result, outcomes))
    })?;
    let line = |(name, value): (&String, &Value)| {
        let names: Vec<&str> = value
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect();
        let value = if value.is_array() {
            pressbox_search::answer::wording::some_of(&names)
        } else {
            sheet::cell(value).into()
        };
        (!value.is_empty()).then(|| format!("{:13} {value}", name.replace('_', " ")))
    };
    let lines: Vec<String> = result
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(line)
        .chain(outcomes.lines())
        .collect();
    (result["reports"], result["made"]) = (outcomes.total().into(), outcomes.json());
    write_result(common, &result, &lines, out).map(|()| Status::Answered)
}

pub(super) fn check(common: &Common, out: &mut dyn Write) -> Result<Status> {
    let faults = archive::check(&common.index, &Bar::default())?;
    let lines = if faults.is_empty() {
        vec!["The archive is whole.".into()]
    } else {
        Vec::new()
    };
    faults.iter().for_each(|fault| warn(fault));
    write_result(
        common,
        &json!({"whole": faults.is_empty(), "faults": faults}),
        &lines,
        out,
    )?;
    Ok(if faults.is_empty() {
        Status::Answered
    } else {
        Status::Failed
    })
}
