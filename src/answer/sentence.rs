//! An answer in one sentence.

use super::phrases::{self, measured, picked, placed, qualifiers, row_noun};
use super::wording::{capitalised, counted, list, match_title, ordinal, plural, some_of};
use super::{Answer, Figure, Shape, TableRow};
use crate::engine::Bound;
use crate::plan::{
    Amount, Columns, End, Field, Filter, Level, Measure, Output, Plan, Relation, Rows, Shown, Span,
    Table, Versus,
};

struct Speaker<'s> {
    plan: &'s Plan,
    answer: &'s Answer,
    /// The fields that the rows are named or grouped by.
    shown: Vec<Field>,
}

pub(super) fn sentence(plan: &Plan, answer: &Answer) -> String {
    let shown = match &plan.output {
        Output::Values(field) => vec![*field],
        Output::Table(table) => table.keys.clone(),
        _ => Vec::new(),
    };
    let speaker = Speaker {
        plan,
        answer,
        shown,
    };
    let text = match (&plan.versus, &plan.output) {
        (Some(versus), _) => speaker.versus(versus),
        (_, Output::Table(table)) if answer.total > 0 || answer.shape != Shape::Table => {
            speaker.table(table)
        }
        (_, Output::Figures(measures)) => speaker.figures(measures),
        (_, Output::YesNo) => speaker.yes_or_no(),
        _ if answer.total == 0 => speaker.nothing(),
        (_, Output::Values(field)) => speaker.names(*field),
        _ => speaker.list(),
    };
    capitalised(text) + "."
}

/// How many rows a player must have in a match, if that is the only sub-query: 3 for a hat-trick.
fn least_in_a_match(rows: &Rows) -> Option<i64> {
    let related: Vec<_> = rows
        .filter
        .parts()
        .iter()
        .filter_map(|part| match part {
            Filter::Related(related) => Some(related),
            _ => None,
        })
        .collect();
    let [related] = related[..] else { return None };
    let is_own = related.link.per == [Field::Player, Field::Match]
        && related.rows.filter
            == rows.filter.keeping(|part| {
                part.level() == Level::Event
                    && !part.has_subquery()
                    && part.field() != Some(Field::Player)
            });
    match related.relation {
        Relation::Count(Span {
            low,
            high: i64::MAX,
        }) if is_own => Some(low),
        _ => None,
    }
}

