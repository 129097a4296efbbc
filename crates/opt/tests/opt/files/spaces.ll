; gfx942: infer-spaces
; A kernel's flat parameter is global. LDS keeps its own null. A pointer that may be either stays flat.

@lds = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @kernel(ptr %out, i1 %c, i64 %i) {
  %shared = addrspacecast ptr addrspace(3) @lds to ptr
  %element = getelementptr inbounds i8, ptr %shared, i64 %i
  %maybe = select i1 %c, ptr %element, ptr null
  %a = load i32, ptr %maybe
  store i32 %a, ptr %out
  %either = select i1 %c, ptr %element, ptr %out
  store i32 0, ptr %either
  ret void
}

; Expected:
; kernel @kernel(ptr p0, i1 p1, i64 p2) {
; b0:
;   v0: ptr addrspace(1) = addrspacecast p0
;   v1: i32 = trunc p2
;   v2: ptr addrspace(3) = ptradd nsw inbounds g0, v1
;   v3: ptr = addrspacecast v2
;   v4: ptr addrspace(3) = select p1, v2, 0xffffffff
;   v5: i32 = load v4 align 4
;   store v0, v5 align 4
;   v7: ptr = select p1, v3, p0
;   store v7, 0 align 4
;   return
; }
