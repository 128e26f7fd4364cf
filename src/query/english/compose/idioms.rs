//! Rewrites the turns of phrase whose meaning is not that of their words.

use super::super::edit::times;
use super::super::phrase::{Head, Marks, Phrase, Quantity, Who};
use super::super::sense::{ANY_PLACE, Deed, Op, Prep};
use super::super::vocabulary::Form;
use super::{Choice, Context, Read};
use crate::model::Kind;
use crate::names::{Competition, CompetitionKind};
use crate::plan::{End, Field, Filter, Order, Places, Verdict};

pub(super) fn rewrite(phrases: &mut Vec<Phrase>, context: &Context) -> Read<()> {
    let is_club = |phrase: &Phrase| {
        phrase.head == Head::Noun(Field::Team) && phrase.typed.to_lowercase().contains("club")
    };
    if phrases.iter().any(is_club) && has_only_nations(context) {
        return Err("The archive holds national teams' matches, which do not say what clubs the players are with.".into());
    }
    drop_afterthought(phrases);
    // A goal is disallowed by a review, and not after one.
    let is_kind = |phrase: &Phrase, kind| {
        phrase
            .deed()
            .is_some_and(|deed| deed.kinds == super::super::sense::bit(kind))
    };
    if phrases
        .iter()
        .any(|phrase| is_kind(phrase, Kind::DisallowedGoal))
    {
        phrases.retain(|phrase| !is_kind(phrase, Kind::Var) || phrase.marks.prep.is_none());
    }
    hosts(phrases, context)?;
    editions(phrases, context);
    every_edition(phrases, context);
    all_editions(phrases, context);
    title_season(phrases, context);
    groups(phrases, context);
    openers(phrases);
    unsaid(phrases);
    latest_seasons(phrases, context)?;
    places(phrases);
    titles(phrases, context);
    when_champions(phrases, context);
    own_club(phrases, context);
    // Where every match is a league's, "league" says nothing, and not every report names its competition.
    let is_league = |phrase: &Phrase| {
        phrase.head
            == Phrase::filter(Filter::is(
                Field::CompetitionKind,
                CompetitionKind::League as i64,
            ))
            .head
            && !phrase.marks.is_denied
    };
    if phrases.iter().any(is_league)
        && context
            .lexicon
            .values(Field::CompetitionKind, &Filter::ALL)
            .iter()
            .all(|kind| kind == "league")
    {
        phrases.retain(|phrase| !is_league(phrase));
    }
    Ok(())
}

fn has_only_nations(context: &Context) -> bool {
    let kinds = context.lexicon.values(Field::CompetitionKind, &Filter::ALL);
    kinds.iter().any(|kind| kind == "finals") && !kinds.iter().any(|kind| kind == "league")
}

fn competition_of(phrase: &Phrase) -> Option<Competition> {
    match &phrase.head {
        Head::Party(Who::Named(name), fields) if fields[0] == Field::Competition => {
            Some(Competition::named(name))
        }
        _ => None,
    }
}

/// "... and how many?" asks for what the answer shows anyway. "Players and how many goals they scored" is a table.
fn drop_afterthought(phrases: &mut Vec<Phrase>) {
    let is_asking =
        |phrase: &Phrase| phrase.marks.wh.is_some() || phrase.is(Op::When) || phrase.is(Op::Where);
    let Some(at) =
        (1..phrases.len()).rfind(|&at| phrases[at - 1].is(Op::And) && is_asking(&phrases[at]))
    else {
        return;
    };
    let (before, after) = phrases.split_at(at - 1);
    let is_repeated = |phrase: &Phrase| {
        matches!(phrase.head, Head::Op(_) | Head::Noun(_) | Head::Stranded)
            || phrase.deed().is_some_and(|deed| {
                deed.is_plain_goal() || before.iter().any(|other| other.deed() == Some(deed))
            })
    };
    if !before.iter().any(Phrase::is_matter)
        && after[1].is_matter()
        && after[1].marks.wh == Some(Op::HowMany)
    {
        phrases[at].marks = Marks {
            prep: Some(Prep::By),
            ..Marks::default()
        };
        phrases.remove(at - 1);
    } else if before.iter().any(Phrase::is_verb)
        || before.iter().any(|phrase| phrase.marks.extreme.is_some())
    {
        if after.iter().all(is_repeated) {
            phrases.truncate(at - 1);
        }
    } else if after[1].is(Op::When) {
        phrases.drain(at - 1..=at);
    }
}

