use wavec_base::Random;
use wavec_llvm::read;

const TEXT: &str = include_str!("sample.ll");
const BITCODE: &[u8] = include_bytes!("sample.bc");

fn printed(input: impl AsRef<[u8]>) -> String {
    format!("{:#}", read(input.as_ref()).unwrap())
}

#[test]
fn text_and_bitcode_give_the_same_ir() {
    let expected = include_str!("sample.txt").replace('\r', "");
    assert_eq!(printed(TEXT), expected);
    assert_eq!(printed(BITCODE), expected);
}

#[test]
fn the_oldest_and_newest_bitcode_match_their_text() {
    assert_eq!(printed(include_bytes!("llvm14.bc")), printed(include_str!("llvm14.ll")));
    assert_eq!(printed(include_bytes!("llvm24.bc")), printed(include_str!("llvm24.ll")));
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let clean = printed(TEXT);
    assert_eq!(printed(format!("\u{feff}{}", TEXT.replace('\n', "\r\n"))), clean);
    assert_eq!(printed(TEXT.replace("  ", "\t").replace('\n', " ; a \"comment } { { \n\n")), clean);
    assert_eq!(printed([b"; caf\xe9\n", TEXT.trim_end().as_bytes()].concat()), clean);
    assert_eq!(printed(TEXT.replace('\n', "\r")), clean);
    assert_eq!(printed(""), "");
}

#[test]
fn older_and_looser_text_is_read() {
    let old = "%Node = type { %Node*, %Later }
        define float @f(%Node addrspace(1)* nocapture, i32) {
          alloca float
          getelementptr %Node, %Node addrspace(1)* %0, i64 0, i32 1, i32 1
          load float, float addrspace(1)* %4
          call void @llvm.dbg.value(metadata float %5, metadata !9, metadata !DIExpression())
          call float (float) @llvm.exp2.float(float %5)
          store float %6, float* %3
          ret float %6
        }
        %Later = type { i8, float }";
    let expected = "f0 = function @f(ptr addrspace(1) p0, i32 p1) -> float {
  slot0: size 4, align 4
b0:
  v0: ptr = addrspacecast slot0
  v1: ptr addrspace(1) = ptradd p0, 12
  v2: float = load v1 align 4
  v3: float = fexp2 v2
  store v0, v3 align 4
  return v3
}
";
    assert_eq!(printed(old), expected);
}

#[test]
fn literals_have_their_exact_bits() {
    let literals = [
        ("half", "0xH3C01", "013c"),
        ("half", "0x3E70000000000000", "01"),
        ("half", "-2.5", "00c1"),
        ("bfloat", "0xR7F81", "817f"),
        ("bfloat", "1.0", "803f"),
        ("float", "0x7FF4000000000000", "0000a07f"),
        ("float", "0x36A0000000000000", "01"),
        ("float", "f0x3FB8AA3B", "3baab83f"),
        ("float", "1.000000e-01", "cdcccc3d"),
        ("float", "0x1.8p3", "00004041"),
        ("float", "-inf", "000080ff"),
        ("float", "+qnan", "0000c07f"),
        ("float", "-snan(0x5)", "050080ff"),
        ("double", "4.940660e-324", "01"),
        ("i64", "18446744073709551615", "ffffffffffffffff"),
        ("i72", "-18446744073709551617", "fffffffffffffffffe"),
        ("i16", "u0x8001", "0180"),
        ("<4 x i3>", "<i3 1, i3 -1, i3 0, i3 2>", "3904"),
        ("ptr addrspace(3)", "addrspacecast (ptr null to ptr addrspace(3))", "ffffffff"),
    ];
    for (ty, literal, bytes) in literals {
        let global = printed(format!("@g = addrspace(1) global {ty} {literal}"));
        assert!(global.ends_with(&format!("= [{bytes}]\n")), "{literal} gives {global}");
    }
}

