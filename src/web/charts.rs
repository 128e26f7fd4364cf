//! Pictures, as inline SVG.

use super::html::{Markup, Url, html};
use crate::answer::{TableRow, wording};
use crate::model::{Event, Match, Period, Side};

fn figure(class: &str, caption: &str, [width, height]: [i64; 2], shapes: Markup) -> Markup {
    html!(
        r#"<figure class="{}"><figcaption>{}</figcaption><svg viewBox="0 0 {} {}" role="group" aria-label="{}">{}</svg></figure>"#,
        class,
        caption,
        width,
        height,
        caption,
        shapes
    )
}

/// A row for each minute, drawn five minutes to a bar.
pub(super) fn by_minute(rows: &[TableRow]) -> Markup {
    let mut bars = [0; 24];
    for row in rows {
        bars[(row.label.parse::<usize>().unwrap_or(1).saturating_sub(1) / 5).min(23)] +=
            row.size() as i64;
    }
    let Some(last) = bars.iter().rposition(|&count| count > 0) else {
        return Markup::default();
    };
    let bars = &bars[..if last < 18 { 18 } else { 24 }];
    let (most, width) = (
        bars.iter().copied().max().unwrap_or(1),
        432 / bars.len() as i64,
    );
    let bar = |(place, &count): (i64, &i64)| {
        let (x, height) = (4 + place * width, count * 130 / most);
        let label = (count > 0 && most < 1000 || count == most).then(|| {
            html!(
                r#"<text x="{}" y="{}">{}</text>"#,
                (x + width / 2),
                (146 - height),
                count
            )
        });
        let tick = (place % 3 == 2).then(|| {
            html!(
                r#"<text x="{}" y="168">{}'</text>"#,
                (x + width - 8),
                (place * 5 + 5)
            )
        });
        let title = format!("{}-{}': {count}", place * 5 + 1, place * 5 + 5);
        html!(
            r#"<rect x="{}" y="{}" width="{}" height="{}" rx="2"><title>{}</title></rect>{}{}"#,
            (x + 1),
            (150 - height),
            (width - 2),
            height,
            title,
            label.unwrap_or_default(),
            tick.unwrap_or_default()
        )
    };
    figure(
        "minutes",
        "By minute",
        [440, 174],
        (0..)
            .zip(bars)
            .map(bar)
            .chain([html!(r#"<path d="M4 150.5h432"/>"#)])
            .collect(),
    )
}

/// Where a zone's words put it on a half pitch 272 wide, with the goal at the top. The first that fits is taken.
const ZONES: [(&str, [i64; 2]); 14] = [
    ("left side of the six", [108, 15]),
    ("right side of the six", [164, 15]),
    ("very close", [136, 13]),
    ("centre of the box", [136, 46]),
    ("left side", [88, 48]),
    ("right side", [184, 48]),
    ("and long range on the left", [28, 30]),
    ("and long range on the right", [244, 30]),
    ("angle on the left", [68, 16]),
    ("angle on the right", [204, 16]),
    ("left", [52, 104]),
    ("right", [220, 104]),
    ("outside the box", [136, 98]),
    ("more than", [136, 150]),
];

pub(super) fn pitch(rows: &[TableRow]) -> Markup {
    let mut spots: Vec<([i64; 2], i64, &TableRow)> = Vec::new();
    for (row, &(_, spot)) in rows.iter().filter_map(|row| {
        Some((
            row,
            ZONES.iter().find(|(words, _)| row.label.contains(words))?,
        ))
    }) {
        match spots.iter_mut().find(|(known, ..)| *known == spot) {
            Some((_, count, _)) => *count += row.size() as i64,
            None => spots.push((spot, row.size() as i64, row)),
        }
    }
    let most = spots.iter().map(|spot| spot.1).max().unwrap_or(1) as f64;
    let mark = |&([x, y], count, row): &([i64; 2], i64, &TableRow)| {
        let radius = format!("{:.1}", 7.0 + 11.0 * (count as f64 / most).sqrt());
        let short = if count < 1000 {
            count.to_string()
        } else {
            format!("{}k", count / 1000)
        };
        let url = Url("/", &[("q", &row.query)]).to_string();
        html!(
            r#"<a href="{}"><title>{}: {}</title><circle cx="{}" cy="{}" r="{}"/><text x="{}" y="{}">{}</text></a>"#,
            url,
            row.label,
            count,
            x,
            y,
            radius,
            x,
            (y + 3),
            short
        )
    };
    let lines = html!(
        r#"<path d="M1 1h270v208H1zM55 1v66h162V1M99 1v22h74V1M107 67a37 37 0 0 0 58 0M99 209a37 37 0 0 1 74 0"/>"#
    );
    spots.iter().map(mark).collect::<Markup>().within(|marks| {
        figure(
            "pitch",
            "Shots by zone",
            [272, 210],
            html!("{}{}", lines, marks),
        )
    })
}

/// Goals and cards along the match clock, the home side's above the line.
pub(super) fn timeline(game: &Match) -> Markup {
    let end = if game.fixture.extra_time == Some(true) {
        120
    } else {
        90
    };
    let x = |minute: i64| 14 + minute.min(end) * 572 / end;
    let mut last = [(-99, 0); 2];
    let mark = |event: &Event| {
        let (clock, side) = (
            event
                .when
                .clock
                .filter(|_| event.when.period != Some(Period::Shootout))?,
            event.gainer().or(event.side)?,
        );
        let x = x(clock.minute.into());
        last[side] = (
            x,
            if x - last[side].0 < 12 {
                (last[side].1 + 1) % 3
            } else {
                0
            },
        );
        let y = 62 + (18 + 14 * last[side].1) * if side == Side::Home { -1 } else { 1 };
        let title = format!(
            "{clock} {}: {}",
            game.name_of(event.player).unwrap_or_default(),
            wording::event(game, event)
        );
        Some(match event.kind.is_goal() {
            true => html!(
                r#"<circle class="goal" cx="{}" cy="{}" r="6"><title>{}</title></circle>"#,
                x,
                y,
                title
            ),
            false => html!(
                r#"<rect class="{}" x="{}" y="{}" width="8" height="12" rx="1"><title>{}</title></rect>"#,
                event.kind,
                (x - 4),
                (y - 6),
                title
            ),
        })
    };
    let marks: Markup = game
        .events
        .iter()
        .filter(|event| event.kind.is_goal() || event.kind.is_card())
        .filter_map(mark)
        .collect();
    let ticks: Markup = (0..=end / 15)
        .map(|tick| {
            html!(
                r#"<text x="{}" y="66">{}'</text>"#,
                x(tick * 15),
                (tick * 15)
            )
        })
        .collect();
    let caption = format!(
        "Goals and cards: {} above, {} below",
        game.fixture.team(Side::Home),
        game.fixture.team(Side::Away)
    );
    marks.within(|marks| {
        figure(
            "timeline",
            &caption,
            [600, 124],
            html!(r#"<path d="M0 54h600M0 70h600"/>{}{}"#, ticks, marks),
        )
    })
}
