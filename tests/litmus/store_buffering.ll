; Store buffering: of two workgroups that each set a flag and read the other, one at least sees it. Grid 2, block 4.
define amdgpu_kernel void @k(ptr addrspace(1) %memory) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = and i32 %item, 3
  %data = getelementptr i32, ptr addrspace(1) %memory, i32 %lane
  %flag = getelementptr i8, ptr addrspace(1) %data, i32 256
  %seen = getelementptr i8, ptr addrspace(1) %data, i32 512
  %first = icmp eq i32 %group, 0
  %own = select i1 %first, ptr addrspace(1) %data, ptr addrspace(1) %flag
  %other = select i1 %first, ptr addrspace(1) %flag, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %own syncscope("agent") seq_cst, align 4
  %value = load atomic i32, ptr addrspace(1) %other syncscope("agent") seq_cst, align 4
  %old = atomicrmw or ptr addrspace(1) %seen, i32 %value syncscope("agent") monotonic, align 4, !amdgpu.no.remote.memory !0
  ret void
}

!0 = !{}
