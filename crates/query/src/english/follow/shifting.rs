//! A follow-up that moves or widens the last question, and adds nothing to it.

use crate::Lexicon;
use crate::english::clause::{Clause, is_like};
use crate::english::meaning::{Case, Link, Mark, Term};
use crate::english::only_if;
use crate::english::turning::turned;
use pressbox_core::model::Date;
use pressbox_core::plan::{Field, Filter, Plan};
use std::rc::Rc;

/// Applies what moves the last question rather than adds to it: "the season before", "any season", "the other side".
pub(super) fn shifted(
    mut last: Clause,
    next: &mut Clause,
    matches: Option<Plan>,
    lexicon: &dyn Lexicon,
) -> Option<Clause> {
    while let Some(unwanted) = next.take_link(Link::Widen) {
        last =
            widened(&last, &unwanted).filter(|wider| *wider != last || unwanted.has(Mark::Then))?;
    }
    for (mark, step) in [(Mark::Earlier, -1), (Mark::Later, 1)] {
        if next.marks.take(mark) {
            let is_day = next
                .terms
                .pop_if(|(_, term)| term.field == Field::Date && term.is_variable())
                .is_some();
            let moved = if is_day {
                next_day(&mut last, step, lexicon)
            } else {
                neighbour(&last, step, lexicon)
            };
            next.terms.extend(Clause::of_filter(moved?).terms);
        }
    }
    if next.marks.take(Mark::OtherSide) {
        let is_own = |case| matches!(case, Case::Subject | Case::For | Case::Owner);
        let (_, team) = last
            .terms
            .iter()
            .find(|(case, term)| {
                term.field == Field::Team && is_own(*case) && !term.is_variable() && !term.is_list()
            })?
            .clone();
        if next.has_predicate() {
            next.terms.push((Case::Against, team));
            return Some(last);
        }
        last.terms.retain(|(_, term)| *term != team);
        last.change_terms(
            |_, term| term.field == Field::Team && !term.is_variable() && !term.is_list(),
            |case, _| *case = Case::For,
        );
        last.change_terms(
            |_, term| term.field == Field::Side,
            |_, term| term.values = term.values.iter().map(turned).collect(),
        );
        only_if(last.state.is_none() && last.links.is_empty())?;
        next.terms.push((Case::Against, team));
    }
    if next.marks.take(Mark::Return) {
        only_if(!next.has_predicate() && next.target().is_none())?;
        last = return_fixture(matches, lexicon)?;
    }
    Some(last)
}

/// The same teams, in the same season, at the other ground.
pub(super) fn return_fixture(matches: Option<Plan>, lexicon: &dyn Lexicon) -> Option<Clause> {
    let first_leg = Filter::In(Field::Match, Box::new(matches?));
    let sole = |field| {
        <[String; 1]>::try_from(lexicon.values(field, &first_leg))
            .ok()
            .map(|[value]| value)
    };
    let fixture = [
        (Field::Home, sole(Field::Away)?),
        (Field::Away, sole(Field::Home)?),
        (Field::Season, sole(Field::Season)?),
    ];
    let terms = fixture
        .into_iter()
        .flat_map(|(field, name)| Clause::of_filter(Filter::named(field, name)).terms);
    Some(Clause {
        terms: terms.collect(),
        ..Clause::default()
    })
}

/// The day before or after the last question's, which it takes out.
pub(super) fn next_day(last: &mut Clause, step: isize, lexicon: &dyn Lexicon) -> Option<Filter> {
    let said = last.terms.extract_if(.., |(_, term)| {
        matches!(term.field, Field::Date | Field::Month) && !term.is_variable()
    });
    let [day] = &lexicon.values(
        Field::Date,
        &Filter::and(said.map(|(_, term)| term.filter())),
    )[..] else {
        return None;
    };
    Some(Filter::is(
        Field::Date,
        Date::parse(day)?.plus_days(step as _)?.number().into(),
    ))
}

