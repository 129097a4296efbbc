#[test]
fn verifies() {
    let target = wavec_isa::Target::parse("gfx942").unwrap();
    for seed in 0..300 {
        let mut module = crate::read(&crate::programs::program(seed));
        crate::run_module_passes(&mut module);
        for (name, pass) in crate::pipeline() {
            crate::run_pass(&mut module, &target, pass);
            wavec_ir::verify(&module).unwrap_or_else(|e| panic!("{seed} {name} {e}"));
        }
    }
}
