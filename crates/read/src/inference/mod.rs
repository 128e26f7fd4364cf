//! Works out a table's columns from the words of their headings and from what their cells hold.
//!
//! A column is taken only if its cells fit and its heading says nothing else.
//! Where the same cells can be read in two ways, each way is tried on the first
//! rows, and the other columns decide between them.

mod audit;
mod calendar;
mod details;
mod events;
mod goal_logs;
mod joined;
mod logs;
mod played;
mod result;
mod shape;
mod sides;

use crate::ReadOptions;
use crate::cells::whole_number;
use crate::club::Ground;
use crate::columns::{Column, Columns, RowKind, squeeze};
use crate::file_name::Subject;
use crate::headings::{Sense, Whose, senses};
use crate::outcome::ExtraTime;
use crate::survey::{Sample, is_name};
use crate::written::{Written, goals};
use crate::{dates, days, results};
use pressbox_core::model::{Category, Clock, Date, Keyword, Kind, Name};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub(super) use audit::audit;
pub(super) use shape::looks_like_results;

const SIDES: [[Whose; 2]; 3] = [
    [Whose::Home, Whose::Away],
    [Whose::Home, Whose::A],
    [Whose::A, Whose::B],
];
const FOR_AND_AGAINST: [[Whose; 2]; 2] = [[Whose::For, Whose::Against], [Whose::For, Whose::A]];
const TEAMS: [Column; 2] = [Column::Home, Column::Away];
const GOALS: [Column; 2] = [Column::HomeScore, Column::AwayScore];
const MOST_GOALS: u8 = 40;
const MOST_TEAM_COLUMNS: usize = 12;

/// What only a table as a whole shows.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    /// The rows are a table's, and not records.
    pub is_table: bool,
    /// No layout vouches for the columns, so they check each other.
    pub is_checked: bool,
    /// The club whose matches these are.
    pub club: Option<Name>,
    /// By id, where the teams are given so.
    pub team_names: BTreeMap<String, String>,
    /// Those that stand beside each team's name, and are no part of it.
    pub country_codes: Vec<String>,
    /// What the name of the file or the sheet says.
    pub category: Option<Category>,
    pub subject: Subject,
    pub is_home_unknown: bool,
    /// The field that has `@` for the club's away matches.
    pub marks_away: Option<Column>,
    pub grounds: Option<logs::Letters>,
    pub verdicts: Option<logs::Letters>,
    /// Each row is a match and no more, so one that is dated ahead is still to be played.
    pub is_fixtures: bool,
    /// Those rows have scores, so one without is not played either.
    pub is_results: bool,
    /// Its teams were worked out, and nothing shows that they played.
    pub lacks_results: bool,
    /// The score beside each event is the match's, and not the one at that time.
    pub is_score_final: bool,
    /// Each row is one of the club's goals.
    pub is_goal_log: bool,
    /// Its matches had other goals too, and nothing gives their scores.
    pub lists_some_goals: bool,
    /// The kind of event that a row is, where no column says and none need name a player.
    pub kind_of_rows: Option<Kind>,
    /// Only the score after each goal shows whose it was.
    pub is_team_by_score: bool,
    /// The table's own words for a match that is still to come.
    pub idle_statuses: Vec<String>,
    pub extra_time: ExtraTime,
    /// Matches without extra time have figures for it too.
    pub pads_extra_time: bool,
    /// How it was read, and what was not.
    pub notes: Vec<String>,
    /// Two readings fit, and the user must choose.
    pub question: Option<String>,
}

pub(super) fn is_score(cell: &str) -> bool {
    let score = Written::read(cell).and_then(|written| written.score);
    // `1,5` is a decimal, and `12:07` a time.
    let after = cell.split_once(':').map_or(0, |(_, after)| {
        after.bytes().take_while(u8::is_ascii_digit).count()
    });
    score.is_some_and(|score| score.iter().all(|&goals| goals < MOST_GOALS))
        && after < 2
        && (!cell.contains(',') || cell.contains(['[', '-', ':', '–']))
}

pub(super) fn is_date(cell: &str) -> bool {
    (days::read(cell).is_some() || dates::serial(cell).is_some())
        && !is_score(cell)
        && !cell.starts_with(['[', '{'])
}

pub(super) fn is_fixture(cell: &str) -> bool {
    is_name(cell)
        && !is_score(cell)
        && Date::read(cell).is_none()
        && results::fixture(cell).is_some()
}

/// "Time" heads a team in Portuguese, and a kick-off such as `3pm` in English.
fn is_time_of_day(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.chars().filter(|c| c.is_alphabetic()).count() < 4
}

pub(super) fn is_tally(cell: &str) -> bool {
    cell == "-1" || goals(cell).is_some_and(|(goals, _)| goals < MOST_GOALS)
}

