; Message passing between workgroups: whoever sees the flag sees the data. Grid 2, block 4.
define amdgpu_kernel void @k(ptr addrspace(1) %memory) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = and i32 %item, 3
  %data = getelementptr i32, ptr addrspace(1) %memory, i32 %lane
  %flag = getelementptr i8, ptr addrspace(1) %data, i32 256
  %seen = getelementptr i8, ptr addrspace(1) %data, i32 512
  %writes = icmp eq i32 %group, 0
  br i1 %writes, label %write, label %wait
write:
  store i32 1, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
wait:
  %ready = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %again = icmp eq i32 %ready, 0
  br i1 %again, label %wait, label %read
read:
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %seen
  ret void
}
