; gfx942: simplify legalize clean-up move

define void @steps(ptr addrspace(1) %p, i32 %first, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %index = add nsw i32 %i, %n
  %element = getelementptr i32, ptr addrspace(1) %p, i32 %index
  store i32 0, ptr addrspace(1) %element
  %next = add nsw i32 %i, -2
  %more = icmp sgt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @counter_may_wrap(ptr addrspace(1) %p, i32 %first, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 0, ptr addrspace(1) %element
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Expected:
; function @steps(ptr addrspace(1) p0, i32 p1, i32 p2) {
; b0:
;   v0: i64 = sext p2
;   v1: i64 = shl v0, 2
;   v2: ptr addrspace(1) = ptradd p0, v1
;   v3: i64 = sext p1
;   v4: i64 = shl v3, 2
;   v5: ptr addrspace(1) = ptradd v2, v4
;   jump b1
; b1:
;   v6: i32 = phi [b0: p1], [b1: v9]
;   v7: ptr addrspace(1) = phi [b0: v5], [b1: v11]
;   store v7, 0 align 4
;   v9: i32 = add nsw v6, -2
;   v10: i1 = icmp sgt v9, p2
;   v11: ptr addrspace(1) = ptradd v7, -8
;   branch v10, b1, b2
; b2:
;   return
; }
; function @counter_may_wrap(ptr addrspace(1) p0, i32 p1, i32 p2) {
; b0:
;   jump b1
; b1:
;   v0: i32 = phi [b0: p1], [b1: v5]
;   v1: i64 = sext v0
;   v2: i64 = shl v1, 2
;   v3: ptr addrspace(1) = ptradd p0, v2
;   store v3, 0 align 4
;   v5: i32 = add v0, 1
;   v6: i1 = icmp ne v5, p2
;   branch v6, b1, b2
; b2:
;   return
; }
