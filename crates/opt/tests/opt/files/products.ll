; gfx942: simplify legalize clean-up

define i32 @one_multiplication(i32 %a) {
  %low = mul i32 %a, -845247145
  %wide = zext i32 %a to i64
  %product = mul i64 %wide, 3449720151
  %lowered = lshr i64 %product, 32
  %high = trunc i64 %lowered to i32
  %both = xor i32 %low, %high
  ret i32 %both
}

; Expected:
; function @one_multiplication(i32 p0) -> i32 {
; b0:
;   v0: i64 = zext p0
;   v1: i64 = mul v0, 3449720151
;   v2: i32 = trunc v1
;   v3: i32 = unmerge v1 at 32
;   v4: i32 = xor v2, v3
;   return v4
; }
