//! What the cells of a row mean.

use std::cell::RefCell;

use pressbox_core::model::{
    Body, Category, Citation, Clock, Date, DateOrder, Detail, Event, Fixture, Keyword, Kind, Mark,
    Marks, Outcome, Period, Player, Position, Role, Side, Status, Total, When, fill,
};
use pressbox_core::names::{clean, fold, teams, tidy};
use pressbox_core::report::{Authority, Listed, Report};

use super::ReadOptions;
use super::columns::{Column, Columns, RowKind, squeeze};
use super::kinds::{is_penalty_goal, kind_named, period_named, tells_of_penalty};
use super::omissions::Omission;
use super::remarks::{self, Change, Remark};
use super::results;
use super::words::answer;
use super::{credits, days};

pub(super) fn is_nothing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "NA"
            | "N/A"
            | "n/a"
            | "N/D"
            | "n/d"
            | "NULL"
            | "null"
            | "NaN"
            | "nan"
            | "None"
            | "-"
            | "NONE"
            | "none"
            | "NAN"
            | "na"
            | "–"
            | "—"
            | "?"
            | "\\N"
            | "<NA>"
            | "#N/A"
            | "#n/a"
            | "#VALUE!"
            | "#REF!"
            | "#DIV/0!"
    )
}

/// Most cells have nothing to trim, which their end bytes show without decoding.
#[inline]
pub(super) fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim(),
    }
}

pub(super) fn truth(cell: &str) -> Option<bool> {
    match &*cell.to_lowercase() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" | "x" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" => Some(false),
        _ => None,
    }
}

fn is_own_goal(detail: &str) -> bool {
    detail == "own" || !detail.is_empty() && kind_named(detail) == Some(Kind::OwnGoal)
}

/// Drops the `min` of `34 min`, and the like in other languages.
fn without_unit(text: &str) -> &str {
    let figures =
        text.trim_end_matches(|c: char| c.is_alphabetic() || ['.', ' ', '°'].contains(&c));
    let is_unit = |unit: &str| {
        [
            "", "o", "e", "m", "min", "mins", "minute", "minuto", "dk", "st", "nd", "rd", "th",
            "мин", "分", "분",
        ]
        .contains(&unit)
    };
    match figures.len() == text.len() || is_unit(&squeeze(&text[figures.len()..])) {
        true => figures,
        false => text,
    }
}

/// Reads a minute, which a spreadsheet may have made a time: `0:34:30`, or `34:30:00` if it took the minutes for hours.
pub(super) fn minute(text: &str) -> Option<Clock> {
    let parts = text.split_once(':');
    let Some((hours, (minutes, seconds))) = parts
        .and_then(|(hours, rest)| Some((hours, rest.split_once(':')?)))
        .filter(|(_, (_, seconds))| !seconds.contains(':'))
    else {
        return Clock::parse(without_unit(text));
    };
    let (hours, minutes): (u8, u8) = (hours.parse().ok()?, minutes.parse().ok()?);
    Clock::parse(&match u32::from(hours) * 60 + u32::from(minutes) {
        whole if whole <= Clock::LAST_MINUTE.into() => format!("{whole}:{seconds}"),
        _ if seconds == "00" => format!("{hours}:{minutes:02}"),
        _ => return None,
    })
}

/// A row's cells by field. An empty cell, or one that spells "nothing", is absent.
pub(super) struct Cells<'a> {
    pub columns: &'a Columns,
    cell: &'a dyn Fn(usize) -> Option<&'a str>,
    made: &'a [String],
    omissions: RefCell<Vec<(Omission, String)>>,
}

