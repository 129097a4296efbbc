target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias readonly %steps, ptr addrspace(1) noalias readonly %limit, ptr addrspace(1) noalias %out) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 80
  %gid = add i32 %first, %lid
  %limit.at = getelementptr i32, ptr addrspace(1) %limit, i32 %gid
  %mine = load i32, ptr addrspace(1) %limit.at
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %trip.next, %loop ]
  %sum = phi i32 [ %group, %entry ], [ %sum.next, %loop ]
  %at = phi ptr addrspace(1) [ %steps, %entry ], [ %at.next, %loop ]
  %step = load i32, ptr addrspace(1) %at
  %at.next = getelementptr i32, ptr addrspace(1) %at, i32 1
  %sum.next = add i32 %sum, %step
  %trip.next = add i32 %trip, 1
  %large = icmp ugt i32 %step, 25
  %more = icmp ult i32 %sum.next, %mine
  br i1 %more, label %loop, label %after
after:
  %following = load i32, ptr addrspace(1) %at.next
  %scaled = mul i32 %sum.next, 1001
  br i1 %large, label %then, label %join
then:
  %quotient = udiv i32 %scaled, %step
  br label %join
join:
  %picked = phi i32 [ %quotient, %then ], [ -7, %after ]
  %v0 = insertelement <4 x i32> poison, i32 %trip, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %scaled, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %following, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %picked, i32 3
  %out.at = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %gid
  store <4 x i32> %v3, ptr addrspace(1) %out.at
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
