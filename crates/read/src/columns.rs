//! Which column of a table holds each field.

use std::sync::LazyLock;

use pressbox_core::model::{Keyword, keywords};
use pressbox_core::names::{fold, table_rows};
use rustc_hash::FxHashMap;

use super::inference::Reading;
use super::layouts::{Layout, Rule};
use super::pieces::Piece;
use super::{Format, ReadOptions};

keywords!(Column {
    Id = "id",
    MatchId = "match_id",
    EspnId = "espn_id",
    Order = "order",
    Date = "date",
    Year = "year",
    Month = "month",
    Day = "day",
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
    ClubScore = "club_score",
    WinnerScore = "winner_score",
    Opponent = "opponent",
    AtHome = "at_home",
    GoalsFor = "goals_for",
    GoalsAgainst = "goals_against",
    Scorers = "scorers",
    Result = "result",
    Ending = "ending",
    Played = "played",
    Unplayed = "unplayed",
    Status = "status",
    Neutral = "neutral",
    Leg = "leg",
    Aggregate = "aggregate",
    ShootoutWinner = "shootout_winner",
    Winner = "winner",
    Title = "title",
    Text = "text",
    Standfirst = "standfirst",
    Publisher = "publisher",
    Byline = "byline",
    Published = "published",
    Url = "url",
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
    Disallowed = "disallowed",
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
    Fixture = "fixture",
    StartYear = "start_year",
    HalfTime = "half_time",
    HomeHalfTime = "home_half_time",
    AwayHalfTime = "away_half_time",
    ExtraTime = "extra_time",
    HomeExtraTime = "home_extra_time",
    AwayExtraTime = "away_extra_time",
    Shootout = "shootout",
    HomeShootout = "home_shootout",
    AwayShootout = "away_shootout",
    HomeScorers = "home_scorers",
    AwayScorers = "away_scorers",
    HomeManager = "home_manager",
    AwayManager = "away_manager",
    Role = "role",
    Number = "number",
    Position = "position",
    Side = "side",
    Formation = "formation",
    HomePossession = "home_possession",
    AwayPossession = "away_possession",
    HomeShots = "home_shots",
    AwayShots = "away_shots",
    HomeShotsOnTarget = "home_shots_on_target",
    AwayShotsOnTarget = "away_shots_on_target",
    HomeCorners = "home_corners",
    AwayCorners = "away_corners",
    HomeFouls = "home_fouls",
    AwayFouls = "away_fouls",
    HomeOffsides = "home_offsides",
    AwayOffsides = "away_offsides",
    HomeYellowCards = "home_yellow_cards",
    AwayYellowCards = "away_yellow_cards",
    HomeRedCards = "home_red_cards",
    AwayRedCards = "away_red_cards",
});

impl Column {
    /// It tells of the report and not of the match, so it has no say in what a table is taken for.
    fn is_credit(self) -> bool {
        (Column::Standfirst..=Column::Url).contains(&self)
    }

    /// A score in one cell, with the home side's goals first, or the club's, or the winner's.
    pub(crate) const SCORES: [Column; 3] = [Column::Score, Column::ClubScore, Column::WinnerScore];

    /// The details that a table gives for each side.
    pub(crate) const OF_EACH_SIDE: [[Column; 2]; 9] = [
        [Column::HomeManager, Column::AwayManager],
        [Column::HomePossession, Column::AwayPossession],
        [Column::HomeShots, Column::AwayShots],
        [Column::HomeShotsOnTarget, Column::AwayShotsOnTarget],
        [Column::HomeCorners, Column::AwayCorners],
        [Column::HomeFouls, Column::AwayFouls],
        [Column::HomeOffsides, Column::AwayOffsides],
        [Column::HomeYellowCards, Column::AwayYellowCards],
        [Column::HomeRedCards, Column::AwayRedCards],
    ];
}

/// Each field with the headings that hold it, best first.
static USUAL_NAMES: LazyLock<Vec<(Column, Vec<String>)>> = LazyLock::new(|| {
    let rows =
        table_rows(include_str!("../data/columns.txt")).filter_map(|row| row.split_once(':'));
    let rows: FxHashMap<&str, &str> = rows.collect();
    let names = |column: Column| match rows.get(column.word()) {
        Some(names) => names.split_whitespace().map(String::from).collect(),
        None => vec![column.word().replace('_', "")],
    };
    Column::ALL
        .iter()
        .map(|&column| (column, names(column)))
        .collect()
});

/// What each row of a table is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowKind {
    Event,
    Line,
    Player,
    Report,
}

