//! The questions, for pressbox and in SQL. The first value that the SQL prints is the figure to agree on.

pub struct Case {
    pub question: String,
    /// Where that figure stands in pressbox's answer, or `None` where the engines define it differently.
    pub figure: Option<&'static str>,
    pub sqlite: String,
    pub duckdb: String,
}

/// Names that the archive has: a frequent scorer, and a team that has many matches.
pub struct Cast {
    pub player: String,
    pub team: String,
}

pub fn cases(Cast { player, team }: &Cast) -> Vec<Case> {
    let quoted = |name: &str| format!("'{}'", name.replace('\'', "''"));
    let (by, of) = (
        format!("player = {}", quoted(player)),
        format!("team = {}", quoted(team)),
    );
    let case = |question: &str, figure, sql: String| Case {
        question: question.into(),
        figure: Some(figure),
        sqlite: sql.clone(),
        duckdb: sql,
    };
    let rows = |condition: &str| {
        format!(
            "SELECT count(*) FROM events WHERE {condition}; SELECT * FROM events WHERE {condition} ORDER BY date, id LIMIT 20;"
        )
    };
    let list = |question: &str, condition: &str| case(question, "/total", rows(condition));
    let count = |question: &str, condition: &str| case(question, "/value", rows(condition));
    let rank = |question: &str, key: &str, condition: &str| {
        case(
            question,
            "/rows/0/value",
            format!(
                "SELECT count(*) AS n, {key} FROM events WHERE {condition} AND {key} != '' GROUP BY {key} ORDER BY n DESC LIMIT 20;"
            ),
        )
    };
    let threshold = |question: &str, figure, key: &str, condition: &str, least: u8| {
        let groups = format!(
            "SELECT {key} FROM events WHERE {condition} GROUP BY {key} HAVING count(*) >= {least}"
        );
        case(
            question,
            figure,
            format!(
                "SELECT count(*) FROM ({groups}) AS found; {groups} ORDER BY match_id LIMIT 20;"
            ),
        )
    };
    let (shots, goals, yellows) = (
        "kind IN ('goal', 'attempt')",
        "kind IN ('goal', 'own_goal')",
        "kind IN ('yellow_card', 'second_yellow')",
    );
    let (cards, in_play) = (
        "kind IN ('yellow_card', 'second_yellow', 'red_card')",
        "period != 'shootout'",
    );
    let (stem, last) = player.split_at(player.floor_char_boundary(player.len() - 1));
    let misspelt = format!("{stem}{last}{last}");
    vec![
        list(&format!("{player} header"), &format!("{by} AND {shots} AND body = 'head'")),
        count(&format!("how many goals did {player} score"), &format!("{by} AND kind = 'goal'")),
        list(&format!("{player} assists"), &format!("assist = {} AND kind = 'goal'", quoted(player))),
        list(&format!("team:\"{team}\" yellow cards"), &format!("{of} AND {yellows}")),
        list(
            &format!("team:\"{team}\" shots in the second half"),
            &format!("{of} AND {shots} AND period = 'second_half'"),
        ),
        Case {
            duckdb: rows(&format!("kind = 'goal' AND levenshtein(player, {}) <= 1", quoted(&misspelt))),
            // SQLite has no edit distance, so it is given the part that is spelt right.
            ..list(
                &format!("{misspelt} goals"),
                &format!("kind = 'goal' AND player LIKE {}", quoted(&format!("%{player}%"))),
            )
        },
        list("yellow cards after 60'", &format!("{yellows} AND {in_play} AND (minute > 60)")),
        list("headed goals", "kind = 'goal' AND body = 'head'"),
        list("goals in stoppage time", &format!("{goals} AND added > 0")),
        list("shots from a corner", &format!("{shots} AND situation = 'corner'")),
        list(
            "left foot shots saved in the first 15 minutes",
            "kind = 'attempt' AND body = 'left_foot' AND outcome = 'saved' AND coalesce(minute, latest) <= 15",
        ),
        list("substitutions before 30'", "kind = 'substitution' AND minute < 30"),
        count("how many fouls", "kind = 'foul'"),
        rank("top scorer", "player", "kind = 'goal'"),
        rank("who scored the most equalisers", "player", "kind = 'goal' AND equaliser = 'true'"),
        rank("who has the most assists", "assist", "kind = 'goal'"),
        rank("which team won the most corners", "team", "kind = 'corner'"),
        rank("which match had the most fouls", "match_id", "kind = 'foul'"),
        case(
            "cards by half",
            "/rows/0/value",
            format!(
                "SELECT count(*), period FROM events WHERE {cards} AND period != '' GROUP BY period ORDER BY period != 'first_half';"
            ),
        ),
        threshold("how many hat-tricks", "/value", "match_id, team, player", "kind = 'goal' AND player != ''", 3),
        threshold("matches with 8 or more cards", "/total", "match_id", cards, 8),
        Case {
            question: "\"free kick\"".into(),
            figure: None,
            sqlite: "SELECT line FROM lines WHERE lines MATCH '\"free kick\"' ORDER BY rank LIMIT 20;".into(),
            duckdb: "SELECT quote FROM events WHERE quote LIKE '%free kick%' ORDER BY length(quote) LIMIT 20;".into(),
        },
    ]
}
