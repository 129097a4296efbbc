target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in.f16, ptr addrspace(1) noalias %out.f16, ptr addrspace(1) noalias %in.f32, ptr addrspace(1) noalias %out.f32, ptr addrspace(1) noalias %in.f64, ptr addrspace(1) noalias %out.f64) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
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
  %v44 = call float @llvm.canonicalize.f32(float %v43)
  %at45 = getelementptr float, ptr addrspace(1) %out.f32, i32 %gid
  store float %v44, ptr addrspace(1) %at45, align 4
  %at46 = getelementptr [2 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at47 = getelementptr float, ptr addrspace(1) %at46, i32 64
  %v48 = load <2 x float>, ptr addrspace(1) %at47, align 4
  %at49 = getelementptr [2 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at50 = getelementptr float, ptr addrspace(1) %at49, i32 512
  %v51 = load <2 x float>, ptr addrspace(1) %at50, align 4
  %at52 = getelementptr [2 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at53 = getelementptr float, ptr addrspace(1) %at52, i32 960
  %v54 = load <2 x float>, ptr addrspace(1) %at53, align 4
  %v55 = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %v48, <2 x float> %v51, <2 x float> %v54)
  %v56 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %v55)
  %at57 = getelementptr [2 x float], ptr addrspace(1) %out.f32, i32 %gid
  %at58 = getelementptr float, ptr addrspace(1) %at57, i32 64
  store <2 x float> %v56, ptr addrspace(1) %at58, align 4
  %at59 = getelementptr [4 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at60 = getelementptr float, ptr addrspace(1) %at59, i32 192
  %v61 = load <4 x float>, ptr addrspace(1) %at60, align 4
  %at62 = getelementptr [4 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at63 = getelementptr float, ptr addrspace(1) %at62, i32 640
  %v64 = load <4 x float>, ptr addrspace(1) %at63, align 4
  %at65 = getelementptr [4 x float], ptr addrspace(1) %in.f32, i32 %gid
  %at66 = getelementptr float, ptr addrspace(1) %at65, i32 1088
  %v67 = load <4 x float>, ptr addrspace(1) %at66, align 4
  %v68 = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %v61, <4 x float> %v64, <4 x float> %v67)
  %v69 = call <4 x float> @llvm.canonicalize.v4f32(<4 x float> %v68)
  %at70 = getelementptr [4 x float], ptr addrspace(1) %out.f32, i32 %gid
  %at71 = getelementptr float, ptr addrspace(1) %at70, i32 192
  store <4 x float> %v69, ptr addrspace(1) %at71, align 4
  %at72 = getelementptr double, ptr addrspace(1) %in.f64, i32 %gid
  %v73 = load double, ptr addrspace(1) %at72, align 8
  %at74 = getelementptr double, ptr addrspace(1) %in.f64, i32 %gid
  %at75 = getelementptr double, ptr addrspace(1) %at74, i32 448
  %v76 = load double, ptr addrspace(1) %at75, align 8
  %at77 = getelementptr double, ptr addrspace(1) %in.f64, i32 %gid
  %at78 = getelementptr double, ptr addrspace(1) %at77, i32 896
  %v79 = load double, ptr addrspace(1) %at78, align 8
  %v80 = call double @llvm.fmuladd.f64(double %v73, double %v76, double %v79)
  %at81 = getelementptr double, ptr addrspace(1) %out.f64, i32 %gid
  store double %v80, ptr addrspace(1) %at81, align 8
  %at82 = getelementptr [2 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at83 = getelementptr double, ptr addrspace(1) %at82, i32 64
  %v84 = load <2 x double>, ptr addrspace(1) %at83, align 8
  %at85 = getelementptr [2 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at86 = getelementptr double, ptr addrspace(1) %at85, i32 512
  %v87 = load <2 x double>, ptr addrspace(1) %at86, align 8
  %at88 = getelementptr [2 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at89 = getelementptr double, ptr addrspace(1) %at88, i32 960
  %v90 = load <2 x double>, ptr addrspace(1) %at89, align 8
  %v91 = call <2 x double> @llvm.fmuladd.v2f64(<2 x double> %v84, <2 x double> %v87, <2 x double> %v90)
  %at92 = getelementptr [2 x double], ptr addrspace(1) %out.f64, i32 %gid
  %at93 = getelementptr double, ptr addrspace(1) %at92, i32 64
  store <2 x double> %v91, ptr addrspace(1) %at93, align 8
  %at94 = getelementptr [4 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at95 = getelementptr double, ptr addrspace(1) %at94, i32 192
  %v96 = load <4 x double>, ptr addrspace(1) %at95, align 8
  %at97 = getelementptr [4 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at98 = getelementptr double, ptr addrspace(1) %at97, i32 640
  %v99 = load <4 x double>, ptr addrspace(1) %at98, align 8
  %at100 = getelementptr [4 x double], ptr addrspace(1) %in.f64, i32 %gid
  %at101 = getelementptr double, ptr addrspace(1) %at100, i32 1088
  %v102 = load <4 x double>, ptr addrspace(1) %at101, align 8
  %v103 = call <4 x double> @llvm.fmuladd.v4f64(<4 x double> %v96, <4 x double> %v99, <4 x double> %v102)
  %at104 = getelementptr [4 x double], ptr addrspace(1) %out.f64, i32 %gid
  %at105 = getelementptr double, ptr addrspace(1) %at104, i32 192
  store <4 x double> %v103, ptr addrspace(1) %at105, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare half @llvm.fmuladd.f16(half, half, half)
declare <2 x half> @llvm.fmuladd.v2f16(<2 x half>, <2 x half>, <2 x half>)
declare <4 x half> @llvm.fmuladd.v4f16(<4 x half>, <4 x half>, <4 x half>)
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.canonicalize.f32(float)
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>)
declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>)
declare <4 x float> @llvm.canonicalize.v4f32(<4 x float>)
declare double @llvm.fmuladd.f64(double, double, double)
declare <2 x double> @llvm.fmuladd.v2f64(<2 x double>, <2 x double>, <2 x double>)
declare <4 x double> @llvm.fmuladd.v4f64(<4 x double>, <4 x double>, <4 x double>)