fn setting_of(phrases: &[Phrase]) -> Filter {
    let competitions = phrases.iter().filter_map(|phrase| {
        competition_of(phrase)
            .map(|competition| Filter::named(Field::Competition, competition.name))
    });
    Filter::and(competitions.chain(times(phrases)))
}

/// "Italia 90" is an edition, and "the hosts" are a team.
fn hosts(phrases: &mut [Phrase], context: &Context) -> Read<()> {
    let finals = Filter::is(Field::CompetitionKind, CompetitionKind::Finals as i64);
    for at in 1..phrases.len() {
        let (Head::Party(who @ Who::Named(_), fields), Head::Filters(years, _)) =
            (&phrases[at - 1].head, &phrases[at].head)
        else {
            continue;
        };
        let is_team = matches!(
            phrases[at - 1].marks.prep,
            Some(Prep::For | Prep::Against | Prep::Versus | Prep::By | Prep::To)
        ) || phrases[at - 1].marks.prep.is_none()
            && (phrases[..at].iter().any(|phrase| phrase.is(Op::Do))
                || at > 1 && phrases[at - 2].is_verb()
                || phrases.iter().any(|phrase| {
                    matches!(phrase.head, Head::Noun(Field::Player | Field::Manager))
                        && phrase.marks.extreme.is_none()
                        && phrase.marks.wh.is_none()
                }));
        if !fields.contains(&Field::Country)
            || phrases[at].filtered() != Some(Field::Year)
            || phrases[at].marks.prep.is_some()
            || is_team
        {
            continue;
        }
        if let [held] = &context.lexicon.values(
            Field::Competition,
            &Filter::and([who.filter(Field::Country), years[0].clone(), finals.clone()]),
        )[..]
        {
            phrases[at - 1].head = Head::Party(Who::Named(held.clone()), vec![Field::Competition]);
        }
    }

    let is_doer = |at: usize| {
        let phrase = &phrases[at];
        let has_part = phrase.marks.prep.is_some()
            || phrases[..at]
                .iter()
                .any(|before| before.is(Op::Do) || before.is_verb())
            || phrases.get(at + 1).is_some_and(Phrase::is_matter);
        phrase.head == Head::Noun(Field::Country)
            && phrase.form != Form::Past
            && phrase.marks.wh.is_none()
            && has_part
            && phrases.iter().any(Phrase::is_matter)
    };
    if let Some(at) = (0..phrases.len()).find(|&at| is_doer(at)) {
        let setting = Filter::and([setting_of(phrases), finals]);
        let seasons = context.lexicon.values(Field::Season, &setting);
        if seasons.len() > 1 {
            let part = if matches!(phrases[at].marks.prep, Some(Prep::Against | Prep::To))
                || at > 0 && phrases[at - 1].deed().is_some_and(|verb| verb.takes_team)
            {
                Field::Opponent
            } else {
                Field::Team
            };
            phrases[at].head = Head::Filters(
                vec![in_own_editions(part, &seasons, &setting, context)?],
                Op::Or,
            );
            return Ok(());
        }
        let hosts = context
            .lexicon
            .values(Field::Country, &setting)
            .into_iter()
            .map(Who::Named)
            .collect::<Vec<_>>();
        (!hosts.is_empty())
            .then_some(())
            .ok_or("The reports do not say who the hosts were.")?;
        phrases[at].head = Head::Party(
            if let [only] = &hosts[..] {
                only.clone()
            } else {
                Who::Either(hosts)
            },
            vec![Field::Team],
        );
    }
    Ok(())
}

/// Each edition's hosts, in that edition.
fn in_own_editions(
    part: Field,
    seasons: &[String],
    setting: &Filter,
    context: &Context,
) -> Read<Filter> {
    let refusal = "The hosts differ from one edition to the next; name one.";
    (context.lexicon.values(Field::Competition, setting).len() == 1)
        .then_some(())
        .ok_or(refusal)?;
    let mut each = Vec::new();
    for season in seasons
        .iter()
        .map(|season| Filter::named(Field::Season, season))
    {
        let hosts = context.lexicon.values(
            Field::Country,
            &Filter::and([setting.clone(), season.clone()]),
        );
        (!hosts.is_empty() && hosts.iter().all(|host| context.lexicon.is_team(host)))
            .then_some(())
            .ok_or(refusal)?;
        each.extend(
            hosts
                .into_iter()
                .map(|host| Filter::and([Filter::named(part, host), season.clone()])),
        );
    }
    Ok(Filter::or(each))
}

