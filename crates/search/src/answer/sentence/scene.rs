//! A plan's rows as the parts of a sentence: who, did what, and in what circumstances.
//!
//! Where some condition has no place in a sentence, none is given one, and all of them are listed.

use pressbox_core::plan::{Field, Filter, Keep, Level, Rows, Subject, Window};

use super::cast::{Cast, DOERS, Doer, conditions_of};
use super::conditions::{Context, Phrase, Slot, means, phrases_of};
use super::picks::{pick_words, picked};
use super::plainer::plainer;
use super::things::{Many, Noun, Thing};
use crate::answer::wording::possessive;

#[derive(Clone)]
pub struct Scene {
    pub thing: Thing,
    pub subject: Subject,
    pub pick: Option<Window>,
    pub listed: Vec<String>,
    doer: Option<Doer>,
    phrases: Vec<Phrase>,
    earlier: Option<Earlier>,
    /// All of the rows are known to be of one match.
    pub is_of_one_match: bool,
}

/// The rows of the stage before.
#[derive(Clone)]
struct Earlier {
    /// "their last 5 matches".
    words: String,
    noun: Noun,
    subject: Subject,
    is_one: bool,
}

/// Whether the rows are themselves what is counted, or only where it was counted.
#[derive(Clone, Copy, PartialEq)]
enum Rowed {
    Counted,
    Background,
}

/// The rows without a bar or a condition that changes nothing.
pub fn merged(rows: &Rows) -> Rows {
    let rows = &Rows {
        filter: plainer(&rows.filter),
        ..rows.clone()
    };
    let Some(within) = rows.within.as_deref().map(merged) else {
        return rows.clone();
    };
    match within.window {
        _ if within.subject != rows.subject => {}
        None => {
            return Rows {
                window: rows.window.clone(),
                ..within.passing(rows.filter.clone())
            };
        }
        Some(_) if rows.filter == Filter::ALL && rows.window.is_none() => return within,
        Some(_) => {}
    }
    Rows {
        within: Some(Box::new(within)),
        ..rows.clone()
    }
}

/// A match is called a win or a clean sheet only where it is counted, and not as part of a score.
fn is_only_circumstance(part: &Filter, rows: &Rows, rowed: Rowed) -> bool {
    let fields = rows.filter.fields();
    let is_named_by_score =
        rows.subject.level() == Level::Side && Thing::scoreline(rows.filter.parts()).is_some();
    let has_score =
        fields.contains(&Field::Scored) && fields.contains(&Field::Conceded) && !is_named_by_score;
    let is_of_match = rows.subject.level() < Level::Event && part.level() < Level::Player;
    match part {
        _ if has_score && matches!(part.field(), Some(Field::Scored | Field::Conceded)) => true,
        Filter::Named { .. } => false,
        _ => rowed == Rowed::Background && is_of_match,
    }
}

impl Earlier {
    /// `heir` has become the subject of the sentence.
    fn of(scene: Scene, heir: Option<Doer>) -> Earlier {
        Earlier {
            words: match heir {
                Some(_) => format!("their {}{}", scene.head(), scene.rest()),
                None => scene.things(),
            },
            is_one: scene.picks_one(),
            noun: scene.thing.noun,
            subject: scene.subject,
        }
    }
}

impl Scene {
    /// `shown` is the field whose values the answer names.
    pub fn of(rows: &Rows, shown: Option<Field>) -> Scene {
        let rows = merged(rows);
        Scene::told(&rows, shown, Rowed::Counted).unwrap_or_else(|| Scene::listing(&rows, shown))
    }

    /// The rows as the background of a figure, so that a pick among them is one more circumstance.
    pub fn around(rows: &Rows, shown: Option<Field>) -> Scene {
        Scene::staged(rows, shown, Rowed::Background)
    }

    /// As `around`, where the figure is their own number.
    pub fn counting(rows: &Rows, shown: Option<Field>) -> Scene {
        Scene::staged(rows, shown, Rowed::Counted)
    }