#[test]
fn a_scope_declared_in_a_loop_is_dropped() {
    let function = |before: &str, inside: &str| {
        printed(format!(
            "define void @f(ptr %p) {{ {before} br label %loop
             loop: {inside} store i8 0, ptr %p, !alias.scope !0  br label %loop }}
             !0 = !{{!1}}  !1 = distinct !{{!1}}"
        ))
    };
    let declaration = "call void @llvm.experimental.noalias.scope.decl(metadata !0)";
    assert!(function(declaration, "").contains("scopes 0x1"));
    assert!(!function("", declaration).contains("scopes"));
}

/// In each body, `^` marks the place that the error must name.
#[test]
fn errors_name_their_cause_and_place() {
    let deep = format!("{}^[1 x i8{}", "[1 x ".repeat(64), "]".repeat(65));
    let bodies = [
        ("%a = add i32 %x, ^%nowhere", "`%nowhere` is not defined"),
        ("%a = add i64 ^%x, 1", "has type i32, but is used as i64"),
        ("^%x = add i32 1, 1", "defined twice"),
        ("%a = ^plus i32 %x, 1", "expected an instruction, found `plus`"),
        ("^%a = fadd i32 %x, %x", "the types do not fit"),
        ("^%a = zext i32 %x to i8", "the types do not fit"),
        ("%a = fneg float ^0x3FB999999999999A", "expected a value of type float"),
        ("^%a = add i32 %b, 1  %b = add i32 %x, 1", "does not dominate"),
        (
            "br i1 true, label %l, label %r  l: %a = add i32 %x, 1  br label %r  r: ^%b = add i32 %a, 1",
            "does not dominate",
        ),
        ("br i1 true, label %l, label %r  l: br label %r  r: ^%a = phi i32 [0, %l]", "a value from each block"),
        ("^br label %0  next:", "other than the entry"),
        ("^switch i32 %x, label %l [i32 1, label %l i32 1, label %l]  l:", "distinct constants"),
        ("^ret i32 %x  next:", "result type"),
        ("^fence syncscope(\"device\") acquire", "unknown synchronization scope \"device\""),
        ("^%a = load atomic i32, ptr null release, align 4", "the ordering"),
        ("^%a = load i32, ptr null, align 3", "power of two"),
        ("^call void @llvm.amdgcn.interp.p1()", "`llvm.amdgcn.interp.p1` is not supported"),
        ("^call void @llvm.amdgcn.s.sleep(i32 %x)", "takes (constant:i32)"),
        ("^%a = call i64 @llvm.amdgcn.workitem.id.x()", "gives (i32)"),
        ("^%a = call <2 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(i32 0, i32 0, <2 x float> poison)", "do not fit"),
        ("^call void @missing()", "`@missing` is not defined"),
        ("%a = freeze ^i4096 0", "from 1 to 2048 bits"),
        ("%a = freeze ^<5000 x i8> poison", "from 1 to 4096 elements"),
        ("%a = freeze ^fp128 poison", "`fp128` is not supported"),
        ("^%a = load [5000 x i8], ptr null", "at most 4096 members"),
        (&format!("%a = alloca {deep}"), "nest at most 64 deep"),
        ("br i1 true, label %r, label %r  r: ^%a = phi i32 [0, %0], [%x, %0]", "two different values"),
        ("%a = freeze [2 x i8] ^[]", "has 2 members, not 0"),
        ("^%a = call i65 @llvm.amdgcn.frexp.exp(double 1.0)", "this intrinsic takes"),
        (
            "^%a = call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 1, i32 2, <4 x i32> poison, i32 8, i32 0, i32 0)",
            "do not fit",
        ),
        ("%a = fneg half ^65520.0", "expected a value of type half"),
        ("^%a = call <4 x i8> @llvm.vector.insert(<4 x i8> poison, <2 x i8> poison, i64 3)", "does not fit at lane 3"),
        ("^%a = call <2 x i8> @llvm.vector.extract(<4 x i8> poison, i64 4294967296)", "do not fit"),
        ("^%a = call <2 x i8> @llvm.masked.load(ptr null, i32 3, <2 x i1> poison, <2 x i8> poison)", "power of two"),
        (
            "^%a = call <4 x i8> @llvm.masked.gather(<2 x ptr> poison, <4 x i1> poison, <4 x i8> poison)",
            "a masked access",
        ),
    ];
    for (body, cause) in bodies {
        let marked = format!("define void @f(i32 %x) {{ {body}\n ret void }}");
        let error = read(marked.replace('^', "").as_bytes()).expect_err(body);
        assert!(error.message.contains(cause), "{body}: {error}");
        assert_eq!(error.loc.offset(), marked.find('^'), "{body}: {error}");
    }
    assert!(read(b"target triple = \"x86_64-linux\"").unwrap_err().message.contains("not for an AMD GPU"));
    assert!(read(b"define amdgpu_ps void @f() { ret void }").unwrap_err().message.contains("amdgpu_ps"));
}

