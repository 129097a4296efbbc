//! Small kernels whose code must have a certain shape.

use std::fs;

use crate::command::{scratch, wavec};

/// `body` follows `%id`, the work-item's number.
fn compile(test: &str, cpu: &str, top: &str, body: &str) -> (Vec<String>, String) {
    let parameters = "ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 %n, float %s";
    let id = "%id = call i32 @llvm.amdgcn.workitem.id.x()";
    let text = format!("{top}\ndefine amdgpu_kernel void @k({parameters}) {{\nentry:\n{id}\n{body}\nret void\n}}\n");
    instructions(test, cpu, &text)
}

/// The instructions of kernel `k`, and the whole assembly.
pub fn instructions(test: &str, cpu: &str, text: &str) -> (Vec<String>, String) {
    let folder = scratch(&format!("quality-{test}-{cpu}"));
    fs::write(folder.join("k.ll"), text).unwrap();
    let outcome = wavec(&folder, format!("compile k.ll --target {cpu} --verify --emit asm -o -").split(' '));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let assembly = String::from_utf8(outcome.stdout).unwrap();
    let code = assembly.split_once("\nk:").unwrap().1.lines().take_while(|line| !line.contains("s_endpgm"));
    (code.filter_map(|line| line.strip_prefix('\t')).map(String::from).collect(), assembly)
}

pub fn count(code: &[String], start: &str) -> usize {
    code.iter().filter(|line| line.starts_with(start)).count()
}

/// A letter for each instruction that starts with one of `kinds`.
pub fn outline(code: &[String], kinds: &[(&str, char)]) -> String {
    code.iter().filter_map(|line| kinds.iter().find(|kind| line.starts_with(kind.0))).map(|kind| kind.1).collect()
}

const READ_LDS: &str = "%at = getelementptr i32, ptr addrspace(3) %lds, i32 %id
    %x = load i32, ptr addrspace(3) %at SCOPES
    store i32 %x, ptr addrspace(1) %p";

fn fill(name: &str, offset: u32) -> String {
    format!("call void @llvm.amdgcn.{name}(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 4, i32 {offset}, i32 0)")
}

#[test]
fn both_halves_of_an_indexed_double_share_their_tests() {
    let body = "%at = getelementptr <8 x double>, ptr addrspace(1) %p, i32 %id
        %old = load <8 x double>, ptr addrspace(1) %at
        %x = extractelement <8 x double> %old, i32 %id
        %new = insertelement <8 x double> %old, double %x, i32 %n
        store <8 x double> %new, ptr addrspace(1) %at";
    let (code, _) = compile("indexed-double", "gfx942", "", body);
    assert_eq!([count(&code, "v_cmp"), count(&code, "v_cndmask")], [3 + 8, 2 * (7 + 8)], "{code:#?}");
}

#[test]
fn constant_shifts_of_wide_lanes_and_scalings_of_doubles_need_no_registers() {
    let body = "%a = load <2 x i128>, ptr addrspace(1) %p
        %b = lshr <2 x i128> %a, splat (i128 64)
        store <2 x i128> %b, ptr addrspace(3) %lds
        %x = uitofp i32 %id to double
        %y = fmul double %x, 0.25
        store double %y, ptr addrspace(1) %p";
    let (code, _) = compile("scalings", "gfx942", "", body);
    assert_eq!(count(&code, "s_cselect") + count(&code, "v_cndmask"), 0, "{code:#?}");
    assert!(code.iter().any(|line| line.starts_with("v_ldexp_f64") && line.ends_with(", -2")), "{code:#?}");
}

#[test]
fn a_callee_reaches_its_slots_through_the_frame_pointer() {
    let text = "define void @k(i32 %x) {
        %a = alloca [4 x i32], addrspace(5)
        %at = getelementptr i32, ptr addrspace(5) %a, i32 2
        store volatile i32 %x, ptr addrspace(5) %at
        ret void
    }";
    for cpu in ["gfx803", "gfx1030", "gfx1100"] {
        let (code, _) = instructions("frame", cpu, text);
        assert!(code.iter().any(|line| line.contains("_store_") && line.contains("s33 offset:8")), "{code:#?}");
    }
}