/// Where each field stands among a table's headings or an object's keys.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// A place past the last heading is that of a cell which the layout makes.
    places: Vec<Option<usize>>,
    pub width: usize,
    pub layout: Option<&'static Layout>,
    made: Vec<Vec<Rule>>,
    /// The fields that are only a piece of their cells.
    pieces: Vec<(Column, Piece)>,
    /// The fields that `--map` or the layout has spoken for.
    fixed: Vec<Column>,
    pub reading: Reading,
    /// The minute is under a heading that a kick-off may have too.
    pub has_vague_time: bool,
    /// A heading or the file's name speaks of them.
    pub has_shootouts: bool,
}

pub(super) fn squeeze(heading: &str) -> String {
    fold(heading).replace(' ', "")
}

impl Columns {
    /// `--map` comes first, then a known layout, then the usual names.
    pub(crate) fn find<'a>(
        headings: impl Iterator<Item = &'a str>,
        options: &ReadOptions,
    ) -> Columns {
        let headings: Vec<String> = headings.map(squeeze).collect();
        let place = |name: &str| headings.iter().position(|heading| heading == name);
        let mapped = options.map.iter().filter_map(|(field, name)| {
            let place = if name.is_empty() {
                None
            } else {
                Some(place(&squeeze(name))?)
            };
            Some((Column::named(field)?, place))
        });
        let mapped: Vec<_> = mapped.collect();
        let free = |name: &str| {
            place(name).filter(|&at| !mapped.iter().any(|(_, taken)| *taken == Some(at)))
        };
        let mut columns = Columns {
            places: vec![None; Column::ALL.len()],
            width: headings.len(),
            layout: Layout::of(&headings),
            made: Vec::new(),
            pieces: Vec::new(),
            fixed: mapped.iter().map(|&(column, _)| column).collect(),
            reading: Reading::default(),
            has_vague_time: false,
            has_shootouts: headings.iter().any(|heading| heading.contains("shoot")),
        };
        for &(column, ref names) in USUAL_NAMES.iter() {
            let text = columns.place(Column::Text).filter(|_| column.is_credit());
            // Only beside a text is a `source` or a `link` sure to be the report's.
            let is_sure = !column.is_credit() || text.is_some() || options.map.contains_key("text");
            let names = names.iter().take(if is_sure { usize::MAX } else { 1 });
            columns.places[column as usize] = names
                .filter_map(|name| free(name))
                .find(|&at| Some(at) != text);
        }
        columns.has_vague_time = !options.map.contains_key("minute")
            && columns.has(Column::Minute)
            && columns.place(Column::Minute) == place("time").or(place("matchtime"));
        if let Some(layout) = columns.layout {
            columns.follow(layout, &place, options);
        }
        for (column, place) in mapped {
            columns.places[column as usize] = place;
        }
        if columns.has_vague_time && columns.row_kind() == RowKind::Report {
            columns.forget(Column::Minute);
        }
        columns
    }

    fn follow(
        &mut self,
        layout: &Layout,
        place: &dyn Fn(&str) -> Option<usize>,
        options: &ReadOptions,
    ) {
        for &(column, written) in &layout.rules {
            // A layout's own words are a guess, which a flag overrules.
            let is_overruled =
                !written.starts_with('{') && options.facts.contains_key(column.word());
            let rules = Rule::all(written, place);
            if rules.is_empty() && layout.is_open {
                continue;
            }
            self.fixed.push(column);
            self.places[column as usize] = match &rules[..] {
                [] => None,
                _ if is_overruled => None,
                [only] if layout.is_verbatim() && only.copied().is_some() => only.copied(),
                _ => {
                    self.made.push(rules);
                    Some(self.width + self.made.len() - 1)
                }
            };
        }
    }

    /// The cells that the layout makes of a row.
    pub(crate) fn make<'a>(&self, cell: &dyn Fn(usize) -> Option<&'a str>) -> Vec<String> {
        let made = |rules: &Vec<Rule>| Some(self.layout?.make(rules, cell));
        self.made.iter().filter_map(made).collect()
    }

    pub(crate) fn forget(&mut self, column: Column) {
        self.places[column as usize] = None;
    }

    /// Gives a field another column or none, unless it is spoken for.
    pub(crate) fn set(&mut self, column: Column, place: Option<usize>) {
        if !self.fixed.contains(&column) {
            self.places[column as usize] = place;
            self.pieces.retain(|(own, _)| *own != column);
        }
    }

    pub(crate) fn set_piece(&mut self, column: Column, place: usize, piece: Piece) {
        self.set(column, Some(place));
        if !self.fixed.contains(&column) {
            self.pieces.push((column, piece));
        }
    }

    pub(crate) fn piece(&self, column: Column) -> Option<Piece> {
        let found = self.pieces.iter().find(|(own, _)| *own == column);
        found.map(|&(_, piece)| piece)
    }

    pub(crate) fn is_open(&self, column: Column) -> bool {
        !self.has(column) && !self.fixed.contains(&column)
    }

    /// Each field that has gained a column, as `--map` would name it.
    pub(crate) fn found_since(&self, before: &Columns, headings: &[String]) -> Vec<String> {
        let found = |&column: &Column| {
            let place = self
                .place(column)
                .filter(|&place| Some(place) != before.place(column))?;
            Some(format!("{column}={}", headings.get(place)?))
        };
        Column::ALL.iter().filter_map(found).collect()
    }

    pub(crate) fn has_scores(&self) -> bool {
        let mut fields = Column::SCORES
            .into_iter()
            .chain([Column::HomeScore, Column::GoalsFor]);
        fields.any(|column| self.has(column))
    }

    /// Whether figures such as the half-time score have the club's goals first.
    pub(crate) fn is_club_first(&self) -> bool {
        self.has(Column::ClubScore)
            || self.has(Column::GoalsFor)
                && !self.has(Column::Score)
                && !self.has(Column::HomeScore)
    }

    pub(crate) fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    pub(crate) fn has(&self, column: Column) -> bool {
        self.place(column).is_some()
    }

    pub(crate) fn known(&self) -> usize {
        Column::ALL
            .iter()
            .filter(|&&column| self.has(column) && !column.is_credit())
            .count()
    }

    /// The columns that a field is read from.
    pub(crate) fn sources(&self, column: Column) -> Vec<usize> {
        let mut sources: Vec<usize> = match self.place(column) {
            Some(place) if place >= self.width => self.made[place - self.width]
                .iter()
                .flat_map(Rule::sources)
                .collect(),
            place => place.into_iter().collect(),
        };
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    pub(crate) fn row_kind(&self) -> RowKind {
        let has = |column| self.has(column);
        if has(Column::Scorer)
            || self.reading.kind_of_rows.is_some()
            || has(Column::Kind) && has(Column::Player) && !has(Column::Text)
        {
            RowKind::Event
        } else if has(Column::Text) && (has(Column::Minute) || has(Column::Order)) {
            RowKind::Line
        } else if has(Column::Player) && has(Column::Role) && !has(Column::Text) {
            RowKind::Player
        } else {
            RowKind::Report
        }
    }

    pub(crate) fn names_teams(&self) -> bool {
        self.has(Column::Home) && self.has(Column::Away)
            || self.has(Column::Fixture)
            || self.has(Column::Opponent)
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.has(Column::Text) || self.row_kind() != RowKind::Report || self.names_teams()
    }

    /// Whether rows of this kind have any use for a field.
    pub(crate) fn reads(&self, column: Column) -> bool {
        let is_of_event = (Column::Earliest..=Column::Remark).contains(&column);
        let is_of_player =
            (Column::Role..=Column::Formation).contains(&column) && column != Column::Side;
        let is_of_club = matches!(column, Column::Team | Column::Side);
        self.has(column)
            && match self.row_kind() {
                RowKind::Event => !is_of_player,
                RowKind::Player => !is_of_event || matches!(column, Column::Player | Column::Team),
                RowKind::Line | RowKind::Report if is_of_club => self.has(Column::Opponent),
                RowKind::Line | RowKind::Report => !is_of_event && !is_of_player,
            }
    }

    pub(crate) fn unused(&self) -> Vec<usize> {
        let read = Column::ALL
            .iter()
            .filter(|&&column| self.reads(column) && !column.is_credit());
        let used: Vec<usize> = read.flat_map(|&column| self.sources(column)).collect();
        (0..self.width)
            .filter(|place| !used.contains(place))
            .collect()
    }

    pub(crate) fn format(&self, headings: &[String]) -> Format {
        let rows = match self.row_kind() {
            RowKind::Event => "event",
            RowKind::Line => "line of commentary",
            RowKind::Player => "player",
            RowKind::Report => "report or result",
        };
        let named = |places: Vec<usize>| {
            places
                .into_iter()
                .map(|place| headings[place].clone())
                .collect()
        };
        let read = Column::ALL.iter().filter(|&&column| self.reads(column));
        let mut ignored = self.unused();
        ignored.retain(|&place| {
            read.clone()
                .all(|&column| self.place(column) != Some(place))
        });
        Format {
            layout: format!(
                "{}, with a row for each {rows}",
                self.layout.map_or("a table", |layout| layout.name)
            ),
            used: read
                .map(|&column| (column.word(), named(self.sources(column))))
                .collect(),
            ignored: named(ignored),
            notes: self.reading.notes.clone(),
        }
    }
}