/// "At every World Cup" is at as many as there are.
fn every_edition(phrases: &mut [Phrase], context: &Context) {
    let setting = setting_of(phrases);
    for phrase in phrases.iter_mut().filter(|phrase| {
        phrase.head == Head::Noun(Field::Season) && phrase.marks.det == Some(Op::Every)
    }) {
        let number = context.lexicon.values(Field::Season, &setting).len() as f64;
        (phrase.marks.det, phrase.marks.quantity) = (
            None,
            Some(Quantity {
                sign: None,
                number,
                most: None,
            }),
        );
    }
}

/// "Across all three seasons" narrows no total, where there are three.
fn all_editions(phrases: &mut Vec<Phrase>, context: &Context) {
    let is_summed = phrases.iter().any(|phrase| {
        phrase.is_matter() && phrase.marks.wh.is_some()
            || phrase.marks.extreme.is_some()
            || matches!(
                phrase.head,
                Head::Op(
                    Op::Percent
                        | Op::Average
                        | Op::Total
                        | Op::Record
                        | Op::Run
                        | Op::Table
                        | Op::Times
                )
            )
            || phrase.marks.wh == Some(Op::HowMany) && phrase.sort() == Some(Field::Match)
    }) || phrases.iter().all(|phrase| !phrase.is_verb());
    let setting = setting_of(phrases);
    phrases.retain(|phrase| {
        let is_all = |quantity: Quantity| {
            quantity.sign.is_none()
                && quantity.number > 1.0
                && quantity.number == context.lexicon.values(Field::Season, &setting).len() as f64
        };
        !(is_summed
            && phrase.head == Head::Noun(Field::Season)
            && matches!(phrase.marks.prep, Some(Prep::In | Prep::Over))
            && phrase.marks.quantity.is_some_and(is_all))
    });
}

/// "In Avon's title season" names the season.
fn title_season(phrases: &mut Vec<Phrase>, context: &Context) {
    let is_such = |three: &[Phrase]| {
        three[0].is_owner
            && three[0].is_team()
            && three[1].deed().is_some_and(|deed| deed.has(Field::Finish))
            && three[2].head == Head::Noun(Field::Season)
    };
    let Some(at) = phrases.windows(3).position(is_such) else {
        return;
    };
    let (Head::Party(team, _), Head::Deed(title)) = (&phrases[at].head, &phrases[at + 1].head)
    else {
        return;
    };
    let seasons = context.lexicon.values(
        Field::Season,
        &Filter::and([team.filter(Field::Team), title.filter.clone()]),
    );
    if !seasons.is_empty() {
        let season = Phrase::filter(Filter::or(
            seasons
                .into_iter()
                .map(|season| Filter::named(Field::Season, season)),
        ));
        phrases.splice(at + 1..at + 3, [season]);
        (phrases[at].is_owner, phrases[at].marks.prep) = (false, Some(Prep::For));
    }
}

/// "When Avon won the league" names the season too.
fn when_champions(phrases: &mut Vec<Phrase>, context: &Context) {
    let is_link = |phrase: &Phrase| {
        phrase.is(Op::When)
            || matches!(phrase.head, Head::Noun(Field::Season | Field::Year))
                && phrase.marks.wh.is_none()
    };
    let is_title = |phrase: &Phrase| {
        phrase
            .deed()
            .is_some_and(|deed| deed.filter == Filter::is(Field::Finish, 1))
            && phrase.marks == Marks::default()
            && phrase.is_verb()
    };
    let Some(at) = phrases
        .windows(3)
        .position(|three| is_link(&three[0]) && three[1].is_team() && is_title(&three[2]))
        .filter(|&at| at > 1)
    else {
        return;
    };
    let (Head::Party(team, _), true) = (
        &phrases[at + 1].head,
        phrases[at + 3..].iter().all(Phrase::is_setting),
    ) else {
        return;
    };
    let seasons = context.lexicon.values(
        Field::Season,
        &Filter::and([
            team.filter(Field::Team),
            Filter::is(Field::Finish, 1),
            setting_of(phrases),
        ]),
    );
    if let [season] = &seasons[..] {
        phrases.splice(
            at..at + 3,
            [Phrase::filter(Filter::named(Field::Season, season))],
        );
        places(phrases);
        unsaid(phrases);
    }
}

/// A player's goals "at Avon" are for them, if he has played for them.
fn own_club(phrases: &mut [Phrase], context: &Context) {
    let person = phrases.iter().find_map(|phrase| match &phrase.head {
        Head::Party(who, _) if phrase.is_person() => Some(who.filter(Field::Player)),
        _ => None,
    });
    let (Some(person), Some(club)) = (
        person,
        phrases
            .iter_mut()
            .find(|phrase| phrase.is_team() && phrase.marks.prep == Some(Prep::At)),
    ) else {
        return;
    };
    let Head::Party(team, _) = &club.head else {
        return;
    };
    let played = crate::plan::Rows::new(
        crate::plan::Subject::Players,
        Filter::and([person, team.filter(Field::Team)]),
    );
    if !context
        .lexicon
        .names(&crate::plan::Plan::new(
            played,
            crate::plan::Output::Values(Field::Team),
        ))
        .is_empty()
    {
        club.marks.prep = Some(Prep::For);
    }
}