#[test]
fn constants_move_to_vgprs_before_a_short_loop_but_within_a_long_one() {
    for (steps, is_hoisted) in [(2, true), (400, false)] {
        let mut body = "br label %loop\nloop:\n".to_owned();
        body += &format!("%x0 = phi i32 [%id, %entry], [%x{steps}, %loop]\n");
        for n in 0..steps {
            body += &format!("%c{n} = icmp ult i32 %x{n}, %id\n%y{n} = select i1 %c{n}, i32 4660, i32 %x{n}\n");
            body += &format!("%x{} = mul i32 %y{n}, %x{n}\n", n + 1);
        }
        body += &format!("%again = icmp ne i32 %x{steps}, 0\nbr i1 %again, label %loop, label %done\ndone:\n");
        let (_, assembly) = compile("long-loop", "gfx900", "", &(body + "store i32 %x0, ptr addrspace(1) %p"));
        assert_eq!(assembly.find("0x1234").unwrap() < assembly.find("\n.Lk.").unwrap(), is_hoisted, "{assembly}");
    }
}

#[test]
fn a_wait_for_a_mark_leaves_later_loads_under_way() {
    let load = |offset| format!("{}\ncall void @llvm.amdgcn.asyncmark()\n", fill("global.load.async.lds", offset));
    for (open, wait) in [(0, "vmcnt(0)"), (1, "vmcnt(1)"), (2, "vmcnt(2)"), (3, "")] {
        let wait_mark = format!("call void @llvm.amdgcn.wait.asyncmark(i16 {open})");
        let body = [load(0), load(256), load(512), wait_mark, READ_LDS.replace("SCOPES", "")].join("\n");
        let (code, _) = compile("marks", "gfx950", "", &body);
        let waits: Vec<_> = code.iter().flat_map(|line| line.split(' ')).filter(|it| it.starts_with("vmcnt")).collect();
        assert_eq!(waits.concat(), wait, "{code:#?}");
    }
}

#[test]
fn only_alias_scopes_let_an_lds_read_pass_a_load_into_lds() {
    let scopes = "!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}";
    for (attachment, waits) in [("", true), (", !noalias !0", false)] {
        let body =
            format!("{}, !alias.scope !0\n{}", fill("global.load.lds", 0), READ_LDS.replace("SCOPES", attachment));
        let (code, _) = compile("scopes", "gfx950", scopes, &body);
        assert_eq!(code.iter().any(|line| line.contains("vmcnt")), waits, "{code:#?}");
    }
}

/// Four products, each of `operand(n)` under the name `%a{n}`, after `hint`.
fn products(hint: &str, operand: impl Fn(u32) -> String) -> Vec<String> {
    let mut body = format!("{hint}\n%at = getelementptr <4 x half>, ptr addrspace(3) %lds, i32 %id\n");
    body += "%c0 = freeze <16 x float> zeroinitializer\n";
    (0..4).for_each(|n| body += &operand(n));
    for n in 0..4 {
        let arguments = format!("<4 x half> %a{n}, <4 x half> %a{n}, <16 x float> %c{n}, i32 0, i32 0, i32 0");
        body += &format!("%c{} = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16({arguments})\n", n + 1);
    }
    compile(&format!("iglp{}", hint.len()), "gfx942", "", &(body + "store <16 x float> %c4, ptr addrspace(1) %p")).0
}

