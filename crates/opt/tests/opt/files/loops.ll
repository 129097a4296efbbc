; gfx942: rotate simplify branches unroll phis simplify move

define void @rotates_and_hoists(ptr addrspace(3) %p, i32 %n, i32 %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %square = mul i32 %a, %a
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %square)
  store volatile i32 %first, ptr addrspace(3) %p
  br label %head
done:
  ret void
}

define i32 @unrolls(i32 %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %power = phi i32 [ 1, %entry ], [ %product, %body ]
  %more = icmp slt i32 %i, 3
  br i1 %more, label %body, label %done
body:
  %product = mul i32 %power, %a
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %power
}

define float @one_accumulator(float %a, i1 %again) {
entry:
  br label %loop
loop:
  %c0 = phi float [ 0.0, %entry ], [ %d0, %loop ]
  %c1 = phi float [ 0.0, %entry ], [ %d1, %loop ]
  %c2 = phi float [ 0.0, %entry ], [ %d2, %loop ]
  %c3 = phi float [ 0.0, %entry ], [ %d3, %loop ]
  %v0 = insertelement <4 x float> poison, float %c0, i32 0
  %v1 = insertelement <4 x float> %v0, float %c1, i32 1
  %v2 = insertelement <4 x float> %v1, float %c2, i32 2
  %c = insertelement <4 x float> %v2, float %c3, i32 3
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> %c, i32 0, i32 0, i32 0)
  %d0 = extractelement <4 x float> %d, i32 0
  %d1 = extractelement <4 x float> %d, i32 1
  %d2 = extractelement <4 x float> %d, i32 2
  %d3 = extractelement <4 x float> %d, i32 3
  br i1 %again, label %loop, label %done
done:
  ret float %d2
}

; Expected:
; function @rotates_and_hoists(ptr addrspace(3) p0, i32 p1, i32 p2) {
; b0:
;   v0: i1 = icmp ugt p1, 0
;   branch v0, b3, b2
; b1:
;   v1: i32 = phi [b1: v2], [b3: 0]
;   v2: i32 = add v1, 1
;   v3: i32 = amdgcn.readfirstlane v6
;   store p0, v3 align 4 volatile
;   v5: i1 = icmp ult v2, p1
;   branch v5, b1, b4
; b2:
;   return
; b3:
;   v6: i32 = mul p2, p2
;   jump b1
; b4:
;   jump b2
; }
; function @unrolls(i32 p0) -> i32 {
; b0:
;   v0: i32 = mul p0, p0
;   v1: i32 = mul v0, p0
;   return v1
; }
; function @one_accumulator(float p0, i1 p1) -> float {
; b0:
;   jump b1
; b1:
;   v0: <4 x float> = phi [b0: <0.0, 0.0, 0.0, 0.0>], [b1: v1]
;   v1: <4 x float> = mfma.f32.16x16x4f32 p0, p0, v0, 0, 0, 0
;   v2: float = unmerge v1 at 64
;   branch p1, b1, b2
; b2:
;   return v2
; }
