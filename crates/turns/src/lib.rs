//! Which of a server's queries runs next?
//!
//! There are two lanes, each of a few queries at a time. Nobody can tell a slow query by its words, so all start in the
//! quick lane. One that proves slow moves over or, if that lane is full, is called off and starts again in its turn.
//!
//! - A quick query waits only for the first moments of slow ones.
//! - A query that is waiting holds no thread and none of its rows.
//! - Work is called off when nobody waits for its reply.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use pressbox_index::Snapshot;
use pressbox_search::engine::{CalledOff, Engine};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{Instant, timeout_at};

const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// What to say of a query that got no turn.
pub const BUSY: &str = "the server is busy; try again in a moment";

pub struct Lanes {
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

enum Outcome<T> {
    Replied(T),
    PutOff,
}

/// One try at a query, on its own thread.
pub struct Turn<T> {
    place: Cell<Option<OwnedSemaphorePermit>>,
    /// Until it has replied or been put off.
    asker: Cell<Option<oneshot::Sender<Outcome<T>>>>,
    called_off: CalledOff,
    /// Where it must move if it proves slow. `None` if it is there already.
    slow_lane: Option<Arc<Semaphore>>,
}

/// Calls the work off when the request's future is dropped.
#[derive(Default)]
struct CallOffOnDrop(CalledOff);

impl Drop for CallOffOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Default for Lanes {
    fn default() -> Lanes {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        let lane = || Arc::new(Semaphore::new(2 * cores.min(8)));
        Lanes {
            quick: lane(),
            slow: lane(),
        }
    }
}

impl Lanes {
    /// What the work replies, or `None` if it got no turn in time. It may be run twice, and only one reply counts.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl Fn(&Rc<Turn<T>>) + Send + Sync + 'static,
    ) -> Option<T> {
        let (work, deadline) = (Arc::new(work), Instant::now() + LONGEST_WAIT);
        for (lane, slow_lane) in [(&self.quick, Some(self.slow.clone())), (&self.slow, None)] {
            let place = timeout_at(deadline, lane.clone().acquire_owned()).await;
            let place = place.ok()?.ok()?;
            let (watch, (asker, outcome)) = (CallOffOnDrop::default(), oneshot::channel());
            let (work, called_off) = (work.clone(), watch.0.clone());
            tokio::task::spawn_blocking(move || {
                work(&Rc::new(Turn {
                    place: Some(place).into(),
                    asker: Some(asker).into(),
                    called_off,
                    slow_lane,
                }))
            });
            if let Outcome::Replied(reply) = outcome.await.ok()? {
                return Some(reply);
            }
        }
        None
    }
}

impl<T: 'static> Turn<T> {
    /// An engine whose work moves this turn to the slow lane, and stops if it is put off or no longer wanted.
    pub fn engine<'a>(self: &Rc<Self>, snapshot: &'a Snapshot) -> Engine<'a> {
        let (engine, turn) = (
            Engine::stoppable(snapshot, self.called_off.clone()),
            self.clone(),
        );
        engine.when_slow(move || turn.move_over());
        engine
    }

    fn move_over(&self) {
        let Some(lane) = &self.slow_lane else { return };
        let Some(asker) = self.asker.take() else {
            return;
        };
        match lane.clone().try_acquire_owned() {
            Ok(place) => {
                self.place.set(Some(place));
                self.asker.set(Some(asker));
            }
            Err(_) => {
                self.called_off.store(true, Ordering::Relaxed);
                _ = asker.send(Outcome::PutOff);
            }
        }
    }

    /// Ends the turn, so any work that follows needs a limit of its own. After being put off, the reply is dropped.
    pub fn reply(&self, reply: T) {
        if let Some(asker) = self.asker.take() {
            _ = asker.send(Outcome::Replied(reply));
        }
        self.place.take();
    }
}
