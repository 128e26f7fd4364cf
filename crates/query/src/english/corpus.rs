//! Reads the questions of `tests/questions/` against a lexicon that is only a list of names.

use pressbox_core::names::{Competition, fold, teams, typo_distance};
use pressbox_core::plan::{Field, Filter, Output, Plan};
use rustc_hash::FxHashMap;

use super::lattice::Lattice;
use super::reading::Question;
use super::{Turn, rules, token};
use crate::{Lexicon, understand};

const ARCHIVES: [&str; 4] = ["history", "league", "tournament", "world-cups"];
const DECLINED: &str = "declined";

/// One file: lines of `field = value; value`, then examples.
pub(super) struct Corpus {
    text: String,
    values: Vec<(Field, String)>,
    /// The values that have each folded word, by their places.
    by_word: FxHashMap<String, Vec<usize>>,
    team_keys: Vec<String>,
}

/// A line of `earlier >> question => reading => another that is as right`.
pub(super) struct Example<'e> {
    pub earlier: Vec<&'e str>,
    pub question: &'e str,
    pub readings: Vec<&'e str>,
}

impl Corpus {
    pub(super) fn all() -> [Corpus; 4] {
        ARCHIVES.map(Corpus::of)
    }

    fn of(archive: &str) -> Corpus {
        let path = format!(
            "{}/tests/questions/{archive}.txt",
            env!("CARGO_MANIFEST_DIR")
        );
        let text = std::fs::read_to_string(path).unwrap();
        let listed = text
            .lines()
            .filter_map(|line| line.split_once(" = "))
            .filter_map(|(field, values)| Some((Field::named(field)?, values)));
        let values: Vec<(Field, String)> = listed
            .flat_map(|(field, values)| values.split("; ").map(move |value| (field, value.into())))
            .collect();
        let mut by_word: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, (_, value)) in values.iter().enumerate() {
            fold(value)
                .split(' ')
                .for_each(|word| by_word.entry(word.into()).or_default().push(at));
        }
        let clubs = values.iter().filter(|(field, _)| *field == Field::Team);
        let team_keys = clubs
            .map(|(_, team)| teams::key(team).to_string())
            .collect();
        Corpus {
            text,
            values,
            by_word,
            team_keys,
        }
    }

    pub(super) fn examples(&self) -> Vec<Example<'_>> {
        let lines = self.text.lines().filter(|line| !line.starts_with('#'));
        let example = |line| {
            let (asked, readings) = str::split_once(line, " => ")?;
            let mut earlier: Vec<&str> = asked.split(" >> ").collect();
            Some(Example {
                question: earlier.pop()?,
                earlier,
                readings: readings.split(" => ").collect(),
            })
        };
        lines.filter_map(example).collect()
    }

    pub(super) fn turn_after(&self, questions: &[&str]) -> Option<Turn> {
        questions.iter().fold(None, |turn, question| {
            understand(question, turn.as_ref(), self).ok()?.turn
        })
    }

    fn read(&self, earlier: &[&str], question: &str) -> String {
        let understood = understand(question, self.turn_after(earlier).as_ref(), self);
        let plan = understood.ok().and_then(|understood| understood.plan.ok());
        let plan = plan.filter(|plan| !matches!(plan.output, Output::Passages(_)));
        plan.map_or(DECLINED.into(), |plan| plan.to_string())
    }

    /// The reading's conditions in any order, so that `a OR b` is `b OR a`. `None` if it gives no figure or list.
    fn sense(&self, question: &str) -> Option<Vec<String>> {
        let reading = self.read(&[], question);
        let mut parts: Vec<String> = reading.split([' ', '(', ')']).map(String::from).collect();
        parts.sort();
        (reading != DECLINED).then_some(parts)
    }
}

