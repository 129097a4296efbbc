; gfx942: promote-slots promote-arrays simplify

define float @mixed_types(<2 x i32> %v, i16 %h) {
  %slot = alloca [3 x i32], align 8, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %slot, i8 1, i32 12, i1 false)
  store <2 x i32> %v, ptr addrspace(5) %slot
  %six = getelementptr i8, ptr addrspace(5) %slot, i32 6
  %across = load float, ptr addrspace(5) %six, align 2
  ret float %across
}

define i32 @indexed(<4 x i32> %v, i32 %i) {
  %slot = alloca [4 x i32], align 16, addrspace(5)
  store <4 x i32> %v, ptr addrspace(5) %slot
  %element = getelementptr inbounds i32, ptr addrspace(5) %slot, i32 %i
  %a = load i32, ptr addrspace(5) %element
  ret i32 %a
}

define i32 @volatile_stays(i32 %a) {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %a, ptr addrspace(5) %slot
  %b = load i32, ptr addrspace(5) %slot
  ret i32 %b
}

; Expected:
; function @mixed_types(<2 x i32> p0, i16 p1) -> float {
;   slot0: size 0, align 8
; b0:
;   v0: i16 = unmerge p0 at 48
;   v1: float = merge v0, 1, 1
;   return v1
; }
; function @indexed(<4 x i32> p0, i32 p1) -> i32 {
;   slot0: size 0, align 16
; b0:
;   v0: i32 = extractelement p0, p1
;   return v0
; }
; function @volatile_stays(i32 p0) -> i32 {
;   slot0: size 4, align 4
; b0:
;   store slot0, p0 align 4 volatile
;   v1: i32 = load slot0 align 4
;   return v1
; }
