target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %at1 = getelementptr float, ptr addrspace(1) %in, i32 %gid
  %v2 = load float, ptr addrspace(1) %at1, align 4
  %ceil3 = call float @llvm.ceil.f32(float %v2)
  %at4 = getelementptr float, ptr addrspace(1) %out, i32 %gid
  store float %ceil3, ptr addrspace(1) %at4, align 4
  %floor5 = call float @llvm.floor.f32(float %v2)
  %at6 = getelementptr float, ptr addrspace(1) %out, i32 %gid
  %at7 = getelementptr float, ptr addrspace(1) %at6, i32 64
  store float %floor5, ptr addrspace(1) %at7, align 4
  %trunc8 = call float @llvm.trunc.f32(float %v2)
  %at9 = getelementptr float, ptr addrspace(1) %out, i32 %gid
  %at10 = getelementptr float, ptr addrspace(1) %at9, i32 128
  store float %trunc8, ptr addrspace(1) %at10, align 4
  %rint11 = call float @llvm.rint.f32(float %v2)
  %at12 = getelementptr float, ptr addrspace(1) %out, i32 %gid
  %at13 = getelementptr float, ptr addrspace(1) %at12, i32 192
  store float %rint11, ptr addrspace(1) %at13, align 4
  %at14 = getelementptr [2 x float], ptr addrspace(1) %in, i32 %gid
  %v15 = load <2 x float>, ptr addrspace(1) %at14, align 4
  %ceil16 = call <2 x float> @llvm.ceil.v2f32(<2 x float> %v15)
  %at17 = getelementptr [2 x float], ptr addrspace(1) %out, i32 %gid
  %at18 = getelementptr float, ptr addrspace(1) %at17, i32 256
  store <2 x float> %ceil16, ptr addrspace(1) %at18, align 4
  %floor19 = call <2 x float> @llvm.floor.v2f32(<2 x float> %v15)
  %at20 = getelementptr [2 x float], ptr addrspace(1) %out, i32 %gid
  %at21 = getelementptr float, ptr addrspace(1) %at20, i32 384
  store <2 x float> %floor19, ptr addrspace(1) %at21, align 4
  %trunc22 = call <2 x float> @llvm.trunc.v2f32(<2 x float> %v15)
  %at23 = getelementptr [2 x float], ptr addrspace(1) %out, i32 %gid
  %at24 = getelementptr float, ptr addrspace(1) %at23, i32 512
  store <2 x float> %trunc22, ptr addrspace(1) %at24, align 4
  %rint25 = call <2 x float> @llvm.rint.v2f32(<2 x float> %v15)
  %at26 = getelementptr [2 x float], ptr addrspace(1) %out, i32 %gid
  %at27 = getelementptr float, ptr addrspace(1) %at26, i32 640
  store <2 x float> %rint25, ptr addrspace(1) %at27, align 4
  %at28 = getelementptr [3 x float], ptr addrspace(1) %in, i32 %gid
  %v29 = load <3 x float>, ptr addrspace(1) %at28, align 4
  %ceil30 = call <3 x float> @llvm.ceil.v3f32(<3 x float> %v29)
  %at31 = getelementptr [3 x float], ptr addrspace(1) %out, i32 %gid
  %at32 = getelementptr float, ptr addrspace(1) %at31, i32 768
  store <3 x float> %ceil30, ptr addrspace(1) %at32, align 4
  %floor33 = call <3 x float> @llvm.floor.v3f32(<3 x float> %v29)
  %at34 = getelementptr [3 x float], ptr addrspace(1) %out, i32 %gid
  %at35 = getelementptr float, ptr addrspace(1) %at34, i32 960
  store <3 x float> %floor33, ptr addrspace(1) %at35, align 4
  %trunc36 = call <3 x float> @llvm.trunc.v3f32(<3 x float> %v29)
  %at37 = getelementptr [3 x float], ptr addrspace(1) %out, i32 %gid
  %at38 = getelementptr float, ptr addrspace(1) %at37, i32 1152
  store <3 x float> %trunc36, ptr addrspace(1) %at38, align 4
  %rint39 = call <3 x float> @llvm.rint.v3f32(<3 x float> %v29)
  %at40 = getelementptr [3 x float], ptr addrspace(1) %out, i32 %gid
  %at41 = getelementptr float, ptr addrspace(1) %at40, i32 1344
  store <3 x float> %rint39, ptr addrspace(1) %at41, align 4
  %at42 = getelementptr [4 x float], ptr addrspace(1) %in, i32 %gid
  %v43 = load <4 x float>, ptr addrspace(1) %at42, align 4
  %ceil44 = call <4 x float> @llvm.ceil.v4f32(<4 x float> %v43)
  %at45 = getelementptr [4 x float], ptr addrspace(1) %out, i32 %gid
  %at46 = getelementptr float, ptr addrspace(1) %at45, i32 1536
  store <4 x float> %ceil44, ptr addrspace(1) %at46, align 4
  %floor47 = call <4 x float> @llvm.floor.v4f32(<4 x float> %v43)
  %at48 = getelementptr [4 x float], ptr addrspace(1) %out, i32 %gid
  %at49 = getelementptr float, ptr addrspace(1) %at48, i32 1792
  store <4 x float> %floor47, ptr addrspace(1) %at49, align 4
  %trunc50 = call <4 x float> @llvm.trunc.v4f32(<4 x float> %v43)
  %at51 = getelementptr [4 x float], ptr addrspace(1) %out, i32 %gid
  %at52 = getelementptr float, ptr addrspace(1) %at51, i32 2048
  store <4 x float> %trunc50, ptr addrspace(1) %at52, align 4
  %rint53 = call <4 x float> @llvm.rint.v4f32(<4 x float> %v43)
  %at54 = getelementptr [4 x float], ptr addrspace(1) %out, i32 %gid
  %at55 = getelementptr float, ptr addrspace(1) %at54, i32 2304
  store <4 x float> %rint53, ptr addrspace(1) %at55, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare float @llvm.ceil.f32(float)
declare float @llvm.floor.f32(float)
declare float @llvm.trunc.f32(float)
declare float @llvm.rint.f32(float)
declare <2 x float> @llvm.ceil.v2f32(<2 x float>)
declare <2 x float> @llvm.floor.v2f32(<2 x float>)
declare <2 x float> @llvm.trunc.v2f32(<2 x float>)
declare <2 x float> @llvm.rint.v2f32(<2 x float>)
declare <3 x float> @llvm.ceil.v3f32(<3 x float>)
declare <3 x float> @llvm.floor.v3f32(<3 x float>)
declare <3 x float> @llvm.trunc.v3f32(<3 x float>)
declare <3 x float> @llvm.rint.v3f32(<3 x float>)
declare <4 x float> @llvm.ceil.v4f32(<4 x float>)
declare <4 x float> @llvm.floor.v4f32(<4 x float>)
declare <4 x float> @llvm.trunc.v4f32(<4 x float>)
declare <4 x float> @llvm.rint.v4f32(<4 x float>)
