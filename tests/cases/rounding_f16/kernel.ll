target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %at1 = getelementptr half, ptr addrspace(1) %in, i32 %gid
  %v2 = load half, ptr addrspace(1) %at1, align 2
  %ceil3 = call half @llvm.ceil.f16(half %v2)
  %at4 = getelementptr half, ptr addrspace(1) %out, i32 %gid
  store half %ceil3, ptr addrspace(1) %at4, align 2
  %floor5 = call half @llvm.floor.f16(half %v2)
  %at6 = getelementptr half, ptr addrspace(1) %out, i32 %gid
  %at7 = getelementptr half, ptr addrspace(1) %at6, i32 64
  store half %floor5, ptr addrspace(1) %at7, align 2
  %trunc8 = call half @llvm.trunc.f16(half %v2)
  %at9 = getelementptr half, ptr addrspace(1) %out, i32 %gid
  %at10 = getelementptr half, ptr addrspace(1) %at9, i32 128
  store half %trunc8, ptr addrspace(1) %at10, align 2
  %rint11 = call half @llvm.rint.f16(half %v2)
  %at12 = getelementptr half, ptr addrspace(1) %out, i32 %gid
  %at13 = getelementptr half, ptr addrspace(1) %at12, i32 192
  store half %rint11, ptr addrspace(1) %at13, align 2
  %at14 = getelementptr [2 x half], ptr addrspace(1) %in, i32 %gid
  %v15 = load <2 x half>, ptr addrspace(1) %at14, align 2
  %ceil16 = call <2 x half> @llvm.ceil.v2f16(<2 x half> %v15)
  %at17 = getelementptr [2 x half], ptr addrspace(1) %out, i32 %gid
  %at18 = getelementptr half, ptr addrspace(1) %at17, i32 256
  store <2 x half> %ceil16, ptr addrspace(1) %at18, align 2
  %floor19 = call <2 x half> @llvm.floor.v2f16(<2 x half> %v15)
  %at20 = getelementptr [2 x half], ptr addrspace(1) %out, i32 %gid
  %at21 = getelementptr half, ptr addrspace(1) %at20, i32 384
  store <2 x half> %floor19, ptr addrspace(1) %at21, align 2
  %trunc22 = call <2 x half> @llvm.trunc.v2f16(<2 x half> %v15)
  %at23 = getelementptr [2 x half], ptr addrspace(1) %out, i32 %gid
  %at24 = getelementptr half, ptr addrspace(1) %at23, i32 512
  store <2 x half> %trunc22, ptr addrspace(1) %at24, align 2
  %rint25 = call <2 x half> @llvm.rint.v2f16(<2 x half> %v15)
  %at26 = getelementptr [2 x half], ptr addrspace(1) %out, i32 %gid
  %at27 = getelementptr half, ptr addrspace(1) %at26, i32 640
  store <2 x half> %rint25, ptr addrspace(1) %at27, align 2
  %at28 = getelementptr [3 x half], ptr addrspace(1) %in, i32 %gid
  %v29 = load <3 x half>, ptr addrspace(1) %at28, align 2
  %ceil30 = call <3 x half> @llvm.ceil.v3f16(<3 x half> %v29)
  %at31 = getelementptr [3 x half], ptr addrspace(1) %out, i32 %gid
  %at32 = getelementptr half, ptr addrspace(1) %at31, i32 768
  store <3 x half> %ceil30, ptr addrspace(1) %at32, align 2
  %floor33 = call <3 x half> @llvm.floor.v3f16(<3 x half> %v29)
  %at34 = getelementptr [3 x half], ptr addrspace(1) %out, i32 %gid
  %at35 = getelementptr half, ptr addrspace(1) %at34, i32 960
  store <3 x half> %floor33, ptr addrspace(1) %at35, align 2
  %trunc36 = call <3 x half> @llvm.trunc.v3f16(<3 x half> %v29)
  %at37 = getelementptr [3 x half], ptr addrspace(1) %out, i32 %gid
  %at38 = getelementptr half, ptr addrspace(1) %at37, i32 1152
  store <3 x half> %trunc36, ptr addrspace(1) %at38, align 2
  %rint39 = call <3 x half> @llvm.rint.v3f16(<3 x half> %v29)
  %at40 = getelementptr [3 x half], ptr addrspace(1) %out, i32 %gid
  %at41 = getelementptr half, ptr addrspace(1) %at40, i32 1344
  store <3 x half> %rint39, ptr addrspace(1) %at41, align 2
  %at42 = getelementptr [4 x half], ptr addrspace(1) %in, i32 %gid
  %v43 = load <4 x half>, ptr addrspace(1) %at42, align 2
  %ceil44 = call <4 x half> @llvm.ceil.v4f16(<4 x half> %v43)
  %at45 = getelementptr [4 x half], ptr addrspace(1) %out, i32 %gid
  %at46 = getelementptr half, ptr addrspace(1) %at45, i32 1536
  store <4 x half> %ceil44, ptr addrspace(1) %at46, align 2
  %floor47 = call <4 x half> @llvm.floor.v4f16(<4 x half> %v43)
  %at48 = getelementptr [4 x half], ptr addrspace(1) %out, i32 %gid
  %at49 = getelementptr half, ptr addrspace(1) %at48, i32 1792
  store <4 x half> %floor47, ptr addrspace(1) %at49, align 2
  %trunc50 = call <4 x half> @llvm.trunc.v4f16(<4 x half> %v43)
  %at51 = getelementptr [4 x half], ptr addrspace(1) %out, i32 %gid
  %at52 = getelementptr half, ptr addrspace(1) %at51, i32 2048
  store <4 x half> %trunc50, ptr addrspace(1) %at52, align 2
  %rint53 = call <4 x half> @llvm.rint.v4f16(<4 x half> %v43)
  %at54 = getelementptr [4 x half], ptr addrspace(1) %out, i32 %gid
  %at55 = getelementptr half, ptr addrspace(1) %at54, i32 2304
  store <4 x half> %rint53, ptr addrspace(1) %at55, align 2
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare half @llvm.ceil.f16(half)
declare half @llvm.floor.f16(half)
declare half @llvm.trunc.f16(half)
declare half @llvm.rint.f16(half)
declare <2 x half> @llvm.ceil.v2f16(<2 x half>)
declare <2 x half> @llvm.floor.v2f16(<2 x half>)
declare <2 x half> @llvm.trunc.v2f16(<2 x half>)
declare <2 x half> @llvm.rint.v2f16(<2 x half>)
declare <3 x half> @llvm.ceil.v3f16(<3 x half>)
declare <3 x half> @llvm.floor.v3f16(<3 x half>)
declare <3 x half> @llvm.trunc.v3f16(<3 x half>)
declare <3 x half> @llvm.rint.v3f16(<3 x half>)
declare <4 x half> @llvm.ceil.v4f16(<4 x half>)
declare <4 x half> @llvm.floor.v4f16(<4 x half>)
declare <4 x half> @llvm.trunc.v4f16(<4 x half>)
declare <4 x half> @llvm.rint.v4f16(<4 x half>)
