; compiler: internal error: in pass `allocate` on `k`: cannot encode `s_load_dwordx2 s[6:7], s[4:5], 0x8`: a scalar memory offset must be a whole number of dwords
; options --target gfx600
; seed 793
; launch 1 33 320
; argument 136 41 202 151 141 161 54 192
; argument 85 102 220 62
; argument 38 247 39 246 195 128 33 192
; argument 91 146 4 167 0 0 255 255
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in, double %v80, float %v81, double %v82, <2 x i32> %v83) #0 {
b0:
  %local = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw i32 %group, 33
  %id = add nuw i32 %first, %local
  %records = getelementptr inbounds i8, ptr addrspace(1) %out, i32 128
  %record = getelementptr inbounds [320 x i8], ptr addrspace(1) %records, i32 %id
  br label %b1
b1:
  %v90 = getelementptr inbounds i8, ptr addrspace(1) %in, i32 3096
  %v91 = load <2 x float>, ptr addrspace(1) %v90, align 8
  %v92 = call <2 x i32> @llvm.fptoui.sat.v2i32.v2f32(<2 x float> %v91)
  %v107 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 228
  store <2 x i32> %v92, ptr addrspace(1) %v107, align 4
  br label %b3
b3:
  br label %b4
b4:
  br label %b5
b5:
  br label %b11
b11:
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare <2 x i32> @llvm.fptoui.sat.v2i32.v2f32(<2 x float>)
attributes #0 = { convergent  }
