//! On Linux, an optimised `pressbox` is linked at a fixed address. Otherwise the loader rewrites 70,000 pointers at every
//! start, which takes a third of the time of a narrow question. The heap, the stack and the libraries still move.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name: &str, value: &str| std::env::var(name).is_ok_and(|own| own == value);
    let features = std::env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    if is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu")
        && !features.contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
