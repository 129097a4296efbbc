target triple = "amdgcn-amd-amdhsa"

@ping = internal addrspace(3) global [32 x i32] poison, align 16
@pong = internal addrspace(3) global [32 x i32] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) "amdgpu-flat-work-group-size"="32,32" {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 32
  %gid = add i32 %first, %lid
  %v1 = mul i32 %group, 96
  %v2 = add i32 %v1, %lid
  %at3 = getelementptr i32, ptr addrspace(1) %in, i32 %v2
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %at3, ptr addrspace(3) @ping, i32 4, i32 0, i32 0)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %at4 = getelementptr i32, ptr addrspace(1) %in, i32 %v2
  %at5 = getelementptr i32, ptr addrspace(1) %at4, i32 32
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %at5, ptr addrspace(3) @pong, i32 4, i32 0, i32 0)
  %v6 = sub i32 31, %lid
  %at7 = getelementptr i32, ptr addrspace(3) @ping, i32 %v6
  %v8 = load i32, ptr addrspace(3) %at7
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %at9 = getelementptr i32, ptr addrspace(1) %in, i32 %v2
  %at10 = getelementptr i32, ptr addrspace(1) %at9, i32 64
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %at10, ptr addrspace(3) @ping, i32 4, i32 0, i32 0)
  %v11 = xor i32 %lid, 5
  %at12 = getelementptr i32, ptr addrspace(3) @pong, i32 %v11
  %v13 = load i32, ptr addrspace(3) %at12
  %v14 = mul i32 %v8, 3
  %v15 = add i32 %v14, %v13
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v16 = xor i32 %lid, 16
  %at17 = getelementptr i32, ptr addrspace(3) @ping, i32 %v16
  %v18 = load i32, ptr addrspace(3) %at17
  %v19 = xor i32 %v15, %v18
  %at20 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  store i32 %v19, ptr addrspace(1) %at20, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
declare void @llvm.amdgcn.s.barrier()
