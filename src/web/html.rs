//! Markup in which text cannot be left unescaped: only `html!` makes it, and that escapes all but other markup.

use std::fmt::{self, Display};

use crate::answer::Highlighter;
use crate::plan::{Field, Filter, Output, Plan, Rows, Setting, Subject};

#[derive(Default)]
pub(super) struct Markup(pub(super) String);

pub(super) trait Piece {
    fn markup(&self) -> String;
}

impl Piece for Markup {
    fn markup(&self) -> String {
        self.0.clone()
    }
}

impl<T: Display + ?Sized> Piece for T {
    fn markup(&self) -> String {
        let escapes = [
            ('&', "&amp;"),
            ('<', "&lt;"),
            ('>', "&gt;"),
            ('"', "&quot;"),
            ('\'', "&#39;"),
        ];
        escapes
            .iter()
            .fold(self.to_string(), |text, (plain, escaped)| {
                if text.contains(*plain) {
                    text.replace(*plain, escaped)
                } else {
                    text
                }
            })
    }
}

/// `format!` for markup. Every argument must be named in the call: the template cannot capture variables.
macro_rules! html {
    ($template:literal $(, $piece:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::web::html::Piece;
        $crate::web::html::Markup(format!(concat!($template) $(, $piece.markup())*))
    }};
}
pub(super) use html;

impl FromIterator<Markup> for Markup {
    fn from_iter<I: IntoIterator<Item = Markup>>(pieces: I) -> Markup {
        Markup(pieces.into_iter().map(|piece| piece.0).collect())
    }
}

impl Markup {
    /// The markup inside `wrap`, or nothing if there is none.
    pub fn within(self, wrap: impl FnOnce(Markup) -> Markup) -> Markup {
        if self.0.is_empty() { self } else { wrap(self) }
    }
}

pub(super) struct Url<'a>(pub &'a str, pub &'a [(&'a str, &'a str)]);

impl Display for Url<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}?{}",
            self.0,
            form_urlencoded::Serializer::new(String::new())
                .extend_pairs(self.1)
                .finish()
        )
    }
}

pub(super) fn ask(query: &str, label: &dyn Piece) -> Markup {
    html!(r#"<a href="{}">{}</a>"#, Url("/", &[("q", query)]), label)
}

pub(super) fn team_link(team: &str) -> Markup {
    profile_link(Filter::exactly(Field::Team, team), team)
}

pub(super) fn player_link(player: &str, team: Option<&str>) -> Markup {
    let team = team
        .filter(|_| !player.contains(' '))
        .map(|team| Filter::exactly(Field::Team, team));
    profile_link(
        Filter::and(
            [Filter::exactly(Field::Player, player)]
                .into_iter()
                .chain(team),
        ),
        player,
    )
}

fn profile_link(filter: Filter, label: &str) -> Markup {
    let rows = Rows::new(Subject::usual(&filter, Setting::default()), filter);
    ask(&Plan::new(rows, Output::Profile).to_string(), &label)
}

pub(super) fn match_link(id: &str, label: &dyn Piece) -> Markup {
    ask(&Filter::named(Field::Match, id).to_string(), label)
}

pub(super) fn highlighted(highlighter: &Highlighter, text: &str) -> Markup {
    highlighter
        .split(text)
        .into_iter()
        .map(|(piece, matched)| {
            if matched {
                html!("<mark>{}</mark>", piece)
            } else {
                html!("{}", piece)
            }
        })
        .collect()
}

pub(super) fn problem(message: &str) -> Markup {
    html!(r#"<pre class="problem" role="alert">{}</pre>"#, message)
}

pub(super) fn page(question: &str, body: &Markup) -> String {
    let title = if question.is_empty() {
        "pressbox".into()
    } else {
        format!("{question} · pressbox")
    };
    html!(
        r##"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title><link rel="stylesheet" href="/page.css"><script src="/page.js" defer></script></head>
<body><a class="skip" href="#main">Skip to the answer</a>
<header><a class="brand" href="/">pressbox</a><form action="/" role="search">
<input id="q" name="q" type="search" value="{}" list="names" autocomplete="off" aria-label="Search or ask a question" placeholder="Ask about a player, a team or a match">
<datalist id="names"></datalist><button>Search</button></form></header>
<main id="main" tabindex="-1">{}</main></body></html>
"##,
        title,
        question,
        body
    )
    .0
}
