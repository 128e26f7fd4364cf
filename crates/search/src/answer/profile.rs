//! A player or a team at a glance. Every figure is a plan, so each can be followed to its evidence.

use super::lists::Citing;
use pressbox_core::model::{Kind, Role};
use pressbox_core::plan::{Field, Filter, Measure, Output, Plan, Rows, Subject};

use super::{Answer, Notes, Page, Shape, TableRow, caveats, drill, wording};
use crate::engine::{Doubts, Engine, Estimate, Row};
use crate::error::Result;

struct Profile<'s, 'e> {
    engine: &'s Engine<'e>,
    /// Whose profile it is, and over which matches.
    of: &'s Rows,
    rows: Vec<TableRow>,
    doubts: Doubts,
    notes: Notes,
}

fn shown(count: Estimate) -> i64 {
    count.shown.unwrap_or_default() as i64
}

/// The first line is what gets quoted, so it carries its own doubt.
fn hedge(is_exact: bool) -> &'static str {
    if is_exact { "" } else { wording::HEDGE }
}

impl Profile<'_, '_> {
    fn rows(&self, subject: Subject, more: Filter) -> Rows {
        Rows {
            subject,
            ..self.of.passing(more)
        }
    }

    fn events(&self, kinds: &[Kind]) -> Rows {
        self.rows(Subject::Events, Filter::kinds(kinds.iter().copied()))
    }

    /// A figure of which the reports show nothing is left out, rather than given as 0.
    fn figure(&mut self, label: &str, rows: Rows, measure: Measure) -> Estimate {
        let estimate: Estimate = self.engine.figure(
            &Plan::figure(rows.clone(), measure.clone()),
            &mut self.doubts,
        );
        let shown = estimate
            .shown
            .filter(|&shown| shown != 0.0 || estimate.is_exact());
        if shown.is_some() {
            let row = TableRow::new(label, estimate, &drill::plan_of(rows, &measure, None));
            self.rows.push(TableRow {
                section: Some("Record"),
                ..row
            });
        }
        estimate
    }

    fn count(&mut self, label: &str, rows: Rows) -> Estimate {
        self.figure(label, rows, Measure::COUNT)
    }

    fn breakdown(
        &mut self,
        section: &'static str,
        rows: &Rows,
        by: Field,
        top: Option<u32>,
    ) -> Result<()> {
        let (rows, note) = self.engine.noted_breakdown(
            rows,
            by,
            top,
            top.map_or(0, |count| count as usize * 2),
        )?;
        self.notes.extend(note.filter(|_| !rows.is_empty()));
        self.rows.extend(rows.into_iter().map(|row| TableRow {
            section: Some(section),
            rank: None,
            ..row
        }));
        Ok(())
    }
}

