//! Cargo notices a change to an embedded file, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=pictures");
    println!("cargo::rerun-if-changed=src/web/page");
}
