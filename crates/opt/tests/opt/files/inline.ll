; gfx942: inline promote-slots branches simplify
; The callee's copy of a byval argument is its own. Recursion and `noinline` stay, and what nothing uses goes.

@unused = internal addrspace(1) global i32 0
@used = internal addrspace(1) global i32 0

define internal i32 @exchange(ptr addrspace(5) byval(i32) align 4 %copy, i32 %new) {
  %old = load i32, ptr addrspace(5) %copy
  store i32 %new, ptr addrspace(5) %copy
  ret i32 %old
}

define internal void @forever() {
  call void @forever()
  ret void
}

define internal void @apart() noinline {
  ret void
}

define amdgpu_kernel void @kernel(i32 %a) {
  %slot = alloca i32, addrspace(5)
  store i32 %a, ptr addrspace(5) %slot
  %first = call i32 @exchange(ptr addrspace(5) byval(i32) align 4 %slot, i32 1)
  %second = call i32 @exchange(ptr addrspace(5) byval(i32) align 4 %slot, i32 2)
  %product = mul i32 %first, %second
  store i32 %product, ptr addrspace(1) @used
  call void @forever()
  call void @apart()
  ret void
}

; Expected:
; function internal @forever() {
; b0:
;   call f0
;   return
; }
; function internal @apart() noinline {
; b0:
;   return
; }
; kernel @kernel(i32 p0) {
;   slot0: size 0, align 4
;   slot1: size 0, align 4
;   slot2: size 0, align 4
; b0:
;   v0: i32 = mul p0, p0
;   store g0, v0 align 4
;   call f0
;   call f1
;   return
; }
