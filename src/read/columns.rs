//! The usual names of columns, and what their cells mean.

use super::{Authority, Listed, ReadOptions, Report};
use crate::model::{
    Body, Category, Clock, DateOrder, Detail, Ending, Event, Fixture, Keyword, Kind, Mark, Marks,
    Outcome, Period, Score, Side, Status, When, fill, keywords, score_with_ending,
};
use crate::names::{clean, fold, table_rows, teams, tidy};

keywords!(Column {
    Id = "id",
    MatchId = "match_id",
    EspnId = "espn_id",
    Order = "order",
    Date = "date",
    Category = "category",
    Competition = "competition",
    Season = "season",
    Stage = "stage",
    Venue = "venue",
    City = "city",
    Country = "country",
    Attendance = "attendance",
    Referee = "referee",
    Home = "home",
    Away = "away",
    Score = "score",
    HomeScore = "home_score",
    AwayScore = "away_score",
    Status = "status",
    Neutral = "neutral",
    Leg = "leg",
    Aggregate = "aggregate",
    ShootoutWinner = "shootout_winner",
    Winner = "winner",
    Title = "title",
    Text = "text",
    Minute = "minute",
    Added = "added",
    Earliest = "earliest",
    Latest = "latest",
    Period = "period",
    Kind = "kind",
    Team = "team",
    Player = "player",
    Scorer = "scorer",
    Other = "other",
    Assist = "assist",
    OwnGoal = "own_goal",
    Penalty = "penalty",
    Body = "body",
    Outcome = "outcome",
    From = "from",
    Placement = "placement",
    Situation = "situation",
    Pass = "pass",
    Reason = "reason",
    Detail = "detail",
    Remark = "remark",
});

/// Where each field stands among a table's headings or an object's keys.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    places: Vec<Option<usize>>,
    /// A heading or the file's name speaks of them.
    pub tells_of_shootouts: bool,
}

impl Columns {
    pub fn find<'a>(headings: impl Iterator<Item = &'a str>, options: &ReadOptions) -> Columns {
        let squeeze = |name: &str| fold(name).replace(' ', "");
        let headings: Vec<String> = headings.map(squeeze).collect();
        let place = |name: &str| headings.iter().position(|heading| heading == name);
        let mapped: Vec<_> = options
            .map
            .iter()
            .filter_map(|(field, name)| Column::named(field).zip(place(&squeeze(name))))
            .collect();
        let free =
            |name: &str| place(name).filter(|at| !mapped.iter().any(|(_, taken)| taken == at));
        let mut places = vec![None; Column::ALL.len()];
        for (field, names) in
            table_rows(include_str!("../../data/columns.txt")).filter_map(|row| row.split_once(':'))
        {
            if let Some(column) = Column::named(field) {
                places[column as usize] = names.split_whitespace().find_map(free);
            }
        }
        mapped
            .iter()
            .for_each(|&(column, at)| places[column as usize] = Some(at));
        let tells_of_shootouts = headings.iter().any(|heading| heading.contains("shoot"));
        Columns {
            places,
            tells_of_shootouts,
        }
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    pub fn has(&self, column: Column) -> bool {
        self.place(column).is_some()
    }

    pub fn known(&self) -> usize {
        self.places.iter().flatten().count()
    }

    pub fn lists_events(&self) -> bool {
        self.has(Column::Scorer)
            || self.has(Column::Kind) && self.has(Column::Player) && !self.has(Column::Text)
    }

    pub fn lists_commentary(&self) -> bool {
        self.has(Column::Text) && (self.has(Column::Minute) || self.has(Column::Order))
    }

    pub fn is_usable(&self) -> bool {
        self.has(Column::Text)
            || self.lists_events()
            || self.has(Column::Home) && self.has(Column::Away)
    }
}

/// A row's cells by field. An empty cell, or one that spells "nothing", is absent.
pub(super) struct Cells<'a> {
    pub columns: &'a Columns,
    pub cell: &'a dyn Fn(usize) -> Option<&'a str>,
}