impl Lexicon for Corpus {
    fn knows(&self, field: Field, words: &[&str]) -> bool {
        let having = |word: &str| self.by_word.get(word).map_or(&[][..], Vec::as_slice);
        let has_all = |at: &usize| {
            self.values[*at].0 == field && words.iter().all(|word| having(word).contains(at))
        };
        let is_named = |name: String| {
            Competition::named(&name).key() == Competition::named(&words.join(" ")).key()
        };
        words
            .first()
            .is_some_and(|first| having(first).iter().any(has_all))
            || field == Field::Competition
                && Competition::is_whole_name(words)
                && self.values(field, &Filter::ALL).into_iter().any(is_named)
    }

    fn is_team(&self, name: &str) -> bool {
        self.team_keys.contains(&teams::key(name).to_string())
    }

    fn respell(&self, word: &str) -> Vec<(usize, String)> {
        let mut near: Vec<_> = self
            .by_word
            .keys()
            .filter_map(|own| Some((typo_distance(word, own)?, own.clone())))
            .collect();
        near.sort();
        near
    }

    fn relegation_places(&self, _: &Filter) -> Option<u32> {
        Some(3)
    }

    /// With no table to look at, every team is second.
    fn figure(&self, _: &Plan) -> Option<f64> {
        Some(2.0)
    }

    /// A list of names cannot say who played for whom, or in which match.
    fn values(&self, field: Field, filter: &Filter) -> Vec<String> {
        if filter.has_subquery() {
            return Vec::new();
        }
        self.values
            .iter()
            .filter(|(own, _)| *own == field)
            .map(|(_, value)| value.clone())
            .collect()
    }

    /// With no matches to count, a plan is of one match if it picks one or names a final.
    fn total(&self, plan: &Plan) -> usize {
        let reading = plan.to_string();
        if reading.contains("has:competition_kind") {
            0
        } else if ["est:1", "round:final"]
            .iter()
            .any(|sign| reading.contains(sign))
        {
            1
        } else {
            2
        }
    }
}

/// The examples that are declined or misread are a snapshot, so that a change to the reader shows all that it does.
#[test]
#[ignore = "it takes a minute or two, so CI runs it"]
fn the_examples_are_read_as_they_were() {
    let (mut count, mut misses) = (0, String::new());
    for corpus in Corpus::all() {
        for Example {
            earlier,
            question,
            readings,
        } in corpus.examples()
        {
            let reading = corpus.read(&earlier, question);
            if !readings.contains(&&*reading) {
                misses += &format!("{question} => {reading}\n");
            }
            count += 1;
        }
    }
    assert!(count >= 3000, "only {count} examples");
    insta::assert_snapshot!("misses", misses);
}

#[test]
fn each_rule_reads_its_example() {
    let (corpora, mut failures) = (Corpus::all(), Vec::new());
    // The tests of conversations have those that need one.
    for rule in rules::all().filter(|rule| rule.example.1 != "needs an archive") {
        let (example, wanted) = rule.example;
        let mut earlier: Vec<&str> = example.split(" >> ").collect();
        let tokens = token::tokens(earlier.pop().unwrap());
        let with_rule = |corpus: &Corpus| {
            let (turn, lattice) = (
                corpus.turn_after(&earlier),
                Lattice::of(tokens.clone(), corpus),
            );
            let question = Question {
                lattice: &lattice,
                given: &[],
                earlier: turn.as_ref(),
                lexicon: corpus,
            };
            let all = question.derivations();
            let best = &all
                .first()
                .filter(|best| best.score > question.doubt())?
                .plan;
            all.iter()
                .any(|reading| reading.plan == *best && reading.edge.uses(rule.name))
                .then(|| best.to_string())
        };
        let readings = || corpora[1..].iter().filter_map(&with_rule);
        if !readings().any(|reading| reading == wanted) {
            failures.push(format!(
                "{}\t{example}\t{}",
                rule.name,
                readings().next().unwrap_or(DECLINED.into())
            ));
        }
    }
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}

