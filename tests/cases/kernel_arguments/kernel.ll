target triple = "amdgcn-amd-amdhsa"

%Record = type { i8, i16, [5 x i32] }

define internal i32 @scribble(ptr addrspace(5) byval([5 x i32]) align 4 %copy, i32 %index, i16 signext %add) noinline {
  %at = getelementptr i32, ptr addrspace(5) %copy, i32 %index
  %wide = sext i16 %add to i32
  store i32 %wide, ptr addrspace(5) %at
  %third.at = getelementptr i32, ptr addrspace(5) %copy, i32 2
  %third = load i32, ptr addrspace(5) %third.at
  ret i32 %third
}

define amdgpu_kernel void @k(i8 %a, ptr addrspace(1) %out, i16 %b, i8 %c, i16 %d, ptr addrspace(4) byref(%Record) align 4 %record, i8 %e, i64 %f, float %g) {
  %words = alloca [5 x i32], align 4, addrspace(5)
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %a32 = sext i8 %a to i32
  %b32 = sext i16 %b to i32
  %c32 = zext i8 %c to i32
  %d32 = zext i16 %d to i32
  %e64 = zext i8 %e to i64
  %r0 = mul i32 %a32, %lid
  %r1 = add i32 %b32, %c32
  %shifted = ashr i64 %f, %e64
  %f32 = trunc i64 %shifted to i32
  %r2 = xor i32 %d32, %f32
  %r3 = bitcast float %g to i32
  %tag = load i8, ptr addrspace(4) %record
  %short.at = getelementptr %Record, ptr addrspace(4) %record, i32 0, i32 1
  %short = load i16, ptr addrspace(4) %short.at
  %tag32 = zext i8 %tag to i32
  %short32 = sext i16 %short to i32
  %r4 = mul i32 %tag32, %short32
  %index = urem i32 %lid, 5
  %array = getelementptr %Record, ptr addrspace(4) %record, i32 0, i32 2
  %word.at = getelementptr i32, ptr addrspace(4) %array, i32 %index
  %r5 = load i32, ptr addrspace(4) %word.at
  call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) align 4 %words, ptr addrspace(4) align 4 %array, i32 20, i1 false)
  %r6 = call i32 @scribble(ptr addrspace(5) byval([5 x i32]) align 4 %words, i32 %index, i16 signext %b)
  %kept.at = getelementptr i32, ptr addrspace(5) %words, i32 %index
  %r7 = load i32, ptr addrspace(5) %kept.at
  %out0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 0
  store i32 %r0, ptr addrspace(1) %out0
  %out1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 1
  store i32 %r1, ptr addrspace(1) %out1
  %out2 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 2
  store i32 %r2, ptr addrspace(1) %out2
  %out3 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 3
  store i32 %r3, ptr addrspace(1) %out3
  %out4 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 4
  store i32 %r4, ptr addrspace(1) %out4
  %out5 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 5
  store i32 %r5, ptr addrspace(1) %out5
  %out6 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 6
  store i32 %r6, ptr addrspace(1) %out6
  %out7 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lid, i32 7
  store i32 %r7, ptr addrspace(1) %out7
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.memcpy.p5.p4.i32(ptr addrspace(5), ptr addrspace(4), i32, i1)
