//! Trains the prose model, and writes it over `data/prose-model.bin`.
//!
//!     cargo run --release --features train --example train -- REPORTS TRUTH [HELD_OUT]

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [reports, truth, held_out @ ..] = &arguments[..] else {
        return Err("usage: train REPORTS TRUTH [HELD_OUT]".into());
    };
    let table = pressbox::train(
        reports.as_ref(),
        truth.as_ref(),
        held_out.first().map(String::as_str),
    )?;
    Ok(std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/data/prose-model.bin"),
        table,
    )?)
}