impl<'a> Cells<'a> {
    pub(crate) fn of<'r, T>(
        columns: &Columns,
        cell: &dyn Fn(usize) -> Option<&'r str>,
        read: impl FnOnce(&Cells) -> T,
    ) -> T {
        let made = columns.make(cell);
        read(&Cells {
            columns,
            cell: &|place| cell(place),
            made: &made,
            omissions: RefCell::default(),
        })
    }

    /// Notes that something in the row is left out.
    pub(crate) fn omit(&self, omission: Omission, what: String) {
        self.omissions.borrow_mut().push((omission, what));
    }

    pub(crate) fn has_omissions(&self) -> bool {
        !self.omissions.borrow().is_empty()
    }

    /// Whether more than a detail has been left out.
    pub(crate) fn has_lost_result(&self) -> bool {
        let omissions = self.omissions.borrow();
        omissions
            .iter()
            .any(|(omission, _)| *omission != Omission::Detail)
    }

    /// Takes what has been noted.
    pub(crate) fn omissions(&self) -> Vec<(Omission, String)> {
        self.omissions.take()
    }

    /// A detail that cannot be read is unknown, and costs its row nothing. A record is held to its format.
    fn detail<T>(&self, read: Result<Option<T>, String>) -> Result<Option<T>, String> {
        match read {
            Err(cause) if self.columns.reading.is_table => {
                self.omit(Omission::Detail, cause);
                Ok(None)
            }
            read => read,
        }
    }

    pub(crate) fn get(&self, column: Column) -> Option<&'a str> {
        let place = self.columns.place(column)?;
        let text = match place.checked_sub(self.columns.width) {
            Some(made) => self.made.get(made)?,
            None => (self.cell)(place)?,
        };
        let (text, piece) = (trimmed(text), self.columns.piece(column));
        Some(piece.map_or(text, |piece| piece.of(text).trim())).filter(|text| !is_nothing(text))
    }

    /// An id, without the `.0` that pandas gives to numbers.
    pub(crate) fn id(&self, column: Column) -> Option<&'a str> {
        let id = self.get(column)?;
        id.strip_suffix(".0")
            .filter(|whole| whole.bytes().all(|b| b.is_ascii_digit()))
            .or(Some(id))
    }

    fn parsed<T>(
        &self,
        column: Column,
        what: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        self.get(column)
            .map(|text| parse(text).ok_or_else(|| format!("{column} `{text}` is not {what}")))
            .transpose()
    }

    pub(crate) fn number<T: TryFrom<u32>>(&self, column: Column) -> Result<Option<T>, String> {
        self.parsed(column, "a whole number in range", |text| {
            T::try_from(whole_number(text)?).ok()
        })
    }

    fn keyword<T: Keyword>(&self, column: Column) -> Result<Option<T>, String> {
        self.get(column)
            .map(|text| {
                T::named(text)
                    .ok_or_else(|| format!("{column} `{text}` is none of {}", T::choices()))
            })
            .transpose()
    }

    fn flag(&self, column: Column) -> Result<bool, String> {
        Ok(self
            .parsed(column, "true or false", answer)?
            .unwrap_or_default())
    }

    pub(crate) fn clock(&self) -> Result<Option<Clock>, String> {
        let read = |cell: &str| match Remark::split_minute(cell).0 {
            "" => Some(None),
            time => minute(time).map(Some),
        };
        let clock = self.parsed(Column::Minute, "a minute, such as 61 or 90+2", read)?;
        let Some(clock) = clock.flatten() else {
            return Ok(None);
        };
        let added = self
            .detail(self.number(Column::Added))?
            .unwrap_or(clock.added.into());
        Clock::new(clock.minute.into(), added)
            .map(Some)
            .ok_or_else(|| format!("{added} added minutes are too many"))
    }

    /// A report that holds what the row says of its match.
    pub(crate) fn report(&self, order: Option<DateOrder>) -> Result<Report, String> {
        let name = |column| self.get(column).and_then(tidy);
        let mut report = Report {
            authority: Authority::Table,
            is_from_rows: true,
            ..Report::default()
        };
        let layout = self.columns.layout;
        report.complete = layout.map(|layout| layout.complete).unwrap_or_default();
        report.feed_lists = layout.and_then(|layout| layout.feed_lists);
        report.origin.record = self
            .id(Column::EspnId)
            .or(self.id(Column::MatchId))
            .and_then(tidy);
        report.match_id = self
            .id(Column::EspnId)
            .and_then(tidy)
            .map(|id| format!("espn-{id}").into());
        report.origin.citation = self.citation(order);
        let club = self.read_teams(&mut report)?;
        let fixture = &mut report.fixture;
        fixture.date = self.date(order)?;
        let category = self.keyword::<Category>(Column::Category).ok().flatten();
        fixture.category = category.or(self.columns.reading.category);
        fixture.competition = name(Column::Competition);
        let began = self.get(Column::StartYear).and_then(whole_number);
        fixture.season = name(Column::Season).or(began.map(pressbox_core::names::split_season));
        fixture.managers = [name(Column::HomeManager), name(Column::AwayManager)];
        fixture.stage = name(Column::Stage);
        fixture.venue = name(Column::Venue);
        fixture.city = name(Column::City);
        fixture.country = name(Column::Country);
        fixture.referee = name(Column::Referee);
        let crowd = |text: &str| whole_number(text).or_else(|| whole_figure(text));
        fixture.attendance =
            self.detail(self.parsed(Column::Attendance, "a whole number in range", crowd))?;
        let neutral = self.detail(self.parsed(Column::Neutral, "true or false", answer))?;
        fixture.neutral = neutral.or(fixture.neutral);
        let leg = self
            .get(Column::Leg)
            .and_then(|leg| leg.chars().find_map(|c| c.to_digit(10)));
        fixture.leg = leg.map(|leg| leg as u8);
        let named = self.get(Column::Fixture).and_then(results::fixture_in_cell);
        if let Some(named) = &named {
            fixture.fill_from(named);
        }
        let sides = Side::BOTH.map(|side| fixture.team(side));
        let club = club.or_else(|| teams::side_of(self.columns.reading.club.as_ref()?, sides));
        // Beside a minute, a score is the score at that time.
        let is_running = self.columns.has(Column::Minute) || self.columns.reading.is_team_by_score;
        if !is_running || self.columns.reading.is_score_final {
            self.read_result(fixture, club)?;
        }
        if self.columns.row_kind() == RowKind::Report {
            self.read_totals(fixture);
        }
        self.read_scorers(&mut report, club);
        Ok(report)
    }

    /// A word or a day with no year leaves a result undated. Three figures that make no date are a fault.
    fn date(&self, order: Option<DateOrder>) -> Result<Option<Date>, String> {
        let Some(text) = self.written_date() else {
            return Ok(None);
        };
        let date = ReadOptions::date(&text, order).map(Some);
        let reading = &self.columns.reading;
        let is_vague = || {
            reading.is_fixtures && days::is_vague(&text)
                || reading.is_table && self.columns.names_teams() && days::lacks_year(&text)
        };
        match date {
            Err(_) if is_vague() => self.detail(date),
            date => date,
        }
    }

    fn read_totals(&self, fixture: &mut Fixture) {
        let totals = [
            (
                Total::Possession,
                [Column::HomePossession, Column::AwayPossession],
            ),
            (Total::Shots, [Column::HomeShots, Column::AwayShots]),
            (
                Total::ShotsOnTarget,
                [Column::HomeShotsOnTarget, Column::AwayShotsOnTarget],
            ),
            (Total::Corners, [Column::HomeCorners, Column::AwayCorners]),
            (Total::Fouls, [Column::HomeFouls, Column::AwayFouls]),
            (
                Total::Offsides,
                [Column::HomeOffsides, Column::AwayOffsides],
            ),
            (
                Total::YellowCards,
                [Column::HomeYellowCards, Column::AwayYellowCards],
            ),
            (
                Total::RedCards,
                [Column::HomeRedCards, Column::AwayRedCards],
            ),
        ];
        for (total, columns) in totals {
            let figures = columns.map(|column| {
                self.get(column)?
                    .trim_end_matches('%')
                    .replace(',', ".")
                    .parse::<f64>()
                    .ok()
            });
            // Possession may be given as a share of 1.
            let is_share =
                total == Total::Possession && figures.iter().flatten().sum::<f64>() < 1.5;
            for (totals, figure) in fixture.totals.iter_mut().zip(figures) {
                figure.into_iter().for_each(|figure| {
                    totals.offer(total, if is_share { figure * 100.0 } else { figure })
                });
            }
        }
    }

    /// A credit that cannot be read is left out, and costs the row nothing.
    fn citation(&self, order: Option<DateOrder>) -> Citation {
        let publisher = self.get(Column::Publisher);
        Citation {
            publisher: publisher.and_then(credits::name),
            byline: self.get(Column::Byline).and_then(credits::byline),
            published: self
                .get(Column::Published)
                .and_then(|text| ReadOptions::date(text, order).ok()),
            url: self.get(Column::Url).or(publisher).and_then(credits::url),
            ..Citation::default()
        }
    }

    /// The row as a whole report.
    pub(crate) fn article(&self, order: Option<DateOrder>) -> Result<Report, String> {
        let mut report = self.report(order)?;
        report.origin.record = self.id(Column::Id).and_then(tidy).or(report.origin.record);
        report.title = self.get(Column::Title).map(|title| clean(title).into());
        report.standfirsts.extend(
            self.get(Column::Standfirst)
                .map(|words| clean(words).into()),
        );
        report.text = clean(self.get(Column::Text).unwrap_or_default()).into();
        if report.fixture.status == Some(Status::Postponed) && self.columns.reading.is_fixtures {
            self.omit(
                Omission::Unplayed,
                Side::BOTH.map(|side| report.fixture.team(side)).join(" v "),
            );
            return Ok(Report::default());
        }
        Ok(report)
    }

    /// Some tables file every kick at goal as a "Goal", and say what it was in other columns.
    fn kind(&self, named: &str, detail: &str) -> Kind {
        let remarks =
            [Column::Remark, Column::Period, Column::Detail].map(|column| self.get(column));
        let in_shootout = || {
            remarks
                .iter()
                .flatten()
                .any(|remark| fold(remark).replace(' ', "").contains("shootout"))
        };
        match Kind::named(named).or_else(|| kind_named(named)) {
            Some(Kind::Goal) if in_shootout() => Kind::ShootoutKick,
            Some(Kind::Attempt) if self.has_gone_in() == Some(true) => Kind::Goal,
            Some(Kind::Goal) if detail.contains("missed") => Kind::Attempt,
            Some(Kind::Goal) if is_own_goal(detail) => Kind::OwnGoal,
            None if remarks::tells_of_shootout(named) => Kind::ShootoutKick,
            None | Some(Kind::FreeKick | Kind::Corner)
                if self.columns.reading.kind_of_rows == Some(Kind::Goal) =>
            {
                if is_own_goal(&fold(named)) {
                    Kind::OwnGoal
                } else {
                    Kind::Goal
                }
            }
            kind => kind.or_else(|| kind_named(detail)).unwrap_or(Kind::Other),
        }
    }

    /// What an outcome of "goal", or of true or false, says.
    fn has_gone_in(&self) -> Option<bool> {
        let cell = self.get(Column::Outcome)?;
        truth(cell).or_else(|| (kind_named(cell)? == Kind::Goal).then_some(true))
    }

    /// Only a kick in a shoot-out is worth nothing without it.
    fn outcome(&self, kind: Kind) -> Result<Option<Outcome>, String> {
        match (self.has_gone_in(), kind) {
            (Some(true), Kind::ShootoutKick) => Ok(Some(Outcome::Scored)),
            (Some(false), Kind::ShootoutKick) => Ok(Some(Outcome::Missed)),
            (Some(_), _) => Ok(None),
            (None, Kind::ShootoutKick) => self.keyword(Column::Outcome),
            (None, _) => self.detail(self.keyword(Column::Outcome)),
        }
    }

    /// The row as one player of a line-up.
    pub(crate) fn player(&self) -> Result<Player, String> {
        Ok(Player {
            name: self
                .get(Column::Player)
                .and_then(tidy)
                .ok_or("a player needs a name")?,
            side: self.keyword::<Side>(Column::Side)?,
            number: self
                .number(Column::Number)
                .ok()
                .flatten()
                .filter(|&number| number > 0),
            position: self.get(Column::Position).and_then(Position::described),
            role: self.keyword::<Role>(Column::Role)?,
            ..Player::default()
        })
    }

    /// The minute of an event or the bounds on it, with its period.
    fn when(&self, kind: Kind) -> Result<When, String> {
        let mut when = match self.clock()? {
            Some(clock) => When::at(clock),
            None => {
                let bound = |column| {
                    self.number::<u8>(column)
                        .map(|minute| minute.map(|minute| minute.min(Clock::LAST_MINUTE)))
                };
                When {
                    earliest: bound(Column::Earliest)?,
                    latest: bound(Column::Latest)?,
                    ..When::default()
                }
            }
        };
        let period = match self.get(Column::Period).and_then(period_named) {
            None => self.detail(self.keyword(Column::Period))?,
            named => named,
        };
        when.period = if kind == Kind::ShootoutKick {
            Some(Period::Shootout)
        } else {
            period.or(when.period)
        };
        Ok(when)
    }

    /// The details that the row gives. That a file gives one anywhere shows what its absence elsewhere means.
    fn marks(&self, event: &Event) -> Marks {
        let marked = [
            (
                Mark::Penalty,
                self.get(Column::Penalty).is_some() || event.penalty,
            ),
            (Mark::Assist, self.get(Column::Assist).is_some()),
            (
                Mark::OwnGoal,
                self.get(Column::Kind).is_some()
                    || self.columns.has(Column::OwnGoal)
                    || event.kind == Kind::OwnGoal,
            ),
            (
                Mark::Added,
                event.when.clock.is_some_and(|clock| clock.added > 0)
                    || self.get(Column::Added).is_some(),
            ),
        ];
        Marks::of(
            marked
                .into_iter()
                .filter_map(|(mark, is)| is.then_some(mark)),
        )
    }

    /// The row as one event, with no evidence yet.
    pub(crate) fn event(&self) -> Result<Listed, String> {
        let detail = self.get(Column::Detail).map(fold).unwrap_or_default();
        // "Own goal" may stand in place of a name.
        let is_nameless = (self.get(Column::Scorer))
            .is_some_and(|name| name.len() > 5 && kind_named(name) == Some(Kind::OwnGoal));
        let kind = match self.get(Column::Kind) {
            _ if self.flag(Column::Disallowed)? => Kind::DisallowedGoal,
            _ if self.flag(Column::OwnGoal)? || is_nameless => Kind::OwnGoal,
            Some(kind) => self.kind(kind, &detail),
            None if self.columns.has(Column::Scorer) && is_own_goal(&detail) => Kind::OwnGoal,
            None if self.columns.has(Column::Scorer) && detail.contains("missed") => Kind::Attempt,
            None if self.columns.has(Column::Scorer) => Kind::Goal,
            None => (self.columns.reading.kind_of_rows).ok_or("an event needs a kind")?,
        };
        let mut event = Event::new(kind);
        event.when = self.when(kind)?;
        let is_flagged = self.detail(self.parsed(Column::Penalty, "true or false", answer))?;
        event.penalty = is_flagged == Some(true)
            || kind == Kind::Goal
                && (self.get(Column::Kind)).is_some_and(|word| {
                    word.len() > 2 && kind_named(word).is_none() && tells_of_penalty(&fold(word))
                        || is_penalty_goal(word)
                })
            || tells_of_penalty(&detail) && matches!(kind, Kind::Goal | Kind::Attempt);
        event.marks = self.marks(&event);
        event.body = self.detail(self.keyword::<Body>(Column::Body))?;
        let by_detail = match kind {
            Kind::Attempt | Kind::ShootoutKick if detail.contains("missed") => {
                Some(Outcome::Missed)
            }
            Kind::ShootoutKick if !detail.is_empty() => Some(Outcome::Scored),
            _ => None,
        };
        event.outcome = self.outcome(kind)?.or(by_detail);
        for (&detail, column) in Detail::ALL.iter().zip([
            Column::From,
            Column::Placement,
            Column::Situation,
            Column::Pass,
            Column::Reason,
        ]) {
            event.describe(detail, &self.get(column).and_then(tidy).unwrap_or_default());
        }
        let name = |column| tidy(Remark::split(self.get(column)?).0);
        let mut people = [
            name(Column::Player).or(name(Column::Scorer).filter(|_| !is_nameless)),
            name(Column::Other),
            name(Column::Assist),
        ];
        let change = [Column::Kind, Column::Detail, Column::Remark]
            .into_iter()
            .find_map(|column| Change::named(self.get(column)?));
        if kind == Kind::Substitution && change == Some(Change::Off) {
            people.swap(0, 1);
        }
        let mut listed = Listed {
            event,
            team: self
                .get(Column::Team)
                .and_then(tidy)
                .or_else(|| self.team_by_side())
                .or_else(|| self.club_of_log()),
            people,
            marks_stated: false,
        };
        if self.is_in_shootout(&listed.event) {
            let is_miss = |column| {
                self.get(column)
                    .map(fold)
                    .is_some_and(|words| words.contains("miss") || words.contains("saved"))
            };
            if [Column::Kind, Column::Remark, Column::Detail]
                .into_iter()
                .any(is_miss)
            {
                fill(&mut listed.event.outcome, &Some(Outcome::Missed));
            }
            Remark::Shootout.apply(&mut listed);
        }
        self.remarks().for_each(|remark| remark.apply(&mut listed));
        Ok(listed)
    }

    /// What stands beside the player's name or the minute, or alone in a note.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = Remark> {
        let player = self.get(Column::Player).or(self.get(Column::Scorer));
        let beside_name = player.and_then(|cell| Remark::split(cell).1);
        let beside_minute = self
            .get(Column::Minute)
            .and_then(|cell| Remark::split_minute(cell).1);
        // "Pens" in a note may be about the match.
        let noted = (self.get(Column::Remark).and_then(Remark::named))
            .filter(|&remark| remark != Remark::Shootout);
        beside_name.into_iter().chain(beside_minute).chain(noted)
    }

    /// A flag or a note may be about the whole match, so it makes no kick of a goal that was scored before the end.
    fn is_in_shootout(&self, event: &Event) -> bool {
        let is_told = |column| self.get(column).is_some_and(remarks::tells_of_shootout);
        let is_penalty = self.get(Column::Penalty).and_then(truth) != Some(false);
        let is_flagged = self.get(Column::Shootout).and_then(truth) == Some(true) && is_penalty;
        let is_at_end = |clock: Clock| matches!((clock.minute, clock.added), (0 | 90 | 120.., 0));
        event.when.period == Some(Period::Shootout)
            || event.when.clock.is_none_or(is_at_end)
                && (is_flagged || [Column::Remark, Column::Detail].into_iter().any(is_told))
    }
}

/// Reads a whole number as R writes it: `1e+05`.
fn whole_figure(text: &str) -> Option<u32> {
    let figure: f64 = text.parse().ok().filter(|_| text.contains(['e', 'E']))?;
    (figure.fract() == 0.0 && (0.0..1e6).contains(&figure)).then_some(figure as u32)
}

/// Reads `47111`, `47,111`, `47.111`, `47 111` and a spreadsheet's `12.0` or `12,00`.
pub(super) fn whole_number(text: &str) -> Option<u32> {
    if let Ok(plain) = text.parse() {
        return Some(plain);
    }
    // Japanese and Chinese have wide figures.
    if !text.is_empty() && text.chars().all(|c| ('０'..='９').contains(&c)) {
        return fold(text).parse().ok();
    }
    let text = [".0", ",0", ".00", ",00"]
        .iter()
        .find_map(|zeros| text.strip_suffix(zeros))
        .unwrap_or(text);
    let groups: Vec<&str> = text
        .split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'])
        .collect();
    groups[1..]
        .iter()
        .all(|group| group.len() == 3)
        .then(|| groups.concat().parse().ok())?
}
