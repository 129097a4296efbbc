; emulator: private address 0x3f800000 is outside the work-item's 16400 bytes of scratch   in kernel k at 0x1c88: buffer_store_dword v1, v0, s[0:3], 0 offen   in workgroup 0,0,0, wave 0, lane 0 (wrong after `calls`)
; options --target gfx90a
; seed 100547
; launch 1 64 640
; floats 288 2 16
; argument 0 188
; argument 19 75
; argument 40 3
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in, half %v1, half %v2, half %v3) #0 {
b0:
  %local = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw i32 %group, 64
  %id = add nuw i32 %first, %local
  %column = and i32 %id, 63
  %row = getelementptr inbounds i64, ptr addrspace(1) %in, i32 %column
  %records = getelementptr inbounds i8, ptr addrspace(1) %out, i32 128
  %record = getelementptr inbounds [640 x i8], ptr addrspace(1) %records, i32 %id
  %v11 = bitcast i32 0 to i32
  %v21 = urem i32 %id, 3
  %v22 = sext i32 %v21 to i64
  %v23 = urem i32 %v11, 3
  %v24 = zext i32 %v23 to i64
  %v26 = call i32 @h25(i32 %v11, i32 -16776961, i64 %v22, i64 %v24, i1 -1)
  %v27 = getelementptr [16 x i8], ptr addrspace(3) @mail, i32 %local
  store i32 %group, ptr addrspace(3) %v27, align 16
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v28 = and i32 %v26, 63
  %v29 = sext i32 %v28 to i64
  %v30 = getelementptr [16 x i8], ptr addrspace(3) @mail, i64 %v29
  %v31 = load i32, ptr addrspace(3) %v30, align 16
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v276.p = getelementptr i8, ptr addrspace(1) %row, i32 3072
  %v276 = load <16 x float>, ptr addrspace(1) %v276.p, align 8
  %v279.p = getelementptr i8, ptr addrspace(1) %row, i32 3072
  %v279 = load float, ptr addrspace(1) %v279.p, align 8
  %v363.p = getelementptr i8, ptr addrspace(1) %row, i32 3072
  %v363 = load <16 x float>, ptr addrspace(1) %v363.p, align 8
  %v368 = insertvalue {float, [2 x <16 x float>]} poison, float %v279, 0
  %v369 = insertvalue {float, [2 x <16 x float>]} %v368, <16 x float> %v363, 1, 0
  %v370 = insertvalue {float, [2 x <16 x float>]} %v369, <16 x float> %v276, 1, 1
  %v371 = select i1 0, ptr @h366, ptr @h367
  %v372 = call {float, [2 x <16 x float>]} %v371({float, [2 x <16 x float>]} %v370)
  %v373 = extractvalue {float, [2 x <16 x float>]} %v372, 1, 0
  %v602 = getelementptr i8, ptr addrspace(1) %record, i32 288
  store <16 x float> %v373, ptr addrspace(1) %v602, align 16
  ret void
}

define internal i32 @h25(i32 %a0, i32 %a1, i64 %a2, i64 %a3, i1 %a4) {
start:
  %array = alloca [3 x i32], addrspace(5)
  %p0 = getelementptr inbounds [3 x i32], ptr addrspace(5) %array, i32 0, i32 0
  store i32 %a1, ptr addrspace(5) %p0
  %p1 = getelementptr inbounds [3 x i32], ptr addrspace(5) %array, i32 0, i32 1
  store i32 -65281, ptr addrspace(5) %p1
  %p2 = getelementptr inbounds [3 x i32], ptr addrspace(5) %array, i32 0, i32 2
  store i32 %a1, ptr addrspace(5) %p2
  br i1 %a4, label %write, label %read
  write:
  %to = getelementptr inbounds [3 x i32], ptr addrspace(5) %array, i32 0, i64 %a2
  store i32 %a0, ptr addrspace(5) %to
  br label %read
  read:
  %from = getelementptr inbounds [3 x i32], ptr addrspace(5) %array, i32 0, i64 %a3
  %result = load i32, ptr addrspace(5) %from
  ret i32 %result
}
define internal {float, [2 x <16 x float>]} @h366({float, [2 x <16 x float>]} %a0) alwaysinline {
start:
  %x = extractvalue {float, [2 x <16 x float>]} %a0, 1, 0
  %y = insertvalue {float, [2 x <16 x float>]} %a0, <16 x float> %x, 1, 0
  ret {float, [2 x <16 x float>]} %y
}
define internal {float, [2 x <16 x float>]} @h367({float, [2 x <16 x float>]} %a0) alwaysinline {
start:
  %x = extractvalue {float, [2 x <16 x float>]} %a0, 1, 1
  %y = insertvalue {float, [2 x <16 x float>]} %a0, <16 x float> %x, 1, 0
  ret {float, [2 x <16 x float>]} %y
}
declare void @llvm.amdgcn.s.barrier()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
@mail = internal addrspace(3) global [64 x [16 x i8]] poison, align 16
attributes #0 = { convergent  }
