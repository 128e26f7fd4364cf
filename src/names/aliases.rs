//! A user's own joins and splits of names.
//!
//! ```text
//! Leo Messi = Lionel Messi
//! Danilo @ Portugal = Danilo Pereira
//! ```

use rustc_hash::FxHashMap;

use super::{fold, teams, tidy};
use crate::model::Name;

#[derive(Debug, Default)]
pub(crate) struct Aliases {
    /// By folded name and, for a rule that holds in one team only, that team's key.
    rules: FxHashMap<(String, Option<String>), Name>,
    /// Changes when a rule does.
    pub digest: u64,
}

impl Aliases {
    pub fn parse(text: &str) -> Result<Aliases, String> {
        let mut aliases = Aliases::default();
        for (number, line) in text.lines().enumerate() {
            let line = line.trim_start_matches('\u{feff}').trim();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let rule = line
                .split_once('=')
                .and_then(|(from, to)| Some((from, tidy(to)?)))
                .filter(|(from, _)| !fold(from).is_empty());
            let (from, to) = rule.ok_or(format!(
                "line {}: write `name = name` or `name @ team = name`",
                number + 1
            ))?;
            let (name, team) = from
                .split_once('@')
                .map_or((from, None), |(name, team)| (name, Some(teams::key(team))));
            aliases.digest = super::hash(&format!("{} {line}", aliases.digest));
            aliases.rules.insert((fold(name), team), to);
        }
        Ok(aliases)
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// What to call a team, or a player of `team`, if a rule says.
    pub fn rename(&self, name: &str, team: Option<&str>) -> Option<&Name> {
        let name = fold(name);
        team.and_then(|team| self.rules.get(&(name.clone(), Some(teams::key(team)))))
            .or_else(|| self.rules.get(&(name, None)))
    }
}
