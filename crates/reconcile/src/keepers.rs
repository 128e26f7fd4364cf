//! Who made a save that no report puts a name to: whoever was in goal, by the line-up.

use pressbox_core::model::{
    Coverage, Event, Kind, Listing, Match, Outcome, Period, PlayerId, Position, Role, Side,
};

pub(super) fn derive(game: &mut Match) {
    // Otherwise the goalkeeper may have gone off, with no report saying so.
    if !game
        .complete
        .includes(Coverage::of([Listing::Substitutions, Listing::Cards]))
    {
        return;
    }
    let is_change =
        |event: &&Event| event.kind == Kind::Substitution || event.kind.is_sending_off();
    let changes: Vec<&Event> = game.events.iter().filter(is_change).collect();
    let keeper_at = |(place, shot): (usize, &Event)| {
        let is_unnamed = shot.outcome == Some(Outcome::Saved) && shot.other.is_none();
        let side = shot.side.filter(|_| is_unnamed)?.other();
        Some((place, in_goal(game, &changes, side, shot)?))
    };
    let saves: Vec<_> = game
        .events
        .iter()
        .enumerate()
        .filter_map(keeper_at)
        .collect();
    for (place, keeper) in saves {
        game.events[place].other = Some(keeper);
    }
}

/// `None` if it is not sure, as when an outfield player has had to go in goal.
fn in_goal(game: &Match, changes: &[&Event], side: Side, shot: &Event) -> Option<PlayerId> {
    let mut keeper = Some(starting_keeper(game, side)?);
    let is_keeper = |id: &PlayerId| game.players[id.place()].position == Some(Position::Goalkeeper);
    for event in changes
        .iter()
        .filter(|event| event.side != Some(side.other()))
    {
        let next = match event.kind {
            // A substitute's position is often not given, and only a goalkeeper replaces a goalkeeper.
            Kind::Substitution if keeper.is_some() && event.other == keeper => event.player,
            Kind::Substitution if event.player.as_ref().is_some_and(is_keeper) => event.player,
            // Whoever went off may have been the goalkeeper.
            Kind::Substitution
                if event.other.is_none()
                    && event
                        .player
                        .is_none_or(|id| game.players[id.place()].position.is_none()) =>
            {
                None
            }
            kind if kind.is_sending_off() && (event.player.is_none() || event.player == keeper) => {
                None
            }
            _ => continue,
        };
        if came_before(event, shot)? {
            keeper = next;
        }
    }
    keeper
}

fn starting_keeper(game: &Match, side: Side) -> Option<PlayerId> {
    let mut keepers = game.players.iter().enumerate().filter(|(_, player)| {
        (player.side, player.role, player.position)
            == (Some(side), Some(Role::Starter), Some(Position::Goalkeeper))
    });
    let (place, _) = keepers.next().filter(|_| keepers.next().is_none())?;
    PlayerId::new(place)
}

/// `None` where the clock cannot tell, as within one minute.
fn came_before(change: &Event, shot: &Event) -> Option<bool> {
    if let Some((ours, theirs)) = change
        .when
        .period
        .zip(shot.when.period)
        .filter(|(a, b)| a != b)
    {
        return Some((ours as u8) < theirs as u8);
    }
    let ((from, to), (earliest, latest)) = (change.when.bounds(), shot.when.bounds());
    match change.when.clock.zip(shot.when.clock) {
        _ if shot.when.period == Some(Period::Shootout) => None,
        Some((ours, theirs)) => (ours != theirs).then_some(ours < theirs),
        None => (to < earliest || latest < from).then_some(to < earliest),
    }
}
