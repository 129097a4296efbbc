//! Line tables. `conformance/objects.py` has LLVM's tools read them, from text and from bitcode.

use crate::command::{scratch, wavec};

const SOURCE: &str = r#"
define amdgpu_kernel void @k(ptr addrspace(1) %p) !dbg !3 {
  %x = load volatile i32, ptr addrspace(3) null, !dbg !5
  store i32 %x, ptr addrspace(1) %p, !dbg !6
  ret void
}
!1 = !DIFile(filename: "main.cl", directory: "/work")
!2 = !DIFile(filename: "a \22b\22.h", directory: "/include")
!3 = distinct !DISubprogram(name: "k, file: !2", scope: !1, file: !1, line: 1)
!4 = distinct !DILexicalBlockFile(scope: !3, file: !2, discriminator: 0)
!5 = !DILocation(line: 300, column: 7, scope: !3)
!6 = !DILocation(line: 12, column: 5, scope: !4)
"#;

fn compile(source: &str, line_table: bool, emit: wavec::Emit) -> Vec<u8> {
    let options = wavec::Options { target: Some("gfx900".into()), line_table, emit, ..wavec::Options::default() };
    wavec::compile(source.as_bytes(), &options).unwrap()
}

#[test]
fn a_line_table_names_each_instruction_s_source_and_leaves_the_code_alone() {
    let [plain, with_lines] = [false, true].map(|on| {
        wavec::CodeObject::parse(&compile(&SOURCE.replace('\n', "\r\n"), on, wavec::Emit::CodeObject)).unwrap()
    });
    let entry = with_lines.kernels[0].entry;
    assert_eq!(plain.bytes_at(plain.kernels[0].entry), with_lines.bytes_at(entry));
    let table = wavec_elf::LineTable::of(&with_lines.object);
    let named: std::collections::BTreeSet<_> =
        (entry..entry + 256).filter_map(|address| table.describe(address)).collect();
    assert_eq!(Vec::from_iter(named), ["/include/a \"b\".h:12:5", "/work/main.cl:300:7"]);
    assert_eq!(wavec_elf::LineTable::of(&plain.object).describe(entry), None);
}

#[test]
fn assembly_has_the_same_lines() {
    let text = String::from_utf8(compile(SOURCE, true, wavec::Emit::Assembly)).unwrap();
    assert!(text.contains("\t.file 1 \"/work/main.cl\"\n") && text.contains("\t.loc 2 12 5\n"), "{text}");
    let assembled = wavec::assemble(text.as_bytes(), &wavec::Options::default()).unwrap();
    let [assembled, compiled] = [assembled, compile(SOURCE, true, wavec::Emit::CodeObject)].map(|file| {
        let sections = wavec::CodeObject::parse(&file).unwrap().object.sections;
        Vec::from_iter(sections.into_iter().filter(|it| it.name.starts_with(".debug")).map(|it| it.bytes))
    });
    assert!(assembled == compiled && compiled.len() == 3);
}

#[test]
fn the_emulator_names_the_line_of_a_fault() {
    let folder = scratch("lines");
    std::fs::write(folder.join("k.ll"), SOURCE).unwrap();
    let outcome = wavec(&folder, "run k.ll --target gfx900 --kernel k --grid 1 --block 1 --lds 4 i64:0".split(' '));
    assert!(outcome.status == 1 && outcome.stderr.contains("from /include/a \"b\".h:12:5"), "{}", outcome.stderr);
}
