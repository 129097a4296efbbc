target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %some, ptr addrspace(1) noalias %all, i32 %trips) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 96
  %gid = add i32 %first, %lid
  %in.at = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %gid
  %start = load <4 x i32>, ptr addrspace(1) %in.at
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %trip.next, %join ]
  %slot = phi i32 [ %gid, %entry ], [ %slot.next, %join ]
  %data = phi <4 x i32> [ %start, %entry ], [ %data.next, %join ]
  %word = extractelement <4 x i32> %data, i32 2
  %wanted = icmp slt i32 %word, 0
  br i1 %wanted, label %write, label %join
write:
  %some.at = getelementptr <4 x i32>, ptr addrspace(1) %some, i32 %slot
  store <4 x i32> %data, ptr addrspace(1) %some.at
  br label %join
join:
  %data.next = add <4 x i32> %data, <i32 17, i32 -3, i32 1640531527, i32 64>
  %slot.next = add i32 %slot, 192
  %trip.next = add i32 %trip, 1
  %more = icmp ult i32 %trip.next, %trips
  br i1 %more, label %loop, label %done
done:
  %all.at = getelementptr <4 x i32>, ptr addrspace(1) %all, i32 %gid
  store <4 x i32> %data.next, ptr addrspace(1) %all.at
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
