; gfx942: simplify

@a = external addrspace(3) global [0 x i32]
@b = external addrspace(3) global [0 x i32]

define amdgpu_kernel void @forwards(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, <2 x i32> %v) {
  store <2 x i32> %v, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %q
  %second = getelementptr i32, ptr addrspace(1) %p, i32 1
  %known = load i32, ptr addrspace(1) %second
  store i32 %known, ptr addrspace(3) @a
  call void @llvm.amdgcn.s.barrier()
  %after_barrier = load i32, ptr addrspace(3) @a
  store i32 %after_barrier, ptr addrspace(3) @b
  %same_dynamic_lds = load i32, ptr addrspace(3) @a
  store i32 %same_dynamic_lds, ptr addrspace(1) %q
  ret void
}

; Expected:
; kernel @forwards(ptr addrspace(1) p0 noalias, ptr addrspace(1) p1, <2 x i32> p2) {
; b0:
;   store p0, p2 align 8
;   store p1, 0 align 4
;   v2: i32 = unmerge p2 at 32
;   store g0, v2 align 4
;   amdgcn.s.barrier
;   v5: i32 = load g0 align 4
;   store g1, v5 align 4
;   v7: i32 = load g0 align 4
;   store p1, v7 align 4
;   return
; }
