use crate::harness::{Column, check, operands};

const VECTORS: [(u32, &str); 13] = [
    (3, "i1"),
    (40, "i1"),
    (6, "i4"),
    (3, "i8"),
    (16, "i8"),
    (7, "i8"),
    (4, "i16"),
    (5, "half"),
    (3, "i24"),
    (4, "i32"),
    (16, "float"),
    (6, "i64"),
    (40, "i32"),
];

#[test]
fn lanes_by_index() {
    for (lanes, element) in VECTORS {
        let ty = &format!("<{lanes} x {element}>");
        let columns = [Column::random(ty, 64, 1), Column::below("i32", 64, lanes), Column::random(element, 64, 2)];
        for index in ["%b", "0", "2"] {
            check(element, format!("%r = extractelement {ty} %a, i32 {index}"), &columns).run();
            check(ty, format!("%r = insertelement {ty} %a, {element} %c, i32 {index}"), &columns).run();
        }
    }
}

#[test]
fn shuffles() {
    for (lanes, element) in VECTORS {
        let (ty, last) = (&format!("<{lanes} x {element}>"), 2 * lanes - 1);
        let body =
            format!("%r = shufflevector {ty} %a, {ty} %b, <5 x i32> <i32 {last}, i32 1, i32 2, i32 {lanes}, i32 0>");
        check(&format!("<5 x {element}>"), body, &[Column::random(ty, 64, 1), Column::random(ty, 64, 2)]).run();
    }
}

#[test]
fn selects_and_phis_of_any_type() {
    for (lanes, element) in VECTORS {
        let (ty, mask) = (&format!("<{lanes} x {element}>"), &format!("<{lanes} x i1>"));
        let columns = [Column::random(ty, 64, 1), Column::random(ty, 64, 2), Column::random(mask, 64, 3)];
        check(ty, format!("%r = select {mask} %c, {ty} %a, {ty} %b"), &columns).run();
        let swapping_loop = format!(
            "br label %loop
             loop:
             %x = phi {ty} [%a, %entry], [%y, %loop]
             %y = phi {ty} [%b, %entry], [%x, %loop]
             %count = phi i3 [0, %entry], [%next, %loop]
             %next = add i3 %count, 1
             %limit = trunc i32 %id to i3
             %again = icmp ne i3 %count, %limit
             br i1 %again, label %loop, label %done
             done:
             %early = icmp ult i32 %id, 20
             %chosen = select i1 %early, {ty} %x, {ty} %y
             %r = freeze {ty} %chosen"
        );
        check(ty, swapping_loop, &columns).run();
    }
}

#[test]
fn casts_regroup_bits() {
    let types = ["i96", "<96 x i1>", "<4 x i24>", "<6 x i16>", "<32 x i3>", "<2 x i48>"];
    for (from, to) in types.into_iter().flat_map(|from| types.map(|to| (from, to))) {
        let body = format!("%x = add {from} %a, %b\n%y = bitcast {from} %x to {to}\n%r = mul {to} %y, %y");
        check(to, body, &operands(from, 2, 64)).on(&["gfx900"]).run();
    }
}

#[test]
fn lane_intrinsics_move_any_type() {
    for ty in ["i1", "i16", "double", "<3 x i16>", "<3 x float>"] {
        let columns = [Column::random(ty, 64, 1)];
        check(ty, format!("%r = call {ty} @llvm.amdgcn.readlane({ty} %a, i32 5)"), &columns).on(&["gfx942"]).run();
    }
}

#[test]
fn switches() {
    for ty in ["i8", "i32", "i128"] {
        for cases in [&[][..], &[3], &[0, 1, 2, 3, -1], &[9, 2, 4, 5, 6, 7, 30, 31, 40, 41, 42, 50, -2, 60, 11]] {
            let label = |case: i32| ["one", "two", "join", "two", "other"][case.rem_euclid(10) as usize / 2];
            let list: String = cases.iter().map(|&case| format!("{ty} {case}, label %{}\n", label(case))).collect();
            let direct = ", [4, %entry]".repeat(cases.iter().filter(|&&case| label(case) == "join").count());
            let body = format!(
                "switch {ty} %a, label %other [{list}]
                 one:\nbr label %join
                 two:\nbr label %join
                 other:\nbr label %join
                 join:
                 %r = phi i32 [1, %one], [2, %two], [3, %other]{direct}"
            );
            check("i32", body, &[Column::of(ty, (-3..64).map(|value: i64| value as u64))]).run();
        }
    }
}

#[test]
fn reductions_over_the_active_lanes() {
    let body = "%active = trunc i32 %a to i1
                br i1 %active, label %some, label %join
                some:
                %total = call i32 @llvm.amdgcn.wave.reduce.OP(i32 %a, i32 0)
                br label %join
                join:
                %r = phi i32 [%total, %some], [0, %entry]";
    for op in ["add", "sub", "min", "umax", "and", "xor"] {
        check("i32", body.replace("OP", op), &operands("i32", 1, 128)).on(&["gfx600", "gfx950"]).run();
    }
}
