target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) %far, ptr addrspace(1) %keys, ptr addrspace(1) %out) {
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %key.at = getelementptr i32, ptr addrspace(1) %keys, i32 %gid
  %key = load i32, ptr addrspace(1) %key.at
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %lid
  %seed = mul i32 %gid, 40503
  store i32 %seed, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %row = getelementptr i32, ptr addrspace(1) %far, i32 %first
  %row.flat = addrspacecast ptr addrspace(1) %row to ptr
  %tile.flat = addrspacecast ptr addrspace(3) @tile to ptr
  %near = icmp ult i32 %key, 64
  %base = select i1 %near, ptr %tile.flat, ptr %row.flat
  %j32 = and i32 %key, 63
  %j = zext i32 %j32 to i64
  %index = sub i64 63, %j
  %a.at = getelementptr inbounds i32, ptr %base, i64 %index
  %a = load i32, ptr %a.at
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ; The first step leaves the object and the second comes back into it.
  %lid64 = zext i32 %lid to i64
  %minus = sub i64 0, %lid64
  %outside = getelementptr i32, ptr %base, i64 %minus
  %b.at = getelementptr i32, ptr %outside, i64 63
  %b = load i32, ptr %b.at
  %sum = add i32 %a, %b
  store i32 %sum, ptr %b.at
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %c = load i32, ptr addrspace(3) %own
  %out0 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %out1 = getelementptr i32, ptr addrspace(1) %out0, i32 128
  %out2 = getelementptr i32, ptr addrspace(1) %out0, i32 256
  store i32 %a, ptr addrspace(1) %out0
  store i32 %b, ptr addrspace(1) %out1
  store i32 %c, ptr addrspace(1) %out2
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare void @llvm.amdgcn.s.barrier()
