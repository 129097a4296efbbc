; Three parties: a wave releases data to its workgroup, another wave passes it on to the device, and a second
; workgroup must see it. Grid 2, block 68.
define amdgpu_kernel void @k(ptr addrspace(1) %memory) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = and i32 %item, 3
  %data = getelementptr i32, ptr addrspace(1) %memory, i32 %lane
  %flag = getelementptr i8, ptr addrspace(1) %data, i32 256
  %seen = getelementptr i8, ptr addrspace(1) %data, i32 512
  %relay = getelementptr i8, ptr addrspace(1) %data, i32 768
  %low = icmp ult i32 %item, 4
  %high = icmp uge i32 %item, 64
  %first = icmp eq i32 %group, 0
  br i1 %first, label %near, label %far
near:
  br i1 %low, label %write, label %second
write:
  store i32 1, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %relay syncscope("workgroup") release, align 4
  br label %idle
second:
  br i1 %high, label %listen, label %idle
listen:
  %heard = load atomic i32, ptr addrspace(1) %relay syncscope("workgroup") acquire, align 4
  %silent = icmp eq i32 %heard, 0
  br i1 %silent, label %listen, label %pass
pass:
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  br label %idle
far:
  br i1 %low, label %wait, label %idle
wait:
  %ready = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %again = icmp eq i32 %ready, 0
  br i1 %again, label %wait, label %read
read:
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %seen
  br label %idle
idle:
  ret void
}
