//! One mention beside one event: whether it is of that event, and what it adds to it.

use pressbox_core::model::{Event, Evidence, Kind, Mark, Outcome, Section, When, fill};

use super::clash;

/// Kinds that different sources may confuse count as one when mentions are paired.
pub(super) fn family(kind: Kind) -> Kind {
    match kind {
        Kind::OwnGoal => Kind::Goal,
        Kind::SecondYellow | Kind::RedCard => Kind::YellowCard,
        kind => kind,
    }
}

/// How poorly a mention fits an event, or `None` if it is another event.
pub(super) fn misfit(mention: &Event, event: &Event, section: Section) -> Option<u32> {
    let gap = u32::from(mention.when.gap(&event.when));
    let same_player = mention.player.is_some() && mention.player == event.player;
    let kinds = u32::from(mention.kind != event.kind);
    let both_timed = mention.when.clock.is_some() && event.when.clock.is_some();
    let fits = match family(mention.kind) {
        // A player comes on once and goes off once, whatever minute a report gives.
        Kind::Substitution => {
            same_player
                || mention.other.is_some()
                    && mention.other == event.other
                    && !event.other_guessed
                    && !mention.other_guessed
        }
        Kind::YellowCard => {
            let (a, b) = (mention.kind, event.kind);
            same_player
                && (a == b
                    || a.is_sending_off() && b.is_sending_off()
                    || [a, b].contains(&Kind::SecondYellow) && both_timed && gap <= 1)
        }
        Kind::Goal if same_player => !clash(&mention.score, &event.score) || gap <= 2,
        Kind::Goal => {
            !clash(&mention.gainer(), &event.gainer())
                && (both_timed && gap <= 1
                    || mention.score.is_some() && mention.score == event.score)
        }
        // Kicks are off the clock, and a player takes a second only after all the others.
        Kind::ShootoutKick => same_player,
        Kind::Other => {
            mention.evidence.first().map(|first| &first.quote)
                == event.evidence.first().map(|first| &first.quote)
        }
        _ => {
            gap <= if section == Section::Prose { 3 } else { 1 }
                && !clash(&mention.player, &event.player)
                && !clash(&mention.side, &event.side)
                && !clash(&mention.outcome, &event.outcome)
                && !clash(&mention.body, &event.body)
        }
    };
    // The same player outweighs any gap in time, and a minute outweighs a kind or a partner.
    fits.then_some(
        u32::from(!same_player) * 1000
            + gap * 4
            + kinds * 2
            + u32::from(clash(&mention.other, &event.other)),
    )
}

/// As in `Sent off: Reed 60`.
fn is_only_listed_as_sent_off(event: &Event) -> bool {
    let first = event.evidence.first();
    first.is_some_and(|first| first.section == Section::Lineup && first.quote.starts_with("Sent"))
}

/// Gives an event the details that it lacks from a mention that is trusted no more, and the mention's quotes.
pub(super) fn combine(event: &mut Event, mention: Event) {
    refine_time(event, &mention);
    // Prose, a team sheet and a terse feed say "sent off" for either kind of red.
    if event.kind == Kind::RedCard
        && mention.kind == Kind::SecondYellow
        && (event.rests_on_prose()
            || is_only_listed_as_sent_off(event)
            || event.is_told_in(Section::Commentary) && event.details.is_empty())
    {
        event.kind = Kind::SecondYellow;
    }
    // A report that credits someone else describes that man's shot.
    if !clash(&event.player, &mention.player) {
        fill_details(event, &mention);
    }
    add_quotes(event, mention);
}

/// Takes the mention's time where it agrees with the event's and is finer.
fn refine_time(event: &mut Event, mention: &Event) {
    if event.when.gap(&mention.when) > 0 {
        return;
    }
    match (event.when.clock, mention.when.clock) {
        // 90+11' is finer than 90' from a source that never gives added time, and than 101'.
        (Some(ours), Some(theirs)) => {
            if ours.added == 0
                && (ours.minute != theirs.minute || !event.knows(Mark::Added))
                && !mention.rests_on_prose()
            {
                event.when = mention.when;
            }
        }
        (Some(_), None) => {}
        (None, clock) => {
            let (ours, theirs) = (event.when.bounds(), mention.when.bounds());
            let period = event.when.period.or(mention.when.period);
            if clock.is_some() {
                event.when = mention.when;
            } else if mention.when.earliest.or(mention.when.latest).is_some() {
                event.when = When::between(ours.0.max(theirs.0), ours.1.min(theirs.1));
            }
            event.when.period = period;
        }
    }
}

fn fill_details(event: &mut Event, mention: &Event) {
    event.marks = event.marks.union(mention.marks);
    fill(&mut event.player, &mention.player);
    fill(&mut event.side, &mention.side);
    fill(&mut event.other, &mention.other);
    fill(&mut event.body, &mention.body);
    // A list of kicks calls every failure a miss, and commentary says how it failed.
    let is_explained = event.kind == Kind::ShootoutKick
        && !event.is_described()
        && matches!(mention.outcome, Some(Outcome::Saved | Outcome::Woodwork));
    event
        .outcome
        .take_if(|outcome| is_explained && *outcome == Outcome::Missed);
    fill(&mut event.outcome, &mention.outcome);
    fill(&mut event.score, &mention.score);
    fill(&mut event.state.opener, &mention.state.opener);
    fill(&mut event.state.equaliser, &mention.state.equaliser);
    fill(&mut event.state.winner, &mention.state.winner);
    if !mention.rests_on_prose() || is_open_to_assist(event) {
        fill(&mut event.assist, &mention.assist);
    }
    // Prose takes too many goals for penalties to be believed over any list.
    event.penalty |= mention.penalty && (event.rests_on_prose() || !mention.rests_on_prose());
    for (detail, words) in &mention.details {
        event.describe(*detail, words);
    }
}

/// Commentary, and data that gives assists, say so when a goal has one. Prose must not overrule their silence.
fn is_open_to_assist(event: &Event) -> bool {
    let is_ruled_out = event.is_told_in(Section::Commentary)
        || event.marks.has(Mark::Assist)
        || event.penalty
        || event.kind == Kind::OwnGoal;
    event.rests_on_prose() || !is_ruled_out
}

/// A report's words are quoted once, however many readings of them found the event.
fn add_quotes(event: &mut Event, mut mention: Event) {
    mention.credit_quotes(mention.bears_out(event));
    let known = event.evidence.len();
    for new in mention.evidence {
        let overlaps = |old: &&mut Evidence| {
            old.report == new.report
                && (old.quote.contains(&new.quote) || new.quote.contains(&old.quote))
        };
        match event.evidence[..known].iter_mut().find(overlaps) {
            Some(old) if old.quote.contains(&new.quote) => old.gives = old.gives.union(new.gives),
            Some(_) => {}
            None => event.evidence.push(new),
        }
    }
}
