target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 96
  %gid = add i32 %first, %lid
  %at1 = getelementptr i32, ptr addrspace(1) %in, i32 %gid
  %v2 = load i32, ptr addrspace(1) %at1, align 4
  %v3 = trunc i32 %v2 to i16
  %v4 = lshr i32 %v2, 16
  %v5 = trunc i32 %v4 to i16
  %v6 = ashr i16 %v3, 8
  %v7 = zext i16 %v6 to i32
  %v8 = xor i32 %v7, %v2
  %v9 = sext i16 %v6 to i32
  %v10 = add i32 %v9, %v2
  %v11 = lshr i16 %v3, 8
  %v12 = zext i16 %v11 to i32
  %v13 = sub i32 %v12, %v2
  %v14 = sext i16 %v11 to i32
  %v15 = xor i32 %v14, %v2
  %v16 = ashr i16 %v3, 15
  %v17 = zext i16 %v16 to i32
  %v18 = add i32 %v17, %v2
  %v19 = sext i16 %v16 to i32
  %v20 = sub i32 %v19, %v2
  %v21 = shl i16 %v3, 8
  %v22 = zext i16 %v21 to i32
  %v23 = xor i32 %v22, %v2
  %v24 = sext i16 %v21 to i32
  %v25 = add i32 %v24, %v2
  %v26 = ashr i16 %v5, 8
  %v27 = zext i16 %v26 to i32
  %v28 = sub i32 %v27, %v2
  %v29 = sext i16 %v26 to i32
  %v30 = xor i32 %v29, %v2
  %v31 = lshr i16 %v5, 8
  %v32 = zext i16 %v31 to i32
  %v33 = add i32 %v32, %v2
  %v34 = sext i16 %v31 to i32
  %v35 = sub i32 %v34, %v2
  %v36 = ashr i16 %v5, 15
  %v37 = zext i16 %v36 to i32
  %v38 = xor i32 %v37, %v2
  %v39 = sext i16 %v36 to i32
  %v40 = add i32 %v39, %v2
  %v41 = shl i16 %v5, 8
  %v42 = zext i16 %v41 to i32
  %v43 = sub i32 %v42, %v2
  %v44 = sext i16 %v41 to i32
  %v45 = xor i32 %v44, %v2
  %at46 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  store i32 %v7, ptr addrspace(1) %at46, align 4
  %at47 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at48 = getelementptr i32, ptr addrspace(1) %at47, i32 96
  store i32 %v8, ptr addrspace(1) %at48, align 4
  %at49 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at50 = getelementptr i32, ptr addrspace(1) %at49, i32 192
  store i32 %v9, ptr addrspace(1) %at50, align 4
  %at51 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at52 = getelementptr i32, ptr addrspace(1) %at51, i32 288
  store i32 %v10, ptr addrspace(1) %at52, align 4
  %at53 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at54 = getelementptr i32, ptr addrspace(1) %at53, i32 384
  store i32 %v12, ptr addrspace(1) %at54, align 4
  %at55 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at56 = getelementptr i32, ptr addrspace(1) %at55, i32 480
  store i32 %v13, ptr addrspace(1) %at56, align 4
  %at57 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at58 = getelementptr i32, ptr addrspace(1) %at57, i32 576
  store i32 %v14, ptr addrspace(1) %at58, align 4
  %at59 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at60 = getelementptr i32, ptr addrspace(1) %at59, i32 672
  store i32 %v15, ptr addrspace(1) %at60, align 4
  %at61 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at62 = getelementptr i32, ptr addrspace(1) %at61, i32 768
  store i32 %v17, ptr addrspace(1) %at62, align 4
  %at63 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at64 = getelementptr i32, ptr addrspace(1) %at63, i32 864
  store i32 %v18, ptr addrspace(1) %at64, align 4
  %at65 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at66 = getelementptr i32, ptr addrspace(1) %at65, i32 960
  store i32 %v19, ptr addrspace(1) %at66, align 4
  %at67 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at68 = getelementptr i32, ptr addrspace(1) %at67, i32 1056
  store i32 %v20, ptr addrspace(1) %at68, align 4
  %at69 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at70 = getelementptr i32, ptr addrspace(1) %at69, i32 1152
  store i32 %v22, ptr addrspace(1) %at70, align 4
  %at71 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at72 = getelementptr i32, ptr addrspace(1) %at71, i32 1248
  store i32 %v23, ptr addrspace(1) %at72, align 4
  %at73 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at74 = getelementptr i32, ptr addrspace(1) %at73, i32 1344
  store i32 %v24, ptr addrspace(1) %at74, align 4
  %at75 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at76 = getelementptr i32, ptr addrspace(1) %at75, i32 1440
  store i32 %v25, ptr addrspace(1) %at76, align 4
  %at77 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at78 = getelementptr i32, ptr addrspace(1) %at77, i32 1536
  store i32 %v27, ptr addrspace(1) %at78, align 4
  %at79 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at80 = getelementptr i32, ptr addrspace(1) %at79, i32 1632
  store i32 %v28, ptr addrspace(1) %at80, align 4
  %at81 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at82 = getelementptr i32, ptr addrspace(1) %at81, i32 1728
  store i32 %v29, ptr addrspace(1) %at82, align 4
  %at83 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at84 = getelementptr i32, ptr addrspace(1) %at83, i32 1824
  store i32 %v30, ptr addrspace(1) %at84, align 4
  %at85 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at86 = getelementptr i32, ptr addrspace(1) %at85, i32 1920
  store i32 %v32, ptr addrspace(1) %at86, align 4
  %at87 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at88 = getelementptr i32, ptr addrspace(1) %at87, i32 2016
  store i32 %v33, ptr addrspace(1) %at88, align 4
  %at89 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at90 = getelementptr i32, ptr addrspace(1) %at89, i32 2112
  store i32 %v34, ptr addrspace(1) %at90, align 4
  %at91 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at92 = getelementptr i32, ptr addrspace(1) %at91, i32 2208
  store i32 %v35, ptr addrspace(1) %at92, align 4
  %at93 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at94 = getelementptr i32, ptr addrspace(1) %at93, i32 2304
  store i32 %v37, ptr addrspace(1) %at94, align 4
  %at95 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at96 = getelementptr i32, ptr addrspace(1) %at95, i32 2400
  store i32 %v38, ptr addrspace(1) %at96, align 4
  %at97 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at98 = getelementptr i32, ptr addrspace(1) %at97, i32 2496
  store i32 %v39, ptr addrspace(1) %at98, align 4
  %at99 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at100 = getelementptr i32, ptr addrspace(1) %at99, i32 2592
  store i32 %v40, ptr addrspace(1) %at100, align 4
  %at101 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at102 = getelementptr i32, ptr addrspace(1) %at101, i32 2688
  store i32 %v42, ptr addrspace(1) %at102, align 4
  %at103 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at104 = getelementptr i32, ptr addrspace(1) %at103, i32 2784
  store i32 %v43, ptr addrspace(1) %at104, align 4
  %at105 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at106 = getelementptr i32, ptr addrspace(1) %at105, i32 2880
  store i32 %v44, ptr addrspace(1) %at106, align 4
  %at107 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at108 = getelementptr i32, ptr addrspace(1) %at107, i32 2976
  store i32 %v45, ptr addrspace(1) %at108, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
