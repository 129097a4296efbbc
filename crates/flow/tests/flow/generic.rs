use wavec_base::Random;
use wavec_flow::{Uniformity, prepare};
use wavec_ir::{Block, Function, Intrinsic, Module, Op, Terminator, verify};

/// A kernel in which `%d` is a divergent condition and `%u` a uniform one.
fn kernel(body: &str) -> Module {
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {{
        start:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %d = icmp ult i32 %id, %n
          %u = icmp eq i32 %n, 0
          {}
        }}
        declare i32 @llvm.amdgcn.workitem.id.x()
        declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)",
        body.replace(';', "\n")
    );
    wavec_llvm::read(text.as_bytes()).unwrap()
}

fn definition(module: &mut Module) -> &mut Function {
    module.functions.values_mut().find(|function| !function.is_declaration()).unwrap()
}

/// `d` or `u` for each phi, in the order of the text.
fn phis(body: &str) -> String {
    let mut module = kernel(body);
    let function = definition(&mut module);
    let uniformity = Uniformity::new(function, &function.shape(), 64);
    let mut phis: Vec<_> = function.blocks.values().flat_map(|data| &data.phis).collect();
    phis.sort_by_key(|&&phi| function[phi].loc.0);
    phis.into_iter().map(|&phi| if uniformity.is_divergent(phi) { 'd' } else { 'u' }).collect()
}

#[test]
fn only_joins_of_divergent_branches_have_divergent_phis() {
    let nested = "br i1 %OUTER, label %a, label %end
        a:; br i1 %INNER, label %b, label %c
        b:; br label %c
        c:; %p = phi i32 [0, %a], [1, %b]; br label %end
        end:; %q = phi i32 [0, %start], [1, %c]; ret void";
    assert_eq!(phis(&nested.replace("OUTER", "d").replace("INNER", "u")), "ud");
    assert_eq!(phis(&nested.replace("OUTER", "u").replace("INNER", "d")), "du");
    let early_exit = "br i1 %u, label %a, label %c
        a:; br i1 %d, label %end, label %c
        c:; %p = phi i32 [0, %a], [1, %start]; br label %end
        end:; %q = phi i32 [0, %a], [1, %c]; ret void";
    assert_eq!(phis(early_exit), "ud");
}

const LOOP: &str = "br label %head
    head:; %i = phi i32 [0, %start], [%next, %latch]; %next = add i32 %i, 1; br i1 %FIRST, label %body, label %latch
    body:; br i1 %SECOND, label %end, label %latch
    latch:; br label %head
    end:; %last = phi i32 [%next, %body]; store i32 %i, ptr addrspace(1) %out; ret void";

#[test]
fn a_counter_differs_only_after_a_loop_that_lanes_leave_apart() {
    for (first, second, expected) in [("u", "u", "uu"), ("u", "d", "ud"), ("d", "u", "ud")] {
        assert_eq!(phis(&LOOP.replace("FIRST", first).replace("SECOND", second)), expected);
    }
}

#[test]
fn divergence_travels_along_back_edges() {
    let body = "br label %head
        head:; %a = phi i32 [0, %start], [%b, %head]; %b = phi i32 [0, %start], [%id, %head]
        %i = phi i32 [0, %start], [1, %head]; %c = icmp eq i32 %a, 0; br i1 %c, label %head, label %end
        end:; %last = phi i32 [%i, %head]; ret void";
    assert_eq!(phis(body), "ddud");
}

#[test]
fn a_scalar_leaves_a_divergent_loop_through_a_phi() {
    let mut module = kernel(&LOOP.replace("FIRST", "u").replace("SECOND", "d"));
    let function = definition(&mut module);
    let uniformity = prepare(function, 64);
    let end = function.blocks.values().next_back().unwrap();
    let stored = function.arg(end.insts[0], 1);
    assert!(end.phis == [stored] && uniformity.is_divergent(stored));
    assert!(!uniformity.is_divergent(function.arg(stored, 0)));
}

