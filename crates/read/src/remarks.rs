//! What people write beside a name, a minute or a kind of event: "(pen)", "og", "sub off".

use pressbox_core::model::{Body, Kind, Mark, Marks, Outcome, Period, When};
use pressbox_core::names::fold;
use pressbox_core::report::Listed;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remark {
    Penalty,
    OwnGoal,
    MissedPenalty,
    Shootout,
    Header,
}

impl Remark {
    pub(crate) fn named(words: &str) -> Option<Remark> {
        Some(match &*fold(words).replace(' ', "") {
            "p" | "pen" | "pk" | "penalty" | "penaltykick" => Remark::Penalty,
            "og" | "owngoal" => Remark::OwnGoal,
            "header" | "headed" => Remark::Header,
            "missedpen" | "penmissed" | "missedpenalty" | "penaltymissed" => Remark::MissedPenalty,
            "pens" | "pso" | "so" | "penalties" | "shootout" | "penaltyshootout" => {
                Remark::Shootout
            }
            _ => return None,
        })
    }

    /// Parts a cell from the remark that ends it. Outside brackets only "pen" and "og" are sure not to be names.
    pub(crate) fn split(cell: &str) -> (&str, Option<Remark>) {
        let bracketed = cell
            .strip_suffix([')', ']'])
            .and_then(|cell| cell.rsplit_once(['(', '[']));
        let bare = || {
            let is_remark = |word: &str| ["pen", "pen.", "og", "o.g.", "OG"].contains(&word);
            cell.rsplit_once(' ').filter(|(_, word)| is_remark(word))
        };
        bracketed
            .or_else(bare)
            .and_then(|(rest, words)| Some((rest.trim_end(), Some(Remark::named(words)?))))
            .unwrap_or((cell, None))
    }

    /// The same for a minute, whose place "pens" may take.
    pub(crate) fn split_minute(cell: &str) -> (&str, Option<Remark>) {
        if !cell.contains(char::is_alphabetic) {
            return (cell, None);
        }
        let at = cell
            .find(|c: char| c.is_alphabetic() || c == '(')
            .unwrap_or(0);
        Remark::named(&cell[at..]).map_or((cell, None), |remark| (cell[..at].trim(), Some(remark)))
    }

    /// Only a goal is changed by it.
    pub(crate) fn apply(self, listed: &mut Listed) {
        let event = &mut listed.event;
        if event.kind != Kind::Goal {
            return;
        }
        match self {
            Remark::Penalty => {
                event.penalty = true;
                event.marks = event.marks.union(Marks::of([Mark::Penalty]));
            }
            Remark::OwnGoal => {
                event.kind = Kind::OwnGoal;
                event.marks = event.marks.union(Marks::of([Mark::OwnGoal]));
            }
            Remark::Header => event.body = Some(Body::Head),
            Remark::MissedPenalty => {
                (event.kind, event.penalty) = (Kind::Attempt, true);
                event.outcome = event.outcome.or(Some(Outcome::Missed));
            }
            Remark::Shootout => {
                (event.kind, event.penalty) = (Kind::ShootoutKick, false);
                event.outcome = event.outcome.or(Some(Outcome::Scored));
                event.when = When {
                    period: Some(Period::Shootout),
                    ..When::default()
                };
            }
        }
    }
}

pub(super) fn tells_of_shootout(text: &str) -> bool {
    let words = fold(text);
    words.replace(' ', "").contains("shootout") || matches!(&*words, "pso" | "pens" | "penalties")
}

/// Which half of a substitution a row is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    On,
    Off,
}

impl Change {
    /// Reads "substitution-in", "Subbed off", "player_out" or just "on".
    pub(crate) fn named(words: &str) -> Option<Change> {
        let words = fold(words).replace(' ', "");
        let starts = [
            "substitution",
            "substituted",
            "substitute",
            "subbed",
            "subst",
            "sub",
            "player",
            "came",
            "went",
        ];
        let way = starts.iter().find_map(|start| words.strip_prefix(start));
        match way.unwrap_or(&words) {
            "in" | "on" => Some(Change::On),
            "out" | "off" => Some(Change::Off),
            _ => None,
        }
    }
}
