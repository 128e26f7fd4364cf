//! Says which rules an answer's points and places follow, and what it depends on where they are not known.

use pressbox_core::plan::{
    Amount, Columns, Field, Filter, Level, Measure, Output, Part, Plan, Table,
};
use pressbox_core::rules::{Champion, TieBreaker, Title};

use super::wording::{list, some_of};
use super::{Note, Notes};
use crate::engine::{Edition, Engine, Row, Unsettled, class_of};

const AS_EARNED: &str = "These are the points that the results earned. That season was not decided by a plain table of them, so its official totals may differ.";

pub(super) fn depends_on(rule: Unsettled) -> &'static str {
    match rule {
        Unsettled::Unfinished => {
            "The archive does not hold the whole of that season or group, so it cannot say how that ended."
        }
        Unsettled::Format => {
            "That season was not decided by a plain table of its results, so its final places are not known."
        }
        Unsettled::PointsForAWin => {
            "This depends on whether a win was worth two points or three. To settle it, put `win: 2` or `win: 3` under the competition's name in rules.txt."
        }
        Unsettled::OtherPoints => {
            "That season also gave points for what a score does not show, such as shoot-outs or bonuses, so the official totals differ from these."
        }
        Unsettled::TieBreakers => {
            "This depends on what separates teams that are level on points. To settle it, put a line such as `ties: goal difference, goals` under the competition's name in rules.txt."
        }
        Unsettled::Decider => {
            "This depends on a deciding match between teams that were level on points."
        }
        Unsettled::Deduction => {
            "This depends on whether a deduction of points had been made by then."
        }
        Unsettled::Title => {
            "This depends on whether the table or the final decides the title. To settle it, put `title: table` or `title: play-offs` under the competition's name in rules.txt."
        }
        Unsettled::Tie => {
            "The archive does not show who won that tie: it lacks a leg, a replay or a shoot-out. If away goals decided it, put `level ties: away goals` under the competition's name in rules.txt."
        }
        Unsettled::RelegationPlaces => {
            "This depends on which places were relegated. To settle it, put a line such as `relegated: bottom 3` under the competition's name in rules.txt."
        }
        Unsettled::RelegationPlayOff => {
            "This depends on a relegation play-off, whose outcome is not known. To settle it, put a line such as `relegated: places 16, 17, 18` under the competition's name in rules.txt."
        }
    }
}

fn tie_words(by: TieBreaker) -> &'static str {
    match by {
        TieBreaker::GoalDifference => "goal difference",
        TieBreaker::GoalAverage => "goal average",
        TieBreaker::Goals => "goals scored",
        TieBreaker::FewestConceded => "goals conceded",
        TieBreaker::AwayGoals => "away goals",
        TieBreaker::Wins => "wins",
        TieBreaker::AwayWins => "away wins",
        TieBreaker::HeadToHead => "head-to-head points",
        TieBreaker::HeadToHeadDifference => "head-to-head goal difference",
        TieBreaker::HeadToHeadAverage => "head-to-head goal average",
        TieBreaker::HeadToHeadGoals => "head-to-head goals",
        TieBreaker::HeadToHeadAwayGoals => "head-to-head away goals",
    }
}

/// What an answer takes from the rules, from the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Use {
    Points,
    /// Points that are added up, from which some may have been deducted.
    Totals,
    /// Places in a table of several seasons or competitions together.
    Pooled,
    Places,
}

fn rules_words(editions: &[&Edition], used: Use) -> Option<String> {
    let first = editions.first()?;
    let (wins, ties) = (&first.possible.wins, &first.possible.ties);
    let is_one_win = editions
        .iter()
        .all(|edition| edition.possible.wins[0] == wins[0]);
    let win = match is_one_win {
        true => format!("{} points for a win", wins[0]),
        false => "each season's own points for a win".into(),
    };
    let order = match used {
        Use::Points | Use::Totals if is_one_win && wins[0] == 3 => return None,
        Use::Points | Use::Totals => String::new(),
        Use::Pooled => ", then goal difference and goals scored".into(),
        Use::Places
            if editions
                .iter()
                .any(|edition| edition.possible.ties[0] != ties[0]) =>
        {
            ", then each season's own tie-breakers".into()
        }
        Use::Places if ties[0].is_empty() => String::new(),
        Use::Places => format!(
            ", then {}",
            list(&ties[0].iter().map(|&by| tie_words(by)).collect::<Vec<_>>())
        ),
    };
    let is_known = |edition: &&Edition| {
        edition.rules.win.is_some() && (used != Use::Places || edition.rules.ties.is_some())
    };
    Some(match (editions, &first.competition, &first.season) {
        _ if !editions.iter().all(is_known) => format!(
            "The competition's rules are not known, so this uses the usual ones: {win}{order}."
        ),
        ([_], Some(competition), Some(season)) => {
            format!("{} rules in {season}: {win}{order}.", competition.name)
        }
        _ => format!("This uses {win}{order}."),
    })
}

fn is_total_of_points(measure: &Measure) -> bool {
    measure
        .terms()
        .contains(&&Measure::Sum(Amount::Field(Field::Points)))
}

