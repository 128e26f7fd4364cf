//! A player or a team at a glance. Every figure is a query, so each can be followed to its evidence.

use super::{Answer, Engine, Page, Shape, TableRow, coverage, wording};
use crate::model::{Kind, Role};
use crate::query::{Field, Filter, Measure, Pick, Query, Show, Subject, Verdict};

struct Sheet<'a, 'e> {
    engine: &'a Engine<'e>,
    rows: Vec<TableRow>,
}

impl Sheet<'_, '_> {
    fn figure(&mut self, section: &'static str, label: &str, query: Query) -> i64 {
        let value = self.engine.count(&query);
        self.rows.push(TableRow {
            label: label.into(),
            value,
            query: Query::listing(query.subject, query.filter).to_string(),
            section: Some(section),
        });
        value
    }

    fn breakdown(&mut self, section: &'static str, query: Query, by: Field, top: Option<usize>) {
        let query = Query {
            show: Show::Table(by),
            pick: top.map(|count| (Pick::Top, count)),
            ..query
        };
        let rows = self.engine.rows(&query, top.map_or(0, |count| count * 2));
        self.rows.extend(rows.into_iter().map(|row| TableRow {
            section: Some(section),
            ..row
        }));
    }
}

impl Engine<'_> {
    pub(super) fn profile(&self, query: &Query, page: Page) -> Answer {
        let named = |wanted: Field| {
            query
                .filter
                .parts()
                .iter()
                .find(|part| part.field() == Some(wanted))
        };
        let mut sheet = Sheet {
            engine: self,
            rows: Vec::new(),
        };
        let (mut answer, need) = match (named(Field::Player), named(Field::Team)) {
            (Some(player), _) => (
                self.player_profile(&query.filter, player, &mut sheet),
                coverage::need(Subject::Events, &Filter::ALL, &[]),
            ),
            (_, Some(_)) => (
                self.team_profile(&query.filter, &mut sheet, page),
                coverage::need(Subject::Goals, &Filter::ALL, &[]).listed(),
            ),
            _ => return Answer::new(Shape::Declined, "A profile needs one player or one team."),
        };
        answer.scope = self.scope(&query.filter, need);
        answer.exact = answer.scope.covered == answer.scope.total;
        if !answer.exact {
            let matches = wording::counted(answer.scope.total as i64, "match");
            answer.notes.push(format!(
                "The figures may fall short: {} of {matches} have {}.",
                answer.scope.covered,
                need.in_words()
            ));
        }
        Answer {
            total: sheet.rows.len(),
            rows: sheet.rows,
            ..answer
        }
    }

    fn player_profile(&self, filter: &Filter, player: &Filter, sheet: &mut Sheet) -> Answer {
        let of = |subject, more: &[Filter]| {
            Query::listing(
                subject,
                Filter::and([filter.clone()].into_iter().chain(more.iter().cloned())),
            )
        };
        let kinds = |kinds: &[Kind]| of(Subject::Events, &[Filter::kinds(kinds.iter().copied())]);
        let played = of(Subject::Players, &[Filter::is(Field::Played, 1)]);
        let appearances = sheet.figure("Record", "appearances", played.clone());
        sheet.figure(
            "Record",
            "starts",
            of(
                Subject::Players,
                &[Filter::is(Field::Role, Role::Starter as i64)],
            ),
        );
        let timed = of(
            Subject::Players,
            &[Filter::Among(
                Field::Minutes,
                vec![crate::query::Span::at_least(1)],
            )],
        );
        if self.count(&timed) > 0 {
            sheet.figure(
                "Record",
                "minutes",
                Query {
                    measure: Measure::Sum(Field::Minutes),
                    ..timed
                },
            );
        }
        let goals = sheet.figure("Record", "goals", kinds(&[Kind::Goal]));
        if let Filter::Named { text, exact, .. } = player {
            let assisted = filter.replacing(
                player,
                &Filter::Named {
                    field: Field::Assist,
                    text: text.clone(),
                    exact: *exact,
                },
            );
            sheet.figure(
                "Record",
                "assists",
                Query::listing(
                    Subject::Events,
                    Filter::and([Filter::kinds([Kind::Goal]), assisted]),
                ),
            );
        }
        sheet.figure("Record", "shots", kinds(&[Kind::Goal, Kind::Attempt]));
        sheet.figure(
            "Record",
            "yellow cards",
            kinds(&[Kind::YellowCard, Kind::SecondYellow]),
        );
        sheet.figure(
            "Record",
            "red cards",
            kinds(&[Kind::SecondYellow, Kind::RedCard]),
        );
        sheet.breakdown(
            "Goals by body part",
            kinds(&[Kind::Goal]),
            Field::Body,
            None,
        );
        sheet.breakdown("Appearances by team", played.clone(), Field::Team, None);
        sheet.breakdown("Appearances by season", played, Field::Season, None);
        sheet.breakdown("Goals by season", kinds(&[Kind::Goal]), Field::Season, None);

        let rows = self.select(Subject::Players, filter, false).rows;
        let Some(person) = self.people(&rows).into_iter().next() else {
            return Answer::new(Shape::Declined, "No player in the archive fits that.");
        };
        let teams = if person.teams.is_empty() {
            String::new()
        } else {
            format!(
                " ({})",
                wording::list(&person.teams.iter().collect::<Vec<_>>())
            )
        };
        let text = format!(
            "{}{teams}: {} and {}.",
            person.name,
            wording::counted(appearances, "known appearance"),
            wording::counted(goals, "goal")
        );
        Answer {
            passages: self.latest_passages(&person.name, &rows),
            value: vec![person.name].into(),
            ..Answer::new(Shape::Profile, text)
        }
    }

    fn team_profile(&self, filter: &Filter, sheet: &mut Sheet, page: Page) -> Answer {
        let of =
            |subject, more: Filter| Query::listing(subject, Filter::and([filter.clone(), more]));
        let played = sheet.figure("Record", "played", of(Subject::Matches, Filter::ALL));
        let [won, drawn, lost] = [
            (Verdict::Won, "won"),
            (Verdict::Drawn, "drawn"),
            (Verdict::Lost, "lost"),
        ]
        .map(|(verdict, label)| {
            sheet.figure(
                "Record",
                label,
                of(Subject::Matches, Filter::is(Field::Result, verdict as i64)),
            )
        });
        for (field, label) in [
            (Field::Scored, "goals for"),
            (Field::Conceded, "goals against"),
        ] {
            sheet.figure(
                "Record",
                label,
                Query {
                    measure: Measure::Sum(field),
                    ..of(Subject::Matches, Filter::ALL)
                },
            );
        }
        sheet.figure(
            "Record",
            "clean sheets",
            of(Subject::Matches, Filter::is(Field::Conceded, 0)),
        );
        sheet.breakdown(
            "Top scorers",
            of(Subject::Events, Filter::kinds([Kind::Goal])),
            Field::Player,
            Some(5),
        );

        let mut answer = Answer::new(Shape::Profile, "");
        let rows = self.select(Subject::Matches, filter, false).rows;
        let latest = Page {
            skip: rows.len().saturating_sub(page.limit),
            ..page
        };
        self.cite(&mut answer, &rows, false, latest);
        let name = rows
            .first()
            .and_then(|&row| Some(self.game(row).team_of(row.side)?.to_string()))
            .unwrap_or_default();
        answer.text = format!("{name}: played {played}, won {won}, drew {drawn} and lost {lost}.");
        Answer {
            value: vec![name].into(),
            ..answer
        }
    }
}