/// "England's group".
fn groups(phrases: &mut Vec<Phrase>, context: &Context) {
    let is_group = |phrase: &Phrase| {
        phrase.filtered() == Some(Field::Round) && phrase.typed.to_lowercase().ends_with("group")
    };
    let Some(at) = (1..phrases.len()).find(|&at| {
        is_group(&phrases[at]) && phrases[at - 1].is_owner && phrases[at - 1].is_team()
    }) else {
        return;
    };
    let is_of_others = phrases.iter().all(|phrase| {
        phrase
            .deed()
            .is_none_or(|deed| deed.standing.is_some() || deed.has(Field::Result) || deed.is_play())
    }) && phrases.iter().all(|phrase| {
        phrase.sort() != Some(Field::Match)
            && !matches!(
                phrase.head,
                Head::Op(Op::Results | Op::Record) | Head::Amount(_) | Head::Noun(Field::Opponent)
            )
    });
    let (Head::Party(team, _), Head::Filters(round, _)) =
        (&phrases[at - 1].head, &phrases[at].head)
    else {
        return;
    };
    let stages = context.lexicon.values(
        Field::Stage,
        &Filter::and([
            team.filter(Field::Team),
            round[0].clone(),
            setting_of(phrases),
        ]),
    );
    if let ([stage], true) = (&stages[..], is_of_others) {
        let others = phrases
            .iter()
            .any(|phrase| phrase.marks.det == Some(Op::Other))
            .then(|| Phrase::filter(team.filter(Field::Team).not()));
        let group = Phrase {
            typed: stage.clone(),
            ..Phrase::new(Head::Party(Who::Named(stage.clone()), vec![Field::Stage]))
        };
        phrases.splice(at - 1..=at, [group].into_iter().chain(others));
    }
}

/// The first goal of a tournament is one goal. Of many matches, it is each one's opener.
fn openers(phrases: &mut [Phrase]) {
    let opener = Filter::is(Field::Opener, 1);
    let is_of_many = phrases.iter().any(|phrase| {
        phrase.marks.wh == Some(Op::HowMany)
            || phrase.marks.extreme.is_some()
            || phrase.is(Op::Percent)
            || phrase.sort() == Some(Field::Match) && phrase.form == Form::Plural
    });
    let is_of_edition = phrases
        .iter()
        .any(|phrase| phrase.is_setting() || phrase.head == Head::Noun(Field::Season))
        && phrases.iter().all(|phrase| {
            !phrase.is_team()
                && !phrase.is_person()
                && !matches!(phrase.head, Head::Fixture(..))
                && !matches!(phrase.filtered(), Some(Field::Round | Field::Date))
        });
    // "First scorer" has its pick on the noun.
    if let Some(at) = phrases.windows(2).position(|pair| {
        is_of_many
            && pair[0].head == Head::Noun(Field::Player)
            && pair[1].typed.is_empty() | (pair[1].typed == pair[0].typed)
            && pair[1].deed().is_some_and(Deed::is_plain_goal)
    }) {
        phrases[at + 1].marks.pick = phrases[at].marks.pick.take().or(phrases[at + 1].marks.pick);
    }
    for phrase in phrases
        .iter_mut()
        .filter(|phrase| phrase.form != Form::Plural)
    {
        let Head::Deed(deed) = &mut phrase.head else {
            continue;
        };
        if deed.is_plain_goal()
            && is_of_many
            && !phrase.marks.is_owned
            && phrase
                .marks
                .pick
                .take_if(|pick| *pick == (Order::Oldest, Places::first(1)))
                .is_some()
        {
            deed.filter = opener.clone();
        } else if deed.filter == opener
            && is_of_edition
            && !is_of_many
            && phrase.marks.pick.is_none()
            && phrase.form == Form::Ing
        {
            (deed.filter, phrase.marks.pick) =
                (Filter::ALL, Some((Order::Oldest, Places::first(1))));
        }
    }
}