/// Gives `columns` whatever the usual names, the layout and `--map` have left open.
pub(super) fn infer(sample: &Sample, columns: &mut Columns, options: &ReadOptions) {
    let before = columns.clone();
    let mut table = Inference {
        sample,
        senses: senses(&sample.headings),
        columns,
        options,
    };
    table.columns.reading.is_table = true;
    table.columns.reading.is_checked = table.columns.layout.is_none_or(|layout| layout.is_open);
    if table.columns.reading.is_checked {
        table.doubt_commentary();
        table.doubt_events();
        table.find_timed_scorers();
        table.find_people();
        table.find_teams();
        table.find_teams_of_events();
        table.find_country_codes();
        table.find_commentary();
        table.find_events();
        table.find_details_of_events();
        table.find_side_in_label();
        table.find_details();
        table.find_parts_of_date();
        table.find_match_id();
        if !table.find_goal_log() {
            table.find_opponents_of_events();
            if table.columns.row_kind() == RowKind::Report && table.columns.names_teams() {
                table.find_result();
                table.find_goals_in_names();
                table.find_score_in_fixture();
            }
        }
    }
    if table.columns.row_kind() == RowKind::Event && !table.columns.reading.is_goal_log {
        table.find_teams_by_score();
        table.settle_final_score();
        if before.row_kind() == RowKind::Report || table.has_one_scorer() {
            table.doubt_one_sided_goals();
        }
        table.doubt_sort_of_goals();
    }
    // A few words beside each score, such as "Match report", are no report.
    let is_label = |place| {
        let cells = sample.column(place);
        columns.has_scores() && cells.len() > 2 && cells.iter().all(|cell| cell.len() < 20)
    };
    let is_fixtures =
        columns.row_kind() == RowKind::Report && columns.place(Column::Text).is_none_or(is_label);
    columns.reading.is_fixtures = is_fixtures;
    // Names alone could be a list of anything, or of matches still to come.
    let has_results =
        columns.has_scores() || columns.has(Column::Winner) || columns.has(Column::Fixture);
    columns.reading.lacks_results = is_fixtures && !has_results && !before.names_teams();
    // An export says in a column of its own where its score is from, and has none only where none is known.
    columns.reading.is_results = is_fixtures
        && columns.has_scores()
        && !sample
            .headings
            .iter()
            .any(|heading| heading == "score_basis");
    let found = columns.found_since(&before, &sample.headings);
    // A column that only confirms the score is no news.
    if found.iter().any(|field| !field.starts_with("result=")) {
        columns
            .reading
            .notes
            .insert(0, format!("read with {}", found.join(", ")));
    }
}

/// Columns that say the same of each side.
fn pairs(senses: &[Sense], sides: &[[Whose; 2]], places: &[usize]) -> Vec<[usize; 2]> {
    let of =
        |whose| (places.iter().copied()).filter(move |&place| senses[place].whose == Some(whose));
    (sides.iter())
        .flat_map(|&[first, second]| of(first).zip(of(second)).map(<[usize; 2]>::from))
        .collect()
}

/// Whether a heading's dates are those of the row itself or of a person, and not the match's.
fn is_of_the_record(heading: &str) -> bool {
    let heading = squeeze(heading);
    ["updat", "creat", "scrap", "birth", "modif", "dob"]
        .iter()
        .any(|word| heading.contains(word))
}

struct Inference<'a> {
    sample: &'a Sample,
    senses: Vec<Sense>,
    columns: &'a mut Columns,
    options: &'a ReadOptions,
}

