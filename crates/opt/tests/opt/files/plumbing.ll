; gfx942: simplify

define <4 x half> @rebuilds_its_source(<4 x half> %v) {
  %words = bitcast <4 x half> %v to <2 x i32>
  %high = extractelement <2 x i32> %words, i32 1
  %pair = bitcast i32 %high to <2 x half>
  %wide = shufflevector <2 x half> %pair, <2 x half> poison, <4 x i32> <i32 poison, i32 poison, i32 0, i32 1>
  %all = shufflevector <4 x half> %v, <4 x half> %wide, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  ret <4 x half> %all
}

define <4 x float> @largest_pieces(<8 x float> %v, float %x) {
  %part = shufflevector <8 x float> %v, <8 x float> poison, <4 x i32> <i32 2, i32 3, i32 4, i32 5>
  %changed = insertelement <4 x float> %part, float %x, i32 3
  ret <4 x float> %changed
}

define i32 @high_half(i32 %low, i32 %high) {
  %a = zext i32 %low to i64
  %b = zext i32 %high to i64
  %raised = shl i64 %b, 32
  %both = or i64 %raised, %a
  %lowered = lshr i64 %both, 32
  %result = trunc i64 %lowered to i32
  ret i32 %result
}

; Expected:
; function @rebuilds_its_source(<4 x half> p0) -> <4 x half> {
; b0:
;   return p0
; }
; function @largest_pieces(<8 x float> p0, float p1) -> <4 x float> {
; b0:
;   v0: <3 x float> = unmerge p0 at 64
;   v1: <4 x float> = merge v0, p1
;   return v1
; }
; function @high_half(i32 p0, i32 p1) -> i32 {
; b0:
;   return p1
; }
