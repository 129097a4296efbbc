//! Hashes the compiler's sources, so that caches of compiled kernels can tell two builds of one version apart.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn add(path: &Path, hasher: &mut DefaultHasher) {
    if path.is_dir() {
        entries(path).iter().for_each(|entry| add(entry, hasher));
    } else {
        fs::read(path).unwrap().hash(hasher);
    }
}

fn main() {
    let mut hasher = DefaultHasher::new();
    let sources = |package: PathBuf| ["build", "src", "tables"].map(|name| package.join(name));
    for folder in entries(Path::new("..")).into_iter().flat_map(sources) {
        if folder.is_dir() {
            println!("cargo::rerun-if-changed={}", folder.display());
            add(&folder, &mut hasher);
        }
    }
    println!("cargo::rustc-env=WAVEC_SOURCE_HASH={:016x}", hasher.finish());
}
