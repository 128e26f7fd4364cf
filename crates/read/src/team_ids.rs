//! JSON that lists its teams once, and gives them by id in each match.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::columns::{Column, squeeze};
use super::headings::{Sense, Whose};

type Object = Map<String, Value>;

pub(super) struct TeamIds<'a>(FxHashMap<String, &'a str>);

fn id(value: &Value) -> Option<String> {
    let number = value.as_u64().or_else(|| value.as_str()?.parse().ok());
    number.map(|number| number.to_string())
}

fn id_and_name(team: &Value) -> Option<(String, &str)> {
    let fields = || team.as_object().into_iter().flatten();
    let (_, number) = (fields().find(|(key, _)| squeeze(key) == "id"))
        .or_else(|| fields().find(|(key, _)| squeeze(key).ends_with("id")))?;
    let is_name = |key: &str| {
        ["name", "nombre", "nome", "nom", "naam"].contains(&&*squeeze(key))
            || Sense::of(key).is_plainly(Column::Team)
    };
    let name = fields().find_map(|(key, name)| name.as_str().filter(|_| is_name(key)))?;
    Some((id(number)?, name))
}

impl<'a> TeamIds<'a> {
    pub(crate) fn listed_in(wrapper: &'a Object) -> Option<TeamIds<'a>> {
        wrapper.iter().find_map(|(key, list)| {
            let teams = list
                .as_array()
                .filter(|_| Sense::of(key).is_plainly(Column::Team))?;
            let names: FxHashMap<_, _> = teams.iter().filter_map(id_and_name).collect();
            (names.len() > 1 && names.len() == teams.len()).then_some(TeamIds(names))
        })
    }

    /// Puts names for a match's two ids. One that is not listed leaves its side unnamed, which is an error of that row.
    pub(crate) fn name(&self, row: &mut Cow<Value>) {
        let fields = || row.as_object().into_iter().flatten();
        let side = |(key, value): (&String, &Value)| {
            let sense = Sense::of(key);
            let whose = sense
                .whose
                .filter(|_| sense.is_whole && sense.may_be_team())?;
            Some((key.clone(), whose, id(value)))
        };
        let sides: Vec<_> = fields().filter_map(side).collect();
        // Otherwise the two figures may be the goals.
        let has_goals = fields().any(|(key, _)| Sense::of(key).topic == Some(Column::Score));
        let [(one, first, Some(one_id)), (other, second, Some(other_id))] = &sides[..] else {
            return;
        };
        let keys = match (first, second) {
            (Whose::Home, Whose::Away | Whose::A) => ["home_team", "away_team"],
            (Whose::Away | Whose::A, Whose::Home) => ["away_team", "home_team"],
            _ => return,
        };
        if has_goals && let Some(fields) = row.to_mut().as_object_mut() {
            for (key, (old, id)) in keys.into_iter().zip([(one, one_id), (other, other_id)]) {
                fields.shift_remove(old);
                fields.insert(key.into(), self.0.get(id).copied().into());
            }
        }
    }
}