#[test]
fn iglp_opt_interleaves_matrix_instructions() {
    let from_lds = |n| {
        let address = format!("%at{n} = getelementptr i8, ptr addrspace(3) %at, i32 %o{n}");
        format!("%o{n} = shl i32 %n, {n}\n{address}\n%a{n} = load <4 x half>, ptr addrspace(3) %at{n}\n")
    };
    let kinds = [("ds_read", 'L'), ("v_exp", 'E'), ("v_mfma", 'M')];
    assert_eq!(outline(&products("", from_lds), &kinds), "LLLLMMMM");
    assert_eq!(outline(&products("call void @llvm.amdgcn.iglp.opt(i32 0)", from_lds), &kinds), "LLLMLMMM");
    let exponential = |n| {
        let (x, result) = (format!("%x{n} = uitofp i32 %i{n} to float"), format!("%a{n} = bitcast <2 x float> %v{n}"));
        let exp = format!("%e{n} = call float @llvm.amdgcn.exp2.f32(float %x{n})");
        let pair = format!("%v{n} = insertelement <2 x float> zeroinitializer, float %e{n}, i32 0");
        format!("%i{n} = xor i32 %id, {n}\n{x}\n{exp}\n{pair}\n{result} to <4 x half>\n")
    };
    let spread = outline(&products("call void @llvm.amdgcn.iglp.opt(i32 2) ", exponential), &kinds);
    assert!(spread.matches("EM").count() >= 3, "{spread}");
}

#[test]
fn like_operations_on_neighbouring_floats_are_packed() {
    let mut body = String::from("%at = getelementptr <4 x float>, ptr addrspace(1) %p, i32 %id\n");
    body += "%v = load <4 x float>, ptr addrspace(1) %at\n%r0 = freeze <4 x float> poison\n";
    for n in 0..4 {
        body += &format!("%x{n} = extractelement <4 x float> %v, i32 {n}\n%m{n} = fmul float %x{n}, %s\n");
        body += &format!("%d{n} = fsub float %m{n}, %x{n}\n");
        body += &format!("%r{} = insertelement <4 x float> %r{n}, float %d{n}, i32 {n}\n", n + 1);
    }
    let (code, _) = compile("packed", "gfx90a", "", &(body + "store <4 x float> %r4, ptr addrspace(1) %at"));
    assert_eq!([count(&code, "v_pk_mul_f32"), count(&code, "v_pk_add_f32"), count(&code, "v_mov")], [2, 2, 0]);
}

#[test]
fn a_value_outlives_a_call_in_the_lowest_register_that_the_callee_spares() {
    let vgprs = |linkage: &str| {
        let callee = format!("define {linkage} i32 @f(i32 %x) noinline {{\n%y = mul i32 %x, %x\nret i32 %y\n}}");
        let body = "%y = call i32 @f(i32 %id)\n%z = xor i32 %y, %id\nstore i32 %z, ptr addrspace(1) %p";
        let assembly = compile(linkage, "gfx900", &callee, body).1;
        assembly.split_once(".vgpr_count:").unwrap().1.split_whitespace().next().unwrap().parse::<u32>().unwrap()
    };
    assert!(vgprs("internal") <= 4);
    // The linker may put another function in its place.
    assert!(vgprs("weak") > 40);
}

#[test]
fn a_load_leaves_out_the_words_that_nothing_reads() {
    let body = "%at = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 %id\n%v = load <4 x i32>, ptr addrspace(1) %at
        %x = extractelement <4 x i32> %v, i32 2\nstore i32 %x, ptr addrspace(3) %lds";
    let (code, _) = compile("narrow", "gfx1100", "", body);
    assert!(code.iter().any(|line| line.starts_with("global_load_b32") && line.ends_with("offset:8")), "{code:#?}");
}

#[test]
fn neighbours_in_a_row_share_one_load_whichever_comes_first() {
    for order in [["%i", "%j"], ["%j", "%i"]] {
        let mut body = String::from("%t = mul i32 %id, %n\n%i = add nsw i32 %t, %n\n");
        body += "%u = add nsw i32 %t, 1\n%j = add nsw i32 %u, %n\n";
        for (n, index) in order.iter().enumerate() {
            body += &format!("%at{n} = getelementptr inbounds float, ptr addrspace(1) %p, i32 {index}\n");
            body += &format!("%x{n} = load float, ptr addrspace(1) %at{n}\n");
        }
        let (code, _) =
            compile("row", "gfx900", "", &(body + "%y = fmul float %x0, %x1\nstore float %y, ptr addrspace(3) %lds"));
        assert_eq!((count(&code, "global_load"), count(&code, "global_load_dwordx2")), (1, 1), "{code:#?}");
    }
}