/// "How many did he get" is about goals, and in "which two players" the number only says how many there are.
fn unsaid(phrases: &mut [Phrase]) {
    let has_subject = phrases
        .iter()
        .any(|phrase| phrase.is_person() || phrase.is_team());
    if has_subject
        && phrases.iter().all(|phrase| {
            !phrase.is_matter()
                && (phrase.is_setting()
                    || phrase.filtered().is_some() && phrase.marks.prep.is_some()
                    || matches!(
                        phrase.head,
                        Head::Party(..) | Head::Op(Op::HowMany | Op::Do | Op::Have | Op::Light)
                    ))
        })
        && phrases
            .iter()
            .any(|phrase| matches!(phrase.head, Head::Op(Op::Light | Op::Have)))
        && phrases[0].is(Op::HowMany)
        && phrases
            .get(1)
            .is_some_and(|next| matches!(next.head, Head::Op(_)))
    {
        phrases[0].head = Head::Deed(Deed::of(Filter::kinds([Kind::Goal, Kind::OwnGoal])));
    }
    // "Fontaine 1958, how many".
    if let [before @ .., last] = &mut *phrases
        && last.is(Op::HowMany)
        && before.iter().any(Phrase::is_person)
        && before
            .iter()
            .all(|phrase| phrase.is_person() || phrase.is_setting())
    {
        last.head = Head::Deed(Deed::of(Filter::kinds([Kind::Goal, Kind::OwnGoal])));
    }
    let first = phrases.iter_mut().find(|phrase| {
        phrase.is_matter()
            || matches!(
                phrase.head,
                Head::Noun(_) | Head::Op(Op::Do | Op::Have | Op::Run | Op::Minimum)
            )
    });
    if let Some(first) =
        first.filter(|first| matches!(first.head, Head::Noun(_)) && first.marks.prep.is_none())
    {
        first
            .marks
            .quantity
            .take_if(|quantity| quantity.sign.is_none());
    }
}

/// A year beside a tournament names its edition, and an edition is a season.
fn editions(phrases: &mut Vec<Phrase>, context: &Context) {
    let kinds: Vec<CompetitionKind> = phrases
        .iter()
        .filter_map(competition_of)
        .map(|competition| competition.kind)
        .collect();
    let is_qualifying = Phrase::filter(Filter::is(
        Field::CompetitionKind,
        CompetitionKind::Qualifying as i64,
    ))
    .head;
    if let Some(at) = phrases.iter().position(|phrase| {
        phrase.head == is_qualifying
            || phrase
                .marks
                .own
                .iter()
                .any(|own| Phrase::filter(own.clone()).head == is_qualifying)
    }) && let Some(finals) = phrases[..=at]
        .iter_mut()
        .rev()
        .take(3)
        .find(|phrase| competition_of(phrase).is_some())
        && let Head::Party(Who::Named(name), _) = &mut finals.head
    {
        name.push_str(" qualification");
    }

    let has_editions = kinds
        .iter()
        .any(|kind| matches!(kind, CompetitionKind::Finals | CompetitionKind::Qualifying));
    // Qualifiers are played in years that no edition is named for.
    let competitions = Filter::or(phrases.iter().filter_map(|phrase| match &phrase.head {
        Head::Party(who, fields) if fields[0] == Field::Competition => {
            Some(who.filter(Field::Competition))
        }
        _ => None,
    }));
    let is_held = |time: Filter| {
        !context
            .lexicon
            .values(Field::Season, &Filter::and([competitions.clone(), time]))
            .is_empty()
    };
    let is_calendar = |year: i64| {
        !is_held(Filter::named(Field::Season, year.to_string()))
            && is_held(Filter::is(Field::Year, year))
    };
    let as_edition = |filter: &mut Filter| {
        if let Filter::Among(Field::Year, spans) = &*filter
            && spans[0].low == spans[0].high
            && has_editions
            && !is_calendar(spans[0].low)
        {
            *filter = Filter::or(
                spans
                    .iter()
                    .map(|span| Filter::named(Field::Season, span.low.to_string())),
            );
        }
    };
    for phrase in phrases.iter_mut() {
        phrase.marks.own.iter_mut().for_each(as_edition);
        match &mut phrase.head {
            Head::Filters(filters, _) => filters.iter_mut().for_each(as_edition),
            Head::Op(Op::Tournament) => phrase.head = Head::Noun(Field::Season),
            _ => {}
        }
    }
    // "In the 2015-16 season" says no more than "in 2015-16".
    for at in (0..phrases.len()).rev() {
        let is_bare = matches!(
            phrases[at].head,
            Head::Noun(Field::Season | Field::Year | Field::Month | Field::Date)
        ) && phrases[at].marks.wh.is_none()
            && phrases[at].marks.pick.is_none()
            && phrases[at].marks.extreme.is_none()
            && phrases[at].marks.quantity.is_none()
            && !matches!(phrases[at].marks.det, Some(Op::Each | Op::One | Op::Every))
            && !matches!(phrases[at].marks.prep, Some(Prep::By | Prep::Per));
        let is_named = phrases[at].marks.own.iter().any(|own| {
            own.fields()
                .iter()
                .all(|&field| field == Field::Season || field.is_calendar())
        }) || at > 0 && phrases[at - 1].is_time()
            || phrases.get(at + 1).is_some_and(|next| {
                next.is_time() && next.marks.prep.is_none_or(|prep| prep == Prep::Of)
            });
        if is_bare && is_named {
            let noun = phrases.remove(at);
            phrases.splice(at..at, noun.marks.own.into_iter().map(Phrase::filter));
        }
    }
}

