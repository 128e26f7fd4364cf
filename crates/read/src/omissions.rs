//! What was left out of a table's rows, so that `index` can say so.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    /// Two columns give different results.
    Clash,
    /// A cell that could change the result is not understood.
    Ending,
    /// A level match has a winner, and nothing says how.
    Decider,
    Scorers,
    /// Only a score can tell whether an own goal stands under its scorer's team.
    OwnGoal,
    HalfTime,
    Detail,
    Unplayed,
    /// A line among results that is none, such as the name of a round.
    Heading,
}

/// How many rows have each omission, and the first of them.
#[derive(Default)]
pub(super) struct Omissions(BTreeMap<Omission, (usize, String)>);

impl Omissions {
    pub(crate) fn add(&mut self, place: &dyn Fn() -> String, mut of_row: Vec<(Omission, String)>) {
        of_row.dedup_by_key(|(omission, _)| *omission);
        for (omission, what) in of_row {
            self.0
                .entry(omission)
                .or_insert_with(|| (0, format!("{}: {what}", place())))
                .0 += 1;
        }
    }

    pub(crate) fn notes(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|(omission, (count, first))| {
            let rows = if count == 1 {
                "1 row".into()
            } else {
                format!("{count} rows")
            };
            let said = match omission {
                Omission::Clash => {
                    format!("the result is unknown in {rows} whose columns disagree")
                }
                Omission::Ending => {
                    format!("the result is unknown in {rows} whose ending is not understood")
                }
                Omission::Decider => format!("how a level match was won is unknown in {rows}"),
                Omission::Scorers => format!("the scorers do not add up to the score in {rows}"),
                Omission::OwnGoal => format!(
                    "unless the score shows otherwise, an own goal counts for the team beside it in {rows}"
                ),
                Omission::HalfTime => {
                    format!("the half-time score is above the final one, and so unknown, in {rows}")
                }
                Omission::Detail => format!("a detail is unknown in {rows}"),
                Omission::Heading => format!("passed over {rows} with no result"),
                Omission::Unplayed => format!("left out {rows} as not played"),
            };
            format!("{said} ({first})")
        })
    }
}
