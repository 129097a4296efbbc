; gfx942: branches

define i32 @nested_triangles(i1 %a, i1 %b, i32 %x) {
entry:
  br i1 %a, label %outer, label %done
outer:
  br i1 %b, label %inner, label %middle
inner:
  %y = add i32 %x, 1
  br label %middle
middle:
  %z = phi i32 [ %y, %inner ], [ 0, %outer ]
  br label %done
done:
  %result = phi i32 [ %z, %middle ], [ %x, %entry ]
  ret i32 %result
}

define i32 @a_load_may_fault(i1 %a, ptr %p) {
entry:
  br i1 %a, label %yes, label %no
yes:
  %loaded = load i32, ptr %p
  br label %done
no:
  br label %done
done:
  %result = phi i32 [ %loaded, %yes ], [ 0, %no ]
  ret i32 %result
}

; Expected:
; function @nested_triangles(i1 p0, i1 p1, i32 p2) -> i32 {
; b0:
;   v0: i32 = add p2, 1
;   v1: i32 = select p1, v0, 0
;   v2: i32 = select p0, v1, p2
;   return v2
; }
; function @a_load_may_fault(i1 p0, ptr p1) -> i32 {
; b0:
;   branch p0, b1, b2
; b1:
;   v0: i32 = load p1 align 4
;   jump b2
; b2:
;   v1: i32 = phi [b1: v0], [b0: 0]
;   return v1
; }
