; gfx942: simplify

define i64 @narrows(i8 %a) {
  %wide = zext i8 %a to i64
  %scaled = mul i64 %wide, 12
  %rest = urem i64 %scaled, 4096
  ret i64 %rest
}

; The second sum may wrap, so what the first promises must not decide its sign.
define { i1, i1 } @promises_are_not_shared(i32 %a, i32 %b) {
  %x = lshr i32 %a, 1
  %y = lshr i32 %b, 1
  %promised = add nsw i32 %x, %y
  %plain = add i32 %x, %y
  %never = icmp slt i32 %promised, 0
  %maybe = icmp slt i32 %plain, 0
  %first = insertvalue { i1, i1 } poison, i1 %never, 0
  %both = insertvalue { i1, i1 } %first, i1 %maybe, 1
  ret { i1, i1 } %both
}

; Adding +0.0 changes -0.0, and a denormal result depends on the mode.
define float @inexact_identities(float %a) {
  %kept = fadd float %a, 0.0
  %same = fmul float %kept, 1.0
  %tiny = fmul float 0x3810000000000000, 0.5
  %sum = fadd float %same, %tiny
  ret float %sum
}

; A ballot under a branch sees fewer lanes.
define i64 @ballots_stay_apart(i1 %a, i1 %b) {
entry:
  %all = call i64 @llvm.amdgcn.ballot.i64(i1 %a)
  br i1 %b, label %some, label %done
some:
  %fewer = call i64 @llvm.amdgcn.ballot.i64(i1 %a)
  br label %done
done:
  %mask = phi i64 [ %all, %entry ], [ %fewer, %some ]
  ret i64 %mask
}

; Expected:
; function @narrows(i8 p0) -> i64 {
; b0:
;   v0: i32 = zext p0
;   v1: i32 = mul v0, 12
;   v2: i64 = zext v1
;   return v2
; }
; function @promises_are_not_shared(i32 p0, i32 p1) -> i1, i1 {
; b0:
;   v0: i32 = lshr p0, 1
;   v1: i32 = lshr p1, 1
;   v2: i32 = add v0, v1
;   v3: i1 = icmp slt v2, 0
;   return false, v3
; }
; function @inexact_identities(float p0) -> float {
; b0:
;   v0: float = fadd p0, 0.0
;   v1: float = fmul 0.5, 1.1754944e-38
;   v2: float = fadd v0, v1
;   return v2
; }
; function @ballots_stay_apart(i1 p0, i1 p1) -> i64 {
; b0:
;   v0: i64 = amdgcn.ballot p0
;   branch p1, b1, b2
; b1:
;   v1: i64 = amdgcn.ballot p0
;   jump b2
; b2:
;   v2: i64 = phi [b0: v0], [b1: v1]
;   return v2
; }
