target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %a64, ptr addrspace(1) %b64, ptr addrspace(1) %out64, ptr addrspace(1) %a128, ptr addrspace(1) %b128, ptr addrspace(1) %out128) {
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %a.i64.at = getelementptr i64, ptr addrspace(1) %a64, i32 %gid
  %b.i64.at = getelementptr i64, ptr addrspace(1) %b64, i32 %gid
  %a.i64 = load i64, ptr addrspace(1) %a.i64.at
  %b.i64 = load i64, ptr addrspace(1) %b.i64.at
  %udiv.i64 = udiv i64 %a.i64, %b.i64
  %udiv.i64.at = getelementptr [4 x i64], ptr addrspace(1) %out64, i32 %gid, i32 0
  store i64 %udiv.i64, ptr addrspace(1) %udiv.i64.at
  %urem.i64 = urem i64 %a.i64, %b.i64
  %urem.i64.at = getelementptr [4 x i64], ptr addrspace(1) %out64, i32 %gid, i32 1
  store i64 %urem.i64, ptr addrspace(1) %urem.i64.at
  %sdiv.i64 = sdiv i64 %a.i64, %b.i64
  %sdiv.i64.at = getelementptr [4 x i64], ptr addrspace(1) %out64, i32 %gid, i32 2
  store i64 %sdiv.i64, ptr addrspace(1) %sdiv.i64.at
  %srem.i64 = srem i64 %a.i64, %b.i64
  %srem.i64.at = getelementptr [4 x i64], ptr addrspace(1) %out64, i32 %gid, i32 3
  store i64 %srem.i64, ptr addrspace(1) %srem.i64.at
  %a.i128.at = getelementptr i128, ptr addrspace(1) %a128, i32 %gid
  %b.i128.at = getelementptr i128, ptr addrspace(1) %b128, i32 %gid
  %a.i128 = load i128, ptr addrspace(1) %a.i128.at
  %b.i128 = load i128, ptr addrspace(1) %b.i128.at
  %udiv.i128 = udiv i128 %a.i128, %b.i128
  %udiv.i128.at = getelementptr [4 x i128], ptr addrspace(1) %out128, i32 %gid, i32 0
  store i128 %udiv.i128, ptr addrspace(1) %udiv.i128.at
  %urem.i128 = urem i128 %a.i128, %b.i128
  %urem.i128.at = getelementptr [4 x i128], ptr addrspace(1) %out128, i32 %gid, i32 1
  store i128 %urem.i128, ptr addrspace(1) %urem.i128.at
  %sdiv.i128 = sdiv i128 %a.i128, %b.i128
  %sdiv.i128.at = getelementptr [4 x i128], ptr addrspace(1) %out128, i32 %gid, i32 2
  store i128 %sdiv.i128, ptr addrspace(1) %sdiv.i128.at
  %srem.i128 = srem i128 %a.i128, %b.i128
  %srem.i128.at = getelementptr [4 x i128], ptr addrspace(1) %out128, i32 %gid, i32 3
  store i128 %srem.i128, ptr addrspace(1) %srem.i128.at
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
