//! Rows with a minute and a person, where no heading says what happened or in which match.

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::{Clock, Kind, Listing, Score};
use pressbox_core::names::teams;

use super::{Inference, is_tally};
use crate::cells::{Cells, minute};
use crate::club::{Ground, with_words_parted};
use crate::columns::{Column, RowKind, squeeze};
use crate::file_name::Subject;
use crate::headings::{Span, Whose, numbers_match, speaks_of_goals};
use crate::kinds::kind_named;
use crate::remarks::Change;
use crate::rows::scoring_side;
use crate::survey::Sample;
use crate::written::Written;

const ONE_SIDED: &str = "it lists only one side's goals, which give no score; give each row its `home`, `away` and final `score`";

impl Sample {
    /// Times spread through a match. Minutes played are mostly 90, and a round or an age stays low.
    fn has_minutes(&self, place: usize) -> bool {
        let cells = self.column(place);
        let minutes: Vec<u8> = cells
            .iter()
            .filter_map(|cell| Some(minute(cell)?.minute))
            .collect();
        self.holds(place, |cell| !cell.contains(':') && minute(cell).is_some())
            && minutes.iter().filter(|&&minute| minute == 90).count() * 3 <= minutes.len()
            && minutes.iter().any(|&minute| minute > 45)
    }

    /// Scores that could each follow a goal: none is 0-0, and some are a match's first.
    fn has_running_scores(&self, place: usize) -> bool {
        let totals = || {
            self.column(place)
                .into_iter()
                .filter_map(|cell| Some(total(Written::read(cell)?.score?)))
        };
        self.has_scores(place)
            && totals().all(|goals| goals > 0)
            && totals().filter(|&goals| goals == 1).count() * 5 >= totals().count()
    }
}

fn heads_cards(squeezed: &str) -> bool {
    ["card", "tarjeta", "cart", "karte"]
        .iter()
        .any(|word| squeezed.starts_with(word))
}

fn numbers_goals(heading: &str) -> bool {
    ["goalnumber", "goalno", "goalnr", "goalid"].contains(&&*squeeze(heading))
}

pub(super) fn total([home, away]: Score) -> usize {
    usize::from(home) + usize::from(away)
}

/// What tells a row's match from the others.
pub(super) fn match_of(cells: &Cells) -> ([Option<String>; 4], [String; 2]) {
    let keys = [Column::MatchId, Column::Date, Column::Home, Column::Away];
    (
        keys.map(|column| cells.get(column).map(String::from)),
        cells.meeting(),
    )
}