/// The season or year before or after the last question's.
pub(super) fn neighbour(last: &Clause, step: isize, lexicon: &dyn Lexicon) -> Option<Filter> {
    let (_, term) = last.terms.iter().find(|(_, term)| {
        matches!(term.field, Field::Season | Field::Year) && !term.is_variable()
    })?;
    let seasons = lexicon.values(Field::Season, &Filter::ALL);
    let beside = |name: &str| {
        let alike: Vec<&String> = crate::english::senses::seasons_like(name, &seasons).collect();
        let place = alike.iter().position(|own| *own == name)?;
        alike
            .get(place.checked_add_signed(step)?)
            .map(|&season| season.clone())
    };
    match &term.values[..] {
        [Filter::Named { text, .. }] => Some(Filter::named(Field::Season, beside(text)?)),
        [Filter::Among(_, years)] if years[0].low == years[0].high => {
            let edition = beside(&years[0].low.to_string()).and_then(|year| year.parse().ok());
            Some(Filter::is(
                Field::Year,
                edition.unwrap_or(years[0].low + step as i64),
            ))
        }
        _ => None,
    }
}

/// "Any season" and "forget the minute" drop a sort of condition. "The whole season" drops all that is within one.
pub(super) fn widened(last: &Clause, unwanted: &Clause) -> Option<Clause> {
    let mut wider = last.clone();
    let [(case, term)] = &unwanted.terms[..] else {
        return None;
    };
    if unwanted.has(Mark::Total) {
        only_if(term.field == Field::Season)?;
        let day = last
            .terms
            .iter()
            .find_map(|(_, term)| match &term.values[..] {
                [Filter::Among(Field::Date, days)] if !last.has_field(Field::Season) => {
                    Date::from_number(days[0].low.try_into().ok()?)
                }
                _ => None,
            });
        let is_within = |case: Case, term: &Term| {
            matches!(
                term.field,
                Field::Date | Field::Month | Field::Round | Field::Stage | Field::Match
            ) || case == Case::Against
        };
        wider
            .terms
            .retain(|(case, term)| term.is_variable() || !is_within(*case, term));
        wider.links.retain(|link| !picks_matches(link));
        wider.terms.extend(
            day.into_iter().flat_map(|day| {
                Clause::of_filter(Filter::named(Field::Season, day.season())).terms
            }),
        );
        return Some(wider);
    }
    let named = (*case, Rc::new(Term::named(term.field, Filter::ALL)));
    wider
        .terms
        .retain(|own| own.1.is_variable() || !is_like(own, &named) && *own.1 != **term);
    Some(wider)
}

/// "February?" after January 2017 is of the same season, and "2015?" after Boxing Day 2014 of the same day.
pub(super) fn moved_date(last: &Clause, part: &Term) -> Option<Filter> {
    let span = |term: &Term| {
        if let [Filter::Among(_, spans)] = &term.values[..] {
            Some(spans[0])
        } else {
            None
        }
    };
    let (days, new) = (
        span(
            &last
                .terms
                .iter()
                .find(|(_, term)| term.field == Field::Date)?
                .1,
        )?,
        span(part)?,
    );
    only_if(days.low > 0 && days.low / 100 == days.high / 100 && new.low == new.high)?;
    let (year, month, day) = (days.low / 10_000, days.low / 100 % 100, days.low % 100);
    let date = match part.field {
        Field::Month => format!(
            "{}-{:02}",
            year + i64::from(month > 6) - i64::from(new.low > 6),
            new.low
        ),
        _ if days.low == days.high => format!("{}-{month:02}-{day:02}", new.low),
        _ => format!("{}-{month:02}", new.low),
    };
    Some(Filter::Among(Field::Date, vec![Field::Date.read(&date)?]))
}

pub(super) fn picks_matches((link, other): &(Link, Rc<Clause>)) -> bool {
    *link == Link::During && other.pick.is_some()
}
