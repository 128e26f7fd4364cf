//! Places in a table, and the gaps between them.

use std::rc::Rc;

use pressbox_core::model::Date;
use pressbox_core::names::{Competition, CompetitionKind, split_season};
use pressbox_core::plan::{
    Columns, Cut, End, Field, Filter, Measure, Operand, Operator, Output, Places, Plan, Rows,
    Shown, Sign, Span, Subject, Table,
};

use super::scene::{Scene, Seat, Slot};
use super::{Lowering, bounded, figure_is, includes, only_if};
use crate::english::action::Action;
use crate::english::clause::{ANY_PLACE, Clause, DROP_ZONE, RELEGATED};
use crate::english::meaning::{Ask, Bound, Case, Link, Mark, Quantity, Reference, Term, Thing};

fn cut(filter: Filter) -> Cut {
    Cut { filter, rank: None }
}

fn ranked(end: End, places: Places) -> Cut {
    if (end, places) == RELEGATED {
        return cut(Filter::is(Field::Relegated, 1));
    }
    Cut {
        filter: Filter::ALL,
        rank: Some((end, places)),
    }
}

fn with_table(plan: &Plan, change: impl FnOnce(&mut Table)) -> Plan {
    let mut plan = plan.clone();
    if let Output::Table(table) = &mut plan.output {
        change(table);
    }
    plan
}

fn rank_of(table: &Plan, team: Filter) -> Plan {
    with_table(table, |table| {
        table.cuts.push(cut(team));
        table.shown = Shown::Rank;
    })
}