/// "This season" and "last year" go by the archive.
fn latest_seasons(phrases: &mut [Phrase], context: &Context) -> Read<()> {
    let named = phrases.iter().filter_map(|phrase| match &phrase.head {
        Head::Party(who, fields) if matches!(fields[0], Field::Competition | Field::Team) => {
            Some(who.filter(fields[0]))
        }
        _ => None,
    });
    let named: Vec<Filter> = named.take(1).collect();
    let is_of_tournament = phrases.iter().any(|phrase| {
        competition_of(phrase)
            .is_some_and(|competition| competition.kind == CompetitionKind::Finals)
    });
    for phrase in phrases {
        let (Head::Noun(field @ (Field::Season | Field::Year)), marks) =
            (&phrase.head, &phrase.marks)
        else {
            continue;
        };
        if let (
            Field::Year,
            Some((
                Order::Newest,
                Places {
                    from: 1,
                    to: years @ 2..,
                },
            )),
            false,
        ) = (field, marks.pick, marks.is_owned)
        {
            let latest = context
                .lexicon
                .values(Field::Year, &Filter::ALL)
                .pop()
                .and_then(|year| year.parse::<i64>().ok())
                .ok_or("No report has a date.")?;
            context.note(format!(
                "\"{}\" are counted back from {latest}, the archive's latest.",
                phrase.typed
            ));
            *phrase = Phrase::filter(Filter::Among(
                Field::Year,
                vec![crate::plan::Span::at_least(latest + 1 - i64::from(years))],
            ));
            continue;
        }
        let is_last = marks.pick == Some((Order::Newest, Places::first(1)))
            && !marks.is_owned
            && !is_of_tournament
            && phrase.typed.to_lowercase().contains("last");
        let is_this = marks.det == Some(Op::This)
            && !phrase.typed.to_lowercase().contains("same")
            && !phrase.typed.to_lowercase().contains("that");
        if !is_last && !is_this && marks.det != Some(Op::Previous) {
            continue;
        }
        let mut held = context.lexicon.values(*field, &Filter::and(named.clone()));
        if !is_this && held.len() > 1 && context.prefers(Choice::SeasonBeforeLatest) {
            held.pop();
        }
        let value = held.pop().ok_or_else(|| {
            format!(
                "No report says which {} it is of, so \"{}\" cannot be placed.",
                field.noun(),
                phrase.typed
            )
        })?;
        context.note(format!(
            "\"{}\" is taken as {value}, by the archive's latest.",
            phrase.typed
        ));
        let filter = value
            .parse()
            .ok()
            .filter(|_| *field == Field::Year)
            .map_or(Filter::named(*field, &value), |year| {
                Filter::is(*field, year)
            });
        *phrase = Phrase {
            typed: phrase.typed.clone(),
            ..Phrase::filter(Filter::and([filter].into_iter().chain(marks.own.clone())))
        };
    }
    Ok(())
}

fn standing(end: End, places: Places) -> Head {
    Head::Deed(Deed {
        standing: Some((end, places)),
        is_verb: true,
        ..Deed::of(Filter::ALL)
    })
}

/// Takes from some marks the places in a table that they name: "fourth", "the bottom three", "last".
fn take_places(marks: &mut Marks) -> Option<(End, Places)> {
    if let Some(extreme) = marks
        .extreme
        .take_if(|extreme| matches!(extreme.op, Op::Top | Op::Bottom))
    {
        return Some((
            extreme.end(false),
            extreme.places.unwrap_or(Places::first(1)),
        ));
    }
    if let Some((order, places)) = marks.pick.take_if(|(order, _)| !order.is_by_clock()) {
        return Some((
            if order == Order::Newest {
                End::Bottom
            } else {
                End::Top
            },
            places,
        ));
    }
    let is_step = marks
        .extreme
        .is_some_and(|extreme| extreme.is_comparative());
    let place = marks
        .quantity
        .take_if(|quantity| {
            !is_step && quantity.sign.is_none() && (1.0..100.0).contains(&quantity.number)
        })?
        .number as u32;
    Some((
        End::Top,
        Places {
            from: place,
            to: place,
        },
    ))
}

