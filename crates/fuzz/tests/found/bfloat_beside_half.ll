; result: 0x40007c00 for 0x40004b22 at lane 0 offset 224
; options --target gfx950
; seed 8000987
; launch 1 61 320
; floats 224 1 1
; floats 226 0 1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in) #0 {
b0:
  %local = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw i32 %group, 61
  %id = add nuw i32 %first, %local
  %column = and i32 %id, 63
  %row = getelementptr inbounds i64, ptr addrspace(1) %in, i32 %column
  %records = getelementptr inbounds i8, ptr addrspace(1) %out, i32 128
  %record = getelementptr inbounds [320 x i8], ptr addrspace(1) %records, i32 %id
  %v161.p = getelementptr i8, ptr addrspace(1) %row, i32 0
  %v161 = load i32, ptr addrspace(1) %v161.p, align 8
  %v162 = bitcast i32 %v161 to i32
  %v175 = xor i32 %v161, 4
  %v176 = mul i32 %v175, 1772620
  %v182 = uitofp i32 %v176 to bfloat
  %v184 = uitofp i32 %v162 to half
  %v253 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 224
  store bfloat %v182, ptr addrspace(1) %v253, align 16
  %v254 = getelementptr inbounds i8, ptr addrspace(1) %record, i32 226
  store half %v184, ptr addrspace(1) %v254, align 2
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
attributes #0 = { convergent  }