#[test]
fn a_loop_needs_no_copy_of_its_counter_and_sets_m0_once() {
    let body = "br label %loop\nloop:\n%i = phi i32 [0, %entry], [%next, %loop]
        %at = getelementptr i32, ptr addrspace(3) %lds, i32 %i\nstore i32 %id, ptr addrspace(3) %at
        %next = add i32 %i, 1\n%done = icmp eq i32 %i, %n\nbr i1 %done, label %end, label %loop
        end:\nstore i32 %id, ptr addrspace(3) %lds";
    let (code, _) = compile("counter", "gfx803", "", body);
    assert_eq!([count(&code, "s_branch"), count(&code, "s_mov_b32 m0")], [0, 1], "{code:#?}");
}

#[test]
fn a_load_passes_only_the_stores_that_miss_it() {
    for (offset, expected) in [(2, "LLSS"), (1, "LSLS")] {
        let body = format!(
            "%a = getelementptr i16, ptr addrspace(3) %lds, i32 %id\n%b = getelementptr i8, ptr addrspace(3) %a, i32 {offset}
            %x = load i8, ptr addrspace(3) %a\n%wide = zext i8 %x to i16\n%y = mul i16 %wide, 300
            store i16 %y, ptr addrspace(3) %a, align 2\n%z = load i8, ptr addrspace(3) %b\n%w = add i8 %z, 1
            %c = getelementptr i8, ptr addrspace(3) %a, i32 64\nstore i8 %w, ptr addrspace(3) %c"
        );
        let (code, _) = compile("passing", "gfx900", "", &body);
        let order = outline(&code, &[("ds_read", 'L'), ("ds_write", 'S')]);
        assert!(order == expected || offset == 1 && order == "LSS", "{code:#?}");
    }
}

#[test]
fn rows_and_trips_add_the_stride() {
    let mut body = String::from("%row = load i32, ptr addrspace(3) %lds\n%first = add i32 %row, %id\n");
    for n in 0..4 {
        body += &format!(
            "%r{n} = add i32 %first, {n}\n%m{n} = mul i32 %r{n}, %n\nstore volatile i32 %m{n}, ptr addrspace(3) %lds\n"
        );
    }
    let (code, _) = compile("rows", "gfx900", "", &body);
    assert_eq!(count(&code, "v_mul_lo_u32"), 1, "{code:#?}");

    let body =
        "br label %loop\nloop:\n%i = phi i32 [0, %entry], [%next, %loop]\n%r = sub i32 %id, %i\n%m = mul i32 %r, %n
        store volatile i32 %m, ptr addrspace(3) %lds\n%next = add i32 %i, 1\n%done = icmp eq i32 %next, %n
        br i1 %done, label %end, label %loop\nend:";
    let (code, _) = compile("trips", "gfx900", "", body);
    assert_eq!(
        outline(&code, &[("v_mul_lo", '*'), ("ds_write", 'S'), ("v_add", '+')]).replace("+S", "S+"),
        "*S+",
        "{code:#?}"
    );
}

#[test]
fn a_median_of_bytes_is_one_instruction_and_lds_is_read_in_wide_pieces() {
    let top = "@tile = internal addrspace(3) global [64 x i32] undef, align 4";
    let mut body = String::from(
        "%at = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %id\n%v = load <4 x i32>, ptr addrspace(3) %at, align 4\n",
    );
    body += "store <4 x i32> %v, ptr addrspace(1) %p\n%own = getelementptr i8, ptr addrspace(3) %lds, i32 %id\n";
    for n in 0..3 {
        body += &format!(
            "%at{n} = getelementptr i8, ptr addrspace(3) %own, i32 {}\n%x{n} = load i8, ptr addrspace(3) %at{n}\n",
            9 * n
        );
    }
    body += "%low = call i8 @llvm.umin.i8(i8 %x0, i8 %x1)\n%high = call i8 @llvm.umax.i8(i8 %x0, i8 %x1)
        %cut = call i8 @llvm.umin.i8(i8 %high, i8 %x2)\n%mid = call i8 @llvm.umax.i8(i8 %low, i8 %cut)\nstore i8 %mid, ptr addrspace(3) %own";
    let (code, _) = compile("median", "gfx1030", top, &body);
    assert_eq!(["v_med3_u32", "v_min", "v_and", "ds_read_b128"].map(|op| count(&code, op)), [1, 0, 0, 1], "{code:#?}");
}

