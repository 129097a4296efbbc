//! The expected encodings are llvm-mc 22's.

use wavec_asm::{assemble, assemble_with, disassemble};
use wavec_elf::{CodeObject, Object, RelocKind, link};
use wavec_isa::{Target, decode, print, print_dual, size};

fn object(id: &str, source: &str) -> Object {
    assemble(source, &Target::parse(id).unwrap()).unwrap_or_else(|error| panic!("{source}: {error}"))
}

fn bytes(id: &str, source: &str) -> Vec<u8> {
    object(id, source).sections.swap_remove(0).bytes
}

fn words(id: &str, source: &str) -> Vec<u32> {
    bytes(id, source).as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

#[test]
fn each_family_assembles_and_prints_as_llvm_does() {
    for line in include_str!("instructions.txt").lines().filter(|line| !line.starts_with('#')) {
        let [id, encoding, text] = line.splitn(3, '|').map(str::trim).collect::<Vec<_>>()[..3] else {
            panic!("{line}")
        };
        let expected: Vec<u32> = encoding.split(' ').map(|word| u32::from_str_radix(word, 16).unwrap()).collect();
        assert_eq!(words(id, text), expected, "{line}");
        assert_eq!(words(id, &text.to_uppercase()), expected, "{line}");
        let listing = disassemble(&object(id, text).to_bytes().unwrap()).unwrap();
        assert!(listing.contains(&format!("\t{text} ")), "{line}\n{listing}");
    }
}

/// Random words reach every encoding, and operand combinations that no one would write.
#[test]
fn whatever_decodes_exactly_assembles_back() {
    let mut wrong = Vec::new();
    let mut random = wavec_base::Random::new(1);
    let mut random = || random.bits() as u32;
    for id in ["gfx600", "gfx700", "gfx803", "gfx908", "gfx90a", "gfx950", "gfx1010", "gfx1030", "gfx1151", "gfx1201"] {
        let (target, mut checked) = (Target::parse(id).unwrap(), 0);
        for _ in 0..5_000 {
            let first = 1 << 31 >> (random() % 4 / 3 * 31) | random() & 0x7ffc_0000 | random() & random() & random();
            let rest = [(); 4].map(|()| random() & random() & [u32::MAX, random()][random() as usize % 2]);
            let code: Vec<u8> = [first].into_iter().chain(rest).flat_map(u32::to_le_bytes).collect();
            let Some(decoded) = decode(&target, &code).filter(|decoded| decoded.exact) else { continue };
            let mut text = String::new();
            match &decoded.second {
                Some(second) => print_dual(&target, &decoded.inst, second, &mut text),
                None => {
                    print(&target, &decoded.inst, &mut text);
                    assert_eq!(size(&target, &decoded.inst) as usize, decoded.size, "{id}: {text}");
                }
            }
            let again = assemble(&text, &target).map(|mut object| object.sections.swap_remove(0).bytes);
            if again.as_deref() != Ok(&code[..decoded.size]) {
                wrong.push(format!("{id}: {text}: {:02x?} became {again:02x?}", &code[..decoded.size]));
            }
            checked += 1;
        }
        assert!(checked > 400, "{id}: {checked}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn expressions_have_gnu_precedence() {
    let source = ".long 1 + 2 * 3, 1 | 2 + 4 & 6, 1 < 2, !0, -1 >> 60, 'a', 010, 0b11, max(1, later, 3), end - .
                  later = 7
                  end:";
    assert_eq!(words("gfx900", source), [7, 7, u32::MAX, 1, 15, 97, 8, 3, 7, 4]);
}

#[test]
fn macros_repeats_and_conditionals_expand() {
    let source = r"
        .macro count from, to=3, rest:vararg
          .if \from > \to
            .exitm
          .elseif \from == 2
            .byte 20 \rest
          .else
            .byte \from
          .endif
          count \from+1, \to, \rest
        .endm
        count 1 4 + 0, + 2
        count to=0, from=0
        n = 0
        .rept 2
          .irp step, 1, 10
            n = n + \step
            .byte n
          .endr
        .endr
        .irpc digit, 56
          .byte 1\digit\()0
        .endr";
    assert_eq!(bytes("gfx900", source), [1, 22, 3, 4, 0, 1, 11, 12, 22, 150, 160]);
}

#[test]
fn labels_resolve_in_both_directions() {
    let source = "1: s_cbranch_scc0 1f\n s_branch 1b\n 1: s_add_u32 s0, s0, (end - 1b) & 0xffff\n end:";
    assert_eq!(words("gfx900", source), [0xbf84_0001, 0xbf82_fffe, 0x8000_ff00, 8]);
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_bytes() {
    let saved = "\u{feff}TOP:\r\n\t.P2ALIGN 2 /* a\r\nb */\r\n  V_MOV_B32 V1, EXEC_LO // é\r\n\tS_BRANCH TOP ; done";
    assert_eq!(bytes("gfx900", saved), bytes("gfx900", "top: v_mov_b32 v1, exec_lo\ns_branch top\n"));
}

#[test]
fn included_files_are_read_through_the_caller() {
    let (source, target) = (".include \"a.s\"\n.incbin \"b\"", Target::parse("gfx900").unwrap());
    let object = assemble_with(source, &target, &|name| Ok(if name == "b" { vec![9] } else { b".byte 8".into() }));
    assert_eq!(object.unwrap().sections[0].bytes, [8, 9]);
    assert!(assemble(source, &target).unwrap_err().message.contains("cannot read `a.s`"));
}

/// `^` marks where the error must point.
#[test]
fn errors_point_at_the_fault() {
    let deep = format!(".long {}1", "-".repeat(100_000));
    assert!(assemble(&deep, &Target::parse("gfx900").unwrap()).unwrap_err().message.contains("levels deep"));
    let cases = [
        ("^v_mvo_b32 v0, v1", "did you mean `v_mov_b32`"),
        ("^global_atomic_add v[0:1], v2, off", "`flat-global-insts`"),
        ("v_add_f32 v0, s0, ^s1", "constant bus"),
        ("s_mov_b64 ^s[1:2], 0", "multiple of 2"),
        ("v_mov_b32 ^v256, 0", "no register `v256`"),
        ("v_mov_b32 v0, ^0x100000000", "32 bits"),
        ("v_add_f16 v0, ^1e10, v0", "out of the operand's range"),
        ("v_mov_b32 v0, v1 ^glcc", "a modifier"),
        ("ds_read_b32 v0, v1 offset:^65536", "from 0 to 65535"),
        ("ds_read_b32 v0, v1 offset:4 ^OFFSET:8", "given twice"),
        ("s_cmpk_lt_u32 s0, ^-1", "16 bits"),
        ("s_waitcnt vmcnt(^16)", "from 0 to 15"),
        ("flat_atomic_add v0, v[0:1], ^v2 slc", "only with `glc`"),
        ("^s_branch .Lnowhere", "`.Lnowhere` is not defined"),
        ("^s_branch far\n.zero 200000\nfar:", "128 KiB"),
        ("^s_add_u32 s0, lit(0), later\nlater = 1", "one literal"),
        ("a:\n^a:", "already defined"),
        (".ascii ^\"\\é\"", "bad escape"),
        ("\"\\^é\":", "expected an instruction"),
        (".byte ^'é'", "bad character"),
        ("a = b\nb = a + 1\n^.long a", "through itself"),
        (".long 1 ^/ 0", "division by zero"),
        ("^.if 1\n", "no `.endif`"),
        (".macro m\n s_nop v0, 1\n.endm\n ^m", "in line 1 of the macro `m`: s_nop v0, 1"),
        (".macro m\n m\n.endm\n^m", "nest more than 100 deep"),
        (".rept 2\n s_nop 0, ^1\n.endr", "takes 1 operands"),
        ("^.rept 1 << 40\n.endr", "64 MiB"),
        (".if 0\n# a/*.h\ns_nop ^/* 0\n.endif", "comment has no end"),
        (".macro m a\n.endm\nm 1^/*", "comment has no end"),
        (".zero ^1 << 40", "the size"),
        (".bss\n^s_nop 0", "only zeros"),
        (".amdgcn_target ^\"amdgcn-amd-amdhsa--gfx900\"", "written for gfx900"),
        ("^.amdhsa_kernel k\n.end_amdhsa_kernel", "next_free_vgpr is required"),
        (".amdgpu_metadata\namdhsa.version: [1, 2]\n^amdhsa.version: 1\n.end_amdgpu_metadata", "given twice"),
    ];
    for (marked, expected) in cases {
        let error = assemble(&marked.replace('^', ""), &Target::parse("gfx803").unwrap()).unwrap_err();
        assert!(error.message.contains(expected), "{marked}: {error}");
        assert!(error.loc.offset() == marked.find('^'), "{marked}: {error:?}");
    }
}

#[test]
fn what_takes_long_to_expand_counts_toward_the_limit() {
    let target = Target::parse("gfx900").unwrap();
    let (parameters, references) = (" a".repeat(100_000), r"\a".repeat(100) + &"\\()".repeat(30_000));
    for definition in [format!(".macro m {parameters}\n.endm"), format!(".macro m a\n{references}\n.endm")] {
        let source = format!("{definition}\n.rept 2090000\nm\n.endr");
        assert!(assemble(&source, &target).unwrap_err().message.contains("64 MiB"));
    }
    let (mut inline, mut insts) = (wavec_asm::InlineAssembler::new(&target), Vec::new());
    inline.assemble(".fill 3, 4, 0xbf800000", &mut insts).unwrap();
    assert_eq!(insts.len(), 3);
    assert!(inline.assemble(".zero 1000000000", &mut insts).unwrap_err().message.contains("more than 1 MiB"));
}

#[test]
fn loc_directives_become_a_line_table() {
    let source = r#".file "ignored.c"
        .file 0 "/work" "main.c" md5 0x00112233445566778899aabbccddeeff
        .file 2 "a.h"
        .loc 0 7 3 prologue_end
        s_nop 0
        .section .text.other,"ax"
        .loc 2 9
        s_nop 0
        .text
        .loc 5 8 1 is_stmt 0
        s_nop 0"#;
    let linked = CodeObject::parse(&link(&[object("gfx900", source)]).unwrap()).unwrap().object;
    let (table, start) = (wavec_elf::LineTable::of(&linked), linked.sections[0].address);
    let lines = [0, 4, 8, 12].map(|offset| table.describe(start + offset).unwrap_or_default());
    assert_eq!(lines, ["/work/main.c:7:3", "?:8:1", "a.h:9", ""]);
}

#[test]
fn alignments_cannot_make_a_huge_file() {
    let source = ".macro m\n.section a\\@,\"a\"\n.p2align 20\n.byte 1\n.endm\n.rept 3000\nm\n.endr";
    assert!(link(&[object("gfx900", source)]).unwrap_err().message.contains("larger than 2 GiB"));
}

const KERNEL: &str = include_str!("kernel.s");

#[test]
fn a_kernel_links_and_its_descriptor_sets_the_wave_size() {
    let object = object("gfx1100", KERNEL);
    let kinds: Vec<_> = object.sections[0].relocs.iter().map(|reloc| (reloc.kind, reloc.addend)).collect();
    assert_eq!(kinds, [(RelocKind::Rel32Lo, 4), (RelocKind::Rel32Hi, 12)]);
    let linked = CodeObject::parse(&link(&[object]).unwrap()).unwrap();
    let kernel = linked.kernel("12").unwrap();
    let target = linked.target_of(kernel).unwrap();
    assert_eq!((target.wave_size(), kernel.descriptor.vgpr_count(&target)), (64, 12));
}

#[test]
fn disassembly_gives_the_same_sections_back() {
    let sections = |file: &[u8]| {
        let linked = CodeObject::parse(file).unwrap().object;
        (linked.sections.into_iter().map(|section| (section.name, section.bytes)).collect::<Vec<_>>(), linked.metadata)
    };
    let relocatable = object("gfx1100", KERNEL);
    let linked = link(std::slice::from_ref(&relocatable)).unwrap();
    for file in [relocatable.to_bytes().unwrap(), linked.clone()] {
        let listing = disassemble(&file).unwrap();
        assert!(listing.contains("table@rel32@lo+4") && listing.contains(".amdhsa_kernel \"12\""), "{listing}");
        assert!(listing.contains("v_cmp_eq_u32_e32 vcc, "), "{listing}");
        assert_eq!(sections(&link(&[object("gfx1100", &listing)]).unwrap()), sections(&linked));
    }
}

#[test]
fn damaged_files_are_refused_or_listed_without_a_panic() {
    let file = link(&[object("gfx1100", KERNEL)]).unwrap();
    let mut refused = 0;
    for index in (0..file.len()).filter(|&index| file[index] != 0 || index % 16 == 7) {
        let mut damaged = file.clone();
        damaged[index] ^= 0x91;
        refused += usize::from(disassemble(&damaged).is_err());
    }
    assert!(refused > 20, "{refused}");
}
