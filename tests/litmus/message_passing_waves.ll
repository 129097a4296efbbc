; Message passing between two waves of a workgroup. Grid 1, block 68.
define amdgpu_kernel void @k(ptr addrspace(1) %memory) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = and i32 %item, 3
  %data = getelementptr i32, ptr addrspace(1) %memory, i32 %lane
  %flag = getelementptr i8, ptr addrspace(1) %data, i32 256
  %seen = getelementptr i8, ptr addrspace(1) %data, i32 512
  %writes = icmp ult i32 %item, 4
  %reads = icmp uge i32 %item, 64
  %acts = or i1 %writes, %reads
  br i1 %acts, label %act, label %idle
idle:
  ret void
act:
  br i1 %writes, label %write, label %wait
write:
  store i32 1, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %flag syncscope("workgroup") release, align 4
  ret void
wait:
  %ready = load atomic i32, ptr addrspace(1) %flag syncscope("workgroup") acquire, align 4
  %again = icmp eq i32 %ready, 0
  br i1 %again, label %wait, label %read
read:
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %seen
  ret void
}
