//! The `pressbox` command.

fn main() -> std::process::ExitCode {
    pressbox::run_cli()
}
