; gfx942: inline branches simplify
; Results pass through two levels, and a function's address becomes a direct call.

define internal { i32, i32 } @both(i32 %a) {
  %square = mul i32 %a, %a
  %first = insertvalue { i32, i32 } poison, i32 %a, 0
  %pair = insertvalue { i32, i32 } %first, i32 %square, 1
  ret { i32, i32 } %pair
}

define internal { i32, i32 } @apply(ptr %f, i32 %a) {
  %pair = call { i32, i32 } %f(i32 %a)
  ret { i32, i32 } %pair
}

define i32 @outer(i32 %a) {
  %pair = call { i32, i32 } @apply(ptr @both, i32 %a)
  %first = extractvalue { i32, i32 } %pair, 0
  %second = extractvalue { i32, i32 } %pair, 1
  %difference = sub i32 %first, %second
  ret i32 %difference
}

; Expected:
; function @outer(i32 p0) -> i32 {
; b0:
;   v0: i32 = mul p0, p0
;   v1: i32 = sub p0, v0
;   return v1
; }
