; New literals, attributes and flags. `llvm24.bc` is this file through Triton 3.9's `llvm.to_bitcode`.
define <2 x float> @f(i32 %x) denormal_fpenv(ieee, float: preservesign|preservesign) {
  %a = sitofp nsz i32 %x to float
  %b = fadd float %a, +qnan
  %c = fadd float %b, -snan(0x5)
  %d = fmul float %c, f0x3FB8AA3B
  %e = insertelement <2 x float> splat (float -inf), float %d, i32 1
  ret <2 x float> %e
}
