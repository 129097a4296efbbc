//! Kernels made with the builder, and the library called from many threads.

use wavec::builder::{
    self, Axis, FloatPredicate, GLOBAL_POINTER, IntPredicate, Kernel, Op, Ordering, Rmw, Scope, Type,
};
use wavec::emulator::{self, Argument, Launch};
use wavec::{CodeObject, ErrorKind, Options};

fn options(cpu: &str) -> Options {
    Options { target: Some(cpu.into()), verify: true, ..Options::default() }
}

/// Reverses 128 numbers through LDS, and counts the odd ones into the word after them.
fn reverse(name: &str) -> Kernel {
    let mut k = Kernel::new(name, 128);
    let (data, shared) = (k.parameter("data", GLOBAL_POINTER), k.shared_array(Type::I32, 128));
    let [one, last, end] = [1, 127, 128].map(|number| k.int(Type::I32, number));
    let id = k.workitem_id(Axis::X);
    let mirror = k.op(Op::Sub, &[last, id]);
    let [own, parked, fetched, counter] = [(data, id), (shared, id), (shared, mirror), (data, end)]
        .map(|(array, index)| k.element(array, Type::I32, index));
    let value = k.load(Type::I32, own);
    k.store(parked, value);
    k.barrier();
    let value = k.load(Type::I32, fetched);
    k.store(own, value);
    let low = k.op(Op::And, &[value, one]);
    let is_odd = k.compare_ints(IntPredicate::Eq, low, one);
    k.when(is_odd, |k| _ = k.atomic(Rmw::Add, counter, one, Ordering::Monotonic, Scope::Agent));
    k
}

#[test]
fn kernels_with_lds_barriers_and_atomics_run() {
    let bytes = |numbers: Vec<u32>| numbers.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>();
    for cpu in ["gfx600", "gfx942", "gfx1201"] {
        let code = builder::compile([reverse("first"), reverse("second")], &options(cpu)).unwrap();
        let mut arguments = [Argument::Buffer(bytes((0..128).map(|i| i * 3).chain([0]).collect()))];
        emulator::run(&CodeObject::parse(&code).unwrap(), &Launch::new("second", [1; 3], [128, 1, 1]), &mut arguments)
            .unwrap();
        let expected = bytes((0..128).rev().map(|i| i * 3).chain([64]).collect());
        assert!(matches!(&arguments[0], Argument::Buffer(data) if *data == expected), "{cpu}");
    }
}

#[test]
fn each_workgroup_clamps_its_own_float() {
    let mut k = Kernel::new("clamp", 1);
    let (data, group, zero) = (k.parameter("data", GLOBAL_POINTER), k.workgroup_id(Axis::X), k.f32(0.0));
    let own = k.element(data, Type::F32, group);
    let value = k.load(Type::F32, own);
    let is_negative_or_nan = k.compare_floats(FloatPredicate::ULT, value, zero);
    let clamped = k.select(is_negative_or_nan, zero, value);
    k.store(own, clamped);
    let code = CodeObject::parse(&builder::compile([k], &options("gfx1100")).unwrap()).unwrap();
    let bytes = |numbers: [f32; 3]| numbers.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<u8>>();
    let mut arguments = [Argument::Buffer(bytes([-1.0, 2.5, f32::NAN]))];
    emulator::run(&code, &Launch::new("clamp", [3, 1, 1], [1; 3]), &mut arguments).unwrap();
    assert!(matches!(&arguments[0], Argument::Buffer(data) if *data == bytes([0.0, 2.5, 0.0])));
}

#[test]
fn mistakes_are_errors() {
    let mistakes: [fn(&mut Kernel); 4] = [
        |k| {
            let operands = [k.int(Type::I32, 1), k.f32(1.0)];
            k.op(Op::Add, &operands);
        },
        |k| _ = k.op(Op::Load, &[]),
        |k| _ = k.matrix("mfma.none", Type::F32, &[]),
        |k| {
            let (condition, mut inner) = (k.int(Type::I1, 1), None);
            k.when(condition, |k| inner = Some(k.workitem_id(Axis::X)));
            k.variable(inner.unwrap());
        },
    ];
    for mistake in mistakes {
        let mut kernel = Kernel::new("k", 64);
        mistake(&mut kernel);
        assert_eq!(builder::compile([kernel], &options("gfx942")).unwrap_err().kind, ErrorKind::Input);
    }
    assert!(builder::compile([reverse("k"), reverse("k")], &options("gfx942")).unwrap_err().message.contains("name"));
}

#[test]
fn many_threads_get_the_same_bytes() {
    let compile = || wavec::compile(include_bytes!("../../../../examples/saxpy.ll"), &options("gfx90a")).unwrap();
    let expected = compile();
    std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| assert_eq!(compile(), expected))));
}
