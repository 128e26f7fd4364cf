//! Puts new events in their places among those of a match, in one pass however many they are.

use pressbox_core::model::{Clock, Event, Period, When};

/// A shoot-out comes after every minute of play.
type Moment = (bool, Clock);

fn span(when: &When) -> (Moment, Moment) {
    let (is_shootout, (earliest, latest)) = (when.period == Some(Period::Shootout), when.bounds());
    let moment = |minute| (is_shootout, when.clock.unwrap_or(Clock::at(minute)));
    (moment(earliest), moment(latest))
}

/// The events as a chain, by their places in the list.
struct Chain {
    first: Option<usize>,
    next: Vec<Option<usize>>,
    /// Each event that ends before all those that follow it, in order. Only these can be the last to end by some moment.
    steps: Vec<(Moment, usize)>,
}

impl Chain {
    /// Links an event in after the last of so many steps.
    fn link(&mut self, event: usize, end: Moment, steps_before: usize) {
        let before = match self.steps[..steps_before].last() {
            Some(&(_, earlier)) => &mut self.next[earlier],
            None => &mut self.first,
        };
        self.next[event] = before.replace(event);
        if (self.steps.get(steps_before)).is_none_or(|&(later, _)| end < later) {
            let kept = self.steps[..steps_before].partition_point(|&(earlier, _)| earlier < end);
            self.steps.drain(kept..steps_before);
            self.steps.insert(kept, (end, event));
        }
    }
}

/// Puts each new event in turn after the last that is surely no later. One with no time at all goes at the end.
pub(super) fn insert(events: &mut Vec<Event>, new: Vec<Event>) {
    if new.is_empty() {
        return;
    }
    let known = events.len();
    let mut all: Vec<Option<Event>> = events.drain(..).chain(new).map(Some).collect();
    let mut chain = Chain {
        first: None,
        next: vec![None; all.len()],
        steps: Vec::new(),
    };
    for (at, event) in all.iter().flatten().enumerate() {
        let (start, end) = span(&event.when);
        let steps_before = match at < known || event.when == When::default() {
            true => chain.steps.len(),
            false => chain.steps.partition_point(|&(end, _)| end <= start),
        };
        chain.link(at, end, steps_before);
    }
    let order = std::iter::successors(chain.first, |&at| chain.next[at]);
    events.extend(order.filter_map(|at| all[at].take()));
}

#[cfg(test)]
mod tests {
    use pressbox_core::model::{Kind, Section};

    use super::*;

    #[test]
    fn events_land_where_they_would_one_at_a_time() {
        let times = [
            When::at(Clock::at(10)),
            When::at(Clock::at(50)),
            When::between(1, 45),
            When::between(46, 50),
            When::default(),
            When {
                period: Some(Period::Shootout),
                ..When::default()
            },
        ];
        // Every run of five times, of which the first two are there already.
        for run in 0..times.len().pow(5) {
            let event = |nth: u32| {
                let mut event = Event::new(Kind::Foul);
                event.when = times[run / times.len().pow(nth) % times.len()];
                event.cite(Section::Data, nth.to_string());
                event
            };
            let mut together = vec![event(0), event(1)];
            let mut singly = together.clone();
            for new in (2..5).map(event) {
                let is_no_later = |known: &Event| {
                    new.when == When::default() || span(&known.when).1 <= span(&new.when).0
                };
                let at = singly.iter().rposition(is_no_later).map_or(0, |at| at + 1);
                singly.insert(at, new);
            }
            insert(&mut together, (2..5).map(event).collect());
            assert_eq!(together, singly);
        }
    }
}
