target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %ints, ptr addrspace(1) noalias %halves, ptr addrspace(1) noalias %out.ints, ptr addrspace(1) noalias %out.halves) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 16
  %gid = add i32 %first, %lid
  %at1 = getelementptr <2 x i16>, ptr addrspace(1) %ints, i32 %gid
  %v2 = load <2 x i16>, ptr addrspace(1) %at1, align 4
  %at3 = getelementptr <2 x half>, ptr addrspace(1) %halves, i32 %gid
  %v4 = load <2 x half>, ptr addrspace(1) %at3, align 4
  %v5 = add <2 x i16> %v2, <i16 1, i16 0>
  %at6 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  store <2 x i16> %v5, ptr addrspace(1) %at6, align 4
  %v7 = sub <2 x i16> <i16 1, i16 0>, %v2
  %at8 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at9 = getelementptr <2 x i16>, ptr addrspace(1) %at8, i32 16
  store <2 x i16> %v7, ptr addrspace(1) %at9, align 4
  %v10 = mul <2 x i16> %v2, <i16 1, i16 0>
  %at11 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at12 = getelementptr <2 x i16>, ptr addrspace(1) %at11, i32 32
  store <2 x i16> %v10, ptr addrspace(1) %at12, align 4
  %v13 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 1, i16 0>)
  %at14 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at15 = getelementptr <2 x i16>, ptr addrspace(1) %at14, i32 48
  store <2 x i16> %v13, ptr addrspace(1) %at15, align 4
  %v16 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 1, i16 0>)
  %at17 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at18 = getelementptr <2 x i16>, ptr addrspace(1) %at17, i32 64
  store <2 x i16> %v16, ptr addrspace(1) %at18, align 4
  %v19 = add <2 x i16> %v2, <i16 0, i16 1>
  %at20 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at21 = getelementptr <2 x i16>, ptr addrspace(1) %at20, i32 80
  store <2 x i16> %v19, ptr addrspace(1) %at21, align 4
  %v22 = sub <2 x i16> <i16 0, i16 1>, %v2
  %at23 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at24 = getelementptr <2 x i16>, ptr addrspace(1) %at23, i32 96
  store <2 x i16> %v22, ptr addrspace(1) %at24, align 4
  %v25 = mul <2 x i16> %v2, <i16 0, i16 1>
  %at26 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at27 = getelementptr <2 x i16>, ptr addrspace(1) %at26, i32 112
  store <2 x i16> %v25, ptr addrspace(1) %at27, align 4
  %v28 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 1>)
  %at29 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at30 = getelementptr <2 x i16>, ptr addrspace(1) %at29, i32 128
  store <2 x i16> %v28, ptr addrspace(1) %at30, align 4
  %v31 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 1>)
  %at32 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at33 = getelementptr <2 x i16>, ptr addrspace(1) %at32, i32 144
  store <2 x i16> %v31, ptr addrspace(1) %at33, align 4
  %v34 = add <2 x i16> %v2, <i16 1, i16 1>
  %at35 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at36 = getelementptr <2 x i16>, ptr addrspace(1) %at35, i32 160
  store <2 x i16> %v34, ptr addrspace(1) %at36, align 4
  %v37 = sub <2 x i16> <i16 1, i16 1>, %v2
  %at38 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at39 = getelementptr <2 x i16>, ptr addrspace(1) %at38, i32 176
  store <2 x i16> %v37, ptr addrspace(1) %at39, align 4
  %v40 = mul <2 x i16> %v2, <i16 1, i16 1>
  %at41 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at42 = getelementptr <2 x i16>, ptr addrspace(1) %at41, i32 192
  store <2 x i16> %v40, ptr addrspace(1) %at42, align 4
  %v43 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 1, i16 1>)
  %at44 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at45 = getelementptr <2 x i16>, ptr addrspace(1) %at44, i32 208
  store <2 x i16> %v43, ptr addrspace(1) %at45, align 4
  %v46 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 1, i16 1>)
  %at47 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at48 = getelementptr <2 x i16>, ptr addrspace(1) %at47, i32 224
  store <2 x i16> %v46, ptr addrspace(1) %at48, align 4
  %v49 = add <2 x i16> %v2, <i16 -1, i16 0>
  %at50 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at51 = getelementptr <2 x i16>, ptr addrspace(1) %at50, i32 240
  store <2 x i16> %v49, ptr addrspace(1) %at51, align 4
  %v52 = sub <2 x i16> <i16 -1, i16 0>, %v2
  %at53 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at54 = getelementptr <2 x i16>, ptr addrspace(1) %at53, i32 256
  store <2 x i16> %v52, ptr addrspace(1) %at54, align 4
  %v55 = mul <2 x i16> %v2, <i16 -1, i16 0>
  %at56 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at57 = getelementptr <2 x i16>, ptr addrspace(1) %at56, i32 272
  store <2 x i16> %v55, ptr addrspace(1) %at57, align 4
  %v58 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 -1, i16 0>)
  %at59 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at60 = getelementptr <2 x i16>, ptr addrspace(1) %at59, i32 288
  store <2 x i16> %v58, ptr addrspace(1) %at60, align 4
  %v61 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 -1, i16 0>)
  %at62 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at63 = getelementptr <2 x i16>, ptr addrspace(1) %at62, i32 304
  store <2 x i16> %v61, ptr addrspace(1) %at63, align 4
  %v64 = add <2 x i16> %v2, <i16 0, i16 -1>
  %at65 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at66 = getelementptr <2 x i16>, ptr addrspace(1) %at65, i32 320
  store <2 x i16> %v64, ptr addrspace(1) %at66, align 4
  %v67 = sub <2 x i16> <i16 0, i16 -1>, %v2
  %at68 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at69 = getelementptr <2 x i16>, ptr addrspace(1) %at68, i32 336
  store <2 x i16> %v67, ptr addrspace(1) %at69, align 4
  %v70 = mul <2 x i16> %v2, <i16 0, i16 -1>
  %at71 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at72 = getelementptr <2 x i16>, ptr addrspace(1) %at71, i32 352
  store <2 x i16> %v70, ptr addrspace(1) %at72, align 4
  %v73 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 -1>)
  %at74 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at75 = getelementptr <2 x i16>, ptr addrspace(1) %at74, i32 368
  store <2 x i16> %v73, ptr addrspace(1) %at75, align 4
  %v76 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 -1>)
  %at77 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at78 = getelementptr <2 x i16>, ptr addrspace(1) %at77, i32 384
  store <2 x i16> %v76, ptr addrspace(1) %at78, align 4
  %v79 = add <2 x i16> %v2, <i16 64, i16 -16>
  %at80 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at81 = getelementptr <2 x i16>, ptr addrspace(1) %at80, i32 400
  store <2 x i16> %v79, ptr addrspace(1) %at81, align 4
  %v82 = sub <2 x i16> <i16 64, i16 -16>, %v2
  %at83 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at84 = getelementptr <2 x i16>, ptr addrspace(1) %at83, i32 416
  store <2 x i16> %v82, ptr addrspace(1) %at84, align 4
  %v85 = mul <2 x i16> %v2, <i16 64, i16 -16>
  %at86 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at87 = getelementptr <2 x i16>, ptr addrspace(1) %at86, i32 432
  store <2 x i16> %v85, ptr addrspace(1) %at87, align 4
  %v88 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 64, i16 -16>)
  %at89 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at90 = getelementptr <2 x i16>, ptr addrspace(1) %at89, i32 448
  store <2 x i16> %v88, ptr addrspace(1) %at90, align 4
  %v91 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 64, i16 -16>)
  %at92 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at93 = getelementptr <2 x i16>, ptr addrspace(1) %at92, i32 464
  store <2 x i16> %v91, ptr addrspace(1) %at93, align 4
  %v94 = add <2 x i16> %v2, <i16 -16, i16 -1>
  %at95 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at96 = getelementptr <2 x i16>, ptr addrspace(1) %at95, i32 480
  store <2 x i16> %v94, ptr addrspace(1) %at96, align 4
  %v97 = sub <2 x i16> <i16 -16, i16 -1>, %v2
  %at98 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at99 = getelementptr <2 x i16>, ptr addrspace(1) %at98, i32 496
  store <2 x i16> %v97, ptr addrspace(1) %at99, align 4
  %v100 = mul <2 x i16> %v2, <i16 -16, i16 -1>
  %at101 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at102 = getelementptr <2 x i16>, ptr addrspace(1) %at101, i32 512
  store <2 x i16> %v100, ptr addrspace(1) %at102, align 4
  %v103 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 -16, i16 -1>)
  %at104 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at105 = getelementptr <2 x i16>, ptr addrspace(1) %at104, i32 528
  store <2 x i16> %v103, ptr addrspace(1) %at105, align 4
  %v106 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 -16, i16 -1>)
  %at107 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at108 = getelementptr <2 x i16>, ptr addrspace(1) %at107, i32 544
  store <2 x i16> %v106, ptr addrspace(1) %at108, align 4
  %v109 = add <2 x i16> %v2, <i16 65, i16 0>
  %at110 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at111 = getelementptr <2 x i16>, ptr addrspace(1) %at110, i32 560
  store <2 x i16> %v109, ptr addrspace(1) %at111, align 4
  %v112 = sub <2 x i16> <i16 65, i16 0>, %v2
  %at113 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at114 = getelementptr <2 x i16>, ptr addrspace(1) %at113, i32 576
  store <2 x i16> %v112, ptr addrspace(1) %at114, align 4
  %v115 = mul <2 x i16> %v2, <i16 65, i16 0>
  %at116 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at117 = getelementptr <2 x i16>, ptr addrspace(1) %at116, i32 592
  store <2 x i16> %v115, ptr addrspace(1) %at117, align 4
  %v118 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 65, i16 0>)
  %at119 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at120 = getelementptr <2 x i16>, ptr addrspace(1) %at119, i32 608
  store <2 x i16> %v118, ptr addrspace(1) %at120, align 4
  %v121 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 65, i16 0>)
  %at122 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at123 = getelementptr <2 x i16>, ptr addrspace(1) %at122, i32 624
  store <2 x i16> %v121, ptr addrspace(1) %at123, align 4
  %v124 = add <2 x i16> %v2, <i16 15360, i16 0>
  %at125 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at126 = getelementptr <2 x i16>, ptr addrspace(1) %at125, i32 640
  store <2 x i16> %v124, ptr addrspace(1) %at126, align 4
  %v127 = sub <2 x i16> <i16 15360, i16 0>, %v2
  %at128 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at129 = getelementptr <2 x i16>, ptr addrspace(1) %at128, i32 656
  store <2 x i16> %v127, ptr addrspace(1) %at129, align 4
  %v130 = mul <2 x i16> %v2, <i16 15360, i16 0>
  %at131 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at132 = getelementptr <2 x i16>, ptr addrspace(1) %at131, i32 672
  store <2 x i16> %v130, ptr addrspace(1) %at132, align 4
  %v133 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 15360, i16 0>)
  %at134 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at135 = getelementptr <2 x i16>, ptr addrspace(1) %at134, i32 688
  store <2 x i16> %v133, ptr addrspace(1) %at135, align 4
  %v136 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 15360, i16 0>)
  %at137 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at138 = getelementptr <2 x i16>, ptr addrspace(1) %at137, i32 704
  store <2 x i16> %v136, ptr addrspace(1) %at138, align 4
  %v139 = add <2 x i16> %v2, <i16 0, i16 15360>
  %at140 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at141 = getelementptr <2 x i16>, ptr addrspace(1) %at140, i32 720
  store <2 x i16> %v139, ptr addrspace(1) %at141, align 4
  %v142 = sub <2 x i16> <i16 0, i16 15360>, %v2
  %at143 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at144 = getelementptr <2 x i16>, ptr addrspace(1) %at143, i32 736
  store <2 x i16> %v142, ptr addrspace(1) %at144, align 4
  %v145 = mul <2 x i16> %v2, <i16 0, i16 15360>
  %at146 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at147 = getelementptr <2 x i16>, ptr addrspace(1) %at146, i32 752
  store <2 x i16> %v145, ptr addrspace(1) %at147, align 4
  %v148 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 15360>)
  %at149 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at150 = getelementptr <2 x i16>, ptr addrspace(1) %at149, i32 768
  store <2 x i16> %v148, ptr addrspace(1) %at150, align 4
  %v151 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 15360>)
  %at152 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at153 = getelementptr <2 x i16>, ptr addrspace(1) %at152, i32 784
  store <2 x i16> %v151, ptr addrspace(1) %at153, align 4
  %v154 = add <2 x i16> %v2, <i16 15360, i16 15360>
  %at155 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at156 = getelementptr <2 x i16>, ptr addrspace(1) %at155, i32 800
  store <2 x i16> %v154, ptr addrspace(1) %at156, align 4
  %v157 = sub <2 x i16> <i16 15360, i16 15360>, %v2
  %at158 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at159 = getelementptr <2 x i16>, ptr addrspace(1) %at158, i32 816
  store <2 x i16> %v157, ptr addrspace(1) %at159, align 4
  %v160 = mul <2 x i16> %v2, <i16 15360, i16 15360>
  %at161 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at162 = getelementptr <2 x i16>, ptr addrspace(1) %at161, i32 832
  store <2 x i16> %v160, ptr addrspace(1) %at162, align 4
  %v163 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 15360, i16 15360>)
  %at164 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at165 = getelementptr <2 x i16>, ptr addrspace(1) %at164, i32 848
  store <2 x i16> %v163, ptr addrspace(1) %at165, align 4
  %v166 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 15360, i16 15360>)
  %at167 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at168 = getelementptr <2 x i16>, ptr addrspace(1) %at167, i32 864
  store <2 x i16> %v166, ptr addrspace(1) %at168, align 4
  %v169 = add <2 x i16> %v2, <i16 0, i16 16256>
  %at170 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at171 = getelementptr <2 x i16>, ptr addrspace(1) %at170, i32 880
  store <2 x i16> %v169, ptr addrspace(1) %at171, align 4
  %v172 = sub <2 x i16> <i16 0, i16 16256>, %v2
  %at173 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at174 = getelementptr <2 x i16>, ptr addrspace(1) %at173, i32 896
  store <2 x i16> %v172, ptr addrspace(1) %at174, align 4
  %v175 = mul <2 x i16> %v2, <i16 0, i16 16256>
  %at176 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at177 = getelementptr <2 x i16>, ptr addrspace(1) %at176, i32 912
  store <2 x i16> %v175, ptr addrspace(1) %at177, align 4
  %v178 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 16256>)
  %at179 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at180 = getelementptr <2 x i16>, ptr addrspace(1) %at179, i32 928
  store <2 x i16> %v178, ptr addrspace(1) %at180, align 4
  %v181 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 16256>)
  %at182 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at183 = getelementptr <2 x i16>, ptr addrspace(1) %at182, i32 944
  store <2 x i16> %v181, ptr addrspace(1) %at183, align 4
  %v184 = add <2 x i16> %v2, <i16 12568, i16 0>
  %at185 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at186 = getelementptr <2 x i16>, ptr addrspace(1) %at185, i32 960
  store <2 x i16> %v184, ptr addrspace(1) %at186, align 4
  %v187 = sub <2 x i16> <i16 12568, i16 0>, %v2
  %at188 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at189 = getelementptr <2 x i16>, ptr addrspace(1) %at188, i32 976
  store <2 x i16> %v187, ptr addrspace(1) %at189, align 4
  %v190 = mul <2 x i16> %v2, <i16 12568, i16 0>
  %at191 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at192 = getelementptr <2 x i16>, ptr addrspace(1) %at191, i32 992
  store <2 x i16> %v190, ptr addrspace(1) %at192, align 4
  %v193 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 12568, i16 0>)
  %at194 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at195 = getelementptr <2 x i16>, ptr addrspace(1) %at194, i32 1008
  store <2 x i16> %v193, ptr addrspace(1) %at195, align 4
  %v196 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 12568, i16 0>)
  %at197 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at198 = getelementptr <2 x i16>, ptr addrspace(1) %at197, i32 1024
  store <2 x i16> %v196, ptr addrspace(1) %at198, align 4
  %v199 = add <2 x i16> %v2, <i16 0, i16 -16384>
  %at200 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at201 = getelementptr <2 x i16>, ptr addrspace(1) %at200, i32 1040
  store <2 x i16> %v199, ptr addrspace(1) %at201, align 4
  %v202 = sub <2 x i16> <i16 0, i16 -16384>, %v2
  %at203 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at204 = getelementptr <2 x i16>, ptr addrspace(1) %at203, i32 1056
  store <2 x i16> %v202, ptr addrspace(1) %at204, align 4
  %v205 = mul <2 x i16> %v2, <i16 0, i16 -16384>
  %at206 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at207 = getelementptr <2 x i16>, ptr addrspace(1) %at206, i32 1072
  store <2 x i16> %v205, ptr addrspace(1) %at207, align 4
  %v208 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 -16384>)
  %at209 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at210 = getelementptr <2 x i16>, ptr addrspace(1) %at209, i32 1088
  store <2 x i16> %v208, ptr addrspace(1) %at210, align 4
  %v211 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 0, i16 -16384>)
  %at212 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at213 = getelementptr <2 x i16>, ptr addrspace(1) %at212, i32 1104
  store <2 x i16> %v211, ptr addrspace(1) %at213, align 4
  %v214 = add <2 x i16> %v2, <i16 2, i16 3>
  %at215 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at216 = getelementptr <2 x i16>, ptr addrspace(1) %at215, i32 1120
  store <2 x i16> %v214, ptr addrspace(1) %at216, align 4
  %v217 = sub <2 x i16> <i16 2, i16 3>, %v2
  %at218 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at219 = getelementptr <2 x i16>, ptr addrspace(1) %at218, i32 1136
  store <2 x i16> %v217, ptr addrspace(1) %at219, align 4
  %v220 = mul <2 x i16> %v2, <i16 2, i16 3>
  %at221 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at222 = getelementptr <2 x i16>, ptr addrspace(1) %at221, i32 1152
  store <2 x i16> %v220, ptr addrspace(1) %at222, align 4
  %v223 = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %v2, <2 x i16> <i16 2, i16 3>)
  %at224 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at225 = getelementptr <2 x i16>, ptr addrspace(1) %at224, i32 1168
  store <2 x i16> %v223, ptr addrspace(1) %at225, align 4
  %v226 = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v2, <2 x i16> <i16 2, i16 3>)
  %at227 = getelementptr <2 x i16>, ptr addrspace(1) %out.ints, i32 %gid
  %at228 = getelementptr <2 x i16>, ptr addrspace(1) %at227, i32 1184
  store <2 x i16> %v226, ptr addrspace(1) %at228, align 4
  %v229 = fadd <2 x half> %v4, <half 0xH3C00, half 0xH0000>
  %at230 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  store <2 x half> %v229, ptr addrspace(1) %at230, align 4
  %v231 = fmul <2 x half> %v4, <half 0xH3C00, half 0xH0000>
  %at232 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at233 = getelementptr <2 x half>, ptr addrspace(1) %at232, i32 16
  store <2 x half> %v231, ptr addrspace(1) %at233, align 4
  %v234 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH3C00, half 0xH0000>)
  %at235 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at236 = getelementptr <2 x half>, ptr addrspace(1) %at235, i32 32
  store <2 x half> %v234, ptr addrspace(1) %at236, align 4
  %v237 = fadd <2 x half> %v4, <half 0xH0000, half 0xH3C00>
  %at238 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at239 = getelementptr <2 x half>, ptr addrspace(1) %at238, i32 48
  store <2 x half> %v237, ptr addrspace(1) %at239, align 4
  %v240 = fmul <2 x half> %v4, <half 0xH0000, half 0xH3C00>
  %at241 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at242 = getelementptr <2 x half>, ptr addrspace(1) %at241, i32 64
  store <2 x half> %v240, ptr addrspace(1) %at242, align 4
  %v243 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH0000, half 0xH3C00>)
  %at244 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at245 = getelementptr <2 x half>, ptr addrspace(1) %at244, i32 80
  store <2 x half> %v243, ptr addrspace(1) %at245, align 4
  %v246 = fadd <2 x half> %v4, <half 0xH3C00, half 0xH3C00>
  %at247 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at248 = getelementptr <2 x half>, ptr addrspace(1) %at247, i32 96
  store <2 x half> %v246, ptr addrspace(1) %at248, align 4
  %v249 = fmul <2 x half> %v4, <half 0xH3C00, half 0xH3C00>
  %at250 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at251 = getelementptr <2 x half>, ptr addrspace(1) %at250, i32 112
  store <2 x half> %v249, ptr addrspace(1) %at251, align 4
  %v252 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH3C00, half 0xH3C00>)
  %at253 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at254 = getelementptr <2 x half>, ptr addrspace(1) %at253, i32 128
  store <2 x half> %v252, ptr addrspace(1) %at254, align 4
  %v255 = fadd <2 x half> %v4, <half 0xH3800, half 0xH4000>
  %at256 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at257 = getelementptr <2 x half>, ptr addrspace(1) %at256, i32 144
  store <2 x half> %v255, ptr addrspace(1) %at257, align 4
  %v258 = fmul <2 x half> %v4, <half 0xH3800, half 0xH4000>
  %at259 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at260 = getelementptr <2 x half>, ptr addrspace(1) %at259, i32 160
  store <2 x half> %v258, ptr addrspace(1) %at260, align 4
  %v261 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH3800, half 0xH4000>)
  %at262 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at263 = getelementptr <2 x half>, ptr addrspace(1) %at262, i32 176
  store <2 x half> %v261, ptr addrspace(1) %at263, align 4
  %v264 = fadd <2 x half> %v4, <half 0xHC400, half 0xH4400>
  %at265 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at266 = getelementptr <2 x half>, ptr addrspace(1) %at265, i32 192
  store <2 x half> %v264, ptr addrspace(1) %at266, align 4
  %v267 = fmul <2 x half> %v4, <half 0xHC400, half 0xH4400>
  %at268 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at269 = getelementptr <2 x half>, ptr addrspace(1) %at268, i32 208
  store <2 x half> %v267, ptr addrspace(1) %at269, align 4
  %v270 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xHC400, half 0xH4400>)
  %at271 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at272 = getelementptr <2 x half>, ptr addrspace(1) %at271, i32 224
  store <2 x half> %v270, ptr addrspace(1) %at272, align 4
  %v273 = fadd <2 x half> %v4, <half 0xH3C00, half 0xHBC00>
  %at274 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at275 = getelementptr <2 x half>, ptr addrspace(1) %at274, i32 240
  store <2 x half> %v273, ptr addrspace(1) %at275, align 4
  %v276 = fmul <2 x half> %v4, <half 0xH3C00, half 0xHBC00>
  %at277 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at278 = getelementptr <2 x half>, ptr addrspace(1) %at277, i32 256
  store <2 x half> %v276, ptr addrspace(1) %at278, align 4
  %v279 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH3C00, half 0xHBC00>)
  %at280 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at281 = getelementptr <2 x half>, ptr addrspace(1) %at280, i32 272
  store <2 x half> %v279, ptr addrspace(1) %at281, align 4
  %v282 = fadd <2 x half> %v4, <half 0xH0000, half 0xH8000>
  %at283 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at284 = getelementptr <2 x half>, ptr addrspace(1) %at283, i32 288
  store <2 x half> %v282, ptr addrspace(1) %at284, align 4
  %v285 = fmul <2 x half> %v4, <half 0xH0000, half 0xH8000>
  %at286 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at287 = getelementptr <2 x half>, ptr addrspace(1) %at286, i32 304
  store <2 x half> %v285, ptr addrspace(1) %at287, align 4
  %v288 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH0000, half 0xH8000>)
  %at289 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at290 = getelementptr <2 x half>, ptr addrspace(1) %at289, i32 320
  store <2 x half> %v288, ptr addrspace(1) %at290, align 4
  %v291 = fadd <2 x half> %v4, <half 0xH8000, half 0xH0000>
  %at292 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at293 = getelementptr <2 x half>, ptr addrspace(1) %at292, i32 336
  store <2 x half> %v291, ptr addrspace(1) %at293, align 4
  %v294 = fmul <2 x half> %v4, <half 0xH8000, half 0xH0000>
  %at295 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at296 = getelementptr <2 x half>, ptr addrspace(1) %at295, i32 352
  store <2 x half> %v294, ptr addrspace(1) %at296, align 4
  %v297 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH8000, half 0xH0000>)
  %at298 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at299 = getelementptr <2 x half>, ptr addrspace(1) %at298, i32 368
  store <2 x half> %v297, ptr addrspace(1) %at299, align 4
  %v300 = fadd <2 x half> %v4, <half 0xH0001, half 0xH0000>
  %at301 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at302 = getelementptr <2 x half>, ptr addrspace(1) %at301, i32 384
  store <2 x half> %v300, ptr addrspace(1) %at302, align 4
  %v303 = fmul <2 x half> %v4, <half 0xH0001, half 0xH0000>
  %at304 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at305 = getelementptr <2 x half>, ptr addrspace(1) %at304, i32 400
  store <2 x half> %v303, ptr addrspace(1) %at305, align 4
  %v306 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH0001, half 0xH0000>)
  %at307 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at308 = getelementptr <2 x half>, ptr addrspace(1) %at307, i32 416
  store <2 x half> %v306, ptr addrspace(1) %at308, align 4
  %v309 = fadd <2 x half> %v4, <half 0xH0000, half 0xH0040>
  %at310 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at311 = getelementptr <2 x half>, ptr addrspace(1) %at310, i32 432
  store <2 x half> %v309, ptr addrspace(1) %at311, align 4
  %v312 = fmul <2 x half> %v4, <half 0xH0000, half 0xH0040>
  %at313 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at314 = getelementptr <2 x half>, ptr addrspace(1) %at313, i32 448
  store <2 x half> %v312, ptr addrspace(1) %at314, align 4
  %v315 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH0000, half 0xH0040>)
  %at316 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at317 = getelementptr <2 x half>, ptr addrspace(1) %at316, i32 464
  store <2 x half> %v315, ptr addrspace(1) %at317, align 4
  %v318 = fadd <2 x half> %v4, <half 0xH3118, half 0xH0000>
  %at319 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at320 = getelementptr <2 x half>, ptr addrspace(1) %at319, i32 480
  store <2 x half> %v318, ptr addrspace(1) %at320, align 4
  %v321 = fmul <2 x half> %v4, <half 0xH3118, half 0xH0000>
  %at322 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at323 = getelementptr <2 x half>, ptr addrspace(1) %at322, i32 496
  store <2 x half> %v321, ptr addrspace(1) %at323, align 4
  %v324 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH3118, half 0xH0000>)
  %at325 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at326 = getelementptr <2 x half>, ptr addrspace(1) %at325, i32 512
  store <2 x half> %v324, ptr addrspace(1) %at326, align 4
  %v327 = fadd <2 x half> %v4, <half 0xH0000, half 0xH3F80>
  %at328 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at329 = getelementptr <2 x half>, ptr addrspace(1) %at328, i32 528
  store <2 x half> %v327, ptr addrspace(1) %at329, align 4
  %v330 = fmul <2 x half> %v4, <half 0xH0000, half 0xH3F80>
  %at331 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at332 = getelementptr <2 x half>, ptr addrspace(1) %at331, i32 544
  store <2 x half> %v330, ptr addrspace(1) %at332, align 4
  %v333 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH0000, half 0xH3F80>)
  %at334 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at335 = getelementptr <2 x half>, ptr addrspace(1) %at334, i32 560
  store <2 x half> %v333, ptr addrspace(1) %at335, align 4
  %v336 = fadd <2 x half> %v4, <half 0xH0000, half 0xH4000>
  %at337 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at338 = getelementptr <2 x half>, ptr addrspace(1) %at337, i32 576
  store <2 x half> %v336, ptr addrspace(1) %at338, align 4
  %v339 = fmul <2 x half> %v4, <half 0xH0000, half 0xH4000>
  %at340 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at341 = getelementptr <2 x half>, ptr addrspace(1) %at340, i32 592
  store <2 x half> %v339, ptr addrspace(1) %at341, align 4
  %v342 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %v4, <2 x half> <half 0xH0000, half 0xH4000>)
  %at343 = getelementptr <2 x half>, ptr addrspace(1) %out.halves, i32 %gid
  %at344 = getelementptr <2 x half>, ptr addrspace(1) %at343, i32 608
  store <2 x half> %v342, ptr addrspace(1) %at344, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare <2 x i16> @llvm.smax.v2i16(<2 x i16>, <2 x i16>)
declare <2 x i16> @llvm.umin.v2i16(<2 x i16>, <2 x i16>)
declare <2 x half> @llvm.maxnum.v2f16(<2 x half>, <2 x half>)
