; gfx942: unchanged

define amdgpu_kernel void @objects(ptr addrspace(1) noalias %apart, ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %before = load i32, ptr addrspace(1) %in
  store i32 %before, ptr addrspace(1) %out
  %after = load i32, ptr addrspace(1) %in
  %never_written = load i32, ptr addrspace(1) %apart
  %sum = add i32 %after, %never_written
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; Another workgroup may have run the other branch.
define amdgpu_kernel void @handover(ptr addrspace(1) noalias %data, ptr addrspace(1) noalias %flag, i1 %writes) {
  br i1 %writes, label %writer, label %reader
writer:
  store i32 1, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
reader:
  %ready = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %handed = load i32, ptr addrspace(1) %data
  store i32 %handed, ptr addrspace(1) %flag
  ret void
}

; Expected:
; kernel @objects(ptr addrspace(1) p0 noalias, ptr addrspace(1) p1, ptr addrspace(1) p2) {
; b0:
;   v0: i32 = load p1 align 4 unclobbered
;   store p2, v0 align 4
;   v2: i32 = load p1 align 4
;   v3: i32 = load p0 align 4 invariant unclobbered
;   v4: i32 = add v2, v3
;   store p2, v4 align 4
;   return
; }
; kernel @handover(ptr addrspace(1) p0 noalias, ptr addrspace(1) p1 noalias, i1 p2) {
; b0:
;   branch p2, b1, b2
; b1:
;   store p0, 1 align 4
;   store p1, 1 align 4 agent release
;   return
; b2:
;   v2: i32 = load p1 align 4 agent acquire
;   v3: i32 = load p0 align 4
;   store p1, v3 align 4
;   return
; }