#[test]
fn a_divergent_resource_gets_a_waterfall_loop() {
    let mut module = kernel(
        "%r = insertelement <4 x i32> zeroinitializer, i32 %id, i32 0
        %x = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 0, i32 %n, i32 0)
        store i32 %x, ptr addrspace(1) %out; ret void",
    );
    let uniformity = prepare(definition(&mut module), 64);
    verify(&module).unwrap();
    let function = definition(&mut module);
    let insts = || function.blocks.values().flat_map(|data| data.insts.iter().copied());
    let load = insts().find(|&value| function[value].op == Op::BufferLoad).unwrap();
    assert!(function.args(load).all(|arg| !uniformity.is_divergent(arg)));
    assert_eq!(function.shape().loops.depth(function[load].block), 1);
    assert_eq!(insts().filter(|&value| function.intrinsic(value) == Some(Intrinsic::ReadFirstLane)).count(), 4);
}

fn random_body(random: &mut Random) -> String {
    let count = 2 + random.below(14);
    let mut targets = |_| (0..*random.pick(&[0, 1, 1, 2, 2, 2, 2, 2])).map(|_| random.below(count)).collect();
    let edges: Vec<Vec<usize>> = (0..count).map(&mut targets).collect();
    let mut body = String::from("br label %b0\n");
    for (block, targets) in edges.iter().enumerate() {
        let preds = (0..count).flat_map(|pred| edges[pred].iter().filter(|&&to| to == block).map(move |_| pred));
        let mut incoming: Vec<String> = preds.map(|pred| format!("[%y{pred}, %b{pred}]")).collect();
        incoming.extend((block == 0).then(|| "[0, %start]".to_string()));
        let value = if incoming.is_empty() { "add i32 0, 0".into() } else { format!("phi i32 {}", incoming.join(",")) };
        body += &format!("b{block}:; %x{block} = {value}; %y{block} = add i32 %x{block}, 1\n");
        body += &format!("store i32 %y{block}, ptr addrspace(1) %out\n");
        body += &match targets[..] {
            [a, b] => format!("br i1 {}, label %b{a}, label %b{b}\n", random.pick(&["%d", "%u", "%d", "%u", "true"])),
            [a] => format!("br label %b{a}\n"),
            _ => format!("{}\n", random.pick(&["ret void", "unreachable"])),
        };
    }
    body
}

#[test]
fn any_graph_is_prepared_as_promised() {
    let mut random = Random::new(1);
    for _ in 0..500 {
        let body = random_body(&mut random);
        let mut module = kernel(&body);
        let uniformity = prepare(definition(&mut module), 32);
        verify(&module).unwrap_or_else(|error| panic!("{error} in\n{body}"));
        let function = definition(&mut module);
        let shape = function.shape();
        assert!(shape.loops.is_reducible() && shape.cfg.order().len() == function.blocks.len());
        for id in shape.loops.iter() {
            let (header, latch) = (shape.loops.header(id), shape.latch(id));
            assert_eq!(shape.cfg.preds(header).len(), 2);
            assert_eq!(function.blocks[shape.preheader(id)].terminator, Terminator::Jump(header));
            assert!((header.0..=latch.0).map(Block).eq(shape.loops.blocks(id).iter().copied()), "{body}");
        }
        for (block, data) in &function.blocks {
            let succs = shape.cfg.succs(block);
            assert!(succs.iter().all(|&succ| succ > block || shape.dominators.dominates(succ, block)));
            assert!(!succs.is_empty() || block.index() + 1 == function.blocks.len());
            if let Terminator::Branch { condition, .. } = data.terminator {
                assert_eq!(uniformity.branch_is_divergent(block), uniformity.is_divergent(condition));
                let is_split = succs.iter().all(|&succ| shape.cfg.preds(succ).len() == 1);
                assert!(succs.len() == 2 && (is_split || uniformity.is_divergent(condition)));
            }
        }
    }
}
