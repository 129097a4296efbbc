target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 40
  %gid = add i32 %first, %lid
  %from = mul i32 %gid, 3
  %to = mul i32 %gid, 163
  %byte = trunc i32 %gid to i8
  %length = urem i32 %gid, 38
  %fill = urem i32 %gid, 19
  %source = getelementptr i8, ptr addrspace(1) %in, i32 %from
  %row = getelementptr i8, ptr addrspace(1) %out, i32 %to
  %at4 = getelementptr i8, ptr addrspace(1) %row, i32 4
  %at12 = getelementptr i8, ptr addrspace(1) %row, i32 12
  %at36 = getelementptr i8, ptr addrspace(1) %row, i32 36
  %at84 = getelementptr i8, ptr addrspace(1) %row, i32 84
  %at98 = getelementptr i8, ptr addrspace(1) %row, i32 98
  %at138 = getelementptr i8, ptr addrspace(1) %row, i32 138
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) align 1 %row, ptr addrspace(1) align 1 %source, i32 3, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 1 %at4, i8 %byte, i32 7, i1 false)
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) align 1 %at12, ptr addrspace(1) align 1 %source, i32 23, i1 false)
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) align 1 %at36, ptr addrspace(1) align 16 %in, i32 47, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 1 %at84, i8 0, i32 13, i1 false)
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) align 1 %at98, ptr addrspace(1) align 1 %source, i32 %length, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 1 %at138, i8 %byte, i32 %fill, i1 false)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare void @llvm.memcpy.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)
declare void @llvm.memset.p1.i32(ptr addrspace(1), i8, i32, i1)
