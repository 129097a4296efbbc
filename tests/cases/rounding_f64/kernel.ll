target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %at1 = getelementptr double, ptr addrspace(1) %in, i32 %gid
  %v2 = load double, ptr addrspace(1) %at1, align 8
  %ceil3 = call double @llvm.ceil.f64(double %v2)
  %at4 = getelementptr double, ptr addrspace(1) %out, i32 %gid
  store double %ceil3, ptr addrspace(1) %at4, align 8
  %floor5 = call double @llvm.floor.f64(double %v2)
  %at6 = getelementptr double, ptr addrspace(1) %out, i32 %gid
  %at7 = getelementptr double, ptr addrspace(1) %at6, i32 64
  store double %floor5, ptr addrspace(1) %at7, align 8
  %trunc8 = call double @llvm.trunc.f64(double %v2)
  %at9 = getelementptr double, ptr addrspace(1) %out, i32 %gid
  %at10 = getelementptr double, ptr addrspace(1) %at9, i32 128
  store double %trunc8, ptr addrspace(1) %at10, align 8
  %rint11 = call double @llvm.rint.f64(double %v2)
  %at12 = getelementptr double, ptr addrspace(1) %out, i32 %gid
  %at13 = getelementptr double, ptr addrspace(1) %at12, i32 192
  store double %rint11, ptr addrspace(1) %at13, align 8
  %at14 = getelementptr [2 x double], ptr addrspace(1) %in, i32 %gid
  %v15 = load <2 x double>, ptr addrspace(1) %at14, align 8
  %ceil16 = call <2 x double> @llvm.ceil.v2f64(<2 x double> %v15)
  %at17 = getelementptr [2 x double], ptr addrspace(1) %out, i32 %gid
  %at18 = getelementptr double, ptr addrspace(1) %at17, i32 256
  store <2 x double> %ceil16, ptr addrspace(1) %at18, align 8
  %floor19 = call <2 x double> @llvm.floor.v2f64(<2 x double> %v15)
  %at20 = getelementptr [2 x double], ptr addrspace(1) %out, i32 %gid
  %at21 = getelementptr double, ptr addrspace(1) %at20, i32 384
  store <2 x double> %floor19, ptr addrspace(1) %at21, align 8
  %trunc22 = call <2 x double> @llvm.trunc.v2f64(<2 x double> %v15)
  %at23 = getelementptr [2 x double], ptr addrspace(1) %out, i32 %gid
  %at24 = getelementptr double, ptr addrspace(1) %at23, i32 512
  store <2 x double> %trunc22, ptr addrspace(1) %at24, align 8
  %rint25 = call <2 x double> @llvm.rint.v2f64(<2 x double> %v15)
  %at26 = getelementptr [2 x double], ptr addrspace(1) %out, i32 %gid
  %at27 = getelementptr double, ptr addrspace(1) %at26, i32 640
  store <2 x double> %rint25, ptr addrspace(1) %at27, align 8
  %at28 = getelementptr [4 x double], ptr addrspace(1) %in, i32 %gid
  %v29 = load <4 x double>, ptr addrspace(1) %at28, align 8
  %ceil30 = call <4 x double> @llvm.ceil.v4f64(<4 x double> %v29)
  %at31 = getelementptr [4 x double], ptr addrspace(1) %out, i32 %gid
  %at32 = getelementptr double, ptr addrspace(1) %at31, i32 768
  store <4 x double> %ceil30, ptr addrspace(1) %at32, align 8
  %floor33 = call <4 x double> @llvm.floor.v4f64(<4 x double> %v29)
  %at34 = getelementptr [4 x double], ptr addrspace(1) %out, i32 %gid
  %at35 = getelementptr double, ptr addrspace(1) %at34, i32 1024
  store <4 x double> %floor33, ptr addrspace(1) %at35, align 8
  %trunc36 = call <4 x double> @llvm.trunc.v4f64(<4 x double> %v29)
  %at37 = getelementptr [4 x double], ptr addrspace(1) %out, i32 %gid
  %at38 = getelementptr double, ptr addrspace(1) %at37, i32 1280
  store <4 x double> %trunc36, ptr addrspace(1) %at38, align 8
  %rint39 = call <4 x double> @llvm.rint.v4f64(<4 x double> %v29)
  %at40 = getelementptr [4 x double], ptr addrspace(1) %out, i32 %gid
  %at41 = getelementptr double, ptr addrspace(1) %at40, i32 1536
  store <4 x double> %rint39, ptr addrspace(1) %at41, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare double @llvm.ceil.f64(double)
declare double @llvm.floor.f64(double)
declare double @llvm.trunc.f64(double)
declare double @llvm.rint.f64(double)
declare <2 x double> @llvm.ceil.v2f64(<2 x double>)
declare <2 x double> @llvm.floor.v2f64(<2 x double>)
declare <2 x double> @llvm.trunc.v2f64(<2 x double>)
declare <2 x double> @llvm.rint.v2f64(<2 x double>)
declare <4 x double> @llvm.ceil.v4f64(<4 x double>)
declare <4 x double> @llvm.floor.v4f64(<4 x double>)
declare <4 x double> @llvm.trunc.v4f64(<4 x double>)
declare <4 x double> @llvm.rint.v4f64(<4 x double>)