impl Lowering<'_> {
    pub(super) fn is_cup(&self, clause: &Clause) -> bool {
        let named = clause
            .terms
            .iter()
            .find_map(|(_, term)| match &term.values[..] {
                [
                    Filter::Named {
                        field: Field::Competition,
                        text,
                        ..
                    },
                ] => Some(Competition::named(text)).filter(Competition::is_listed),
                _ => None,
            });
        let held = || self.lexicon.values(Field::CompetitionKind, &Filter::ALL);
        let is_cup = |kinds: Vec<String>| {
            kinds.iter().any(|kind| kind == "finals" || kind == "cup")
                && kinds.iter().all(|kind| kind != "league")
        };
        named.map_or_else(
            || is_cup(held()),
            |named| named.kind != CompetitionKind::League,
        )
    }

    /// The season that was being played on a day, or had just ended.
    fn season_on(&self, day: Date) -> String {
        let since = day.plus_days(-14).unwrap_or(day);
        let lately = Filter::Among(
            Field::Date,
            vec![Span {
                low: since.number().into(),
                high: day.number().into(),
            }],
        );
        match &self.lexicon.values(Field::Season, &lately)[..] {
            [season] => season.clone(),
            _ => day.season(),
        }
    }

    /// Keeps what is asked about the end of a season to the seasons and groups that the archive holds whole.
    pub(super) fn needs_whole(&self, clause: &mut Clause) {
        let is_partial = |_, term: &Term| {
            matches!(term.field, Field::Date | Field::Month | Field::Whole)
                || term.field == Field::Year && term.is_variable()
        };
        if clause.marks.take(Mark::Final)
            && !clause.has_term(is_partial)
            && clause.link(Link::During).is_none()
        {
            clause
                .terms
                .extend(Clause::of_filter(Filter::is(Field::Whole, 1)).terms);
        }
    }

    /// A table on a day is of its season up to that day, and a year's is of the season that ended in it.
    pub(super) fn as_of(&self, clause: &mut Clause) -> Option<()> {
        let has_season = clause.has_field(Field::Season);
        let mut season = None;
        for (_, term) in clause
            .terms
            .iter_mut()
            .filter(|(_, term)| term.field == Field::Year)
        {
            if let [Filter::Among(_, years)] = &term.values[..]
                && years[0].low == i64::MIN
            {
                *term = Rc::new(Term::named(
                    Field::Date,
                    Filter::Among(
                        Field::Date,
                        vec![Span::at_most(years[0].high * 10_000 + 1231)],
                    ),
                ));
            }
        }
        for (_, term) in &mut clause.terms {
            let changed = match &term.values[..] {
                [Filter::Among(Field::Date, days)]
                    if days[0].low == days[0].high || days[0].low == i64::MIN =>
                {
                    // A month's or a year's end may be written past its last day.
                    let day = (0..3)
                        .find_map(|less| Date::from_number((days[0].high - less).try_into().ok()?));
                    season = Some(self.season_on(day?)).filter(|_| !has_season);
                    Filter::Among(Field::Date, vec![Span::at_most(days[0].high)])
                }
                [Filter::Among(Field::Year, years)]
                    if years[0].low == years[0].high
                        && (clause.place.is_some()
                            || clause.ask.is_some()
                            || clause.marks.has(Mark::Margin)) =>
                {
                    let ending = split_season((years[0].low - 1) as u32);
                    let is_split = self
                        .lexicon
                        .values(Field::Season, &Filter::ALL)
                        .iter()
                        .all(|season| season.contains('-'));
                    if is_split {
                        Filter::named(Field::Season, ending)
                    } else {
                        continue;
                    }
                }
                _ => continue,
            };
            *term = Rc::new(Term::named(changed.field()?, changed));
        }
        clause.terms.extend(
            season
                .into_iter()
                .flat_map(|season| Clause::of_filter(Filter::named(Field::Season, season)).terms),
        );
        Some(())
    }

    /// A final place is a field of a side, which a cup has too and which can be counted.
    fn as_finish(&self, mut clause: Clause) -> Option<Plan> {
        let (End::Top, places) = clause.place.take()? else {
            return None;
        };
        clause.verb = clause.verb.map(|_| Thing::State);
        let finish = match places == ANY_PLACE.1 {
            true => {
                clause.ask.take_if(|ask| *ask == Ask::Where);
                clause.terms.extend(
                    Clause::of_term(Case::Fixed, Term::variable(Field::Finish, Reference::Asked))
                        .terms,
                );
                Filter::Has(Field::Finish)
            }
            false => Filter::Among(
                Field::Finish,
                vec![Span {
                    low: places.from.into(),
                    high: places.to.into(),
                }],
            ),
        };
        only_if(
            clause
                .state
                .replace(Rc::new(Action::new("place", &finish)))
                .is_none(),
        )?;
        clause
            .quantities
            .iter_mut()
            .filter(|(thing, _)| matches!(thing, Thing::Place | Thing::Entity(Field::Match)))
            .for_each(|(thing, _)| *thing = Thing::State);
        self.plan(clause)
    }

    pub(super) fn standing(&self, mut clause: Clause) -> Option<Plan> {
        if clause.marks.take(Mark::Half) {
            let season = Filter::and(clause.settings().map(|(_, term)| term.filter()));
            let teams = self.lexicon.values(Field::Team, &season).len();
            only_if(clause.has_field(Field::Season) && teams > 1)?;
            clause.place.as_mut()?.1 = Places::first(teams as u32 / 2);
        }
        if clause.place == Some(RELEGATED)
            && clause.has_subject()
            && matches!(clause.quantities[..], [(thing, Quantity::Asked)] if thing != Thing::Amount && thing != Thing::Entity(Field::Team))
        {
            clause.quantities.clear();
            let seasons = self.standing(Clause {
                ask: Some(Ask::When),
                ..clause
            })?;
            let conditions = seasons.table()?.cuts.iter().map(|cut| cut.filter.clone());
            let sides = Filter::and(conditions.chain([seasons.rows.filter.clone()]));
            return Some(Plan::figure(
                Rows::new(Subject::Sides, sides),
                Measure::Distinct(Field::Season),
            ));
        }
        let is_final = !clause.is_of_group()
            && !clause.has_field(Field::Date)
            && !clause.has_field(Field::Side)
            && clause.link(Link::During).is_none();
        let is_counted = clause
            .has_quantity(|thing, _| thing != Thing::Place && thing != Thing::Amount)
            || clause.pick.is_some();
        if clause.place.is_some() && is_final && (is_counted || self.is_cup(&clause)) {
            return self.as_finish(clause);
        }
        self.as_of(&mut clause)?;
        if clause.is_title() {
            clause.marks.set(Mark::Final);
        }
        self.needs_whole(&mut clause);
        let (is_claim, is_denied) = (clause.is_claim(), clause.marks.take(Mark::Not));
        let other = clause.take_link(Link::Than).map(|other| {
            other
                .sole_term()
                .filter(|term| term.field == Field::Team)
                .map(Term::filter)
        });
        let is_team = |(case, term): &(Case, Rc<Term>)| {
            term.field == Field::Team
                && term.reference == Reference::Named
                && matches!(
                    case,
                    Case::Subject | Case::Owner | Case::Object | Case::Of | Case::For
                )
        };
        let team = clause
            .terms
            .iter()
            .position(is_team)
            .map(|at| clause.terms.remove(at).1);
        only_if(
            team.as_ref()
                .is_none_or(|team| !team.is_list() || clause.ask == Some(Ask::Table)),
        )?;
        clause
            .terms
            .retain(|(_, term)| term.reference != Reference::Pronoun);
        let (team, target) = (team.map(|team| team.filter()), clause.target());
        let (place, ask, amount) = (clause.place.take(), clause.ask.take(), clause.amount.take());
        let is_title = clause
            .state
            .take_if(|state| state.filter == Filter::is(Field::Finish, 1))
            .is_some();
        let quantities = std::mem::take(&mut clause.quantities);
        let [is_next, has_margin] = [Mark::Next, Mark::Margin].map(|mark| clause.marks.take(mark));
        only_if(!clause.has_predicate())?;
        clause.verb = None;
        let table = self.league_table(
            self.scene(clause, Seat::Team)?,
            place.is_some() || has_margin,
        )?;

        let place = match place {
            Some(DROP_ZONE) => Some((
                End::Bottom,
                Places::first(self.lexicon.relegation_places(&table.rows.filter)?),
            )),
            place => place,
        };
        let figure = quantities
            .iter()
            .find(|(thing, _)| *thing == Thing::Amount)
            .map(|(_, quantity)| *quantity);
        let sign = quantities.iter().find_map(|quantity| {
            if let (Thing::Place, Quantity::Compared(sign)) = quantity {
                Some(*sign)
            } else {
                None
            }
        });
        only_if(
            quantities.len() == usize::from(figure.is_some()) + usize::from(sign.is_some())
                && other.is_some() == sign.is_some(),
        )?;
        only_if(
            matches!(ask, None | Some(Ask::Where | Ask::Table | Ask::When))
                && !is_denied
                && amount.is_some() == figure.is_some(),
        )?;
        if let Some(figure) = figure {
            only_if(
                amount == Some(Field::Points)
                    && (sign.is_some()
                        || has_margin && (is_title || place == Some((End::Top, Places::first(1))))),
            )?;
            return gap(&table, team?, other.flatten().zip(sign), figure);
        }
        if let Some((other, sign)) = other.zip(sign) {
            only_if(team.is_some() || target == Some(Field::Team))?;
            return self.beside_team(
                &table,
                team,
                (other?, sign),
                if is_next {
                    Places::first(1)
                } else {
                    ANY_PLACE.1
                },
            );
        }

        let placed =
            |(end, places)| with_table(&table, |table| table.cuts.push(ranked(end, places)));
        match (place.filter(|&place| place != ANY_PLACE), team, target) {
            (None, None, None | Some(Field::Team)) if ask == Some(Ask::Table) => Some(table),
            (None, Some(team), None) if place.is_some() && !is_claim => Some(rank_of(&table, team)),
            (Some(place), None, None | Some(Field::Team)) if !is_claim => Some(placed(place)),
            (Some(place), Some(team), Some(Field::Season | Field::Year) | None)
                if !is_claim && (target.is_some() || ask == Some(Ask::When)) =>
            {
                Some(with_table(&placed(place), |table| {
                    table.cuts.push(cut(team));
                    table.shown = Shown::Values(Field::Season);
                }))
            }
            (Some((End::Top, places)), Some(team), None)
                if table
                    .table()?
                    .each
                    .iter()
                    .all(|&each| each != Field::Season)
                    && (places.from == places.to || places.from == 1) =>
            {
                let sign = if places.from == places.to {
                    Sign::Equal
                } else {
                    Sign::AtMost
                };
                bounded(rank_of(&table, team), Bound::new(sign, places.to.into()))
            }
            (Some(place), Some(team), None) => includes(placed(place), team),
            _ => None,
        }
    }

    /// Whether a team is above or below another, or who is.
    fn beside_team(
        &self,
        table: &Plan,
        team: Option<Filter>,
        (other, sign): (Filter, Sign),
        reach: Places,
    ) -> Option<Plan> {
        let is_next = reach.to == 1;
        let theirs = rank_of(table, other);
        match team {
            Some(team) if !is_next => {
                figure_is(rank_of(table, team), sign, Operand::Query(Box::new(theirs)))
            }
            None => {
                let rank: u32 = self.lexicon.figure(&theirs)? as u32;
                let (from, to) = match (sign, is_next) {
                    (Sign::Below, true) => (rank - 1, rank - 1),
                    (Sign::Below, false) => (1, rank - 1),
                    (_, true) => (rank + 1, rank + 1),
                    (_, false) => (rank + 1, ANY_PLACE.1.to),
                };
                (from > 0 && from <= to).then(|| {
                    with_table(table, |table| {
                        table.cuts.push(ranked(End::Top, Places { from, to }))
                    })
                })
            }
            _ => None,
        }
    }

    /// Places are within a season and a group. A table that is only asked for is of whatever is in scope.
    fn league_table(&self, mut scene: Scene, is_placed: bool) -> Option<Plan> {
        let filter = scene.in_scope();
        let is_one = |field| {
            filter
                .parts()
                .iter()
                .any(|part| matches!(part, Filter::Named { field: own, .. } if *own == field))
        };
        let is_asked = |field| {
            scene.variables.iter().any(|variable| {
                variable.slot == Slot::Field(field) && variable.reference != Reference::Any
            })
        };
        let competition = filter.keeping(|part| part.field() == Some(Field::Competition));
        let has_seasons = self.lexicon.values(Field::Season, &competition).len() > 1
            && !is_one(Field::Season)
            && !filter.fields().contains(&Field::Year);
        let has_groups = filter.fields().contains(&Field::Round) && !is_one(Field::Stage);
        let each = [
            (
                Field::Season,
                is_placed && has_seasons || is_asked(Field::Season) || is_asked(Field::Year),
            ),
            (Field::Stage, has_groups),
        ];
        let each: Vec<Field> = each
            .into_iter()
            .filter_map(|(field, is_apart)| is_apart.then_some(field))
            .collect();
        scene.variables.retain(|variable| {
            !matches!(
                variable.slot,
                Slot::Team | Slot::Field(Field::Season | Field::Year | Field::Stage)
            )
        });
        only_if(scene.is_spent() && scene.person.is_empty())?;
        if let Some((_, window)) = &mut scene.earlier {
            window.each = [vec![Field::Team], each.clone()].concat();
        }
        // A team's place is in its league, whatever cups it played in too.
        let setting = filter.keeping(|part| !part.has_subquery());
        let kinds = self.lexicon.values(Field::CompetitionKind, &setting);
        let has_unknown_kind = || {
            let unknown = Filter::and([
                setting.clone(),
                Filter::Has(Field::CompetitionKind).negated(),
            ]);
            self.lexicon.total(&Plan::new(
                Rows::new(Subject::Matches, unknown),
                Output::Matches,
            )) > 0
        };
        let has_cups = kinds.iter().any(|kind| kind == "league")
            && (kinds.len() > 1 || has_unknown_kind())
            && !filter
                .fields()
                .iter()
                .any(|field| matches!(field, Field::Round | Field::Stage | Field::Competition));
        let rows = scene.matches(match has_cups {
            true => Filter::is(Field::CompetitionKind, CompetitionKind::League as i64),
            false => Filter::ALL,
        });
        Some(Plan::new(
            rows,
            Output::Table(Table {
                each,
                columns: Columns::League,
                ..Table::new(Field::Team, Measure::COUNT)
            }),
        ))
    }
}

/// A team's points less another's, or less the best of the rest.
fn gap(
    table: &Plan,
    team: Filter,
    other: Option<(Filter, Sign)>,
    figure: Quantity,
) -> Option<Plan> {
    only_if(table.table()?.each.is_empty() && table.rows.within.is_none())?;
    let runners_up = with_table(table, |table| {
        table.cuts.push(Cut {
            filter: team.clone().negated(),
            rank: Some((End::Top, Places::first(1))),
        })
    });
    let points =
        |team: Filter| Box::new(Measure::Where(Box::new(Measure::sum(Field::Points)), team));
    let (upper, lower) = match other {
        Some((other, Sign::Below)) => (team, other),
        Some((other, _)) => (other, team),
        None => (team, Filter::In(Field::Team, Box::new(runners_up))),
    };
    let plan = Plan::figure(
        Rows::new(Subject::Sides, table.rows.filter.clone()),
        Measure::Combined(points(upper), Operator::Minus, points(lower)),
    );
    match figure {
        Quantity::Asked => Some(plan),
        Quantity::Bound(bound) => bounded(plan, bound),
        _ => None,
    }
}