impl Inference<'_> {
    /// The unused columns that fit, by place and sense.
    fn free(&self, fits: impl Fn(usize, Sense) -> bool) -> Vec<usize> {
        let mut places = self.columns.unused();
        places.retain(|&place| fits(place, self.senses[place]));
        places
    }

    /// Gives a field that has no column the first that fits. One with cells goes before an empty one.
    fn find(&mut self, column: Column, fits: impl Fn(usize, Sense) -> bool) -> bool {
        if self.columns.is_open(column) {
            let places = self.free(fits).into_iter();
            self.columns.set(
                column,
                places.min_by_key(|&place| self.sample.is_empty(place)),
            );
        }
        self.columns.has(column)
    }

    /// Takes a field from the column that its usual name gave it, if the cells say otherwise.
    fn doubt(&mut self, column: Column, is_wrong: impl Fn(usize) -> bool) {
        if self
            .columns
            .place(column)
            .is_some_and(|place| place < self.columns.width && is_wrong(place))
        {
            self.columns.set(column, None);
        }
    }

    fn pairs(&self, sides: &[[Whose; 2]], places: &[usize]) -> Vec<[usize; 2]> {
        pairs(&self.senses, sides, places)
    }

    /// The likeliest first. A ground may be headed `local` and a country `host`, and neither draws on the teams' names.
    fn pairs_of_teams(&self, places: &[usize]) -> Vec<[usize; 2]> {
        let (sample, senses) = (self.sample, &self.senses);
        let places = &places[..places.len().min(MOST_TEAM_COLUMNS)];
        let of = |whose| {
            places
                .iter()
                .copied()
                .filter(move |&at| senses[at].whose == Some(whose))
        };
        let mut pairs: Vec<[usize; 2]> = (SIDES.iter())
            .flat_map(|&[first, second]| {
                of(first).flat_map(move |a| of(second).map(move |b| [a, b]))
            })
            .collect();
        pairs.sort_by_cached_key(|&[a, b]| {
            let shared = sample.distinct(a).intersection(&sample.distinct(b)).count();
            let are_alike = senses[a].topic == senses[b].topic;
            (
                !sample.are_opposed([a, b]),
                shared < 2,
                sample.has_codes(a),
                !are_alike,
                Reverse(shared),
                a.abs_diff(b),
            )
        });
        pairs
    }

    /// Finds two fields together, or neither. One that has its column already takes part.
    fn find_pair(
        &mut self,
        fields: [Column; 2],
        sides: &[[Whose; 2]],
        fits: impl Fn(usize, Sense) -> bool,
    ) -> bool {
        let had = fields.map(|field| self.columns.place(field));
        if had.iter().all(Option::is_some) {
            return true;
        }
        if !fields.iter().any(|&field| self.columns.is_open(field)) {
            return false;
        }
        let mut places = self.free(fits);
        places.extend(
            had.into_iter()
                .flatten()
                .filter(|&place| place < self.columns.width),
        );
        let mut pairs = match fields == TEAMS {
            true => self.pairs_of_teams(&places),
            false => self.pairs(sides, &places),
        };
        if fields == GOALS
            && pairs.len() > 1
            && let Some(source) = self.sample.source_of(&pairs)
        {
            pairs = vec![source];
        }
        pairs.retain(|pair| (0..2).all(|side| had[side].is_none_or(|place| place == pair[side])));
        pairs.sort_by_key(|pair| self.sample.is_empty(pair[0]));
        let Some(&pair) = pairs.first() else {
            return false;
        };
        let differs = |other: &&[usize; 2]| {
            !self.sample.is_empty(other[0])
                && other.map(|at| self.sample.column(at)) != pair.map(|at| self.sample.column(at))
        };
        if let Some(&other) = pairs.iter().find(differs).filter(|_| fields == GOALS) {
            let [one, other] =
                [pair, other].map(|pair| self.sample.flags(fields.into_iter().zip(pair)));
            self.columns.reading.question = Some(format!(
                "two pairs of columns could be the score; choose with {one} or {other}"
            ));
        }
        self.set_pair(fields, pair)
    }

    fn set_pair(&mut self, fields: [Column; 2], pair: [usize; 2]) -> bool {
        (0..2).for_each(|side| self.columns.set(fields[side], Some(pair[side])));
        fields.iter().all(|&field| self.columns.has(field))
    }

    /// Two columns under the same heading are in the order of the teams' own.
    fn find_twins(&mut self, fields: [Column; 2], fits: impl Fn(usize, Sense) -> bool) -> bool {
        let heading = |place: usize| squeeze(&self.sample.headings[place]);
        match self.free(|place, sense| sense.whose.is_none() && fits(place, sense))[..] {
            [first, second] if heading(first) == heading(second) => {
                let [home, away] = TEAMS.map(|field| self.columns.place(field));
                self.set_pair(
                    fields,
                    if home > away {
                        [second, first]
                    } else {
                        [first, second]
                    },
                )
            }
            _ => false,
        }
    }

    /// One column of sentences, with those of their minute and their match.
    fn find_commentary(&mut self) {
        let sample = self.sample;
        let is_wordy = |cell: &str| {
            cell.len() > 20 && cell.matches(' ').count() > 3 && cell.contains(['.', '!'])
        };
        let is_minute = |place: usize, sense: Sense| {
            let is_said =
                sense.topic == Some(Column::Minute) || squeeze(&sample.headings[place]) == "when";
            sample.holds(place, |cell| {
                Clock::parse(cell).is_some() && (is_said || cell.ends_with('\''))
            })
        };
        if self.columns.row_kind() != RowKind::Report || self.columns.has(Column::Text) {
            return;
        }
        let [text] = self.free(|place, sense| {
            sense.topic != Some(Column::Ending) && sample.holds(place, is_wordy)
        })[..] else {
            return;
        };
        let minute = self
            .free(is_minute)
            .first()
            .copied()
            .or(self.columns.place(Column::Minute));
        if minute.is_some()
            || !self.columns.names_teams() && sample.holds(text, |cell| cell.len() > 200)
        {
            self.columns.set(Column::Text, Some(text));
            self.columns.set(Column::Minute, minute);
            self.find(Column::MatchId, |place, _| {
                ["game", "match", "gameno", "matchno", "matchnumber"]
                    .contains(&&*squeeze(&sample.headings[place]))
            });
        }
    }

    fn find_events(&mut self) {
        let sample = self.sample;
        let has_names = |column| {
            move |place, sense: Sense| sense.is_plainly(column) && sample.holds(place, is_name)
        };
        let is_minute = |place, sense: Sense| {
            sense.is_plainly(Column::Minute)
                && sample.holds(place, |cell| Clock::parse(cell).is_some())
        };
        if self.columns.has(Column::Text)
            || !self.columns.names_teams()
            || self.columns.has(Column::Opponent)
        {
            return;
        }
        // With no minute, a row may as well be a scorer's count.
        let is_one_goal = !self.free(has_names(Column::Team)).is_empty()
            && self
                .free(|place, sense| {
                    sense.topic == Some(Column::Score) && sample.holds(place, is_tally)
                })
                .is_empty();
        if self.columns.has(Column::Minute) || !self.free(is_minute).is_empty() || is_one_goal {
            self.find(Column::Scorer, has_names(Column::Scorer));
        }
        if self.columns.row_kind() != RowKind::Event {
            return;
        }
        let is_side = |place| sample.holds(place, |cell| Ground::named(cell).is_some());
        self.doubt(Column::Team, is_side);
        if !self.find(Column::Team, |place, sense| {
            has_names(Column::Team)(place, sense) && !is_side(place)
        }) {
            self.find(Column::Side, |place, sense| {
                sense.may_be_team() && is_side(place)
            });
        }
    }

    /// A `date` may number the rounds.
    fn doubt_date(&mut self) {
        let sample = self.sample;
        let is_other =
            |cell: &str| cell.starts_with('{') || cell.len() < 3 && whole_number(cell).is_some();
        let Some(place) = self.columns.place(Column::Date) else {
            return;
        };
        if place < self.columns.width
            && sample.holds(place, is_other)
            && !self.columns.has(Column::Text)
        {
            self.columns.set(Column::Date, None);
            let note = format!(
                "`{}` holds no dates, so it is not read",
                sample.headings[place]
            );
            self.columns.reading.notes.push(note);
        }
    }

    fn find_details(&mut self) {
        let sample = self.sample;
        self.doubt_date();
        let has_dates = |place| sample.holds(place, is_date);
        let has_stamps = |place| sample.holds(place, |cell| dates::timestamp(cell).is_some());
        let is_unsaid = |place: usize, sense: Sense| {
            !sense.is_id && !sense.is_other && !is_of_the_record(&sample.headings[place])
        };
        let is_dated = |place| {
            has_dates(place)
                && (!sample.holds(place, |cell| cell.len() != 8 && cell.parse::<f64>().is_ok())
                    || sample.has_serial_weekends(place))
        };
        if !self.find(Column::Date, |place, sense| {
            sense.is_whole
                && sense.topic == Some(Column::Date)
                && (has_dates(place) || has_stamps(place) && !sense.is_id)
        }) && !self.columns.has(Column::Text)
            && let [place, ref others @ ..] =
                self.free(|place, sense| is_unsaid(place, sense) && is_dated(place))[..]
            && others
                .iter()
                .all(|&other| sample.days(other) == sample.days(place))
        {
            self.columns.set(Column::Date, Some(place));
        }
        if self.columns.has(Column::Text) || !self.columns.names_teams() {
            return;
        }
        let is_worded =
            |place| sample.holds(place, |cell| is_name(cell) && Ground::named(cell).is_none());
        for column in [
            Column::Competition,
            Column::Stage,
            Column::Venue,
            Column::Referee,
        ] {
            if !self.options.facts.contains_key(column.word()) {
                self.find(column, |place, sense| {
                    sense.is_plainly(column) && is_worded(place)
                });
            }
        }
        if !self.options.facts.contains_key("competition") {
            self.find(Column::Competition, |place, sense| {
                sense.is_whole && sense.topic == Some(Column::Competition) && is_worded(place)
            });
        }
        self.find(Column::Season, |place, sense| {
            sense.is_plainly(Column::Season) && !sample.is_empty(place)
        });
        self.find(Column::Attendance, |place, sense| {
            sense.is_plainly(Column::Attendance)
                && sample.holds(place, |cell| whole_number(cell).is_some())
        });
        for fields in Column::OF_EACH_SIDE {
            self.find_pair(fields, &SIDES, |place, sense| {
                sense.is_whole
                    && !sense.is_id
                    && sense.span.is_none()
                    && sense.topic == Some(fields[0])
                    && is_worded(place) == (fields[0] == Column::HomeManager)
            });
        }
    }
}
