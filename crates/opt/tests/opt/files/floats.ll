; gfx942: simplify

; Only the first is a maximum: the second must keep -0.0, and the third may see a signalling NaN.
define [3 x float] @rectifiers(float %a, float %b) {
  %sum = fadd float %a, %b
  %above = fcmp ogt float %sum, 0.0
  %first = select i1 %above, float %sum, float 0.0
  %not_below = fcmp oge float %sum, 0.0
  %second = select i1 %not_below, float %sum, float 0.0
  %raw = fcmp ogt float %a, 0.0
  %third = select i1 %raw, float %a, float 0.0
  %one = insertvalue [3 x float] poison, float %first, 0
  %two = insertvalue [3 x float] %one, float %second, 1
  %all = insertvalue [3 x float] %two, float %third, 2
  ret [3 x float] %all
}

define float @idle_lanes(<2 x float> %a, <2 x float> %b) {
  %high = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %pair = fadd <2 x float> %a, %high
  %more = fadd <2 x float> %b, %pair
  %sum = extractelement <2 x float> %more, i32 0
  ret float %sum
}

; Only the first is `v_fract`: the second must give a number for an infinity.
define [2 x float] @fractions(float %a) {
  %whole = call float @llvm.floor.f32(float %a)
  %rest = fsub float %a, %whole
  %limited = call float @llvm.minnum.f32(float %rest, float 0x3FEFFFFFE0000000)
  %is_nan = fcmp uno float %a, 0.0
  %second = select i1 %is_nan, float %a, float %limited
  %size = call float @llvm.fabs.f32(float %a)
  %is_infinite = fcmp oeq float %size, 0x7FF0000000000000
  %doubled = fmul float %second, 2.0
  %first = select i1 %is_infinite, float 0.0, float %doubled
  %one = insertvalue [2 x float] poison, float %first, 0
  %all = insertvalue [2 x float] %one, float %second, 1
  ret [2 x float] %all
}

; Expected:
; function @rectifiers(float p0, float p1) -> float, float, float {
; b0:
;   v0: float = fadd p0, p1
;   v1: float = fmaxnum v0, 0.0
;   v2: i1 = fcmp oge v0, 0.0
;   v3: float = select v2, v0, 0.0
;   v4: i1 = fcmp ogt p0, 0.0
;   v5: float = select v4, p0, 0.0
;   return v1, v3, v5
; }
; function @idle_lanes(<2 x float> p0, <2 x float> p1) -> float {
; b0:
;   v0: float = unmerge p0 at 32
;   v1: float = unmerge p0 at 0
;   v2: float = fadd v1, v0
;   v3: float = unmerge p1 at 0
;   v4: float = fadd v3, v2
;   return v4
; }
; function @fractions(float p0) -> float, float {
; b0:
;   v0: float = ffloor p0
;   v1: float = fsub p0, v0
;   v2: float = fminnum v1, 0.99999994
;   v3: i1 = fcmp uno p0, 0.0
;   v4: float = select v3, p0, v2
;   v5: float = fabs p0
;   v6: i1 = fcmp oeq v5, inf
;   v7: float = amdgcn.fract p0
;   v8: float = fmul v7, 2.0
;   v9: float = select v6, 0.0, v8
;   return v9, v4
; }
