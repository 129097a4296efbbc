target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %bytes, ptr addrspace(1) noalias %shorts, ptr addrspace(1) noalias %words, ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %out8, ptr addrspace(1) noalias %out16) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %gid = add i32 %first, %lid
  %at1 = getelementptr i32, ptr addrspace(1) %words, i32 %gid
  %v2 = load i32, ptr addrspace(1) %at1, align 4
  %v3 = bitcast i32 %v2 to <2 x i16>
  %at4 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %v5 = load i8, ptr addrspace(1) %at4, align 1
  %v6 = zext i8 %v5 to i32
  %at7 = getelementptr i16, ptr addrspace(1) %shorts, i32 %gid
  %at8 = getelementptr i16, ptr addrspace(1) %at7, i32 1
  %v9 = load i16, ptr addrspace(1) %at8, align 2
  %v10 = zext i16 %v9 to i32
  %at11 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at12 = getelementptr i8, ptr addrspace(1) %at11, i32 2
  %v13 = load i8, ptr addrspace(1) %at12, align 1
  %v14 = sext i8 %v13 to i32
  %at15 = getelementptr i16, ptr addrspace(1) %shorts, i32 %gid
  %at16 = getelementptr i16, ptr addrspace(1) %at15, i32 3
  %v17 = load i16, ptr addrspace(1) %at16, align 2
  %v18 = sext i16 %v17 to i32
  %at19 = getelementptr i16, ptr addrspace(1) %shorts, i32 %gid
  %at20 = getelementptr i16, ptr addrspace(1) %at19, i32 4
  %v21 = load i16, ptr addrspace(1) %at20, align 2
  %v22 = insertelement <2 x i16> %v3, i16 %v21, i32 0
  %v23 = bitcast <2 x i16> %v22 to i32
  %at24 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at25 = getelementptr i8, ptr addrspace(1) %at24, i32 5
  %v26 = load i8, ptr addrspace(1) %at25, align 1
  %v27 = zext i8 %v26 to i16
  %v28 = insertelement <2 x i16> %v3, i16 %v27, i32 0
  %v29 = bitcast <2 x i16> %v28 to i32
  %at30 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at31 = getelementptr i8, ptr addrspace(1) %at30, i32 6
  %v32 = load i8, ptr addrspace(1) %at31, align 1
  %v33 = sext i8 %v32 to i16
  %v34 = insertelement <2 x i16> %v3, i16 %v33, i32 0
  %v35 = bitcast <2 x i16> %v34 to i32
  %at36 = getelementptr i16, ptr addrspace(1) %shorts, i32 %gid
  %at37 = getelementptr i16, ptr addrspace(1) %at36, i32 7
  %v38 = load i16, ptr addrspace(1) %at37, align 2
  %v39 = insertelement <2 x i16> zeroinitializer, i16 %v38, i32 0
  %v40 = bitcast <2 x i16> %v39 to i32
  %at41 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at42 = getelementptr i8, ptr addrspace(1) %at41, i32 8
  %v43 = load i8, ptr addrspace(1) %at42, align 1
  %v44 = zext i8 %v43 to i16
  %v45 = insertelement <2 x i16> zeroinitializer, i16 %v44, i32 0
  %v46 = bitcast <2 x i16> %v45 to i32
  %at47 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at48 = getelementptr i8, ptr addrspace(1) %at47, i32 9
  %v49 = load i8, ptr addrspace(1) %at48, align 1
  %v50 = sext i8 %v49 to i16
  %v51 = insertelement <2 x i16> zeroinitializer, i16 %v50, i32 0
  %v52 = bitcast <2 x i16> %v51 to i32
  %at53 = getelementptr i16, ptr addrspace(1) %shorts, i32 %gid
  %at54 = getelementptr i16, ptr addrspace(1) %at53, i32 10
  %v55 = load i16, ptr addrspace(1) %at54, align 2
  %v56 = insertelement <2 x i16> %v3, i16 %v55, i32 1
  %v57 = bitcast <2 x i16> %v56 to i32
  %at58 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at59 = getelementptr i8, ptr addrspace(1) %at58, i32 11
  %v60 = load i8, ptr addrspace(1) %at59, align 1
  %v61 = zext i8 %v60 to i16
  %v62 = insertelement <2 x i16> %v3, i16 %v61, i32 1
  %v63 = bitcast <2 x i16> %v62 to i32
  %at64 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at65 = getelementptr i8, ptr addrspace(1) %at64, i32 12
  %v66 = load i8, ptr addrspace(1) %at65, align 1
  %v67 = sext i8 %v66 to i16
  %v68 = insertelement <2 x i16> %v3, i16 %v67, i32 1
  %v69 = bitcast <2 x i16> %v68 to i32
  %at70 = getelementptr i16, ptr addrspace(1) %shorts, i32 %gid
  %at71 = getelementptr i16, ptr addrspace(1) %at70, i32 13
  %v72 = load i16, ptr addrspace(1) %at71, align 2
  %v73 = insertelement <2 x i16> zeroinitializer, i16 %v72, i32 1
  %v74 = bitcast <2 x i16> %v73 to i32
  %at75 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at76 = getelementptr i8, ptr addrspace(1) %at75, i32 14
  %v77 = load i8, ptr addrspace(1) %at76, align 1
  %v78 = zext i8 %v77 to i16
  %v79 = insertelement <2 x i16> zeroinitializer, i16 %v78, i32 1
  %v80 = bitcast <2 x i16> %v79 to i32
  %at81 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at82 = getelementptr i8, ptr addrspace(1) %at81, i32 15
  %v83 = load i8, ptr addrspace(1) %at82, align 1
  %v84 = sext i8 %v83 to i16
  %v85 = insertelement <2 x i16> zeroinitializer, i16 %v84, i32 1
  %v86 = bitcast <2 x i16> %v85 to i32
  %at87 = getelementptr i16, ptr addrspace(1) %shorts, i32 %gid
  %at88 = getelementptr i16, ptr addrspace(1) %at87, i32 16
  %v89 = load i16, ptr addrspace(1) %at88, align 2
  %v90 = insertelement <2 x i16> poison, i16 %v89, i32 0
  %at91 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at92 = getelementptr i8, ptr addrspace(1) %at91, i32 16
  %v93 = load i8, ptr addrspace(1) %at92, align 1
  %v94 = sext i8 %v93 to i16
  %v95 = insertelement <2 x i16> %v90, i16 %v94, i32 1
  %v96 = bitcast <2 x i16> %v95 to i32
  %at97 = getelementptr i8, ptr addrspace(1) %bytes, i32 %gid
  %at98 = getelementptr i8, ptr addrspace(1) %at97, i32 1
  %v99 = load i32, ptr addrspace(1) %at98, align 1
  %at100 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  store i32 %v6, ptr addrspace(1) %at100, align 4
  %at101 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at102 = getelementptr i32, ptr addrspace(1) %at101, i32 64
  store i32 %v10, ptr addrspace(1) %at102, align 4
  %at103 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at104 = getelementptr i32, ptr addrspace(1) %at103, i32 128
  store i32 %v14, ptr addrspace(1) %at104, align 4
  %at105 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at106 = getelementptr i32, ptr addrspace(1) %at105, i32 192
  store i32 %v18, ptr addrspace(1) %at106, align 4
  %at107 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at108 = getelementptr i32, ptr addrspace(1) %at107, i32 256
  store i32 %v23, ptr addrspace(1) %at108, align 4
  %at109 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at110 = getelementptr i32, ptr addrspace(1) %at109, i32 320
  store i32 %v29, ptr addrspace(1) %at110, align 4
  %at111 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at112 = getelementptr i32, ptr addrspace(1) %at111, i32 384
  store i32 %v35, ptr addrspace(1) %at112, align 4
  %at113 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at114 = getelementptr i32, ptr addrspace(1) %at113, i32 448
  store i32 %v40, ptr addrspace(1) %at114, align 4
  %at115 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at116 = getelementptr i32, ptr addrspace(1) %at115, i32 512
  store i32 %v46, ptr addrspace(1) %at116, align 4
  %at117 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at118 = getelementptr i32, ptr addrspace(1) %at117, i32 576
  store i32 %v52, ptr addrspace(1) %at118, align 4
  %at119 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at120 = getelementptr i32, ptr addrspace(1) %at119, i32 640
  store i32 %v57, ptr addrspace(1) %at120, align 4
  %at121 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at122 = getelementptr i32, ptr addrspace(1) %at121, i32 704
  store i32 %v63, ptr addrspace(1) %at122, align 4
  %at123 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at124 = getelementptr i32, ptr addrspace(1) %at123, i32 768
  store i32 %v69, ptr addrspace(1) %at124, align 4
  %at125 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at126 = getelementptr i32, ptr addrspace(1) %at125, i32 832
  store i32 %v74, ptr addrspace(1) %at126, align 4
  %at127 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at128 = getelementptr i32, ptr addrspace(1) %at127, i32 896
  store i32 %v80, ptr addrspace(1) %at128, align 4
  %at129 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at130 = getelementptr i32, ptr addrspace(1) %at129, i32 960
  store i32 %v86, ptr addrspace(1) %at130, align 4
  %at131 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at132 = getelementptr i32, ptr addrspace(1) %at131, i32 1024
  store i32 %v96, ptr addrspace(1) %at132, align 4
  %at133 = getelementptr i32, ptr addrspace(1) %out, i32 %gid
  %at134 = getelementptr i32, ptr addrspace(1) %at133, i32 1088
  store i32 %v99, ptr addrspace(1) %at134, align 4
  %v135 = lshr i32 %v2, 0
  %v136 = trunc i32 %v135 to i8
  %at137 = getelementptr [2 x i8], ptr addrspace(1) %out8, i32 %gid
  store i8 %v136, ptr addrspace(1) %at137, align 1
  %v138 = trunc i32 %v135 to i16
  %at139 = getelementptr [2 x i16], ptr addrspace(1) %out16, i32 %gid
  store i16 %v138, ptr addrspace(1) %at139, align 2
  %v140 = lshr i32 %v2, 8
  %v141 = trunc i32 %v140 to i8
  %at142 = getelementptr [2 x i8], ptr addrspace(1) %out8, i32 %gid
  %at143 = getelementptr i8, ptr addrspace(1) %at142, i32 129
  store i8 %v141, ptr addrspace(1) %at143, align 1
  %v144 = trunc i32 %v140 to i16
  %at145 = getelementptr [2 x i16], ptr addrspace(1) %out16, i32 %gid
  %at146 = getelementptr i16, ptr addrspace(1) %at145, i32 129
  store i16 %v144, ptr addrspace(1) %at146, align 2
  %v147 = lshr i32 %v2, 16
  %v148 = trunc i32 %v147 to i8
  %at149 = getelementptr [2 x i8], ptr addrspace(1) %out8, i32 %gid
  %at150 = getelementptr i8, ptr addrspace(1) %at149, i32 256
  store i8 %v148, ptr addrspace(1) %at150, align 1
  %v151 = trunc i32 %v147 to i16
  %at152 = getelementptr [2 x i16], ptr addrspace(1) %out16, i32 %gid
  %at153 = getelementptr i16, ptr addrspace(1) %at152, i32 256
  store i16 %v151, ptr addrspace(1) %at153, align 2
  %v154 = lshr i32 %v2, 24
  %v155 = trunc i32 %v154 to i8
  %at156 = getelementptr [2 x i8], ptr addrspace(1) %out8, i32 %gid
  %at157 = getelementptr i8, ptr addrspace(1) %at156, i32 385
  store i8 %v155, ptr addrspace(1) %at157, align 1
  %v158 = trunc i32 %v154 to i16
  %at159 = getelementptr [2 x i16], ptr addrspace(1) %out16, i32 %gid
  %at160 = getelementptr i16, ptr addrspace(1) %at159, i32 385
  store i16 %v158, ptr addrspace(1) %at160, align 2
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
