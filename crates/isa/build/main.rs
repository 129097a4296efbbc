//! Turns `tables/*.txt` into pointer-free static arrays. `tables/README.md` describes the rows.

#[path = "../src/name_hash.rs"]
mod name_hash;
mod row;

use row::{ENCODINGS, GENERATIONS, Row};
use std::collections::{BTreeMap, HashMap};
use std::{env, fs, path::Path};

/// Numbers the distinct values in order of arrival.
#[derive(Default)]
struct Pool {
    values: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Pool {
    fn number(&mut self, value: &str) -> usize {
        *self.numbers.entry(value.to_owned()).or_insert_with(|| {
            self.values.push(value.to_owned());
            self.values.len() - 1
        })
    }
}

fn array(name: &str, element: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("pub(crate) static {name}: [{element}; {}] = [\n{}\n];\n", items.len(), items.join(",\n"))
}

fn variant(name: &str) -> String {
    format!("Op::{}", name.to_uppercase())
}

fn read_rows() -> Vec<Row> {
    let mut files: Vec<_> = fs::read_dir("tables").unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    let mut rows = Vec::new();
    for path in files {
        for (index, line) in fs::read_to_string(&path).unwrap().lines().enumerate() {
            if !line.is_empty() && !line.starts_with('#') {
                rows.push(Row::parse(line).unwrap_or_else(|why| panic!("{}:{}: {why}", path.display(), index + 1)));
            }
        }
    }
    rows
}

fn op_enum(rows: &[Row]) -> String {
    let variants: String =
        rows.iter().map(|row| format!("/// `{}`\n{},\n", row.signature, row.name.to_uppercase())).collect();
    format!(
        "/// An instruction by its meaning, whatever a generation calls it. Each variant's note gives `defs = sources`.\n\
         #[allow(non_camel_case_types, clippy::upper_case_acronyms)]\n\
         #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n#[repr(u16)]\npub enum Op {{\n{variants}}}\n\
         const OP_COUNT: usize = {};\n{}",
        rows.len(),
        array("ALL", "Op", rows.iter().map(|row| variant(&row.name)))
    )
}

fn infos(rows: &[Row], names: &mut Pool) -> String {
    let mut sites = Pool::default();
    let mut types: Vec<String> = Vec::new();
    let mut first_types = HashMap::new();
    let mut infos = Vec::new();
    for row in rows {
        let operands = [row.defs.as_slice(), row.srcs.as_slice()].concat();
        let first_type = *first_types.entry(operands.clone()).or_insert_with(|| {
            types.extend(operands.iter().cloned());
            types.len() - operands.len()
        });
        let site_numbers = row.sites.each_ref().map(|site| match site {
            None => usize::from(u16::MAX),
            Some(site) => sites.number(&format!(
                "Site{{encoding:Encoding::{},opcode:{},name:{},needs:{},caps:Caps({})}}",
                ENCODINGS[site.encoding],
                site.opcode,
                names.number(&site.name),
                site.needs.as_ref().map_or("None".to_owned(), |feature| format!("Some(Feature::{feature})")),
                site.caps
            )),
        });
        let flags: Vec<String> = row.flags.iter().map(|flag| format!("Flags::{flag}.0")).collect();
        infos.push(format!(
            "OpInfo{{unit:Unit::{},flags:Flags({}),tied:{:?},swapped:{},bytes:{},components:{},shape:{:?},\
             first_type:{first_type},def_count:{},src_count:{},sites:{site_numbers:?}}}",
            row.unit,
            if flags.is_empty() { "0".into() } else { flags.join("|") },
            row.tied,
            row.swapped.as_ref().map_or("None".to_owned(), |name| format!("Some({})", variant(name))),
            row.bytes,
            row.components,
            row.shape,
            row.defs.len(),
            row.srcs.len(),
        ));
    }
    array("INFO", "OpInfo", infos) + &array("SITES", "Site", &sites.values) + &array("TYPES", "OperandType", types)
}

/// The text of every mnemonic, a hash table over them, and the ops that each has stood for, newest first.
fn name_tables(rows: &[Row], names: &Pool) -> String {
    let mut meanings = vec![Vec::new(); names.values.len()];
    for generation in (0..GENERATIONS.len()).rev() {
        for row in rows {
            let Some(site) = &row.sites[generation] else { continue };
            for name in [&site.name, &row.name] {
                let ops = &mut meanings[names.numbers[name]];
                if !ops.contains(&&row.name) {
                    ops.push(&row.name);
                }
            }
        }
    }
    let mut slots = vec![u16::MAX; name_hash::SLOTS];
    let mut starts = vec![(0, 0)];
    for (number, name) in names.values.iter().enumerate() {
        let mut slot = name_hash::first_slot(name.as_bytes());
        while slots[slot] != u16::MAX {
            slot = (slot + 1) % name_hash::SLOTS;
        }
        slots[slot] = number as u16;
        starts.push((starts[number].0 + name.len(), starts[number].1 + meanings[number].len()));
    }
    format!("static NAME_TEXT: &str = {:?};\n", names.values.concat())
        + &array("NAME_STARTS", "(u16, u16)", starts.iter().map(|start| format!("{start:?}")))
        + &array("NAME_SLOTS", "u16", slots)
        + &array("NAME_OPS", "Op", meanings.iter().flatten().map(|name| variant(name)))
}

/// For each generation and encoding, the op of each opcode. Processors of one generation may differ on an opcode;
/// the later meanings go to a short list.
fn decode_tables(rows: &[Row]) -> String {
    let mut ops = Vec::new();
    let mut ranges = Vec::new();
    let mut shared = Vec::new();
    for generation in 0..GENERATIONS.len() {
        let mut by_encoding = vec![BTreeMap::new(); ENCODINGS.len()];
        for (number, row) in rows.iter().enumerate() {
            let Some(site) = &row.sites[generation] else { continue };
            if *by_encoding[site.encoding].entry(site.opcode).or_insert(number) != number {
                assert!(site.needs.is_some(), "{} shares its opcode and names no feature", row.name);
                shared.push(variant(&row.name));
            }
        }
        let mut generation_ranges = Vec::new();
        for table in by_encoding {
            let count = table.last_key_value().map_or(0, |(opcode, _)| opcode + 1);
            generation_ranges.push((ops.len(), count));
            ops.extend((0..count).map(|opcode| table.get(&opcode).map_or(u16::MAX, |&number| number as u16)));
        }
        ranges.push(format!("{generation_ranges:?}"));
    }
    array("DECODE", "u16", ops)
        + &array("DECODE_RANGES", &format!("[(u16, u16); {}]", ENCODINGS.len()), ranges)
        + &array("SHARED_OPCODES", "Op", shared)
}

fn main() {
    println!("cargo::rerun-if-changed=tables");
    let rows = read_rows();
    // An op's own name has the op's number.
    let mut names = Pool::default();
    for (number, row) in rows.iter().enumerate() {
        assert_eq!(names.number(&row.name), number, "{} has two rows", row.name);
    }
    let code = op_enum(&rows) + &infos(&rows, &mut names) + &name_tables(&rows, &names) + &decode_tables(&rows);
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("tables.rs"), code).unwrap();
}
