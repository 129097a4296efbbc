//! Programs go through writing, reading, linking and loading. `conformance/objects.py` compares the files with LLVM's.

use wavec_elf::*;
use wavec_isa::{Processor, Target};

const BASE: u64 = 0x7000_0000_0000;

fn global(name: &str, definition: Definition) -> Global {
    Global { name: name.into(), binding: Binding::Global, visibility: Visibility::Default, definition }
}

fn kernel() -> Kernel {
    let mut kernel = Kernel { max_flat_workgroup_size: 256, argument_align: 8, ..Kernel::default() };
    kernel.arguments.push(Argument { size: 8, kind: ValueKind::GlobalBuffer, ..Argument::default() });
    kernel.arguments.push(Argument { offset: 8, size: 4, ..Argument::default() });
    kernel.inputs.user[UserSgpr::KernargSegmentPtr as usize] = true;
    kernel.inputs.system[SystemSgpr::WorkgroupIdX as usize] = true;
    kernel.resources = Resources { sgprs: 41, vgprs: 9, uses_vcc: true, lds_bytes: 512, ..Resources::default() };
    kernel
}

/// A kernel whose first word refers to global 1.
fn program(cpu: &str, name: &str, kind: RelocKind, other: Global) -> Program {
    let code = Blob { bytes: vec![0; 12], relocs: vec![Reloc { offset: 0, kind, symbol: 1, addend: 0 }] };
    let function = Function { code, kernel: Some(Box::new(kernel())), ..Function::default() };
    let mut program = Program::new(Target::parse(cpu).unwrap(), Version::V6);
    program.globals = vec![global(name, Definition::Function(function)), other];
    program
}

fn table(value: u8) -> Global {
    let contents = Blob { bytes: vec![value; 4], relocs: Vec::new() };
    global("table", Definition::Data(Data { contents, size: 16, align: 16, ..Data::default() }))
}

fn link_programs(programs: &[Program]) -> wavec_base::Result<CodeObject> {
    let through_bytes = |program: &Program| Object::parse(&program.to_relocatable(wavec_base::Threads::ONE)?);
    CodeObject::parse(&link(&programs.iter().map(through_bytes).collect::<Result<Vec<_>, _>>()?)?)
}

fn read<const N: usize>(segments: &[Segment], address: u64) -> [u8; N] {
    let segment = segments.iter().find(|segment| address.wrapping_sub(segment.address) < segment.size).unwrap();
    *segment.bytes[(address - segment.address) as usize..].first_chunk().unwrap()
}

/// The loaded address to which the kernel's first word refers.
fn referent(object: &CodeObject, segments: &[Segment], kernel: &str) -> u64 {
    let entry = BASE + object.kernel(kernel).unwrap().entry;
    entry.wrapping_add_signed(i32::from_le_bytes(read(segments, entry)).into())
}

#[test]
fn references_reach_their_definition_across_objects() {
    let definer = program("gfx942", "a", RelocKind::Rel32Lo, table(7));
    let user = program("gfx942:xnack-", "b", RelocKind::GotPcRel32Lo, global("table", Definition::External));
    let object = link_programs(&[definer, user]).unwrap();
    let segments = object.load(BASE).unwrap();
    let table = referent(&object, &segments, "a");
    assert_eq!(read(&segments, table), [7, 7, 7, 7, 0]);
    assert_eq!(u64::from_le_bytes(read(&segments, referent(&object, &segments, "b"))), table);
    assert!(object.kernels.iter().all(|kernel| kernel.entry % 256 == 0 && kernel.descriptor_address % 64 == 0));
    assert_eq!(object.object.target().unwrap().id(), "gfx942:xnack-");
    assert_eq!(object.kernels[1].arguments().unwrap(), [(0, 8, "global_buffer"), (8, 4, "by_value")]);
}

#[test]
fn a_strong_definition_replaces_a_weak_one() {
    let weak = program("gfx1100", "a", RelocKind::Rel32Lo, Global { binding: Binding::Weak, ..table(1) });
    let object = link_programs(&[weak, program("gfx1100", "b", RelocKind::Rel32Lo, table(2))]).unwrap();
    let segments = object.load(BASE).unwrap();
    assert_eq!(read(&segments, referent(&object, &segments, "a")), [2]);
}

#[test]
fn bad_links_are_refused() {
    let with_table = |cpu, name| program(cpu, name, RelocKind::Rel32Lo, table(1));
    let error = |programs: &[Program]| link_programs(programs).unwrap_err().message;
    assert_eq!(error(&[with_table("gfx900", "a"), with_table("gfx900", "b")]), "symbol table is defined twice");
    assert!(error(&[with_table("gfx900:xnack+", "a"), with_table("gfx900:xnack-", "b")]).starts_with("cannot link"));
    let undefined = |kind| [program("gfx900", "a", kind, global("table", Definition::External))];
    assert_eq!(error(&undefined(RelocKind::Rel32Lo)), "symbol table is undefined");
    let left_to_the_loader = link_programs(&undefined(RelocKind::GotPcRel32Lo)).unwrap();
    assert_eq!(left_to_the_loader.load(BASE).unwrap_err().message, "symbol table is undefined");
}

#[test]
fn every_processor_s_descriptor_decodes_to_directives_that_encode_to_it() {
    for processor in Processor::all() {
        let target = Target::new(processor);
        let descriptor = kernel().directives(&target, 1000).unwrap().encode().unwrap();
        assert_eq!(descriptor.directives(&target).unwrap().encode(), Ok(descriptor), "{}", processor.name);
        assert!(descriptor.vgpr_count(&target) >= 9 && descriptor.sgpr_count(&target).is_none_or(|count| count >= 43));
    }
}

#[test]
fn wave32_on_gfx1100_initializes_sixteen_sgprs() {
    let place = |cpu| kernel().inputs.system_sgpr(&Target::parse(cpu).unwrap(), SystemSgpr::WorkgroupIdX);
    assert_eq!(["gfx1100", "gfx1101", "gfx1201"].map(place), [Some(15), Some(2), None]);
}

#[test]
fn damaged_files_never_panic() {
    let (program, threads) = (program("gfx90a", "a", RelocKind::GotPcRel32Lo, table(1)), wavec_base::Threads::ONE);
    let mut random = wavec_base::Random::new(1);
    let mut refused = 0;
    for file in [program.to_relocatable(threads).unwrap(), program.to_code_object(threads).unwrap()] {
        for _ in 0..3000 {
            let mut damaged = file.clone();
            damaged[random.below(file.len())] = random.bits() as u8;
            let linked = if Object::is_linked(&damaged) {
                Ok(damaged)
            } else {
                Object::parse(&damaged).and_then(|o| link(&[o]))
            };
            refused += usize::from(linked.and_then(|bytes| CodeObject::parse(&bytes)?.load(BASE)).is_err());
        }
    }
    assert!(refused > 100, "only {refused} damaged files were refused");
}