impl<'a> Cells<'a> {
    pub fn get(&self, column: Column) -> Option<&'a str> {
        let text = (self.cell)(self.columns.place(column)?)?.trim();
        (!matches!(
            text,
            "" | "NA" | "N/A" | "n/a" | "NULL" | "null" | "NaN" | "nan" | "None" | "-"
        ))
        .then_some(text)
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

    pub fn number<T: TryFrom<u32>>(&self, column: Column) -> Result<Option<T>, String> {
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
        let flag = self.parsed(column, "true or false", |text| {
            match &*text.to_lowercase() {
                "true" | "t" | "yes" | "y" | "1" | "1.0" | "x" => Some(true),
                "false" | "f" | "no" | "n" | "0" | "0.0" => Some(false),
                _ => None,
            }
        });
        Ok(flag?.unwrap_or_default())
    }

    pub fn clock(&self) -> Result<Option<Clock>, String> {
        let Some(clock) =
            self.parsed(Column::Minute, "a minute, such as 61 or 90+2", Clock::parse)?
        else {
            return Ok(None);
        };
        let added = self.number(Column::Added)?.unwrap_or(clock.added.into());
        Clock::new(clock.minute.into(), added)
            .map(Some)
            .ok_or_else(|| format!("{added} added minutes are too many"))
    }

    /// A report that holds what the row says of its match.
    pub fn report(&self, order: Option<DateOrder>) -> Result<Report, String> {
        let name = |column| self.get(column).and_then(tidy);
        let mut report = Report {
            authority: Authority::Table,
            ..Report::default()
        };
        report.origin.record = name(Column::EspnId).or(name(Column::MatchId));
        report.match_id = name(Column::EspnId).map(|id| format!("espn-{id}").into());
        let fixture = &mut report.fixture;
        fixture.date = self
            .get(Column::Date)
            .map(|text| ReadOptions::date(text, order))
            .transpose()?;
        fixture.category = self.keyword::<Category>(Column::Category).ok().flatten();
        fixture.competition = name(Column::Competition);
        fixture.season = name(Column::Season);
        fixture.stage = name(Column::Stage);
        fixture.venue = name(Column::Venue);
        fixture.city = name(Column::City);
        fixture.country = name(Column::Country);
        fixture.referee = name(Column::Referee);
        fixture.attendance = self.number(Column::Attendance)?;
        fixture.teams = [name(Column::Home), name(Column::Away)];
        fixture.neutral = self
            .get(Column::Neutral)
            .map(|_| self.flag(Column::Neutral))
            .transpose()?;
        let leg = self
            .get(Column::Leg)
            .and_then(|leg| leg.chars().find_map(|c| c.to_digit(10)));
        fixture.leg = leg.map(|leg| leg as u8);
        // Beside a minute, a score is the score at that time.
        if !self.columns.has(Column::Minute) {
            self.read_result(fixture)?;
        }
        Ok(report)
    }

    fn read_result(&self, fixture: &mut Fixture) -> Result<(), String> {
        let apart = self
            .number(Column::HomeScore)?
            .zip(self.number(Column::AwayScore)?);
        let plain = |text: &str| Some((Some(score(text)?), Ending::default()));
        let stated = self.parsed(Column::Score, "a score, such as 2-1", |text| {
            plain(text).or_else(|| score_with_ending(text))
        })?;
        let (stated, ending) = stated.unwrap_or_default();
        fixture.score = stated.or(apart.map(Score::from));
        let status = self.get(Column::Status).unwrap_or_default();
        fixture.status = Status::named(status);
        [Ending::read(status), ending]
            .into_iter()
            .for_each(|ending| fixture.end_with(ending));
        fill(
            &mut fixture.aggregate,
            &self.get(Column::Aggregate).and_then(score),
        );

        // A table that names winners and gives no scores is one of shoot-outs.
        let has_scores = [Column::Score, Column::HomeScore]
            .iter()
            .any(|&column| self.columns.has(column));
        let winner = self
            .get(Column::Winner)
            .filter(|_| !has_scores && self.columns.tells_of_shootouts);
        let winner = self.get(Column::ShootoutWinner).or(winner);
        let sides = Side::BOTH.map(|side| fixture.team(side));
        fixture.shootout_winner = winner.and_then(|team| teams::side_of(team, sides));
        Ok(())
    }