    fn staged(rows: &Rows, shown: Option<Field>, rowed: Rowed) -> Scene {
        let rows = merged(rows);
        let told = match rows.window {
            Some(_) => Scene::told(&rows.clone().then(rows.subject, Filter::ALL), shown, rowed),
            None => Scene::told(&rows, shown, rowed),
        };
        told.unwrap_or_else(|| Scene::listing(&rows, shown))
    }

    /// The noun for the rows, and everything else as a list.
    pub fn listing(rows: &Rows, shown: Option<Field>) -> Scene {
        let is_name =
            |part: &Filter| matches!(part, Filter::Named { field, .. } if DOERS.contains(field));
        let (names, others): (Vec<Filter>, Vec<Filter>) =
            conditions_of(rows).into_iter().partition(is_name);
        // Beside "who assisted", a name in the list could be taken for the wrong part.
        let is_plain = |name: &Filter| {
            name.field() > shown
                || shown.is_some_and(Field::is_person) && name.field().is_some_and(Field::is_team)
        };
        let cast = Cast::of(rows, shown.filter(|_| names.iter().all(is_plain)), &others);

        let mut listed = Vec::new();
        for stage in rows.stages() {
            let is_last = std::ptr::eq(stage, rows);
            let is_unsaid =
                |part: &&Filter| !is_last || names.contains(part) || cast.unsaid.contains(part);
            let parts = stage.filter.parts().iter().filter(is_unsaid);
            listed.extend((!is_last && stage.subject == Subject::Goals).then(|| "goals".into()));
            listed.extend(parts.map(|part| means(part, Context::of(stage))));
            listed.extend(stage.window.iter().map(|window| picked(window, stage)));
        }
        Scene {
            listed,
            ..Scene::bare(cast, rows.subject)
        }
    }

    fn bare(Cast { doer, thing, .. }: Cast, subject: Subject) -> Scene {
        Scene {
            thing,
            subject,
            doer,
            pick: None,
            listed: Vec::new(),
            phrases: Vec::new(),
            earlier: None,
            is_of_one_match: false,
        }
    }

    /// `None` if some condition has no place in a sentence.
    fn told(rows: &Rows, shown: Option<Field>, rowed: Rowed) -> Option<Scene> {
        let mut earlier = match rows.within.as_deref() {
            None => None,
            Some(within)
                if within.within.is_some() || within.subject.level() > rows.subject.level() =>
            {
                return None;
            }
            Some(within) => Some(Scene::told(within, None, Rowed::Counted)?),
        };
        // A 0-0 is one match, and two clean sheets.
        let is_of_either_side = rows.subject == Subject::Matches
            && shown.is_none()
            && rows.filter.is_clean_sheet()
            && !rows.conditions().flat_map(Filter::fields).any(|field| {
                field.is_team() || matches!(field, Field::Side | Field::Manager | Field::Result)
            });
        let is_held = |part: &Filter| {
            is_only_circumstance(part, rows, rowed)
                || is_of_either_side && part.field() == Some(Field::Conceded)
        };
        let (held, mut conditions): (Vec<Filter>, Vec<Filter>) =
            conditions_of(rows).into_iter().partition(is_held);

        // Whoever the stage before was about goes on being the subject.
        let goes_on = |doer: &mut Doer| {
            doer.goes_on_to(rows) && Cast::of(rows, shown, &conditions).doer.is_none()
        };
        let heir = earlier
            .as_mut()
            .and_then(|earlier| earlier.doer.take_if(goes_on));
        conditions.extend(heir.as_ref().and_then(Doer::condition));

        let mut cast = Cast::of(rows, shown, &conditions);
        cast.unsaid.extend(held);
        // Whoever started or scored also played.
        cast.unsaid
            .retain(|part| *part != Filter::is(Field::Played, 1));
        let context = Context::of(rows).done_by(cast.doer.as_ref().map(|doer| doer.role));
        let phrases = phrases_of(&cast.unsaid, context);
        let earlier = earlier.map(|earlier| Earlier::of(earlier, heir));
        // No match is "in the first match".
        let is_itself = |earlier: &Earlier| earlier.is_one && earlier.subject == rows.subject;
        if cast.doer.is_none()
            && rowed == Rowed::Counted
            && !phrases.is_empty()
            && earlier.as_ref().is_some_and(is_itself)
        {
            return None;
        }
        phrases
            .iter()
            .all(|phrase| phrase.slot != Slot::Aside)
            .then(|| Scene {
                phrases,
                pick: rows.window.clone(),
                earlier,
                ..Scene::bare(cast, rows.subject)
            })
    }