/// Makes a deed of a place in a table, however it is said.
fn places(phrases: &mut Vec<Phrase>) {
    let has_matter = phrases.iter().any(|phrase| {
        phrase.deed().is_none_or(|deed| deed.standing.is_none()) && phrase.is_matter()
            || phrase.is(Op::Record)
            || phrase.is(Op::Form)
    });
    for at in (0..phrases.len()).rev() {
        let follows_place = phrases[..at]
            .iter()
            .rev()
            .find(|phrase| phrase.is_matter())
            .is_some_and(|last| last.deed().is_some_and(Deed::is_any_place));
        let phrase = &mut phrases[at];
        let is_opposed = matches!(
            phrase.marks.prep,
            Some(Prep::Against | Prep::Versus | Prep::To | Prep::From)
        );
        let is_place = match &phrase.head {
            Head::Deed(deed) => deed.is_any_place(),
            Head::Op(Op::Bare) => {
                !has_matter
                    || follows_place
                    || phrase.marks.extreme.is_some() && phrase.marks.prep.is_some()
            }
            Head::Op(Op::Table) => !has_matter,
            Head::Noun(Field::Team) => {
                phrase.marks.extreme.is_some() && (!has_matter || is_opposed)
            }
            _ => false,
        };
        let Some((end, places)) = is_place.then(|| take_places(&mut phrase.marks)).flatten() else {
            continue;
        };
        let was_noun = matches!(phrase.head, Head::Noun(_));
        phrase.head = standing(end, places);
        if was_noun {
            phrases.insert(at + 1, Phrase::new(Head::Noun(Field::Team)));
        }
    }
    if phrases
        .iter()
        .any(|phrase| phrase.deed().is_some_and(|deed| deed.standing.is_some()))
    {
        phrases.retain(|phrase| !phrase.is(Op::Table));
    }
    // "Teams ranked by goals", "goals ranking".
    let is_ranking = |phrase: &Phrase| {
        phrase
            .deed()
            .is_some_and(|deed| deed.standing == Some((End::Top, ANY_PLACE)))
            && phrase.typed.to_lowercase().starts_with("rank")
    };
    if has_matter {
        phrases.retain(|phrase| !is_ranking(phrase));
    }
    let is_compared = phrases.iter().any(|phrase| {
        matches!(
            phrase.head,
            Head::Op(Op::Than | Op::Where | Op::Difference | Op::Compare)
        )
    });
    // "Finished 1-0", "finished top scorer".
    let is_of_match = phrases.iter().any(|phrase| {
        matches!(phrase.head, Head::Score(_) | Head::Fixture(..)) && !is_compared
            || phrase.sort() == Some(Field::Match) && phrase.marks.wh.is_some()
    });
    let is_placed = phrases
        .iter()
        .any(|phrase| matches!(phrase.head, Head::Op(Op::Than | Op::Where)));
    for phrase in phrases.iter_mut().filter(|phrase| {
        phrase.deed().is_some_and(Deed::is_any_place)
            && phrase.marks == Marks::default()
            && (is_of_match || has_matter && !is_placed)
    }) {
        phrase.head = Head::Op(Op::Light);
    }
}