    /// The row as a whole report.
    pub fn article(&self, order: Option<DateOrder>) -> Result<Report, String> {
        let mut report = self.report(order)?;
        report.origin.record = self.get(Column::Id).and_then(tidy).or(report.origin.record);
        report.title = self.get(Column::Title).map(|title| clean(title).into());
        report.text = clean(self.get(Column::Text).unwrap_or_default()).into();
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
        match Kind::named(named) {
            Some(Kind::Goal) if in_shootout() => Kind::ShootoutKick,
            Some(Kind::Goal) if detail.contains("missed") => Kind::Attempt,
            Some(Kind::Goal) if detail == "own goal" => Kind::OwnGoal,
            kind => kind.or(Kind::named(detail)).unwrap_or(Kind::Other),
        }
    }

    /// The row as one event, with no evidence yet.
    pub fn event(&self) -> Result<Listed, String> {
        let detail = self.get(Column::Detail).map(fold).unwrap_or_default();
        let kind = match self.get(Column::Kind) {
            _ if self.flag(Column::OwnGoal)? => Kind::OwnGoal,
            Some(kind) => self.kind(kind, &detail),
            None if self.columns.has(Column::Scorer) => Kind::Goal,
            None => return Err("an event needs a kind".into()),
        };
        let mut event = Event::new(kind);
        event.when = match self.clock()? {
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
        let numbered = self
            .get(Column::Period)
            .and_then(whole_number)
            .and_then(|n| Period::ALL.get(n.checked_sub(1)? as usize));
        let period =
            numbered.map_or_else(|| self.keyword(Column::Period), |&period| Ok(Some(period)))?;
        event.when.period = if kind == Kind::ShootoutKick {
            Some(Period::Shootout)
        } else {
            period.or(event.when.period)
        };
        event.penalty = self.flag(Column::Penalty)?
            || detail.contains("penalty") && matches!(kind, Kind::Goal | Kind::Attempt);
        let marked = [
            (
                Mark::Penalty,
                self.get(Column::Penalty).is_some() || event.penalty,
            ),
            (Mark::Assist, self.get(Column::Assist).is_some()),
            (
                Mark::Added,
                event.when.clock.is_some_and(|clock| clock.added > 0)
                    || self.get(Column::Added).is_some(),
            ),
        ];
        event.marks = Marks::of(
            marked
                .into_iter()
                .filter_map(|(mark, is)| is.then_some(mark)),
        );
        event.body = self.keyword::<Body>(Column::Body)?;
        let by_detail = match kind {
            Kind::Attempt | Kind::ShootoutKick if detail.contains("missed") => {
                Some(Outcome::Missed)
            }
            Kind::ShootoutKick if !detail.is_empty() => Some(Outcome::Scored),
            _ => None,
        };
        event.outcome = self.keyword::<Outcome>(Column::Outcome)?.or(by_detail);
        for (&detail, column) in Detail::ALL.iter().zip([
            Column::From,
            Column::Placement,
            Column::Situation,
            Column::Pass,
            Column::Reason,
        ]) {
            event.describe(detail, &self.get(column).and_then(tidy).unwrap_or_default());
        }
        let name = |column| self.get(column).and_then(tidy);
        let people = [
            name(Column::Player).or(name(Column::Scorer)),
            name(Column::Other),
            name(Column::Assist),
        ];
        Ok(Listed {
            event,
            team: name(Column::Team),
            people,
            marks_stated: false,
        })
    }
}

/// Reads `47111`, `47,111`, `47.111`, `47 111` and a spreadsheet's `12.0` or `12,00`.
fn whole_number(text: &str) -> Option<u32> {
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

/// Reads `2-1`, `2:1` or `[2,1]`.
pub(super) fn score(text: &str) -> Option<Score> {
    let (home, away) = text
        .trim_matches(['[', ']'])
        .split_once(['-', '–', '−', ':', ',', '\n'])?;
    let goals = |text: &str| whole_number(text.trim().trim_matches('"'))?.try_into().ok();
    Some([goals(home)?, goals(away)?])
}