    pub fn role(&self) -> Option<Field> {
        self.doer.as_ref().map(|doer| doer.role)
    }

    pub fn name(&self) -> Option<&str> {
        self.doer.as_ref()?.name.as_deref()
    }

    pub fn picks_one(&self) -> bool {
        self.pick.as_ref().is_some_and(|window| {
            window.each.is_empty()
                && matches!(window.keep, Keep::Places(_, places) if places.from == places.to)
        })
    }

    /// "won the first title", of whoever the answer names.
    pub fn did_the_picked(&self) -> Option<String> {
        let verb = match self.subject.level() {
            _ if self.thing.noun == self.thing.object => &self.thing.verb,
            Level::Side => "had",
            _ => return None,
        };
        (self.is_open() && self.pick.is_some()).then(|| format!("{verb} {}", self.things()))
    }

    /// Whether the answer's names are the subject.
    pub fn is_open(&self) -> bool {
        self.doer.is_some() && self.name().is_none()
    }

    /// Whether the rows are just matches or appearances, which need no naming beside a figure.
    pub fn is_plain(&self) -> bool {
        ["match", "appearance"].contains(&&*self.thing.noun.one())
    }

    /// The verb that puts the rows at a place or a time: matches "were played", and goals "came".
    pub fn came(&self, rows: usize) -> &'static str {
        let head = &self.thing.noun.head;
        match (head.ends_with("match") || head.ends_with("final"), rows) {
            (true, _) if rows == 1 || self.picks_one() => "was played",
            (true, _) => "were played",
            _ => "came",
        }
    }

    /// The circumstances, to follow the rows' own noun.
    pub fn rest(&self) -> String {
        match self.subject.level() {
            Level::Event => self.setting(),
            Level::Player if self.thing.object.head != "match" && self.earlier.is_none() => {
                self.setting()
            }
            _ => self.circumstances(""),
        }
    }

    /// The circumstances, to follow anything that is not a match: "in matches with a clean sheet".
    pub fn setting(&self) -> String {
        self.circumstances(if self.is_of_one_match {
            " in a match"
        } else {
            " in matches"
        })
    }

    fn circumstances(&self, mut matches: &str) -> String {
        let is_part =
            self.subject.level() == Level::Event || matches.is_empty() && !self.phrases.is_empty();
        let mut words = String::new();
        for (place, phrase) in self.phrases.iter().enumerate() {
            let before = self.phrases[..place].last();
            words += match before {
                Some(before) if phrase.needs_and_after(before) => " and",
                _ if phrase.is_of_match() => std::mem::take(&mut matches),
                _ => "",
            };
            words += &format!(" {}", phrase.after(before));
        }
        if let Some(earlier) = &self.earlier {
            let is_among = is_part && earlier.subject == self.subject && !earlier.is_one;
            words += &format!(
                " {} {}",
                if is_among { "among" } else { "in" },
                earlier.words
            );
        }
        words
    }

    /// The one circumstance, if there is no more to say of the rows than that.
    pub fn lone_phrase(&self) -> Option<&Phrase> {
        let is_bare = self.is_plain() && self.doer.is_none() && self.earlier.is_none();
        self.phrases
            .first()
            .filter(|_| is_bare && self.phrases.len() == 1)
    }

    /// "scored 3 goals against Serbia", "won 6 of their last 10 matches".
    pub fn did(&self, many: &Many) -> String {
        let thing = &self.thing;
        let needs_noun =
            self.subject.level() < Level::Event && self.phrases.iter().any(Phrase::is_of_match);
        let several = self.earlier.as_ref().filter(|earlier| !earlier.is_one);
        let whole =
            several.filter(|earlier| self.phrases.is_empty() && earlier.noun == thing.object);
        match (whole, many) {
            (Some(earlier), Many::One(count) | Many::Several(count)) => {
                format!("{} {count} of {}", thing.verb, earlier.words)
            }
            (_, Many::Any | Many::Plural) if several.is_some() => {
                thing.did_so_many(&Many::One("at least 1".into())) + &self.rest()
            }
            _ if needs_noun && thing.object.head == "time" => thing.did(many) + &self.setting(),
            _ if needs_noun => thing.did_so_many(many) + &self.rest(),
            (_, Many::One(_))
                if self.earlier.is_some() && several.is_none() && thing.object.head == "match" =>
            {
                thing.did(&Many::Any) + &self.rest()
            }
            _ => thing.did(many) + &self.rest(),
        }
    }

    /// "Kane scored 3 goals in 2016", "there were no draws", or before a list just "3 goals".
    pub fn statement(&self, many: &Many) -> String {
        let (counted, rest) = (self.thing.noun.counted(many), self.rest());
        match (self.name(), many) {
            (Some(name), _) => format!("{name} {}", self.did(many)),
            (_, Many::None) if !self.listed.is_empty() => {
                format!("there were no such {}", self.thing.noun.plural())
            }
            _ if !self.listed.is_empty() => counted,
            (None, Many::Any | Many::One(_)) => format!("there was {counted}{rest}"),
            (None, _) => format!("there were {counted}{rest}"),
        }
    }

    /// The noun, with any pick: "last 5 matches".
    fn head(&self) -> String {
        let noun = &self.thing.noun;
        self.pick.as_ref().map_or_else(
            || noun.plural(),
            |window| pick_words(window, noun, self.subject),
        )
    }

    /// `head` as the doer's, if there is one: "Kane's goals", "goals conceded by Arsenal".
    pub fn whose(&self, article: &str, head: String) -> String {
        let is_passive = matches!(self.role(), Some(Field::Opponent | Field::Other))
            && !self.thing.noun.tail.is_empty();
        match self.name() {
            Some(name) if is_passive => format!("{article}{head} by {name}"),
            Some(name) => format!("{} {head}", possessive(name)),
            None => format!("{article}{head}"),
        }
    }

    /// "Kane's goals in 2016", "the last 5 matches".
    pub fn things(&self) -> String {
        self.whose(if self.pick.is_some() { "the " } else { "" }, self.head()) + &self.rest()
    }

    /// As `things`, where there is just one.
    pub fn the_one(&self) -> String {
        match self.pick {
            Some(_) => self.things(),
            None => self.whose("the ", self.thing.noun.one()) + &self.rest(),
        }
    }

    /// "a red card for Kane", to stand inside another condition.
    pub fn so_many(&self, many: &Many) -> String {
        let counted = self.thing.noun.counted(many);
        let link = if self.role() == Some(Field::Team) {
            "for"
        } else {
            "by"
        };
        self.with_list(match (self.name(), &self.pick, many) {
            (_, Some(_), Many::Any) => self.things(),
            (_, Some(_), _) => format!("{counted} among {}", self.things()),
            (Some(name), ..) => format!("{counted} {link} {name}{}", self.rest()),
            (None, ..) => counted + &self.rest(),
        })
    }

    /// `things`, with its list.
    pub fn described(&self) -> String {
        self.with_list(self.things())
    }

    pub fn with_list(&self, words: String) -> String {
        match self.listed[..] {
            [] => words,
            _ => format!("{words} ({})", self.listed.join(" · ")),
        }
    }
}
