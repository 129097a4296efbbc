; gfx942: promote-slots simplify branches updates unroll

; The sum stays in a register only where nothing else in the loop can touch it.
define void @sums(ptr addrspace(1) %sum, ptr addrspace(1) %terms, i32 %n) {
entry:
  %counter = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %counter
  br label %loop
loop:
  %i = load i32, ptr addrspace(5) %counter
  %element = getelementptr i32, ptr addrspace(1) %terms, i32 %i
  %term = load i32, ptr addrspace(1) %element
  store i32 %term, ptr addrspace(1) %sum
  %old = load i32, ptr addrspace(3) null
  %new = add i32 %old, %term
  store i32 %new, ptr addrspace(3) null
  %next = add i32 %i, 1
  store i32 %next, ptr addrspace(5) %counter
  %more = icmp slt i32 %next, %n
  br i1 %more, label %second, label %done
second:
  %nonzero = icmp ne i32 %term, 0
  br i1 %nonzero, label %loop, label %done
done:
  ret void
}

define i32 @halves(i32 %a) {
entry:
  br label %loop
loop:
  %distance = phi i32 [ 4, %entry ], [ %half, %loop ]
  %bits = phi i32 [ %a, %entry ], [ %mixed, %loop ]
  %moved = lshr i32 %bits, %distance
  %mixed = xor i32 %bits, %moved
  %half = ashr i32 %distance, 1
  %more = icmp sgt i32 %half, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}

; Expected:
; function @sums(ptr addrspace(1) p0, ptr addrspace(1) p1, i32 p2) {
;   slot0: size 0, align 4
;   slot1: size 0, align 4
; b0:
;   v0: i32 = load 0x0 align 4
;   jump b1
; b1:
;   v1: i32 = phi [b0: 0], [b1: v9]
;   v2: i32 = phi [b0: v0], [b1: v8]
;   v3: i64 = sext v1
;   v4: i64 = shl v3, 2
;   v5: ptr addrspace(1) = ptradd p1, v4
;   v6: i32 = load v5 align 4
;   store p0, v6 align 4
;   v8: i32 = add v2, v6
;   v9: i32 = add v1, 1
;   v10: i1 = icmp slt v9, p2
;   v11: i1 = icmp ne v6, 0
;   v12: i1 = and v10, v11
;   branch v12, b1, b2
; b2:
;   store 0x0, v8 align 4
;   return
; }
; function @halves(i32 p0) -> i32 {
; b0:
;   v0: i32 = lshr p0, 4
;   v1: i32 = xor p0, v0
;   v2: i32 = lshr v1, 2
;   v3: i32 = xor v1, v2
;   v4: i32 = lshr v3, 1
;   v5: i32 = xor v3, v4
;   return v5
; }