impl Inference<'_> {
    /// They are events of the kinds that some column names, or else goals, if anything speaks of those.
    pub(super) fn find_people(&mut self) {
        let sample = self.sample;
        if self.columns.row_kind() != RowKind::Report || self.columns.has(Column::Text) {
            return;
        }
        let minute = self.minutes();
        let is_found = match minute {
            Some(minute) => self.find_timed_events(minute),
            None => self.find_untimed_events(),
        };
        if !is_found {
            return;
        }
        self.columns.set(Column::Minute, minute);
        self.find(Column::Assist, |place, sense| {
            let heading = squeeze(&sample.headings[place]);
            (sense.is_plainly(Column::Assist) || heading == "playerassist")
                && sample.has_names(place)
        });
    }

    fn minutes(&self) -> Option<usize> {
        let sample = self.sample;
        let mut headed = self.free(|_, sense| sense.is_plainly(Column::Minute));
        headed.extend(self.free(|place, _| squeeze(&sample.headings[place]) == "time"));
        // A spreadsheet makes `44:00:00` of a minute, which only its heading tells from a time.
        let is_spoilt = |&place: &usize| {
            sample.holds(place, |cell| minute(cell).is_some())
                && sample
                    .column(place)
                    .iter()
                    .any(|cell| cell.ends_with(":00:00"))
        };
        let unheaded = self.free(|place, sense| {
            let cells = sample.column(place);
            let is_marked = cells.iter().any(|cell| cell.contains(['\'', '+', '’']));
            let is_spread = || {
                cells.len() > 5
                    && !cells
                        .iter()
                        .map(|cell| Clock::parse(cell).map(|clock| clock.minute))
                        .is_sorted()
            };
            (sense.topic.is_none() || is_marked && sense.topic == Some(Column::Date))
                && !sense.is_id
                && !sense.is_other
                && (is_marked || self.options.is_named_for_goals && is_spread())
        });
        let mut places = self.columns.place(Column::Minute).into_iter().chain(headed);
        let only = || {
            let mut fitting = unheaded.iter().filter(|&&place| sample.has_minutes(place));
            fitting.next().copied().filter(|_| fitting.next().is_none())
        };
        places
            .find(|place| sample.has_minutes(*place) || is_spoilt(place))
            .or_else(only)
    }

    fn find_timed_events(&mut self, minute: usize) -> bool {
        let (sample, kinds) = (self.sample, self.kind_columns());
        let tells_of_goals = |place: usize| {
            speaks_of_goals(&sample.headings[place]) && (sample.has_names(place) || place == minute)
                || sample.has_running_scores(place) && self.senses[place].span.is_none()
                || numbers_goals(&sample.headings[place])
                    && sample.column(place).len() == sample.rows.len()
        };
        let is_of_goals =
            self.options.is_named_for_goals || (0..self.senses.len()).any(tells_of_goals);
        match (self.people(), &kinds[..]) {
            (Some(person), &[kind]) => {
                self.set_pair([Column::Kind, Column::Player], [kind, person])
            }
            (Some(person), _) if is_of_goals => self.set_scorer(person),
            (Some(person), []) => self.find_substitutions() || self.find_kind_in_name(person),
            (Some(_), _) => self.find_substitutions(),
            (None, _) => self.find_substitutions() || self.find_nameless_events(&kinds),
        }
    }

    /// With no minute, only headings vouch for the people and the kinds, and a figure may be a count of goals.
    fn find_untimed_events(&mut self) -> bool {
        let sample = self.sample;
        let Some(person) = self
            .headed_people()
            .filter(|_| !self.has_figures_of_goals())
        else {
            return false;
        };
        let flags = [Column::OwnGoal, Column::Penalty].map(|field| self.columns.place(field));
        let may_count = |place: usize| {
            let heading = &sample.headings[place];
            sample.has_goals(place)
                && !self.senses[place].is_whole
                && !numbers_match(heading)
                && !flags.contains(&Some(place))
        };
        match self.kind_columns()[..] {
            [kind] => {
                let heading = squeeze(&sample.headings[kind]);
                (heads_cards(&heading)
                    || ["typ", "tipo", "event", "action"]
                        .iter()
                        .any(|word| heading.contains(word)))
                    && !self.columns.has(Column::Role)
                    && self.set_pair([Column::Kind, Column::Player], [kind, person])
            }
            _ => {
                self.options.is_named_for_goals
                    && self.has_rows_by_match(person)
                    && !(0..self.senses.len()).any(may_count)
                    && self.set_scorer(person)
            }
        }
    }

    fn find_kind_in_name(&mut self, person: usize) -> bool {
        let Subject::Only(kind) = self.columns.reading.subject else {
            return false;
        };
        if !self.columns.is_open(Column::Kind) {
            return false;
        }
        self.columns.set(Column::Player, Some(person));
        let reading = &mut self.columns.reading;
        reading.kind_of_rows = Some(kind);
        reading.notes.push(format!(
            "each row is a {kind}, by the file's name; --map kind=COLUMN says otherwise"
        ));
        true
    }

    fn set_scorer(&mut self, place: usize) -> bool {
        self.columns.set(Column::Scorer, Some(place));
        self.columns.set(Column::Player, None);
        true
    }

    /// A single letter names a kind only under a heading for cards, and a "goal type" names none.
    fn kind_columns(&self) -> Vec<usize> {
        let sample = self.sample;
        self.free(|place, _| {
            let heading = &sample.headings[place];
            let has_letters = heads_cards(&squeeze(heading));
            let is_sort =
                self.columns.place(Column::Detail) == Some(place) && speaks_of_goals(heading);
            !is_sort
                && sample.holds(place, |cell| {
                    (cell.len() > 2 || has_letters) && kind_named(cell).is_some()
                })
        })
    }

    /// Whether a column counts goals or gives a score.
    pub(super) fn has_figures_of_goals(&self) -> bool {
        let sample = self.sample;
        (0..self.senses.len()).any(|place| {
            let is_said = matches!(
                self.senses[place].topic,
                Some(Column::Score | Column::Assist)
            );
            is_said && !self.senses[place].is_id && sample.holds(place, is_tally)
                || sample.has_scores(place)
        })
    }

    /// A list of top scorers has no matches, and names each once.
    fn has_rows_by_match(&self, person: usize) -> bool {
        let (sample, senses) = (self.sample, &self.senses);
        let is_log = sample.distinct(person).len() < sample.rows.len()
            || (0..senses.len()).any(|place| {
                senses[place].whose == Some(Whose::Against)
                    || sample.holds(place, |cell| cell.contains(':'))
            });
        let gives_match = |place: usize| {
            numbers_match(&sample.headings[place])
                && sample.distinct(place).len() < sample.rows.len()
                || is_log && senses[place].is_plainly(Column::Date)
        };
        let gives_team = |place: usize| {
            (senses[place].topic == Some(Column::Team) || senses[place].is_last_resort)
                && sample.has_names(place)
        };
        self.columns.names_teams()
            || (0..senses.len()).any(gives_match) && (0..senses.len()).any(gives_team)
    }

    fn find_substitutions(&mut self) -> bool {
        let sample = self.sample;
        let headed = |change| {
            let mut places = 0..self.senses.len();
            places.find(|&place| {
                Change::named(&with_words_parted(&sample.headings[place])) == Some(change)
                    && sample.has_names(place)
            })
        };
        let Some((on, off)) = headed(Change::On)
            .zip(headed(Change::Off))
            .filter(|_| !self.columns.has(Column::Kind))
        else {
            return false;
        };
        self.columns.set(Column::Player, Some(on));
        self.columns.set(Column::Other, Some(off));
        self.columns.reading.kind_of_rows = Some(Kind::Substitution);
        true
    }

    /// A minute and a team, with no player. Beside a final score, the rows are a log of one side's goals.
    fn find_nameless_events(&mut self, kinds: &[usize]) -> bool {
        let mut teams =
            (0..self.senses.len()).filter(|&place| self.senses[place].is_plainly(Column::Team));
        let has_teams = teams
            .any(|place| self.sample.has_names(place) && self.sample.distinct(place).len() > 1);
        self.columns.reading.kind_of_rows = match *kinds {
            _ if !has_teams || self.has_figures_of_goals() => None,
            [kind] => {
                self.columns.set(Column::Kind, Some(kind));
                Some(Kind::Other)
            }
            _ => (self.options.is_named_for_goals && !self.columns.has(Column::Kind))
                .then_some(Kind::Goal),
        };
        self.columns.reading.kind_of_rows.is_some()
    }

    fn headed_people(&self) -> Option<usize> {
        let headed = self.free(|place, sense| {
            let is_said = matches!(sense.topic, Some(Column::Player | Column::Scorer));
            (is_said && sense.is_whole || squeeze(&self.sample.headings[place]) == "who")
                && sense.whose.is_none()
                && !sense.is_id
                && self.sample.has_names(place)
        });
        self.columns
            .place(Column::Player)
            .or(headed.first().copied())
    }

    /// By a heading, or else the one column of names that are in every row and in no other column.
    fn people(&self) -> Option<usize> {
        let sample = self.sample;
        let describes_event = |place| {
            let fields = [
                Column::Kind,
                Column::Detail,
                Column::Body,
                Column::Situation,
            ];
            fields
                .iter()
                .any(|&field| self.columns.place(field) == Some(place))
        };
        let by_cells = || {
            let names = self.name_columns();
            let is_apart = |place: usize| {
                names.iter().all(|&other| {
                    other == place || sample.distinct(other).is_disjoint(&sample.distinct(place))
                })
            };
            let mut people = names.iter().copied().filter(|&place| {
                self.senses[place].topic.is_none()
                    && self.senses[place].whose.is_none()
                    && !describes_event(place)
                    && sample.column(place).len() == sample.rows.len()
                    && sample.distinct(place).len() * 3 > sample.rows.len().min(60)
                    && !sample.holds(place, |cell| kind_named(cell).is_some())
                    && is_apart(place)
            });
            people
                .next()
                .filter(|_| people.next().is_none() && names.len() > 2)
        };
        self.headed_people().or_else(by_cells)
    }

    /// Two opposed columns are the match's teams if a third always names one of them, which is the event's.
    pub(super) fn find_teams_of_events(&mut self) {
        let sample = self.sample;
        if self.columns.row_kind() != RowKind::Event {
            return;
        }
        let names = self.name_columns();
        let picks_from = |place: usize, pair: [usize; 2]| {
            !pair.contains(&place)
                && (0..sample.rows.len()).all(|row| {
                    pair.iter()
                        .any(|&side| sample.cell(row, side) == sample.cell(row, place))
                })
        };
        if !self.columns.names_teams() {
            let pairs = names
                .iter()
                .flat_map(|&a| names.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
            let mut pairs = pairs.filter(|&pair| {
                sample.are_opposed(pair) && names.iter().any(|&place| picks_from(place, pair))
            });
            if let (Some(pair), None) = (pairs.next(), pairs.next()) {
                self.set_unordered_teams(pair);
            }
        }
        if let [Some(home), Some(away)] = super::TEAMS.map(|field| self.columns.place(field)) {
            self.find(Column::Team, |place, sense| {
                sense.whose.is_none() && sense.may_be_team() && picks_from(place, [home, away])
            });
        }
    }

    /// An event's team and its opponent name the match, if the rows hold all its goals and no other match's.
    pub(super) fn find_opponents_of_events(&mut self) {
        let (sample, before) = (self.sample, self.columns.clone());
        let is_found = self.columns.row_kind() == RowKind::Event
            && !self.columns.names_teams()
            && self.find(Column::Team, |place, sense| {
                sense.is_plainly(Column::Team) && sample.has_names(place)
            })
            && self.find(Column::Opponent, |place, sense| {
                sense.is_whole
                    && sense.whose == Some(Whose::Against)
                    && sense.may_be_team()
                    && sample.has_names(place)
            });
        if !is_found {
            return self.doubt_goals_of_no_team();
        }
        let is_ground = |place| sample.holds(place, |cell| Ground::named(cell).is_some());
        self.doubt(Column::Venue, is_ground);
        self.find(Column::Side, |place, _| is_ground(place));
        self.find_terse_key();
        self.find(Column::Score, |place, sense| {
            sense.span.is_none() && sample.has_scores(place)
        });
        let doubt = self.doubt_of_goals();
        // Whose goals it has first is not known, so it only checks the count.
        self.columns.forget(Column::Score);
        if doubt == Some(ONE_SIDED) {
            self.leave_scores_unknown();
        } else if let Some(doubt) = doubt {
            *self.columns = before;
            self.columns.reading.question = self.columns.has(Column::Scorer).then(|| doubt.into());
        }
    }

    /// A heading such as `m` is the match's id if each of its values has one pair of teams.
    fn find_terse_key(&mut self) {
        let sample = self.sample;
        let meetings = sample.each(self.columns, |cells| Some(cells.meeting()));
        self.find(Column::MatchId, |place, _| {
            let pairs = || sample.column(place).into_iter().zip(&meetings);
            let keys = sample.distinct(place).len();
            ["m", "mid", "mno", "gid", "gm", "fid"].contains(&&*squeeze(&sample.headings[place]))
                && sample.column(place).len() == sample.rows.len()
                && keys < sample.rows.len()
                && BTreeSet::from_iter(pairs()).len() == keys
        });
    }

    /// Scorers beside an opponent alone would make no match.
    fn doubt_goals_of_no_team(&mut self) {
        let has = |column| self.columns.has(column);
        let opponents = self.free(|place, sense| {
            sense.is_whole
                && sense.whose == Some(Whose::Against)
                && sense.may_be_team()
                && self.sample.has_names(place)
        });
        let is_placed = self.columns.names_teams()
            || [Column::Team, Column::MatchId, Column::EspnId]
                .into_iter()
                .any(has)
            || self.options.facts.contains_key("home");
        if has(Column::Scorer) && !is_placed && !opponents.is_empty() {
            let question = format!(
                "{ONE_SIDED}, or read its results alone with --map minute= --map scorer= --map scorers="
            );
            self.columns.reading.question.get_or_insert(question);
        }
    }

    fn doubt_of_goals(&self) -> Option<&'static str> {
        let (sample, has) = (self.sample, |column| self.columns.has(column));
        let goals = sample.each(self.columns, |cells| {
            let score = cells
                .get(Column::Score)
                .and_then(|cell| Written::read(cell)?.score);
            (cells.event().ok()?.event.kind.listing() == Listing::Goals)
                .then(|| (match_of(cells), score.map_or(0, total)))
        });
        let mut matches: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        goals
            .into_iter()
            .for_each(|(key, total)| matches.entry(key).or_default().push(total));
        let keys = |column| {
            BTreeSet::from_iter(
                sample.each(self.columns, |cells| cells.get(column).map(teams::key)),
            )
        };
        let is_keyed = has(Column::MatchId) || has(Column::Date);
        let is_whole = |totals: &Vec<usize>| totals.iter().max() == Some(&totals.len());
        let is_constant = |column| matches.len() > 1 && keys(column).len() == 1;
        if is_keyed
            && (is_constant(Column::Scorer)
                || is_constant(Column::Team) && !matches.values().all(is_whole))
        {
            Some(ONE_SIDED)
        } else if has(Column::Score) && sample.wants_more() {
            (!matches.values().all(is_whole)).then_some("its goals do not add up to the scores beside them, so some are missing or two matches look like one; give each row its `home`, `away`, `date` and final `score`")
        } else if !is_keyed {
            Some(
                "nothing tells two meetings of the same teams apart; give each row a `date` or a `match_id`",
            )
        } else {
            (!matches.is_empty() && keys(Column::Team).is_disjoint(&keys(Column::Opponent)))
                .then_some(ONE_SIDED)
        }
    }

    /// A count of one player's goals, or of one club's, is no score.
    pub(super) fn doubt_one_sided_goals(&mut self) {
        let sample = self.sample;
        let is_constant = |column| {
            self.columns
                .place(column)
                .is_some_and(|place| sample.distinct(place).len() == 1)
        };
        let matches =
            BTreeSet::from_iter(sample.each(self.columns, |cells| Some(match_of(cells).0)));
        if self.columns.has(Column::Scorer)
            && self.columns.has(Column::Team)
            && !self.columns.reading.is_score_final
            && matches.len() > 2
            && (is_constant(Column::Scorer) || is_constant(Column::Team))
        {
            match self.columns.names_teams() {
                true => self.leave_scores_unknown(),
                false => self.columns.reading.question = Some(ONE_SIDED.into()),
            }
        }
    }

    /// Whether a file of goals has one scorer throughout.
    pub(super) fn has_one_scorer(&self) -> bool {
        let scorers = self.columns.place(Column::Scorer);
        self.options.is_named_for_goals
            && scorers.is_some_and(|place| self.sample.distinct(place).len() == 1)
    }

    /// Nor is a count of the goals of one sort.
    pub(super) fn doubt_sort_of_goals(&mut self) {
        let has = |column| self.columns.has(column);
        if !self.columns.reading.is_checked || !has(Column::Scorer) {
            return;
        }
        match self.columns.reading.subject {
            Subject::Only(Kind::OwnGoal) if !has(Column::OwnGoal) && !has(Column::Kind) => {
                let question = "by its name it lists own goals, and nothing says whose side `team` is; give it an `own_goal` column, and as `team` the one that gained";
                self.columns.reading.question.get_or_insert(question.into());
            }
            Subject::SomeGoals | Subject::Only(Kind::OwnGoal)
                if self.columns.names_teams() && !self.columns.reading.is_score_final =>
            {
                self.leave_scores_unknown();
            }
            _ => {}
        }
    }

    fn leave_scores_unknown(&mut self) {
        let reading = &mut self.columns.reading;
        if !std::mem::replace(&mut reading.lists_some_goals, true) {
            let note = "it lists only some of its matches' goals, so they count for no team and give no score; a column of final scores would";
            reading.notes.push(note.into());
        }
    }

    /// Beside a match's score, a minute may be how long it or a player has played, and a type its competition.
    pub(super) fn doubt_events(&mut self) {
        let sample = self.sample;
        let has_score = (0..self.senses.len())
            .any(|place| self.senses[place].is_whole && self.senses[place].is_score_of(Span::Full));
        if !has_score || self.columns.has(Column::Text) || self.columns.has(Column::Scorer) {
            return;
        }
        let is_whole_match = |place| {
            let cells = sample.column(place);
            let full = cells
                .iter()
                .filter(|cell| matches!(cell.trim_end_matches('\''), "90" | "90.0" | "FT"));
            cells.len() > 2 && full.count() * 2 > cells.len()
        };
        let is_kind = |cell: &&str| cell.len() > 1 && kind_named(cell).is_some();
        // Only the matches that are under way have one.
        let is_live = |place| sample.column(place).len() * 2 < sample.rows.len();
        let names_players = self.columns.has(Column::Player);
        let had_minute = self.columns.has(Column::Minute);
        self.doubt(Column::Minute, |place| {
            is_whole_match(place) || !names_players && is_live(place)
        });
        if !self.columns.has(Column::Minute) {
            let had_kind = self.columns.has(Column::Kind);
            self.doubt(Column::Kind, |place| {
                !sample.column(place).iter().any(is_kind)
            });
            let is_of_one = |place| sample.distinct(place).len() == 1 && sample.rows.len() > 2;
            if !self.columns.has(Column::Kind) && (had_minute || had_kind) {
                self.doubt(Column::Player, is_of_one);
            }
        }
    }

    /// Where no column gives a goal's team, scores that rise by one from 0-0 in every match do.
    pub(super) fn find_teams_by_score(&mut self) {
        let has = |column| self.columns.has(column);
        if !has(Column::Scorer) || has(Column::Team) || has(Column::Side) || !has(Column::Home) {
            return;
        }
        let (sample, before) = (self.sample, self.columns.clone());
        self.find(Column::Score, |place, sense| {
            sense.span.is_none() && sample.has_running_scores(place)
        });
        let rows = sample.each(self.columns, |cells| {
            Some((match_of(cells), cells.figures(Column::Score, super::GOALS)))
        });
        let mut scores: BTreeMap<_, Score> = BTreeMap::new();
        let runs_on = rows.into_iter().all(|(key, after)| {
            let before = scores
                .insert(key, after.unwrap_or_default())
                .unwrap_or_default();
            after
                .and_then(|after| scoring_side(before, after))
                .is_some()
        });
        // A list of one side's goals would have no match in which both scored.
        let has_both = scores.values().any(|score| !score.contains(&0));
        match runs_on && has_both {
            true => self.columns.reading.is_team_by_score = true,
            false => *self.columns = before,
        }
    }
}