/// To win a competition is to finish first in it, and to win a group is to top it.
fn titles(phrases: &mut Vec<Phrase>, context: &Context) {
    let won = Filter::is(Field::Result, Verdict::Won as i64);
    let title = || {
        Head::Deed(Deed {
            is_verb: true,
            ..Deed::of(Filter::is(Field::Finish, 1))
        })
    };
    let is_prize = |phrase: &Phrase| {
        competition_of(phrase)
            .is_some_and(|competition| competition.kind != CompetitionKind::Friendly)
            || phrase.head == Head::Noun(Field::Season)
            || phrase.head
                == Phrase::filter(Filter::is(
                    Field::CompetitionKind,
                    CompetitionKind::League as i64,
                ))
                .head
    };
    let is_group = |phrase: &Phrase| {
        phrase.sort() == Some(Field::Stage) && phrase.typed.to_lowercase().contains("group")
            || phrase.filtered() == Some(Field::Round)
                && phrase.typed.to_lowercase().ends_with("group")
    };
    let is_of_matches = phrases
        .iter()
        .any(|phrase| phrase.sort() == Some(Field::Match) && phrase.marks.prep.is_none());
    for at in 0..phrases.len() {
        let Some(deed) = phrases[at]
            .deed()
            .filter(|deed| deed.filter == won && !deed.takes_team)
            .cloned()
        else {
            continue;
        };
        let is_skipped = |phrase: &&Phrase| {
            phrase.is_time()
                || matches!(phrase.head, Head::Op(Op::They | Op::He | Op::Run))
                || phrase.is_owner && !is_prize(phrase)
        };
        let object = (at + 1..phrases.len())
            .find(|&next| !is_skipped(&&phrases[next]))
            .filter(|&next| {
                !phrases[at + 1..next].iter().any(|time| {
                    time.marks.prep.is_some() && competition_of(&phrases[next]).is_some()
                }) && phrases[next].marks.prep.is_none()
                    && !(phrases[next].is_owner
                        && phrases
                            .get(next + 1)
                            .is_some_and(|owned| owned.marks.prep.is_some() && !owned.is_time()))
            });
        let has_round = phrases.iter().any(|phrase| {
            phrase.filtered() == Some(Field::Round)
                || phrase
                    .marks
                    .own
                    .iter()
                    .any(|own| own.field() == Some(Field::Round))
        });
        let owns_more = |next: usize| {
            phrases[next + 1..]
                .iter()
                .find(|phrase| !phrase.is_time())
                .is_some_and(|owned| {
                    (owned.marks.prep.is_none() || phrases[next].is_owner)
                        && (owned.filtered() == Some(Field::Round)
                            || owned.sort() == Some(Field::Match)
                            || owned.is_matter() && !owned.is_verb())
                })
        };
        let fronted = phrases[..at].iter().position(|phrase| {
            phrase.head == Head::Noun(Field::Season)
                && phrase.marks.wh.is_some()
                && phrase.marks.prep.is_none()
        });
        let is_alone = phrases.iter().enumerate().all(|(other, phrase)| {
            other == at
                || phrase.is_setting()
                || matches!(
                    phrase.head,
                    Head::Op(Op::Who | Op::Do | Op::Have | Op::Be | Op::It)
                )
                || phrase.marks.wh == Some(Op::Which) && phrase.sort() == Some(Field::Team)
        });
        let is_of_year = is_alone
            && phrases[at].marks == Marks::default()
            && phrases.iter().any(|phrase| phrase.is_setting())
            && phrases
                .iter()
                .all(|phrase| !matches!(phrase.filtered(), Some(Field::Date | Field::Month)))
            && phrases.iter().any(|phrase| phrase.marks.wh.is_some());

        // Where there are only tournaments, "when did they win?" is about those.
        let is_bare = |(other, phrase): (usize, &Phrase)| {
            other == at
                || phrase.is_team() && phrase.marks.prep.is_none()
                || matches!(phrase.head, Head::Op(Op::When | Op::Do))
        };
        let is_of_year = is_of_year
            || phrases[0].is(Op::When)
                && phrases[at].marks.pick.is_none()
                && !phrases[at].marks.is_denied
                && phrases.iter().enumerate().all(is_bare)
                && context.lexicon.values(Field::CompetitionKind, &Filter::ALL) == ["finals"];
        if object.is_some_and(|object| is_group(&phrases[object])) && !is_of_matches {
            phrases[at].head = standing(End::Top, Places::first(1));
        } else if let Some(object) = object
            .filter(|&object| is_prize(&phrases[object]) && !owns_more(object) && !is_of_matches)
            .or(fronted.filter(|_| !has_round && !is_of_matches))
        {
            phrases[at].head = title();
            // "The most World Cups" counts titles, and "their first World Cup" is the first that they won.
            let Some(noun) = (object..phrases.len().min(object + 2))
                .find(|&noun| phrases[noun].head == Head::Noun(Field::Season) && noun > at)
            else {
                continue;
            };
            let marks = &mut phrases[noun].marks;
            let (extreme, quantity, pick) = (
                marks.extreme.take(),
                marks.quantity.take(),
                marks.pick.take_if(|_| marks.is_owned),
            );
            marks.det = None;
            let own = &mut phrases[at].marks;
            (own.extreme, own.quantity, own.pick) = (
                extreme.or(own.extreme),
                quantity.or(own.quantity),
                pick.or(own.pick),
            );
        } else if is_of_year
            || at > 0
                && is_prize(&phrases[at - 1])
                && !deed.is_verb
                && phrases[at].form != Form::Past
                && competition_of(&phrases[at - 1]).is_some()
                && !phrases.iter().any(Phrase::is_time)
                && !context.prefers(Choice::WinsNotTitles)
        {
            phrases[at].head = title();
        }
    }
}
