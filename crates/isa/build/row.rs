//! Reads one row of an instruction table.

/// In the order of `Generation`.
pub const GENERATIONS: [&str; 10] = ["6", "7", "8", "9", "90a", "942", "10", "103", "11", "12"];

/// In the order of `Encoding`.
pub const ENCODINGS: [&str; 24] = [
    "Sop1", "Sop2", "Sopc", "Sopk", "Sopp", "Smem", "Vop1", "Vop2", "Vopc", "Vop3", "Vop3p", "Vintrp", "Vinterp",
    "Ldsdir", "Ds", "Flat", "Global", "Scratch", "Mubuf", "Mtbuf", "Mimg", "Sample", "Exp", "Vopd",
];

/// In the order of the bits of `Caps`.
const CAPS: [&str; 7] = ["clamp", "omod", "opsel", "sdwa", "dpp", "dpp3", "no-vop3"];

#[derive(Clone)]
pub struct Site {
    pub encoding: usize,
    pub opcode: usize,
    pub name: String,
    pub needs: Option<String>,
    pub caps: u8,
}

/// Fields that hold Rust source are strings.
#[derive(Default)]
pub struct Row {
    pub name: String,
    pub signature: String,
    pub unit: String,
    pub defs: Vec<String>,
    pub srcs: Vec<String>,
    pub tied: Option<usize>,
    pub flags: Vec<String>,
    pub swapped: Option<String>,
    pub bytes: u8,
    pub components: u8,
    pub shape: [u8; 4],
    pub sites: [Option<Site>; GENERATIONS.len()],
}

fn capitalized(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("bad number `{text}`"))
}

fn cap(name: &str) -> Option<u8> {
    CAPS.iter().position(|&cap| cap == name).map(|bit| 1 << bit)
}

fn generation(name: &str) -> Result<usize, String> {
    GENERATIONS.iter().position(|&known| known == name).ok_or(format!("unknown generation `{name}`"))
}

impl Row {
    pub fn parse(line: &str) -> Result<Row, String> {
        let columns: Vec<&str> = line.split('|').map(str::trim).collect();
        let [name, signature, properties, sites] = columns[..] else { return Err("expected four columns".into()) };
        let mut row = Row { name: name.into(), signature: signature.into(), ..Row::default() };
        let caps = row.parse_properties(properties)?;
        row.parse_signature(signature)?;
        for site in sites.split_whitespace() {
            row.parse_site(site, caps)?;
        }
        Ok(row)
    }

