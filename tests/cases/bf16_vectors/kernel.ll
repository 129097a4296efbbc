target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %with.nan, ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %back) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %at1 = getelementptr [8 x float], ptr addrspace(1) %in, i32 %gid
  %v2 = load <8 x float>, ptr addrspace(1) %at1, align 32
  %v3 = fptrunc <8 x float> %v2 to <8 x bfloat>
  %at4 = getelementptr [8 x bfloat], ptr addrspace(1) %out, i32 %gid
  store <8 x bfloat> %v3, ptr addrspace(1) %at4, align 16
  %at5 = getelementptr [4 x float], ptr addrspace(1) %in, i32 %gid
  %v6 = load <4 x float>, ptr addrspace(1) %at5, align 16
  %v7 = fptrunc <4 x float> %v6 to <4 x bfloat>
  %at8 = getelementptr [4 x bfloat], ptr addrspace(1) %out, i32 %gid
  %at9 = getelementptr bfloat, ptr addrspace(1) %at8, i32 512
  store <4 x bfloat> %v7, ptr addrspace(1) %at9, align 8
  %at10 = getelementptr [2 x float], ptr addrspace(1) %in, i32 %gid
  %v11 = load <2 x float>, ptr addrspace(1) %at10, align 8
  %v12 = fptrunc <2 x float> %v11 to <2 x bfloat>
  %at13 = getelementptr [2 x bfloat], ptr addrspace(1) %out, i32 %gid
  %at14 = getelementptr bfloat, ptr addrspace(1) %at13, i32 768
  store <2 x bfloat> %v12, ptr addrspace(1) %at14, align 4
  %at15 = getelementptr [3 x float], ptr addrspace(1) %in, i32 %gid
  %v16 = load <3 x float>, ptr addrspace(1) %at15, align 4
  %v17 = fptrunc <3 x float> %v16 to <3 x bfloat>
  %at18 = getelementptr [3 x bfloat], ptr addrspace(1) %out, i32 %gid
  %at19 = getelementptr bfloat, ptr addrspace(1) %at18, i32 896
  store <3 x bfloat> %v17, ptr addrspace(1) %at19, align 2
  %at20 = getelementptr float, ptr addrspace(1) %in, i32 %gid
  %v21 = load float, ptr addrspace(1) %at20, align 4
  %v22 = fptrunc float %v21 to bfloat
  %at23 = getelementptr bfloat, ptr addrspace(1) %out, i32 %gid
  %at24 = getelementptr bfloat, ptr addrspace(1) %at23, i32 1088
  store bfloat %v22, ptr addrspace(1) %at24, align 2
  %at25 = getelementptr [2 x float], ptr addrspace(1) %with.nan, i32 %gid
  %v26 = load <2 x float>, ptr addrspace(1) %at25, align 8
  %v27 = fptrunc <2 x float> %v26 to <2 x bfloat>
  %v28 = fpext <2 x bfloat> %v27 to <2 x float>
  %at29 = getelementptr [2 x float], ptr addrspace(1) %back, i32 %gid
  store <2 x float> %v28, ptr addrspace(1) %at29, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
