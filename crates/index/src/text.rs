//! Searches a segment's text with tantivy's own queries.

use pressbox_core::names::{fold, stem, words};
use pressbox_core::plan::Words;
use tantivy::Term;
use tantivy::query::{
    BooleanQuery, EmptyQuery, EnableScoring, Occur, PhrasePrefixQuery, PhraseQuery, Query,
    TermQuery,
};
use tantivy::schema::IndexRecordOption;

use super::excluded::Excluded;
use super::schema::{Class, Contents, TERM, Text};
use super::segment::Segment;

/// Which documents of one segment are wanted.
pub struct Search {
    query: Box<dyn Query>,
    /// How many lists of postings it holds open at once.
    pub terms: usize,
}

impl Search {
    fn new(query: impl Query, terms: usize) -> Search {
        Search {
            query: Box::new(query),
            terms,
        }
    }

    fn term(term: Term) -> Search {
        Search::new(TermQuery::new(term, IndexRecordOption::Basic), 1)
    }

    fn of(mut clauses: Vec<(Occur, Search)>) -> Search {
        match clauses[..] {
            [] => Search::new(EmptyQuery, 0),
            [(Occur::Must | Occur::Should, _)] => clauses.remove(0).1,
            _ => {
                let terms = clauses.iter().map(|(_, part)| part.terms).sum();
                let clauses = clauses.into_iter().map(|(occur, part)| (occur, part.query));
                Search::new(BooleanQuery::new(clauses.collect()), terms)
            }
        }
    }

    pub fn any(choices: impl IntoIterator<Item = Search>) -> Search {
        Search::of(
            choices
                .into_iter()
                .map(|choice| (Occur::Should, choice))
                .collect(),
        )
    }

    pub fn all_but(wanted: Vec<Search>, unwanted: Vec<Search>) -> Search {
        let wanted = wanted.into_iter().map(|part| (Occur::Must, part));
        let exclude = |part: Search| {
            (
                Occur::MustNot,
                Search::new(Excluded(part.query), part.terms),
            )
        };
        Search::of(wanted.chain(unwanted.into_iter().map(exclude)).collect())
    }
}

/// A speaker's whole name as one term, filed under his surname.
pub(super) fn speaker_term(name: &str) -> String {
    let name = fold(name);
    let (given, surname) = name.rsplit_once(' ').unwrap_or(("", &name));
    format!("{surname},{given}")
}

/// Whether the words before a speaker's surname fit those that were asked for. A word may be short for another.
fn given_names_fit(asked: &str, known: &str) -> bool {
    let is_among = |word: &str, others: &str| {
        let mut others = others.split_whitespace();
        others.any(|other| other.starts_with(word) || word.starts_with(other))
    };
    let all_among = |few: &str, many: &str| few.split(' ').all(|word| is_among(word, many));
    let first = asked.split(' ').next().unwrap_or_default();
    all_among(asked, known) || is_among(first, known) && all_among(known, asked)
}

impl Segment {
    /// The sentences that a person speaks. A whole name leaves out a bare surname, which may be a namesake's.
    pub fn spoken_by(&self, name: &str) -> Search {
        let term = |text: &str| {
            Search::term(Term::from_field_text(
                TERM,
                &format!("{}{text}", Class::Speaker.letter()),
            ))
        };
        let name = fold(name);
        let Some((asked, surname)) = name.rsplit_once(' ') else {
            return term(&name);
        };
        let (family, mut found) = (speaker_term(surname), Vec::new());
        self.each_term(Class::Speaker, &family, &mut |whole, _| {
            let fits = whole
                .strip_prefix(&family)
                .is_some_and(|known| given_names_fit(asked, known));
            found.extend(fits.then(|| term(whole)));
        });
        Search::any(found)
    }

    /// Visits the words of a text that start with `prefix`, each with its number of documents.
    pub fn each_word(&self, text: Text, prefix: &str, visit: &mut dyn FnMut(&str, u32)) {
        if !self.holds(Contents::of_text(text)) {
            return;
        }
        self.stream(text.field(), prefix, &mut |word, count| {
            if let Some(word) = self.ok_or_damaged(std::str::from_utf8(word)) {
                visit(word, count);
            }
        });
    }

    /// Words are indexed as they stand, so that a phrase or a prefix is exact. A stem is widened here instead.
    pub fn search_for(&self, text: Text, wanted: &Words) -> Search {
        let folded: Vec<String> = words(wanted.text()).map(|(_, word)| word).collect();
        let term = |word: &str| Term::from_field_text(text.field(), word);
        let terms = || folded.iter().map(|word| term(word)).collect();
        let starting = |prefix: &str, fits: &dyn Fn(&str) -> bool| {
            let mut found = Vec::new();
            self.each_word(text, prefix, &mut |word, _| {
                found.extend(fits(word).then(|| Search::term(term(word))))
            });
            Search::any(found)
        };
        match (wanted, &folded[..]) {
            // tantivy takes as long to open a field that is not there as a narrow question takes in all.
            _ if !self.holds(Contents::of_text(text)) => Search::any([]),
            (_, []) => Search::any([]),
            (Words::Stem(_), [word]) => {
                // A stem's last letter may not be the word's: "injuri".
                let root = stem(word);
                let kept = root.floor_char_boundary(root.len().saturating_sub(1).max(2));
                starting(&root[..kept], &|other| stem(other) == root)
            }
            (Words::Prefix(_), [start]) => starting(start, &|_| true),
            (Words::Prefix(_), [.., start]) => {
                let mut query = PhrasePrefixQuery::new(terms());
                query.set_max_expansions(u32::MAX >> 16);
                let mut terms = folded.len();
                self.each_word(text, start, &mut |_, _| terms += 1);
                Search::new(query, terms)
            }
            (_, [word]) => Search::term(term(word)),
            _ => {
                let mut query = PhraseQuery::new(terms());
                if let Words::Phrase { slop, .. } = wanted {
                    query.set_slop((*slop).into());
                }
                Search::new(query, folded.len())
            }
        }
    }

    /// The living documents that a search finds, in order.
    pub fn found(&self, search: &Search) -> impl Iterator<Item = u32> + use<'_> {
        let weight = search
            .query
            .weight(EnableScoring::disabled_from_schema(self.reader.schema()));
        let scorer = weight.and_then(|weight| weight.scorer(&self.reader, 1.0));
        self.ok_or_damaged(scorer)
            .into_iter()
            .flat_map(|docs| self.alive(docs))
    }

    /// As `found`, a block at a time, which is several times quicker for many.
    pub fn each_found(&self, search: &Search, visit: &mut dyn FnMut(&[u32])) {
        let weight = search
            .query
            .weight(EnableScoring::disabled_from_schema(self.reader.schema()));
        let mut alive = |docs: &[u32]| match self.reader.has_deletes() {
            true => docs
                .split(|&doc| self.reader.is_deleted(doc))
                .for_each(&mut *visit),
            false => visit(docs),
        };
        self.ok_or_damaged(
            weight.and_then(|weight| weight.for_each_no_score(&self.reader, &mut alive)),
        );
    }

    pub fn with_text(&self, text: Text, wanted: &Words) -> impl Iterator<Item = u32> + use<'_> {
        self.found(&self.search_for(text, wanted))
    }
}
