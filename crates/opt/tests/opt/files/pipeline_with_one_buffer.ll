; gfx942: simplify
; The buffer's number and address never change, the last select repeats its branch, and the xors cancel.
@lds = external addrspace(3) global [0 x i8]

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = phi ptr addrspace(3) [@lds, %entry], [%next_at, %loop]
  %buffer = phi i32 [0, %entry], [%next_buffer, %loop]
  %x = load volatile i32, ptr addrspace(3) %at
  %later = add i32 %buffer, 1
  %fits = icmp slt i32 %later, 1
  %next_buffer = select i1 %fits, i32 %later, i32 0
  %next_at = getelementptr [64 x i32], ptr addrspace(3) @lds, i32 %next_buffer
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %last, label %loop
last:
  br i1 %c, label %work, label %end
work:
  %y = load volatile i32, ptr addrspace(3) %next_at
  br label %end
end:
  %z = phi i32 [%y, %work], [0, %last]
  %chosen = select i1 %c, i32 %z, i32 %x
  %mixed = xor i32 %chosen, %n
  %same = xor i32 %n, %mixed
  store i32 %same, ptr addrspace(1) %p
  ret void
}
; Expected:
; kernel @k(ptr addrspace(1) p0, i32 p1, i1 p2) {
; b0:
;   jump b1
; b1:
;   v0: i32 = phi [b0: 0], [b1: v2]
;   v1: i32 = load g0 align 4 volatile
;   v2: i32 = add v0, 1
;   v3: i1 = icmp eq v2, p1
;   branch v3, b2, b1
; b2:
;   branch p2, b3, b4
; b3:
;   v4: i32 = load g0 align 4 volatile
;   jump b4
; b4:
;   v5: i32 = phi [b3: v4], [b2: v1]
;   store p0, v5 align 4
;   return
; }