    fn parse_properties(&mut self, text: &str) -> Result<u8, String> {
        let mut words = text.split_whitespace();
        self.unit = capitalized(words.next().ok_or("no unit")?);
        let mut caps = 0;
        for word in words {
            match word.split_once('=') {
                Some(("swap", other)) => self.swapped = Some(other.into()),
                Some(("bytes", count)) => self.bytes = number(count)?,
                Some(("components", count)) => self.components = number(count)?,
                Some(("shape", shape)) => {
                    let sizes = shape.split('x').map(number).collect::<Result<Vec<u8>, _>>()?;
                    self.shape = sizes.try_into().map_err(|_| "a shape is MxNxKxBLOCKS")?;
                }
                None if word == "commutes" => self.swapped = Some(self.name.clone()),
                None if word == "atomic" => self.flags.extend(["ATOMIC", "LOAD", "STORE"].map(String::from)),
                _ => match cap(word) {
                    Some(bit) => caps |= bit,
                    None => self.flags.push(word.to_uppercase().replace('-', "_")),
                },
            }
        }
        let scalar = matches!(self.unit.as_str(), "Salu" | "Smem" | "Branch" | "Wait" | "Other");
        if !scalar && !self.has("IGNORES_EXEC") {
            self.flags.push("READS_EXEC".into());
        }
        Ok(caps)
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|known| known == flag)
    }

    /// The register files of an operand whose type names none.
    fn usual_files(&self, source: Option<usize>) -> &'static str {
        match (self.unit.as_str(), source) {
            ("Valu" | "Trans" | "Matrix", None) | ("Export", _) => "v",
            ("Valu" | "Trans" | "Matrix", Some(_)) => "vsil",
            ("Smem", _) | ("Flat" | "Global" | "Scratch" | "Buffer", Some(1)) | ("Image", Some(1 | 2)) => "s",
            ("Buffer", Some(2)) => "si",
            ("Lds" | "Flat" | "Global" | "Scratch" | "Buffer" | "Image", Some(0)) => "v",
            ("Lds" | "Flat" | "Global" | "Scratch" | "Buffer" | "Image", _) => "va",
            (_, None) => "s",
            (_, Some(_)) => "sil",
        }
    }

    fn parse_signature(&mut self, text: &str) -> Result<(), String> {
        let (defs, srcs) = text.split_once('=').ok_or("no `=` in the signature")?;
        for def in defs.split_whitespace() {
            self.defs.push(self.operand_type(def, None)?);
        }
        for (index, src) in srcs.split_whitespace().enumerate() {
            if src.starts_with('^') {
                self.tied = Some(index);
                self.flags.push("ACCUMULATES".into());
            }
            let ty = match src {
                "^" => self.defs.first().ok_or("`^` without a def")?.clone(),
                _ => self.operand_type(src.trim_start_matches('^'), Some(index))?,
            };
            self.srcs.push(ty);
        }
        Ok(())
    }

    fn operand_type(&self, text: &str, source: Option<usize>) -> Result<String, String> {
        let (files, ty) = text.split_once(':').unwrap_or((self.usual_files(source), text));
        let (ty, half) = ty.strip_suffix("/16").map_or((ty, false), |ty| (ty, true));
        let (ty, neg_abs) = (ty.trim_end_matches(['~', '!', '*']), ty.ends_with('~'));
        let element = ty.trim_start_matches(|c: char| c.is_ascii_digit());
        let letters = element.trim_end_matches(|c: char| c.is_ascii_digit());
        let kind = match letters {
            "-" => return Ok("OperandType::ABSENT".into()),
            "mask" => return Ok("OperandType::LANE_MASK".into()),
            "b" | "u" | "i" => "Int",
            "f" => "Float",
            "bf" => "BFloat",
            _ => return Ok(format!("OperandType::field(Field::{})", capitalized(ty))),
        };
        let count: u16 = if element == ty { 1 } else { number(&ty[..ty.len() - element.len()])? };
        let element_bits: u16 = number(&element[letters.len()..])?;
        let bits = count * element_bits;
        let files = files.chars().map(|c| "vasil".find(c).map(|bit| 1 << bit)).sum::<Option<u8>>().ok_or("bad file")?;
        let vector = matches!(self.unit.as_str(), "Valu" | "Trans" | "Matrix");
        let neg_abs = neg_abs || vector && source.is_some() && kind != "Int" && !text.ends_with('!');
        let half = half || vector && bits == 16 && files & 1 != 0 && !self.has("MIX");
        Ok(format!(
            "OperandType{{kind:Kind::{kind},bits:{bits},element_bits:{},files:Files({files}),signed:{},\
             neg_abs:{neg_abs},half:{half},repeats_inline:{}}}",
            if element_bits > 64 { 32 } else { element_bits },
            letters == "i",
            text.ends_with('*'),
        ))
    }

    /// `9-942:vop2.34=v_add_u32@Feature,-sdwa`
    fn parse_site(&mut self, text: &str, row_caps: u8) -> Result<(), String> {
        let (range, rest) = text.split_once(':').ok_or("no `:` in a site")?;
        let mut parts = rest.split(',');
        let rest = parts.next().unwrap_or_default();
        let (rest, needs) = rest.split_once('@').map_or((rest, None), |(rest, needs)| (rest, Some(needs.to_owned())));
        let (rest, name) = rest.split_once('=').unwrap_or((rest, &self.name));
        let (encoding, opcode) = rest.split_once('.').ok_or("no opcode")?;
        let mut site = Site {
            encoding: ENCODINGS.iter().position(|known| known.eq_ignore_ascii_case(encoding)).ok_or("bad encoding")?,
            opcode: usize::from_str_radix(opcode, 16).map_err(|_| "bad opcode")?,
            name: name.into(),
            needs,
            caps: 0,
        };
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        for index in generation(first)?..=generation(last)? {
            site.caps = row_caps & self.possible_caps(index, encoding)?;
            for change in parts.clone() {
                let bit = cap(&change[1..]).ok_or(format!("unknown form `{change}`"))?;
                site.caps = if change.starts_with('+') { site.caps | bit } else { site.caps & !bit };
            }
            self.sites[index] = Some(site.clone());
        }
        Ok(())
    }

    /// What a generation offers in an encoding at all, so that rows need list only the exceptions.
    fn possible_caps(&self, index: usize, encoding: &str) -> Result<u8, String> {
        let since = |name| generation(name).map(|first| index >= first);
        let (gfx8, gfx9, gfx11) = (since("8")?, since("9")?, since("11")?);
        let short = matches!(encoding, "vop1" | "vop2" | "vopc");
        let float = self.defs.iter().chain(&self.srcs).any(|ty| ty.contains("Float"));
        let possible = [
            gfx8 || float,
            true,
            gfx11 || gfx9 && !short,
            short && gfx8 && !gfx11,
            short && gfx8 && (gfx11 || encoding != "vopc"),
            gfx11,
            true,
        ];
        Ok(possible.iter().enumerate().map(|(bit, &on)| u8::from(on) << bit).sum())
    }
}
