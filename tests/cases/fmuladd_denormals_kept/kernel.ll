target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in.f16, ptr addrspace(1) noalias %out.f16, ptr addrspace(1) noalias %in.f32, ptr addrspace(1) noalias %out.f32, ptr addrspace(1) noalias %in.f64, ptr addrspace(1) noalias %out.f64) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %at1 = getelementptr half, ptr addrspace(1) %in.f16, i32 %gid
  %v2 = load half, ptr addrspace(1) %at1, align 2
  %at3 = getelementptr half, ptr addrspace(1) %in.f16, i32 %gid
  %at4 = getelementptr half, ptr addrspace(1) %at3, i32 448
  %v5 = load half, ptr addrspace(1) %at4, align 2
  %at6 = getelementptr half, ptr addrspace(1) %in.f16, i32 %gid
  %at7 = getelementptr half, ptr addrspace(1) %at6, i32 896
  %v8 = load half, ptr addrspace(1) %at7, align 2
  %v9 = call half @llvm.fmuladd.f16(half %v2, half %v5, half %v8)
  %at10 = getelementptr half, ptr addrspace(1) %out.f16, i32 %gid
  store half %v9, ptr addrspace(1) %at10, align 2
  %at11 = getelementptr [2 x half], ptr addrspace(1) %in.f16, i32 %gid
  %at12 = getelementptr half, ptr addrspace(1) %at11, i32 64
  %v13 = load <2 x half>, ptr addrspace(1) %at12, align 2
  %at14 = getelementptr [2 x half], ptr addrspace(1) %in.f16, i32 %gid
  %at15 = getelementptr half, ptr addrspace(1) %at14, i32 512
  %v16 = load <2 x half>, ptr addrspace(1) %at15, align 2
  %at17 = getelementptr [2 x half], ptr addrspace(1) %in.f16, i32 %gid
  %at18 = getelementptr half, ptr addrspace(1) %at17, i32 960
  %v19 = load <2 x half>, ptr addrspace(1) %at18, align 2
  %v20 = call <2 x half> @llvm.fmuladd.v2f16(<2 x half> %v13, <2 x half> %v16, <2 x half> %v19)
  %at21 = getelementptr [2 x half], ptr addrspace(1) %out.f16, i32 %gid
  %at22 = getelementptr half, ptr addrspace(1) %at21, i32 64
  store <2 x half> %v20, ptr addrspace(1) %at22, align 2
  %at23 = getelementptr [4 x half], ptr addrspace(1) %in.f16, i32 %gid
  %at24 = getelementptr half, ptr addrspace(1) %at23, i32 192
  %v25 = load <4 x half>, ptr addrspace(1) %at24, align 2
  %at26 = getelementptr [4 x half], ptr addrspace(1) %in.f16, i32 %gid
  %at27 = getelementptr half, ptr addrspace(1) %at26, i32 640
  %v28 = load <4 x half>, ptr addrspace(1) %at27, align 2
  %at29 = getelementptr [4 x half], ptr addrspace(1) %in.f16, i32 %gid
  %at30 = getelementptr half, ptr addrspace(1) %at29, i32 1088
  %v31 = load <4 x half>, ptr addrspace(1) %at30, align 2
  %v32 = call <4 x half> @llvm.fmuladd.v4f16(<4 x half> %v25, <4 x half> %v28, <4 x half> %v31)
  %at33 = getelementptr [4 x half], ptr addrspace(1) %out.f16, i32 %gid
  %at34 = getelementptr half, ptr addrspace(1) %at33, i32 192
  store <4 x half> %v32, ptr addrspace(1) %at34, align 2
  %at35 = getelementptr float, ptr addrspace(1) %in.f32, i32 %gid
  %v36 = load float, ptr addrspace(1) %at35, align 4
  %at37 = getelementptr float, ptr addrspace(1) %in.f32, i32 %gid
  %at38 = getelementptr float, ptr addrspace(1) %at37, i32 448
  %v39 = load float, ptr addrspace(1) %at38, align 4
  %at40 = getelementptr float, ptr addrspace(1) %in.f32, i32 %gid
  %at41 = getelementptr float, ptr addrspace(1) %at40, i32 896
  %v42 = load float, ptr addrspace(1) %at41, align 4
  %v43 = call float @llvm.fmuladd.f32(float %v36, float %v39, float %v42)
  %at44 = getelementptr float, ptr addrspace(1) %out.f32, i32 %gid
  store float %v43, ptr addrspace(1) %at44, align 4
  %at45 = getelementptr [2 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at46 = getelementptr float, ptr addrspace(1) %at45, i32 64
  %v47 = load <2 x float>, ptr addrspace(1) %at46, align 4
  %at48 = getelementptr [2 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at49 = getelementptr float, ptr addrspace(1) %at48, i32 512
  %v50 = load <2 x float>, ptr addrspace(1) %at49, align 4
  %at51 = getelementptr [2 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at52 = getelementptr float, ptr addrspace(1) %at51, i32 960
  %v53 = load <2 x float>, ptr addrspace(1) %at52, align 4
  %v54 = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %v47, <2 x float> %v50, <2 x float> %v53)
  %at55 = getelementptr [2 x float], ptr addrspace(1) %out.f32, i32 %gid
  %at56 = getelementptr float, ptr addrspace(1) %at55, i32 64
  store <2 x float> %v54, ptr addrspace(1) %at56, align 4
  %at57 = getelementptr [4 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at58 = getelementptr float, ptr addrspace(1) %at57, i32 192
  %v59 = load <4 x float>, ptr addrspace(1) %at58, align 4
  %at60 = getelementptr [4 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at61 = getelementptr float, ptr addrspace(1) %at60, i32 640
  %v62 = load <4 x float>, ptr addrspace(1) %at61, align 4
  %at63 = getelementptr [4 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at64 = getelementptr float, ptr addrspace(1) %at63, i32 1088
  %v65 = load <4 x float>, ptr addrspace(1) %at64, align 4
  %v66 = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %v59, <4 x float> %v62, <4 x float> %v65)
  %at67 = getelementptr [4 x float], ptr addrspace(1) %out.f32, i32 %gid
  %at68 = getelementptr float, ptr addrspace(1) %at67, i32 192
  store <4 x float> %v66, ptr addrspace(1) %at68, align 4
  %at69 = getelementptr double, ptr addrspace(1) %in.f64, i32 %gid
  %v70 = load double, ptr addrspace(1) %at69, align 8
  %at71 = getelementptr double, ptr addrspace(1) %in.f64, i32 %gid
  %at72 = getelementptr double, ptr addrspace(1) %at71, i32 448
  %v73 = load double, ptr addrspace(1) %at72, align 8
  %at74 = getelementptr double, ptr addrspace(1) %in.f64, i32 %gid
  %at75 = getelementptr double, ptr addrspace(1) %at74, i32 896
  %v76 = load double, ptr addrspace(1) %at75, align 8
  %v77 = call double @llvm.fmuladd.f64(double %v70, double %v73, double %v76)
  %at78 = getelementptr double, ptr addrspace(1) %out.f64, i32 %gid
  store double %v77, ptr addrspace(1) %at78, align 8
  %at79 = getelementptr [2 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at80 = getelementptr double, ptr addrspace(1) %at79, i32 64
  %v81 = load <2 x double>, ptr addrspace(1) %at80, align 8
  %at82 = getelementptr [2 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at83 = getelementptr double, ptr addrspace(1) %at82, i32 512
  %v84 = load <2 x double>, ptr addrspace(1) %at83, align 8
  %at85 = getelementptr [2 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at86 = getelementptr double, ptr addrspace(1) %at85, i32 960
  %v87 = load <2 x double>, ptr addrspace(1) %at86, align 8
  %v88 = call <2 x double> @llvm.fmuladd.v2f64(<2 x double> %v81, <2 x double> %v84, <2 x double> %v87)
  %at89 = getelementptr [2 x double], ptr addrspace(1) %out.f64, i32 %gid
  %at90 = getelementptr double, ptr addrspace(1) %at89, i32 64
  store <2 x double> %v88, ptr addrspace(1) %at90, align 8
  %at91 = getelementptr [4 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at92 = getelementptr double, ptr addrspace(1) %at91, i32 192
  %v93 = load <4 x double>, ptr addrspace(1) %at92, align 8
  %at94 = getelementptr [4 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at95 = getelementptr double, ptr addrspace(1) %at94, i32 640
  %v96 = load <4 x double>, ptr addrspace(1) %at95, align 8
  %at97 = getelementptr [4 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at98 = getelementptr double, ptr addrspace(1) %at97, i32 1088
  %v99 = load <4 x double>, ptr addrspace(1) %at98, align 8
  %v100 = call <4 x double> @llvm.fmuladd.v4f64(<4 x double> %v93, <4 x double> %v96, <4 x double> %v99)
  %at101 = getelementptr [4 x double], ptr addrspace(1) %out.f64, i32 %gid
  %at102 = getelementptr double, ptr addrspace(1) %at101, i32 192
  store <4 x double> %v100, ptr addrspace(1) %at102, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare half @llvm.fmuladd.f16(half, half, half)
declare <2 x half> @llvm.fmuladd.v2f16(<2 x half>, <2 x half>, <2 x half>)
declare <4 x half> @llvm.fmuladd.v4f16(<4 x half>, <4 x half>, <4 x half>)
declare float @llvm.fmuladd.f32(float, float, float)
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>)
declare double @llvm.fmuladd.f64(double, double, double)
declare <2 x double> @llvm.fmuladd.v2f64(<2 x double>, <2 x double>, <2 x double>)
declare <4 x double> @llvm.fmuladd.v4f64(<4 x double>, <4 x double>, <4 x double>)
