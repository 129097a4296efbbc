; gfx1100: simplify vectorize

define amdgpu_kernel void @scalar_base(ptr addrspace(1) %p, i32 %row) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = shl nsw i32 %id, 1
  %i = add nsw i32 %row, %lane
  %j = add nsw i32 %i, 1
  %far = add nsw i32 %i, 5000
  %first = getelementptr float, ptr addrspace(1) %p, i32 %i
  %second = getelementptr float, ptr addrspace(1) %p, i32 %j
  %third = getelementptr float, ptr addrspace(1) %p, i32 %far
  %b = load float, ptr addrspace(1) %second
  %a = load float, ptr addrspace(1) %first
  %sum = fadd float %a, %b
  store float %sum, ptr addrspace(1) %third
  ret void
}

; The sum may wrap in 32 bits, so its constant stays inside the extension.
define void @may_wrap(ptr addrspace(1) %p, i32 %i) {
  %j = add i32 %i, 1
  %element = getelementptr i8, ptr addrspace(1) %p, i32 %j
  store i8 0, ptr addrspace(1) %element
  ret void
}

define void @swizzled(ptr addrspace(3) %p, i32 %a) {
  %low = and i32 %a, 60
  %flipped = xor i32 %low, 1040
  %element = getelementptr i8, ptr addrspace(3) %p, i32 %flipped
  store i32 0, ptr addrspace(3) %element
  ret void
}

define void @load_between_stores(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %p
  %may_be_one = load i32, ptr addrspace(1) %q
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 %may_be_one, ptr addrspace(1) %next
  ret void
}

; Expected:
; kernel @scalar_base(ptr addrspace(1) p0, i32 p1) {
; b0:
;   v0: i32 = amdgcn.workitem.id.x
;   v1: i64 = sext p1
;   v2: i64 = shl v1, 2
;   v3: ptr addrspace(1) = ptradd p0, v2
;   v4: i32 = shl v0, 3
;   v5: i64 = zext v4
;   v6: ptr addrspace(1) = ptradd v3, v5
;   v7: <2 x float> = load v6 align 4
;   v8: float = unmerge v7 at 0
;   v9: float = unmerge v7 at 32
;   v10: float = fadd v8, v9
;   v11: ptr addrspace(1) = ptradd v3, 16384
;   v12: ptr addrspace(1) = ptradd v11, v5
;   v13: ptr addrspace(1) = ptradd v12, 3616
;   store v13, v10 align 4
;   return
; }
; function @may_wrap(ptr addrspace(1) p0, i32 p1) {
; b0:
;   v0: i32 = add p1, 1
;   v1: i64 = sext v0
;   v2: ptr addrspace(1) = ptradd p0, v1
;   store v2, 0 align 1
;   return
; }
; function @swizzled(ptr addrspace(3) p0, i32 p1) {
; b0:
;   v0: i32 = and p1, 60
;   v1: i32 = xor v0, 16
;   v2: ptr addrspace(3) = ptradd p0, v1
;   v3: ptr addrspace(3) = ptradd v2, 1024
;   store v3, 0 align 4
;   return
; }
; function @load_between_stores(ptr addrspace(1) p0, ptr addrspace(1) p1) {
; b0:
;   store p0, 1 align 4
;   v1: i32 = load p1 align 4
;   v2: ptr addrspace(1) = ptradd p0, 4
;   store v2, v1 align 4
;   return
; }