#[test]
fn symbols_that_an_object_could_not_hold_are_refused() {
    let modules = [
        ("@a = global i8 0  @\"\\61\" = global i8 1", "`@a` is defined twice"),
        ("@0 = global i8 0  @__unnamed_1 = global i8 1", "defined twice"),
        ("@\"caf\\e9\" = global i8 0", "must be UTF-8"),
        ("@\"a\\00b\" = global i8 0", "without a zero byte"),
        ("@a = addrspace(7) global i8 0", "a buffer's address space"),
        ("@a = global [2 x i8] c\"\"", "has 2 members, not 0"),
        ("define amdgpu_kernel void @k(ptr byref([4294967295 x i8]), i32) { ret void }", "at most 1 MiB"),
        ("declare void @f(ptr byval(i8), ptr byval(i8) align 2097152)", "at most 1 MiB"),
    ];
    for (module, cause) in modules {
        let error = read(module.as_bytes()).expect_err(module);
        assert!(error.message.contains(cause) && error.loc.is_in_text(), "{module}: {error}");
    }
}

#[test]
fn an_initializer_keeps_the_bytes_on_both_sides_of_a_long_gap() {
    let gap = "[100000 x i8]";
    let text = format!("@g = global {{i8, {gap}, i8, i8}} {{i8 1, {gap} zeroinitializer, i8 2, i8 3}}");
    let module = read(text.as_bytes()).unwrap();
    let bytes = &module.globals.values().next().unwrap().initializer.as_ref().unwrap().bytes;
    assert_eq!(*bytes, [&[1], &[0; 100_000][..], &[2, 3]].concat());
}

#[test]
fn shared_metadata_counts_for_each_use_and_empty_members_cost_nothing() {
    let formats = format!("!llvm.printf.fmts = !{{{}!0}}  !0 = !{{!\"{}\"}}", "!0, ".repeat(5000), "x".repeat(10_000));
    assert!(read(formats.as_bytes()).unwrap_err().message.contains("more pieces"));
    let text =
        printed("define void @f(ptr %p) { load {{}, [4000000000 x {}], i16, {}, [2 x {{}, i32}]}, ptr %p  ret void }");
    assert_eq!(text.matches("load").count(), 3, "{text}");
}

#[test]
fn a_phi_may_name_a_block_twice_with_one_value_and_may_be_empty() {
    let address = "getelementptr (i8, ptr @f, i64 4)";
    let text = printed(format!(
        "define ptr @f(i1 %c) {{ br i1 %c, label %r, label %r
         r: %e = phi {{}} [poison, %0], [poison, %0]  %a = phi ptr [{address}, %0], [{address}, %0]  ret ptr %a }}"
    ));
    assert_eq!(text.matches("phi").count(), 1, "{text}");
}

#[test]
fn damaged_input_is_refused_or_read_but_never_panics() {
    let mut random = Random::new(1);
    let words: Vec<&str> = TEXT.split_inclusive([' ', '(', ')', ',']).collect();
    let mut refused = 0;
    for _ in 0..1500 {
        let mut text = words.clone();
        text[random.below(words.len())] = *random.pick(&words);
        let mut bitcode = BITCODE.to_vec();
        bitcode[random.below(BITCODE.len())] ^= 1 << random.below(8);
        let cut = [&TEXT.as_bytes()[..random.below(TEXT.len())], &BITCODE[..random.below(BITCODE.len())]];
        refused += [text.concat().as_bytes(), &bitcode, cut[0], cut[1]].iter().filter(|it| read(it).is_err()).count();
    }
    assert!(refused > 3000);
}
