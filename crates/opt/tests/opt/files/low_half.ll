; gfx942: simplify

define i32 @int_index(ptr addrspace(1) %p, i64 %first, i32 %id) {
  %wide = zext i32 %id to i64
  %sum = add i64 %first, %wide
  %int = trunc i64 %sum to i32
  %raised = shl i64 %sum, 32
  %offset = ashr exact i64 %raised, 30
  %element = getelementptr i8, ptr addrspace(1) %p, i64 %offset
  store i32 0, ptr addrspace(1) %element
  ret i32 %int
}

; Expected:
; function @int_index(ptr addrspace(1) p0, i64 p1, i32 p2) -> i32 {
; b0:
;   v0: i32 = trunc p1
;   v1: i32 = add v0, p2
;   v2: i64 = sext v1
;   v3: i64 = shl v2, 2
;   v4: ptr addrspace(1) = ptradd p0, v3
;   store v4, 0 align 4
;   return v1
; }