impl Engine<'_> {
    pub(super) fn profile(&self, of: &Rows, page: Page) -> Result<Answer> {
        let named = |wanted: Field| {
            of.filter
                .parts()
                .iter()
                .find(|part| part.field() == Some(wanted))
        };
        let mut profile = Profile {
            engine: self,
            of,
            rows: Vec::new(),
            doubts: Doubts::default(),
            notes: Notes::default(),
        };
        let mut answer = match (named(Field::Player), named(Field::Team)) {
            _ if of.window.is_some() => Answer::new(
                Shape::Declined,
                "A profile cannot follow a pick; put a bar between them.",
            ),
            (Some(player), _) => self.player_profile(player, &mut profile)?,
            (_, Some(_)) if of.filter.level() < pressbox_core::plan::Level::Player => {
                self.team_profile(&mut profile, page)?
            }
            _ => Answer::new(Shape::Declined, "A profile needs one player or one team."),
        };
        if answer.shape == Shape::Declined {
            return Ok(answer);
        }

        answer.scope = self.scope(of, &profile.doubts);
        answer.exact = profile.doubts.gaps().is_empty();

        answer.notes.extend(caveats::notes(
            &profile.rows(Subject::Events, Filter::ALL),
            &profile.doubts,
            answer.scope,
        ));
        answer.notes.extend(profile.notes);
        Ok(Answer {
            total: profile.rows.len(),
            rows: profile.rows,
            ..answer
        })
    }

    fn shown_rows(&self, rows: &Rows) -> Vec<Row> {
        self.select(rows, &Output::YesNo)
            .into_iter()
            .filter(Row::is_shown)
            .collect()
    }

    fn player_profile(&self, player: &Filter, profile: &mut Profile) -> Result<Answer> {
        let listed = self.shown_rows(&profile.rows(Subject::Players, Filter::ALL));
        let Some(person) = self.people(&listed).into_iter().next() else {
            return Ok(Answer::new(
                Shape::Declined,
                "No player in the archive fits that.",
            ));
        };

        let played = profile.rows(Subject::Appearances, Filter::ALL);
        let appearances = profile.count("appearances", played.clone());
        profile.count(
            "starts",
            profile.rows(
                Subject::Players,
                Filter::is(Field::Role, Role::Starter as i64),
            ),
        );
        profile.figure("minutes", played.clone(), Measure::sum(Field::Minutes));
        let scored = profile.events(&[Kind::Goal]);
        let goals = profile.count("goals", scored.clone());
        if let Filter::Named { text, exact, .. } = player {
            let assister = Filter::Named {
                field: Field::Assist,
                text: text.clone(),
                exact: *exact,
            };
            profile.count(
                "assists",
                Rows {
                    filter: scored.filter.replacing(player, &assister),
                    ..scored.clone()
                },
            );
        }
        profile.count("shots", profile.events(&[Kind::Goal, Kind::Attempt]));
        profile.count(
            "yellow cards",
            profile.events(&[Kind::YellowCard, Kind::SecondYellow]),
        );
        profile.count(
            "red cards",
            profile.events(&[Kind::SecondYellow, Kind::RedCard]),
        );
        profile.breakdown("Goals by body part", &scored, Field::Body, None)?;
        let first = profile.rows.len();
        profile.breakdown("Appearances by team", &played, Field::Team, None)?;
        let by_team = profile.rows.split_off(first);
        let is_his = |row: &TableRow| person.teams.iter().any(|team| row.label.starts_with(team));
        profile.rows.extend(by_team.into_iter().filter(is_his));
        profile.breakdown("Appearances by season", &played, Field::Season, None)?;
        profile.breakdown("Goals by season", &scored, Field::Season, None)?;

        let teams = match person.teams.is_empty() {
            true => String::new(),
            false => format!(
                " ({})",
                wording::list(&person.teams.iter().collect::<Vec<_>>())
            ),
        };
        let hedge = hedge(goals.is_exact());
        let (appearances, goals) = (
            wording::counted(shown(appearances), "known appearance"),
            wording::counted(shown(goals), "goal"),
        );
        let text = format!("{}{teams}: {appearances} and {goals}{hedge}.", person.name);
        Ok(Answer {
            passages: self.latest_passages(&person.name, &listed)?,
            value: vec![person.name].into(),
            ..Answer::new(Shape::Profile, text)
        })
    }

    fn team_profile(&self, profile: &mut Profile, page: Page) -> Result<Answer> {
        let matches = profile.rows(Subject::Matches, Filter::ALL);
        let played = shown(profile.count("played", matches.clone()));
        let rows = self.select(&matches, &Output::YesNo);
        let mut answer = Answer::new(Shape::Profile, "");
        self.add_record(&mut answer, &matches, &rows, &mut profile.doubts);
        let [won, drawn, lost] = [0, 1, 2].map(|place| answer.rows[place].value);
        let hedge = hedge(answer.rows.iter().all(|row| row.exact));
        profile.rows.append(&mut answer.rows);
        profile.figure("goals for", matches.clone(), Measure::sum(Field::Scored));
        profile.figure(
            "goals against",
            matches.clone(),
            Measure::sum(Field::Conceded),
        );
        profile.count(
            "clean sheets",
            profile.rows(Subject::Sides, Filter::is(Field::Conceded, 0)),
        );
        profile.breakdown(
            "Top scorers",
            &profile.events(&[Kind::Goal]),
            Field::Player,
            Some(5),
        )?;

        let latest = Page {
            skip: (played as usize).saturating_sub(page.limit),
            ..page
        };
        self.cite(&mut answer, &rows, Citing::Matches, latest)?;
        let exemplar = rows
            .iter()
            .filter(|row| row.is_shown())
            .max_by_key(|&&row| self.segment(row).match_order(row.parent));
        let name = exemplar
            .map(|&row| self.label(row, Field::Team))
            .unwrap_or_default();
        answer
            .notes
            .extend(self.shootout_note(&Plan::new(matches, Output::Record), &rows));
        answer.text =
            format!("{name}: played {played}, won {won}, drew {drawn} and lost {lost}{hedge}.");
        Ok(Answer {
            value: vec![name].into(),
            ..answer
        })
    }
}
