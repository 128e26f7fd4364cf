//! Results as forms, with a line such as `Home: Avon` for each field.

use crate::delimited;

const MOST_LABELS: usize = 30;
const LONGEST_VALUE: usize = 80;

/// The forms as a table, if the text is nothing else. Each begins where the first label comes again.
pub(crate) fn as_table(text: &str) -> Option<String> {
    let (mut labels, mut rows): (Vec<&str>, Vec<Vec<&str>>) = Default::default();
    for line in text
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric))
    {
        let (label, value) = line
            .split_once(':')
            .filter(|(_, value)| value.len() < LONGEST_VALUE)?;
        let label = label.trim();
        let place = labels
            .iter()
            .position(|&known| known == label)
            .unwrap_or(labels.len());
        if place == labels.len() {
            labels.push(label);
        }
        if place == 0 {
            rows.push(vec![""; MOST_LABELS]);
        }
        let cell = rows
            .last_mut()?
            .get_mut(place)
            .filter(|cell| cell.is_empty())?;
        *cell = value.trim();
    }
    let lines = [&labels].into_iter().chain(&rows);
    let lines = lines.map(|cells| delimited::written(cells[..labels.len()].iter().copied()));
    (rows.len() > 2).then(|| lines.collect())
}