impl Speaker<'_> {
    fn hedge(&self) -> &'static str {
        if self.answer.exact {
            ""
        } else {
            ", as far as the reports show"
        }
    }

    /// Words that start with a figure, with the way that it can err.
    fn bounded(&self, words: String) -> String {
        match self.answer.bound {
            Some(Bound::AtLeast) => format!("at least {words}"),
            Some(Bound::AtMost) => format!("at most {words}"),
            None => words + self.hedge(),
        }
    }

    fn noun(&self) -> String {
        row_noun(&self.plan.rows, &self.shown)
    }

    fn things(&self) -> String {
        picked(&self.plan.rows, &self.shown)
    }

    /// The conditions on the rows, to follow what was measured of them.
    fn rest(&self) -> String {
        match self.plan.rows.window {
            Some(_) => format!(" in {}", self.things()),
            None => qualifiers(&self.plan.rows, &self.shown),
        }
    }

    fn so_many(&self, count: usize, noun: &str) -> String {
        self.bounded(counted(count as i64, noun) + &qualifiers(&self.plan.rows, &self.shown))
    }

    /// What a measure counts, and the conditions on its rows.
    fn what(&self, measure: &Measure, is_plural: bool) -> String {
        let (rows, noun) = (&self.plan.rows, self.noun());
        let is_plain = matches!(&*noun, "match" | "appearance" | "squad listing" | "event")
            || rows.window.is_some();
        match measure {
            _ if *measure == Measure::COUNT => {
                (if is_plural { plural(&noun) } else { noun }) + &self.rest()
            }
            Measure::Share(_) => {
                format!("{} among {}", measured(measure, rows, true), self.things())
            }
            Measure::Distinct(_) if !is_plain => {
                format!(
                    "{} with {}",
                    measured(measure, rows, is_plural),
                    self.things()
                )
            }
            _ if is_plain => measured(measure, rows, is_plural) + &self.rest(),
            _ => format!(
                "{} in {}",
                measured(measure, rows, is_plural),
                self.things()
            ),
        }
    }

    fn figure(&self, figure: Figure, measure: &Measure) -> String {
        let rows = &self.plan.rows;
        match measure {
            Measure::Share(filter) if let Some(said) = phrases::phrase(filter, "") => {
                format!("{figure}% of {} were {said}", self.things())
            }
            Measure::Share(_) | Measure::Least(_) | Measure::Most(_) => {
                format!("{figure}, the {}", self.what(measure, true))
            }
            Measure::Combined(..) => format!("{figure} ({})", self.what(measure, true)),
            Measure::Distinct(Field::Appearance) if let Some(least) = least_in_a_match(rows) => {
                let times = if figure.0 == Some(1.0) {
                    "time"
                } else {
                    "times"
                };
                let rest = Rows {
                    filter: rows
                        .filter
                        .keeping(|part| !matches!(part, Filter::Related(_))),
                    ..rows.clone()
                };
                format!(
                    "{figure} {times} a player had {least} or more {}",
                    phrases::things(&rest)
                )
            }
            _ => format!("{figure} {}", self.what(measure, figure.0 != Some(1.0))),
        }
    }

    fn figures(&self, measures: &[Measure]) -> String {
        let (answer, figure) = (self.answer, Figure(self.answer.value.as_f64()));
        match measures {
            [measure] if figure.0 == Some(0.0) && !answer.exact => {
                format!("no {}{}", self.what(measure, true), self.hedge())
            }
            [Measure::Sum(Amount::Passing(Filter::And(none)))]
                if none.is_empty() && self.plan.rows.window.is_some() =>
            {
                let things = self.things();
                self.bounded(if things.starts_with("the ") {
                    format!("{figure}: {things}")
                } else {
                    format!("{figure} {things}")
                })
            }
            [measure] => {
                let stretch = answer.stretch.as_ref().map(|stretch| format!(",{stretch}"));
                self.bounded(self.figure(figure, measure) + &stretch.unwrap_or_default())
            }
            _ => {
                let said = |(measure, row): (&Measure, &TableRow)| match measure {
                    Measure::Share(filter) if let Some(said) = phrases::phrase(filter, "") => {
                        format!("{}% {said}", row.value)
                    }
                    Measure::Share(_) | Measure::Least(_) | Measure::Most(_) => {
                        format!("{} ({})", row.value, row.label)
                    }
                    _ => format!("{} {}", row.value, row.label),
                };
                let figures: Vec<String> = measures.iter().zip(&answer.rows).map(said).collect();
                format!("{}: {}{}", self.things(), list(&figures), self.hedge())
            }
        }
    }

    fn verdict(&self) -> &'static str {
        if self.answer.value == true {
            "yes"
        } else {
            "no"
        }
    }

    fn versus(&self, versus: &Versus) -> String {
        let figures: Vec<String> = self
            .answer
            .rows
            .iter()
            .map(|row| format!("{} {}", row.value, row.label))
            .collect();
        match versus {
            Versus::Minus(_) => self.bounded(format!(
                "{}, the difference between {}",
                Figure(self.answer.value.as_f64()),
                figures.join(" and ")
            )),
            Versus::Is(_) => format!(
                "{}: {}{}",
                self.verdict(),
                figures.join(" against "),
                self.hedge()
            ),
        }
    }

    fn yes_or_no(&self) -> String {
        let is_of_players = self.plan.rows.subject.level() == Level::Player;
        match self.answer.value == true {
            true if self.plan.rows.window.is_some() => {
                format!("yes: there is {}{}", self.things(), self.hedge())
            }
            true => format!(
                "yes: {}",
                self.so_many(
                    self.answer.total,
                    &if is_of_players {
                        "match".into()
                    } else {
                        self.noun()
                    }
                )
            ),
            false => format!(
                "no: there are no {}{}",
                self.things().trim_start_matches("the "),
                self.hedge()
            ),
        }
    }

    fn nothing(&self) -> String {
        let matches = counted(self.answer.scope.total as i64, "match");
        let things = match self
            .plan
            .table()
            .filter(|table| table.cuts.iter().any(|cut| cut.filter != Filter::ALL))
        {
            Some(table) => format!(
                "{}{} for {}",
                plural(&table.keys[0].noun()),
                phrases::cuts(table),
                self.things()
            ),
            None => self.things(),
        };
        format!(
            "no {} in the {matches} in scope{}; try fewer conditions",
            things.trim_start_matches("the "),
            self.hedge()
        )
    }

    fn names(&self, field: Field) -> String {
        let (answer, names) = (self.answer, self.answer.names());
        match answer.total {
            _ if answer.value.is_number() => format!("the {} is {}", field.noun(), answer.value),
            13.. => {
                let noun = if field.is_person() {
                    "player".into()
                } else {
                    field.noun()
                };
                let at_least = if answer.bound == Some(Bound::AtLeast) {
                    "at least "
                } else {
                    ""
                };
                format!(
                    "{at_least}{}: {}",
                    counted(answer.total as i64, &noun),
                    some_of(&names)
                )
            }
            _ => list(&names).replace('_', " ") + self.hedge(),
        }
    }

    fn list(&self) -> String {
        let (answer, rows) = (self.answer, &self.plan.rows);
        let total = if answer.shape == Shape::Table {
            answer.behind
        } else {
            answer.total
        };
        let head = match rows.window {
            Some(_) => self.things() + self.hedge(),
            None if answer.shape == Shape::Events => self.so_many(total, &self.noun()),
            None if rows.subject.level() == Level::Side && self.noun() != "clean sheet" => {
                self.so_many(total, &self.noun())
            }
            None => self.bounded(format!(
                "{} with {}",
                counted(total as i64, "match"),
                self.things()
            )),
        };
        match (answer.sole_match(), &answer.events[..], &answer.rows[..]) {
            (Some(game), ..) => match_title(game) + self.hedge(),
            (_, [cited], _) if total == 1 => {
                let (game, event) = (&cited.game, &cited.event);
                let who = game
                    .name_of(event.player)
                    .or(game.team_of(event.side))
                    .unwrap_or("unknown");
                let when = event
                    .when
                    .clock
                    .map(|clock| format!(", {clock}"))
                    .unwrap_or_default();
                match rows.window {
                    Some(_) if head.contains(who) => {
                        format!("{head}{}: {}", when.replace(',', " at"), match_title(game))
                    }
                    _ => format!("{head}: {who}{when}, in {}", game.fixture),
                }
            }
            (.., [won, drawn, lost]) if won.size() + drawn.size() + lost.size() > total as f64 => {
                format!(
                    "{head}: {} had a winner and {} did not",
                    won.value, drawn.value
                )
            }
            (.., [won, drawn, lost])
                if !rows.filter.fields().contains(&Field::Result)
                    || answer.shape == Shape::Table =>
            {
                let form = answer
                    .form
                    .as_ref()
                    .map(|form| format!(" ({form}, oldest first)"))
                    .unwrap_or_default();
                format!(
                    "{head}: won {}, drew {} and lost {}{form}",
                    won.value, drawn.value, lost.value
                )
            }
            _ => head,
        }
    }

    fn table(&self, table: &Table) -> String {
        let (answer, hedge, measure) = (self.answer, self.hedge(), &table.ranked_by()[0]);
        let figure = Figure(answer.value.as_f64());
        let first = answer.rows.first();
        let label = first.map(|row| row.label.as_str()).unwrap_or_default();
        let whom = plural(&table.keys[0].noun());
        match (&table.shown, answer.shape) {
            (Shown::Leader(_), _) => {
                let figures: Vec<String> = answer
                    .rows
                    .iter()
                    .take(4)
                    .map(|row| format!("{} {}", row.label, row.value))
                    .collect();
                format!(
                    "{}: {} ({}){hedge}",
                    self.verdict(),
                    figures.join(", "),
                    self.what(measure, true)
                )
            }
            (Shown::YesNo, _) => {
                let who = match answer.total {
                    0 => format!("no {whom}"),
                    total => counted(total as i64, &table.keys[0].noun()),
                };
                format!(
                    "{}: {who}{} for {}{hedge}",
                    self.verdict(),
                    phrases::cuts(table),
                    self.what(measure, true)
                )
            }
            (Shown::Count, _) => self.bounded(format!(
                "{}{} for {}",
                counted(figure.0.unwrap_or_default() as i64, &table.keys[0].noun()),
                phrases::cuts(table),
                self.what(measure, true)
            )),
            (Shown::Rank, Shape::Count) => {
                let (place, own) = (
                    ordinal(figure.0.unwrap_or_default() as i64),
                    first.map_or(figure, |row| row.value),
                );
                format!(
                    "{label}: {place}, with {}{hedge}",
                    self.figure(own, measure)
                )
            }
            (Shown::Value, Shape::Count) => {
                format!("{label}: {}", self.bounded(self.figure(figure, measure)))
            }
            (Shown::Values(key), _) if answer.total > 0 => self.names(*key),
            (Shown::Values(_), _) => self.nothing(),
            _ => self.ranking(table, measure),
        }
    }

    fn ranking(&self, table: &Table, measure: &Measure) -> String {
        let (answer, hedge, names) = (self.answer, self.hedge(), self.answer.names());
        let nouns = |keys: &[Field]| list(&keys.iter().map(|key| key.noun()).collect::<Vec<_>>());
        let per = table
            .per
            .map(|per| format!(" in one {}", per.noun()))
            .unwrap_or_default();
        let each = if table.each.is_empty() {
            String::new()
        } else {
            format!(", in each {}", nouns(&table.each))
        };
        let conditions: String = (table
            .cuts
            .iter()
            .filter_map(|cut| phrases::phrase(&cut.filter, &self.noun())))
        .map(|said| format!(", {said}"))
        .collect();
        let is_league = table.columns == Columns::League;
        let what = match *measure == Measure::COUNT {
            _ if is_league => format!("the table{}", self.rest()),
            true => format!("{}{per}{}", plural(&self.noun()), self.rest()),
            false => self.what(measure, true) + &per,
        } + &each
            + &conditions;
        let figure = answer.rows.first().map_or(Figure(None), |row| row.value);

        match table.rank() {
            None if is_league && table.cuts.is_empty() => format!("{what}{hedge}"),
            None if table.cuts.is_empty() => format!("{what}, by {}{hedge}", nouns(&table.keys)),
            None => format!("{what}: {}{hedge}", some_of(&names)),
            Some((end, places)) if places.to == 1 && table.each.is_empty() => {
                let (names, apiece) = (some_of(&names), if names.len() > 1 { " each" } else { "" });
                let is_decided = self.plan.rows.filter.fields().contains(&Field::Result);
                let extreme = [["most", "fewest"], ["highest", "lowest"]][usize::from(!matches!(
                    measure,
                    Measure::Sum(_) | Measure::Distinct(_) | Measure::Run(..)
                ))];
                match *measure == Measure::sum(Field::Margin) && is_decided {
                    true => {
                        let margin = counted(figure.0.unwrap_or_default().abs() as i64, "goal");
                        format!(
                            "{names}: the biggest {}{}, by {margin}{hedge}",
                            self.noun(),
                            self.rest()
                        )
                    }
                    false if is_league => {
                        let points = counted(figure.0.unwrap_or_default() as i64, "point");
                        format!("{names}: {end} of {what}, with {points}{hedge}")
                    }
                    false => {
                        let what = what
                            .trim_start_matches("lowest ")
                            .trim_start_matches("highest ");
                        let against = if table.keys == [Field::Opponent] {
                            "against "
                        } else {
                            ""
                        };
                        let among = match self.plan.rows.filter.compared(table.keys[0]) {
                            Some(_) => " of those named",
                            None => "",
                        };
                        format!(
                            "{against}{names}: the {} {what}{among}, with {figure}{apiece}{hedge}",
                            extreme[usize::from(end == End::Bottom)]
                        )
                    }
                }
            }
            Some((end, places)) => {
                let has_ties =
                    table.each.is_empty() && names.len() > (places.to - places.from + 1) as usize;
                let (ties, link) = (
                    if has_ties { ", with ties" } else { "" },
                    if is_league { "of" } else { "for" },
                );
                let head = if places.to == 1 {
                    format!("the {end}")
                } else if places.from == 1 {
                    format!("the {end} {}", placed(places))
                } else {
                    format!("{} from the {end}", placed(places))
                };
                format!("{head} {link} {what}{ties}: {}{hedge}", some_of(&names))
            }
        }
    }
}
