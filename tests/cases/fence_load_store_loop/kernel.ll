target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %cells, i32 %trips) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %start = getelementptr i32, ptr addrspace(1) %cells, i32 %gid
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %trip.next, %loop ]
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %older = phi i32 [ 1, %entry ], [ %value, %loop ]
  fence syncscope("agent") acq_rel
  %value = load atomic i32, ptr addrspace(1) %at syncscope("agent") monotonic, align 4
  %tripled = mul i32 %value, 3
  %new = xor i32 %tripled, %older
  %next = getelementptr i32, ptr addrspace(1) %at, i32 128
  store atomic i32 %new, ptr addrspace(1) %next syncscope("agent") monotonic, align 4
  %trip.next = add i32 %trip, 1
  %more = icmp ult i32 %trip.next, %trips
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
