target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %floats, ptr addrspace(1) noalias %halves, ptr addrspace(1) noalias %start, ptr addrspace(1) noalias %out) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %at1 = getelementptr float, ptr addrspace(1) %floats, i32 %gid
  %v2 = load float, ptr addrspace(1) %at1, align 4
  %at3 = getelementptr float, ptr addrspace(1) %floats, i32 %gid
  %at4 = getelementptr float, ptr addrspace(1) %at3, i32 64
  %v5 = load float, ptr addrspace(1) %at4, align 4
  %at6 = getelementptr <4 x half>, ptr addrspace(1) %halves, i32 %gid
  %v7 = load <4 x half>, ptr addrspace(1) %at6, align 8
  %at8 = getelementptr <4 x half>, ptr addrspace(1) %halves, i32 %gid
  %at9 = getelementptr <4 x half>, ptr addrspace(1) %at8, i32 64
  %v10 = load <4 x half>, ptr addrspace(1) %at9, align 8
  %at11 = getelementptr <4 x float>, ptr addrspace(1) %start, i32 %gid
  %v12 = load <4 x float>, ptr addrspace(1) %at11, align 16
  %v13 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %v2, float %v5, <4 x float> %v12, i32 0, i32 0, i32 0)
  %v14 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %v7, <4 x half> %v10, <4 x float> %v13, i32 0, i32 0, i32 0)
  %v15 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %v2, float %v5, <4 x float> %v14, i32 0, i32 0, i32 0)
  %v16 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %v2, float %v5, <4 x float> %v15, i32 0, i32 0, i32 0)
  %at17 = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %gid
  store <4 x float> %v16, ptr addrspace(1) %at17, align 16
  %v18 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %v7, <4 x half> %v10, <4 x float> %v16, i32 0, i32 0, i32 0)
  %v19 = fadd <4 x float> %v18, %v18
  %v20 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %v7, <4 x half> %v10, <4 x float> %v19, i32 0, i32 0, i32 0)
  %v21 = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %v2, float %v5, <4 x float> %v20, i32 0, i32 0, i32 0)
  %v22 = fadd <4 x float> %v21, %v21
  %at23 = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %gid
  %at24 = getelementptr <4 x float>, ptr addrspace(1) %at23, i32 64
  store <4 x float> %v22, ptr addrspace(1) %at24, align 16
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float, float, <4 x float>, i32, i32, i32)
declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half>, <4 x half>, <4 x float>, i32, i32, i32)