#[test]
fn a_strided_index_steps_from_the_one_before() {
    let mut body = String::from("%row = load i32, ptr addrspace(1) %p\n");
    for n in 0..8 {
        body += &format!(
            "%r{n} = add i32 %row, {n}\n%m{n} = mul nsw i32 %r{n}, %n\n%i{n} = add i32 %m{n}, %id
            store volatile i32 %i{n}, ptr addrspace(3) %lds\n"
        );
    }
    let (code, _) = compile("strides", "gfx900", "", &body);
    assert_eq!([count(&code, "s_mul"), count(&code, "s_add"), count(&code, "v_add")], [1, 0, 8], "{code:#?}");
}

#[test]
fn three_bytes_of_a_constant_dword_take_one_load() {
    let body = "%table = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
        %a = getelementptr i32, ptr addrspace(4) %table, i32 %id\n%b = getelementptr i8, ptr addrspace(4) %a, i32 2
        %x = load i16, ptr addrspace(4) %a, align 4\n%y = load i8, ptr addrspace(4) %b
        store volatile i16 %x, ptr addrspace(3) %lds\nstore volatile i8 %y, ptr addrspace(3) %lds";
    let (code, _) = compile("three-bytes", "gfx900", "", body);
    assert_eq!(count(&code, "global_load"), 1, "{code:#?}");
}

#[test]
fn one_instruction_counts_the_lanes_of_a_wide_mask() {
    let body = "%low = icmp ult i32 %id, %n\n%mask = call i64 @llvm.amdgcn.ballot.i64(i1 %low)
        %lanes = call i64 @llvm.ctpop.i64(i64 %mask)\nstore i64 %lanes, ptr addrspace(1) %p";
    let (code, _) = compile("lanes", "gfx900", "", body);
    assert_eq!([count(&code, "s_bcnt1_i32_b64"), count(&code, "s_bcnt")], [1, 1], "{code:#?}");
}

#[test]
fn separate_image_addresses_keep_to_the_limits_of_rdna_1() {
    let sample = |name: &str, kind: &str, address: &str| {
        format!(
            "%{name} = call float @llvm.amdgcn.image.sample.{kind}(i32 1, {}, <8 x i32> %image, <4 x i32> %sampler,
                i1 false, i32 0, i32 0)\n",
            address.chars().map(|word| format!("float %{word}")).collect::<Vec<_>>().join(", ")
        )
    };
    let samples = [
        sample("a", "lz.3d.f32.f32", "zxy"),
        sample("b", "lz.3d.f32.f32", "yzx"),
        sample("c", "d.2d.f32.f32.f32", "xzyyxz"),
    ]
    .concat();
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, <8 x i32> %image, <4 x i32> %sampler) {{
            %id = call i32 @llvm.amdgcn.workitem.id.x()
            %x = uitofp i32 %id to float
            %y = fmul float %x, %x
            %z = fadd float %y, 1.0
            {samples}%ab = fadd float %a, %b
            %abc = fadd float %ab, %c
            store float %abc, ptr addrspace(1) %out
            ret void
        }}"
    );
    let code = instructions("separate-addresses", "gfx1010", &text).0;
    let separate = code.iter().filter(|line| line.starts_with("image_sample") && line.contains(", [v"));
    assert_eq!(separate.count(), 2, "{code:#?}");
    let options = wavec::Options { target: Some("gfx1010".into()), ..Default::default() };
    let object = wavec_elf::CodeObject::parse(&wavec::compile(text.as_bytes(), &options).unwrap()).unwrap();
    assert_eq!(wavec_emu::check_strictly(&object).unwrap(), []);
}