/// Of every `step`th question, each that `mutated` can change must then be read otherwise, or not at all.
fn mutations_show(
    (step, least): (usize, usize),
    mutated: impl Fn(&Corpus, &str, &str, &mut fastrand::Rng) -> Option<String>,
) {
    let (mut random, mut tried, mut unseen) = (fastrand::Rng::with_seed(14), 0, Vec::new());
    for corpus in Corpus::all() {
        for Example {
            question, readings, ..
        } in corpus
            .examples()
            .into_iter()
            .filter(|example| example.earlier.is_empty())
            .step_by(step)
        {
            let reading = readings[0];
            if let Some(other) = mutated(&corpus, question, reading, &mut random)
                && let Some(sense) = corpus.sense(question)
            {
                tried += 1;
                unseen.extend(
                    (corpus.sense(&other) == Some(sense)).then(|| format!("{other} => {reading}")),
                );
            }
        }
    }
    assert!(unseen.is_empty(), "{}", unseen.join("\n"));
    assert!(tried >= least, "only {tried} questions could be changed");
}

#[test]
fn swapping_two_names_swaps_their_roles() {
    mutations_show((3, 60), |corpus, question, reading, random| {
        let question = question.to_lowercase();
        let words = corpus
            .values
            .iter()
            .filter(|(field, ..)| matches!(field, Field::Team | Field::Player))
            .map(|(_, name)| name);
        let in_role = |name: &&String, roles: &[&str]| {
            let is_cast = |role: &&str| {
                [format!("{role}:{name}"), format!("{role}:\"{name}\"")]
                    .iter()
                    .any(|part| reading.contains(part))
            };
            roles.iter().any(is_cast) && question.matches(&name.to_lowercase()).count() == 1
        };
        let mut pick = |roles: &[&str]| {
            random
                .choice(
                    words
                        .clone()
                        .filter(|name| in_role(name, roles))
                        .collect::<Vec<_>>(),
                )
                .map(|name| name.to_lowercase())
        };
        let (one, other) = (pick(&["opponent", "assist", "other"])?, pick(&["team"])?);
        // A fixture is the same from either side.
        let is_apart = !one.contains(&other)
            && !other.contains(&one)
            && !reading.contains(" OR ")
            && !question.contains(" v")
            && reading.contains("opponent:");
        is_apart.then(|| {
            question
                .replace(&one, "\0")
                .replace(&other, &one)
                .replace('\0', &other)
        })
    });
}

#[test]
fn and_is_not_or() {
    let corpus = Corpus::of("tournament");
    let (mut random, teams) = (
        fastrand::Rng::with_seed(14),
        corpus.values(Field::Team, &Filter::ALL),
    );
    for _ in 0..20 {
        let [one, other] = &random.choose_multiple(&teams, 2)[..] else {
            unreachable!()
        };
        for frame in [
            format!("who beat {one} _ {other}"),
            format!("which players scored against {one} _ {other}"),
            format!("which teams lost to {one} _ drew with {other}"),
            format!("which {one} players scored _ assisted"),
            format!("how many {one} goals were headers _ came in the first half"),
            format!("how many matches had a red card _ a penalty for {one}"),
            format!("did {one} score _ concede against {other}"),
        ] {
            let [and, or] = ["and", "or"].map(|word| corpus.sense(&frame.replace('_', word)));
            assert!(and != or, "{frame}: {and:?}");
        }
    }
}

#[test]
fn an_added_word_is_read_or_has_the_question_declined() {
    // Each with what the reading shows if the question has it already.
    const ADDED: [(&str, &str); 10] = [
        ("in the rain", "text:"),
        ("purple", "text:"),
        ("by volleys", "text:"),
        ("on a Tuesday", "weekday:"),
        ("in 1987", "1987"),
        ("at neutral venues", "neutral:"),
        ("in March", "month:"),
        ("in the second half", "second_half"),
        ("with ten men", "men:"),
        ("per 90", "per90"),
    ];
    mutations_show((16, 250), |_, question, reading, random| {
        let (words, sign) = random.choice(ADDED)?;
        (!reading.contains(sign))
            .then(|| format!("{} {words}", question.trim_end_matches(['?', '.'])))
    });
}
