//! The `pressbox` command.

/// It asks the system for huge pages, which saves a wide question a quarter of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pressbox::run_cli()
}
