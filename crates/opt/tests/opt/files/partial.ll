; gfx942: promote-slots rotate simplify branches unroll vectorize

define float @sum(ptr addrspace(1) %p) {
entry:
  %total = alloca float, addrspace(5)
  store float 0.0, ptr addrspace(5) %total
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 1028
  %old = load float, ptr addrspace(5) %total
  br i1 %more, label %body, label %done
body:
  %element = getelementptr float, ptr addrspace(1) %p, i32 %i
  %term = load float, ptr addrspace(1) %element
  %new = fadd float %old, %term
  store float %new, ptr addrspace(5) %total
  %next = add i32 %i, 1
  br label %head
done:
  ret float %old
}

; Expected:
; function @sum(ptr addrspace(1) p0) -> float {
;   slot0: size 0, align 4
; b0:
;   jump b1
; b1:
;   v0: i32 = phi [b0: 0], [b1: v14]
;   v1: float = phi [b0: 0.0], [b1: v13]
;   v2: i32 = shl v0, 2
;   v3: i64 = zext v2
;   v4: ptr addrspace(1) = ptradd p0, v3
;   v5: <4 x float> = load v4 align 4
;   v6: float = unmerge v5 at 0
;   v7: float = unmerge v5 at 32
;   v8: float = unmerge v5 at 64
;   v9: float = unmerge v5 at 96
;   v10: float = fadd v1, v6
;   v11: float = fadd v10, v7
;   v12: float = fadd v11, v8
;   v13: float = fadd v12, v9
;   v14: i32 = add v0, 4
;   v15: i1 = icmp ult v14, 1028
;   branch v15, b1, b2
; b2:
;   return v13
; }