impl Engine<'_> {
    /// What a line of a table takes together that is usually kept apart.
    fn pooled(&self, table: &Table, rows: &[Row]) -> Option<Field> {
        let keys = table.all_keys();
        let is_mixed = |&field: &Field| {
            let mut seen = rustc_hash::FxHashMap::default();
            rows.iter().any(|&row| {
                let line = || {
                    keys.iter()
                        .map(|&key| self.key(row, key).ok())
                        .collect::<Vec<_>>()
                };
                self.key(row, field)
                    .is_ok_and(|own| *seen.entry(line()).or_insert(own) != own)
            })
        };
        [Field::Competition, Field::Season]
            .into_iter()
            .filter(|&field| !keys.contains(&field) && self.may_have(class_of(field)))
            .find(is_mixed)
    }

    pub(super) fn rules_notes(&self, plan: &Plan, rows: &[Row]) -> Notes {
        let measures = match &plan.output {
            Output::Figures(measures) => measures.clone(),
            Output::Table(table) => table.measures(),
            _ => Vec::new(),
        };
        let (fields, league) = (
            plan.rows.filter.fields(),
            plan.table()
                .filter(|table| table.columns == Columns::League),
        );
        let is_of_finish = fields.contains(&Field::Finish) || fields.contains(&Field::Relegated);
        let is_points = |field: &Field| matches!(field.plain(), Field::Points | Field::Dropped);
        if plan.rows.subject.level() > Level::Side
            || !is_of_finish && !plan.output.fields().iter().any(is_points)
        {
            return Notes::default();
        }
        let (play_offs, rows): (Vec<Row>, Vec<Row>) = rows
            .iter()
            .filter(|row| row.is_shown())
            .partition(|&&row| !is_of_finish && self.is_play_off(row));
        let pooled = league.and_then(|table| self.pooled(table, &rows));
        let used = match () {
            _ if pooled.is_some() => Use::Pooled,
            _ if league.is_some() || is_of_finish => Use::Places,
            _ if measures.iter().any(is_total_of_points) => Use::Totals,
            _ => Use::Points,
        };
        let mut editions = self.editions_of(&rows);
        editions.retain(|edition| !is_of_finish || self.is_decided_by_table(edition));

        let mut notes = Notes::default();
        notes.extend(rules_words(&editions, used).map(Note::Rules));
        notes.extend(
            editions
                .iter()
                .filter(|_| used == Use::Places)
                .filter_map(|edition| ruling(edition))
                .map(Note::Rules),
        );
        // Points against one team, or at home, are no season's total.
        let is_of_seasons = plan.rows.window.is_none()
            && plan
                .rows
                .conditions()
                .flat_map(Filter::fields)
                .all(|field| {
                    field.part() == Part::Setting
                        || matches!(
                            field,
                            Field::Team
                                | Field::Whole
                                | Field::Stage
                                | Field::Round
                                | Field::Category
                        )
                });
        if used >= Use::Totals && (is_of_seasons || is_of_finish) {
            let is_reckoned_otherwise = |edition: &&Edition| {
                edition.rules.title == Some(Title::Other) && !edition.rules.has_other_points
            };
            notes.extend(
                (!is_of_finish && editions.iter().any(is_reckoned_otherwise))
                    .then(|| Note::Rules(AS_EARNED.into())),
            );
            // Of many seasons, a few lines have little to do with most deductions.
            let is_selective =
                editions.len() > 1 && league.is_some_and(|table| !table.cuts.is_empty());
            let docked = if is_of_finish || is_selective {
                Vec::new()
            } else {
                self.deduction_notes(&rows)
            };
            notes.extend(docked);
            notes.extend(
                editions
                    .iter()
                    .any(|edition| self.may_lack_deductions(edition))
                    .then_some(Note::BeforeDeductions),
            );
        }
        let is_of_a_season =
            is_of_seasons && fields.contains(&Field::Season) && !fields.contains(&Field::Date);
        let is_total = league.is_some() || measures == [Measure::sum(Field::Points)];
        notes.extend(
            (is_of_a_season
                && is_total
                && rows.iter().any(|&row| self.is_known_to_be_partial(row)))
            .then_some(Note::PartOfSeason),
        );
        let play_offs = play_offs.chunk_by(|a, b| a.block() == b.block()).count();
        notes.extend((play_offs > 0).then_some(Note::PlayOffsLeftOut(play_offs)));
        notes.extend(pooled.map(Note::Pooled));
        notes
    }

    fn deduction_notes(&self, rows: &[Row]) -> Vec<Note> {
        let (docked, has_seasons) = (self.docked(rows), self.editions_of(rows).len() > 1);
        let which = |is_applied| {
            let words: Vec<String> = docked
                .iter()
                .filter(|one| one.is_applied == is_applied)
                .map(|one| {
                    let season = if has_seasons {
                        format!(" in {}", self.label(one.side, Field::Season))
                    } else {
                        String::new()
                    };
                    format!(
                        "{} from {}{season}",
                        one.points,
                        self.label(one.side, Field::Team)
                    )
                })
                .collect();
            (!words.is_empty())
                .then(|| some_of(&words.iter().map(String::as_str).collect::<Vec<_>>()))
        };
        which(true)
            .map(Note::Deducted)
            .into_iter()
            .chain(which(false).map(Note::NotYetDeducted))
            .collect()
    }
}

/// A title that did not go to the top of the table.
fn ruling(edition: &Edition) -> Option<String> {
    let title = format!(
        "The {} {} title",
        edition.season.as_ref()?,
        edition.competition.as_ref()?.name
    );
    Some(match edition.rules.champion.as_ref()? {
        Champion::Nobody => format!("{title} stands to no team."),
        Champion::Team(names) => format!(
            "{title} went to {}, by a deciding match or a ruling.",
            names.first()?
        ),
    })
}
