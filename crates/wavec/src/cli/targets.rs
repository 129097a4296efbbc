//! `wavec targets`.

use std::fmt::Write;

use wavec_isa::{Feature, Processor, Target};

use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// List this processor's features instead
    #[arg(value_name = "CPU")]
    processor: Option<String>,
}

/// What `--features` can change, each with the feature that makes it possible.
const MODES: [(&str, Feature); 4] = [
    ("cumode", Feature::Wgp),
    ("xnack", Feature::XnackSupport),
    ("sramecc", Feature::SrameccSupport),
    ("tgsplit", Feature::TgSplitSupport),
];

fn row(out: &mut String, [name, family, waves, lds, modes, aliases]: [&str; 6]) {
    let line = format!("{name:17}{family:13}{waves:8}{lds:9}{modes:25}{aliases}");
    out.extend([line.trim_end(), "\n"]);
}

pub fn run(args: &Args) -> Outcome {
    let mut out = String::new();
    if let Some(id) = &args.processor {
        let processor = Target::parse(id).map_err(Failure::usage)?.processor();
        for feature in Feature::ALL.iter().filter(|&&feature| processor.has(feature)) {
            _ = writeln!(out, "{:48}{}", feature.name(), feature.description());
        }
    } else {
        row(&mut out, ["PROCESSOR", "FAMILY", "WAVES", "LDS", "MODES", "ALSO CALLED"]);
        for processor in Processor::all() {
            let waves = if processor.has(Feature::Wave32Support) { "32, 64" } else { "64" };
            let lds = format!("{} KiB", processor.limits.lds_bytes / 1024);
            let modes: Vec<_> =
                MODES.iter().filter(|(_, needed)| processor.has(*needed)).map(|(name, _)| *name).collect();
            row(
                &mut out,
                [processor.name, processor.family, waves, &lds, &modes.join(", "), &processor.aliases.join(", ")],
            );
        }
    }
    files::write("-".as_ref(), out.as_bytes())
}
