; compiler: error: `k` needs more registers than its workgroup size leaves
; options --target gfx900
; seed 1085529
; launch 1 61 640
; argument 13
; argument 127
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in, i8 %v1, i8 %v2) #0 {
b0:
  %local = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw i32 %group, 61
  %id = add nuw i32 %first, %local
  %column = and i32 %id, 63
  %row = getelementptr inbounds i64, ptr addrspace(1) %in, i32 %column
  %records = getelementptr inbounds i8, ptr addrspace(1) %out, i32 128
  %record = getelementptr inbounds [640 x i8], ptr addrspace(1) %records, i32 %id
  %own.local = getelementptr [96 x i8], ptr addrspace(3) @lds, i32 %local
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 8 %own.local, ptr addrspace(1) align 8 %row, i32 96, i1 0)
  %v3 = bitcast i8 0 to i8
  br label %b1
b1:
  %trips.b67.b1 = phi i32 [0, %b0]
  %trips.b63.b1 = phi i32 [0, %b0]
  %trips.b66.b1 = phi i32 [0, %b0]
  %trips.b74.b1 = phi i32 [0, %b0]
  %trips.b87.b1 = phi i32 [0, %b0]
  %trips.b91.b1 = phi i32 [0, %b0]
  br label %b2
b2:
  %trips.b67.b2 = phi i32 [%trips.b67.b1, %b1]
  %trips.b63.b2 = phi i32 [%trips.b63.b1, %b1]
  %trips.b66.b2 = phi i32 [%trips.b66.b1, %b1]
  %trips.b74.b2 = phi i32 [%trips.b74.b1, %b1]
  %trips.b87.b2 = phi i32 [%trips.b87.b1, %b1]
  %trips.b91.b2 = phi i32 [%trips.b91.b1, %b1]
  br label %b3
b3:
  %trips.b67.b3 = phi i32 [%trips.b67.b2, %b2]
  %trips.b63.b3 = phi i32 [%trips.b63.b2, %b2]
  %trips.b66.b3 = phi i32 [%trips.b66.b2, %b2]
  %trips.b74.b3 = phi i32 [%trips.b74.b2, %b2]
  %trips.b87.b3 = phi i32 [%trips.b87.b2, %b2]
  %trips.b91.b3 = phi i32 [%trips.b91.b2, %b2]
  %v14 = mul i32 %group, -1921930469
  %v15 = icmp slt i32 %v14, 904875370
  %v16 = xor i1 %v15, true
  br label %b4
b4:
  %trips.b67.b4 = phi i32 [%trips.b67.b3, %b3]
  %trips.b63.b4 = phi i32 [%trips.b63.b3, %b3]
  %trips.b66.b4 = phi i32 [%trips.b66.b3, %b3]
  %trips.b74.b4 = phi i32 [%trips.b74.b3, %b3]
  %trips.b87.b4 = phi i32 [%trips.b87.b3, %b3]
  %trips.b91.b4 = phi i32 [%trips.b91.b3, %b3]
  br label %b5
b5:
  %trips.b67.b5 = phi i32 [%trips.b67.b4, %b4]
  %trips.b63.b5 = phi i32 [%trips.b63.b4, %b4]
  %trips.b66.b5 = phi i32 [%trips.b66.b4, %b4]
  %trips.b74.b5 = phi i32 [%trips.b74.b4, %b4]
  %trips.b87.b5 = phi i32 [%trips.b87.b4, %b4]
  %trips.b91.b5 = phi i32 [%trips.b91.b4, %b4]
  br label %b6
b6:
  %trips.b67.b6 = phi i32 [%trips.b67.b5, %b5]
  %trips.b63.b6 = phi i32 [%trips.b63.b5, %b5]
  %trips.b66.b6 = phi i32 [%trips.b66.b5, %b5]
  %trips.b74.b6 = phi i32 [%trips.b74.b5, %b5]
  %trips.b87.b6 = phi i32 [%trips.b87.b5, %b5]
  %trips.b91.b6 = phi i32 [%trips.b91.b5, %b5]
  %v19 = zext i8 %v2 to i32
  br label %b7
b7:
  %v22 = phi i32 [%v19, %b6], [2047, %b87]
  %trips.b67.b7 = phi i32 [%trips.b67.b6, %b6], [%trips.b67.b87, %b87]
  %trips.b63.b7 = phi i32 [%trips.b63.b6, %b6], [%trips.b63.b87, %b87]
  %trips.b66.b7 = phi i32 [%trips.b66.b6, %b6], [%trips.b66.b87, %b87]
  %trips.b74.b7 = phi i32 [%trips.b74.b6, %b6], [%trips.b74.b87, %b87]
  %trips.b87.b7 = phi i32 [%trips.b87.b6, %b6], [%trip.b87, %b87]
  %trips.b91.b7 = phi i32 [%trips.b91.b6, %b6], [%trips.b91.b87, %b87]
  %v23 = xor i1 %v16, true
  br i1 %v23, label %b8, label %b122
b8:
  %trips.b67.b8 = phi i32 [%trips.b67.b7, %b7]
  %trips.b63.b8 = phi i32 [%trips.b63.b7, %b7]
  %trips.b66.b8 = phi i32 [%trips.b66.b7, %b7]
  %trips.b74.b8 = phi i32 [%trips.b74.b7, %b7]
  %trips.b87.b8 = phi i32 [%trips.b87.b7, %b7]
  %trips.b91.b8 = phi i32 [%trips.b91.b7, %b7]
  %v25 = mul i32 %id, 711123289
  %v26 = icmp slt i32 %v25, 631375697
  %v27 = xor i1 %v26, true
  br i1 %v27, label %b9, label %b121
b9:
  %trips.b67.b9 = phi i32 [%trips.b67.b8, %b8]
  %trips.b63.b9 = phi i32 [%trips.b63.b8, %b8]
  %trips.b66.b9 = phi i32 [%trips.b66.b8, %b8]
  %trips.b74.b9 = phi i32 [%trips.b74.b8, %b8]
  %trips.b87.b9 = phi i32 [%trips.b87.b8, %b8]
  %trips.b91.b9 = phi i32 [%trips.b91.b8, %b8]
  %v28 = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %v29 = getelementptr i8, ptr addrspace(4) %v28, i32 12
  %v30 = load i32, ptr addrspace(4) %v29, align 4
  %v31 = mul i32 %v30, 1952079099
  %v32 = icmp slt i32 %v31, -156786261
  %v33 = xor i1 %v32, true
  br i1 %v33, label %b10, label %b119
b10:
  %trips.b67.b10 = phi i32 [%trips.b67.b9, %b9]
  %trips.b63.b10 = phi i32 [%trips.b63.b9, %b9]
  %trips.b66.b10 = phi i32 [%trips.b66.b9, %b9]
  %trips.b74.b10 = phi i32 [%trips.b74.b9, %b9]
  %trips.b87.b10 = phi i32 [%trips.b87.b9, %b9]
  %trips.b91.b10 = phi i32 [%trips.b91.b9, %b9]
  %v34 = mul i32 %v30, 1406002443
  %v35 = icmp slt i32 %v34, -258403103
  %v36 = xor i1 %v35, true
  br i1 %v36, label %b11, label %b118
b11:
  %trips.b67.b11 = phi i32 [%trips.b67.b10, %b10]
  %trips.b63.b11 = phi i32 [%trips.b63.b10, %b10]
  %trips.b66.b11 = phi i32 [%trips.b66.b10, %b10]
  %trips.b74.b11 = phi i32 [%trips.b74.b10, %b10]
  %trips.b87.b11 = phi i32 [%trips.b87.b10, %b10]
  %trips.b91.b11 = phi i32 [%trips.b91.b10, %b10]
  %v38 = getelementptr inbounds i8, ptr addrspace(1) %in, i32 24
  %v39 = load i8, ptr addrspace(1) %v38, align 8
  %v40 = trunc i8 %v39 to i1
  %v41 = xor i1 %v40, true
  br i1 %v41, label %b12, label %b117
b12:
  %trips.b67.b12 = phi i32 [%trips.b67.b11, %b11]
  %trips.b63.b12 = phi i32 [%trips.b63.b11, %b11]
  %trips.b66.b12 = phi i32 [%trips.b66.b11, %b11]
  %trips.b74.b12 = phi i32 [%trips.b74.b11, %b11]
  %trips.b87.b12 = phi i32 [%trips.b87.b11, %b11]
  %trips.b91.b12 = phi i32 [%trips.b91.b11, %b11]
  br i1 %v35, label %b116, label %b13
b13:
  %trips.b67.b13 = phi i32 [%trips.b67.b12, %b12]
  %trips.b63.b13 = phi i32 [%trips.b63.b12, %b12]
  %trips.b66.b13 = phi i32 [%trips.b66.b12, %b12]
  %trips.b74.b13 = phi i32 [%trips.b74.b12, %b12]
  %trips.b87.b13 = phi i32 [%trips.b87.b12, %b12]
  %trips.b91.b13 = phi i32 [%trips.b91.b12, %b12]
  %v44 = getelementptr inbounds i8, ptr addrspace(1) %in, i32 48
  %v45 = load i32, ptr addrspace(1) %v44, align 8
  %v47 = bitcast i32 0 to i32
  %v50 = bitcast i32 %v45 to i32
  br i1 %v41, label %b116, label %b14
b14:
  %trips.b67.b14 = phi i32 [%trips.b67.b13, %b13]
  %trips.b63.b14 = phi i32 [%trips.b63.b13, %b13]
  %trips.b66.b14 = phi i32 [%trips.b66.b13, %b13]
  %trips.b74.b14 = phi i32 [%trips.b74.b13, %b13]
  %trips.b87.b14 = phi i32 [%trips.b87.b13, %b13]
  %trips.b91.b14 = phi i32 [%trips.b91.b13, %b13]
  %v53 = mul i32 %v30, -2074058515
  %v54 = icmp slt i32 %v53, 659037579
  br i1 %v54, label %b115, label %b15
b15:
  %trips.b67.b15 = phi i32 [%trips.b67.b14, %b14]
  %trips.b63.b15 = phi i32 [%trips.b63.b14, %b14]
  %trips.b66.b15 = phi i32 [%trips.b66.b14, %b14]
  %trips.b74.b15 = phi i32 [%trips.b74.b14, %b14]
  %trips.b87.b15 = phi i32 [%trips.b87.b14, %b14]
  %trips.b91.b15 = phi i32 [%trips.b91.b14, %b14]
  %v56 = bitcast i32 %v50 to i32
  br label %b16
b16:
  %v57 = phi i32 [%v50, %b15], [%trip.b74, %b74]
  %trips.b67.b16 = phi i32 [%trips.b67.b15, %b15], [%trips.b67.b74, %b74]
  %trips.b63.b16 = phi i32 [%trips.b63.b15, %b15], [%trips.b63.b74, %b74]
  %trips.b66.b16 = phi i32 [%trips.b66.b15, %b15], [%trips.b66.b74, %b74]
  %trips.b74.b16 = phi i32 [%trips.b74.b15, %b15], [%trip.b74, %b74]
  %trips.b87.b16 = phi i32 [%trips.b87.b15, %b15], [%trips.b87.b74, %b74]
  %trips.b91.b16 = phi i32 [%trips.b91.b15, %b15], [%trips.b91.b74, %b74]
  %v58 = mul i32 %v56, 2062558051
  %v59 = icmp slt i32 %v58, -580139190
  br i1 %v59, label %b113, label %b17
b17:
  %v61 = phi i32 [%v45, %b16], [-2147483648, %b63]
  %trips.b67.b17 = phi i32 [%trips.b67.b16, %b16], [%trips.b67.b63, %b63]
  %trips.b63.b17 = phi i32 [%trips.b63.b16, %b16], [%trip.b63, %b63]
  %trips.b66.b17 = phi i32 [%trips.b66.b16, %b16], [%trips.b66.b63, %b63]
  %trips.b74.b17 = phi i32 [%trips.b74.b16, %b16], [%trips.b74.b63, %b63]
  %trips.b87.b17 = phi i32 [%trips.b87.b16, %b16], [%trips.b87.b63, %b63]
  %trips.b91.b17 = phi i32 [%trips.b91.b16, %b16], [%trips.b91.b63, %b63]
  %v64 = mul i32 %id, -423307593
  %v65 = icmp slt i32 %v64, -864011773
  %v66 = xor i1 %v65, true
  br i1 %v66, label %b18, label %b111
b18:
  %trips.b67.b18 = phi i32 [%trips.b67.b17, %b17]
  %trips.b63.b18 = phi i32 [%trips.b63.b17, %b17]
  %trips.b66.b18 = phi i32 [%trips.b66.b17, %b17]
  %trips.b74.b18 = phi i32 [%trips.b74.b17, %b17]
  %trips.b87.b18 = phi i32 [%trips.b87.b17, %b17]
  %trips.b91.b18 = phi i32 [%trips.b91.b17, %b17]
  br label %b19
b19:
  %trips.b67.b19 = phi i32 [%trips.b67.b18, %b18]
  %trips.b63.b19 = phi i32 [%trips.b63.b18, %b18]
  %trips.b66.b19 = phi i32 [%trips.b66.b18, %b18]
  %trips.b74.b19 = phi i32 [%trips.b74.b18, %b18]
  %trips.b87.b19 = phi i32 [%trips.b87.b18, %b18]
  %trips.b91.b19 = phi i32 [%trips.b91.b18, %b18]
  br label %b20
b20:
  %trips.b67.b20 = phi i32 [%trips.b67.b19, %b19]
  %trips.b63.b20 = phi i32 [%trips.b63.b19, %b19]
  %trips.b66.b20 = phi i32 [%trips.b66.b19, %b19]
  %trips.b74.b20 = phi i32 [%trips.b74.b19, %b19]
  %trips.b87.b20 = phi i32 [%trips.b87.b19, %b19]
  %trips.b91.b20 = phi i32 [%trips.b91.b19, %b19]
  %v74.p = getelementptr i8, ptr addrspace(1) %row, i32 0
  %v74 = load i32, ptr addrspace(1) %v74.p, align 8
  %v75 = mul i32 %v74, 432933531
  %v76 = icmp slt i32 %v75, -276300484
  %v77 = xor i1 %v76, true
  br i1 %v77, label %b21, label %b109
b21:
  %trips.b67.b21 = phi i32 [%trips.b67.b20, %b20]
  %trips.b63.b21 = phi i32 [%trips.b63.b20, %b20]
  %trips.b66.b21 = phi i32 [%trips.b66.b20, %b20]
  %trips.b74.b21 = phi i32 [%trips.b74.b20, %b20]
  %trips.b87.b21 = phi i32 [%trips.b87.b20, %b20]
  %trips.b91.b21 = phi i32 [%trips.b91.b20, %b20]
  %v78 = and i32 %v57, 4194303
  %v79 = mul i32 %v74, 382313429
  %v80 = icmp slt i32 %v79, 536195549
  br i1 %v80, label %b108, label %b22
b22:
  %trips.b67.b22 = phi i32 [%trips.b67.b21, %b21]
  %trips.b63.b22 = phi i32 [%trips.b63.b21, %b21]
  %trips.b66.b22 = phi i32 [%trips.b66.b21, %b21]
  %trips.b74.b22 = phi i32 [%trips.b74.b21, %b21]
  %trips.b87.b22 = phi i32 [%trips.b87.b21, %b21]
  %trips.b91.b22 = phi i32 [%trips.b91.b21, %b21]
  %v82 = mul i32 %v78, -231852941
  %v83 = icmp slt i32 %v82, -249139886
  %v84 = xor i1 %v83, true
  br i1 %v84, label %b23, label %b107
b23:
  %trips.b67.b23 = phi i32 [%trips.b67.b22, %b22]
  %trips.b63.b23 = phi i32 [%trips.b63.b22, %b22]
  %trips.b66.b23 = phi i32 [%trips.b66.b22, %b22]
  %trips.b74.b23 = phi i32 [%trips.b74.b22, %b22]
  %trips.b87.b23 = phi i32 [%trips.b87.b22, %b22]
  %trips.b91.b23 = phi i32 [%trips.b91.b22, %b22]
  %v88 = xor i1 %v77, true
  br i1 %v88, label %b24, label %b106
b24:
  %trips.b67.b24 = phi i32 [%trips.b67.b23, %b23], [%trip.b67, %b67]
  %trips.b63.b24 = phi i32 [%trips.b63.b23, %b23], [%trips.b63.b67, %b67]
  %trips.b66.b24 = phi i32 [%trips.b66.b23, %b23], [%trips.b66.b67, %b67]
  %trips.b74.b24 = phi i32 [%trips.b74.b23, %b23], [%trips.b74.b67, %b67]
  %trips.b87.b24 = phi i32 [%trips.b87.b23, %b23], [%trips.b87.b67, %b67]
  %trips.b91.b24 = phi i32 [%trips.b91.b23, %b23], [%trips.b91.b67, %b67]
  %v93 = mul i32 %v78, 1550358611
  %v94 = icmp slt i32 %v93, -544511631
  %v95 = xor i1 %v94, true
  br i1 %v95, label %b25, label %b104
b25:
  %trips.b67.b25 = phi i32 [%trips.b67.b24, %b24]
  %trips.b63.b25 = phi i32 [%trips.b63.b24, %b24]
  %trips.b66.b25 = phi i32 [%trips.b66.b24, %b24]
  %trips.b74.b25 = phi i32 [%trips.b74.b24, %b24]
  %trips.b87.b25 = phi i32 [%trips.b87.b24, %b24]
  %trips.b91.b25 = phi i32 [%trips.b91.b24, %b24]
  %v96 = mul i32 %v74, 1170550475
  %v97 = icmp slt i32 %v96, -855159820
  %v98 = xor i1 %v97, true
  br i1 %v98, label %b26, label %b103
b26:
  %trips.b67.b26 = phi i32 [%trips.b67.b25, %b25]
  %trips.b63.b26 = phi i32 [%trips.b63.b25, %b25]
  %trips.b66.b26 = phi i32 [%trips.b66.b25, %b25]
  %trips.b74.b26 = phi i32 [%trips.b74.b25, %b25]
  %trips.b87.b26 = phi i32 [%trips.b87.b25, %b25]
  %trips.b91.b26 = phi i32 [%trips.b91.b25, %b25]
  %v105 = bitcast i8 0 to i8
  %v106 = mul i32 %v74, 1483383919
  %v107 = icmp slt i32 %v106, 1059500617
  %v108 = getelementptr inbounds i8, ptr addrspace(1) %record, i32 145
  store i8 %v105, ptr addrspace(1) %v108, align 1
  br i1 %v107, label %b102, label %b27
b27:
  %trips.b67.b27 = phi i32 [%trips.b67.b26, %b26]
  %trips.b63.b27 = phi i32 [%trips.b63.b26, %b26]
  %trips.b66.b27 = phi i32 [%trips.b66.b26, %b26]
  %trips.b74.b27 = phi i32 [%trips.b74.b26, %b26]
  %trips.b87.b27 = phi i32 [%trips.b87.b26, %b26]
  %trips.b91.b27 = phi i32 [%trips.b91.b26, %b26]
  %v110 = xor i1 %v98, true
  br i1 %v110, label %b28, label %b101
b28:
  %trips.b67.b28 = phi i32 [%trips.b67.b27, %b27]
  %trips.b63.b28 = phi i32 [%trips.b63.b27, %b27]
  %trips.b66.b28 = phi i32 [%trips.b66.b27, %b27]
  %trips.b74.b28 = phi i32 [%trips.b74.b27, %b27]
  %trips.b87.b28 = phi i32 [%trips.b87.b27, %b27]
  %trips.b91.b28 = phi i32 [%trips.b91.b27, %b27]
  br label %b29
b29:
  %trips.b67.b29 = phi i32 [%trips.b67.b28, %b28]
  %trips.b63.b29 = phi i32 [%trips.b63.b28, %b28]
  %trips.b66.b29 = phi i32 [%trips.b66.b28, %b28]
  %trips.b74.b29 = phi i32 [%trips.b74.b28, %b28]
  %trips.b87.b29 = phi i32 [%trips.b87.b28, %b28]
  %trips.b91.b29 = phi i32 [%trips.b91.b28, %b28]
  br label %b30
b30:
  %trips.b67.b30 = phi i32 [%trips.b67.b29, %b29]
  %trips.b63.b30 = phi i32 [%trips.b63.b29, %b29]
  %trips.b66.b30 = phi i32 [%trips.b66.b29, %b29]
  %trips.b74.b30 = phi i32 [%trips.b74.b29, %b29]
  %trips.b87.b30 = phi i32 [%trips.b87.b29, %b29]
  %trips.b91.b30 = phi i32 [%trips.b91.b29, %b29]
  %v115 = bitcast i8 0 to i8
  %v116 = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %v117 = getelementptr inbounds nuw i8, ptr addrspace(4) %v116, i32 115
  %v118 = load i8, ptr addrspace(4) %v117, align 1
  %v119 = trunc i8 %v118 to i1
  br i1 %v119, label %b99, label %b31
b31:
  %trips.b67.b31 = phi i32 [%trips.b67.b30, %b30]
  %trips.b63.b31 = phi i32 [%trips.b63.b30, %b30]
  %trips.b66.b31 = phi i32 [%trips.b66.b30, %b30]
  %trips.b74.b31 = phi i32 [%trips.b74.b30, %b30]
  %trips.b87.b31 = phi i32 [%trips.b87.b30, %b30]
  %trips.b91.b31 = phi i32 [%trips.b91.b30, %b30]
  %v122 = getelementptr inbounds nuw i8, ptr addrspace(1) %in, i32 8
  %v123 = load i32, ptr addrspace(1) %v122, align 4
  %v124 = mul i32 %v123, -1584167113
  %v125 = icmp slt i32 %v124, -429031369
  br i1 %v125, label %b97, label %b32
b32:
  %trips.b67.b32 = phi i32 [%trips.b67.b31, %b31]
  %trips.b63.b32 = phi i32 [%trips.b63.b31, %b31]
  %trips.b66.b32 = phi i32 [%trips.b66.b31, %b31]
  %trips.b74.b32 = phi i32 [%trips.b74.b31, %b31]
  %trips.b87.b32 = phi i32 [%trips.b87.b31, %b31]
  %trips.b91.b32 = phi i32 [%trips.b91.b31, %b31]
  %v127 = bitcast i32 %v123 to i32
  br label %b33
b33:
  %trips.b67.b33 = phi i32 [%trips.b67.b32, %b32]
  %trips.b63.b33 = phi i32 [%trips.b63.b32, %b32]
  %trips.b66.b33 = phi i32 [%trips.b66.b32, %b32]
  %trips.b74.b33 = phi i32 [%trips.b74.b32, %b32]
  %trips.b87.b33 = phi i32 [%trips.b87.b32, %b32]
  %trips.b91.b33 = phi i32 [%trips.b91.b32, %b32]
  %v129 = mul i32 %v61, 481938711
  %v130 = icmp slt i32 %v129, 344883307
  %v131 = xor i1 %v130, true
  br i1 %v131, label %b34, label %b95
b34:
  %trips.b67.b34 = phi i32 [%trips.b67.b33, %b33]
  %trips.b63.b34 = phi i32 [%trips.b63.b33, %b33]
  %trips.b66.b34 = phi i32 [%trips.b66.b33, %b33]
  %trips.b74.b34 = phi i32 [%trips.b74.b33, %b33]
  %trips.b87.b34 = phi i32 [%trips.b87.b33, %b33]
  %trips.b91.b34 = phi i32 [%trips.b91.b33, %b33]
  %v132 = mul i32 %v127, 783872127
  %v133 = icmp slt i32 %v132, -112275229
  %v134 = xor i1 %v133, true
  br i1 %v134, label %b35, label %b94
b35:
  %trips.b67.b35 = phi i32 [%trips.b67.b34, %b34]
  %trips.b63.b35 = phi i32 [%trips.b63.b34, %b34]
  %trips.b66.b35 = phi i32 [%trips.b66.b34, %b34]
  %trips.b74.b35 = phi i32 [%trips.b74.b34, %b34]
  %trips.b87.b35 = phi i32 [%trips.b87.b34, %b34]
  %trips.b91.b35 = phi i32 [%trips.b91.b34, %b34]
  %v137 = mul i1 %v130, 0
  %v138 = xor i1 %v134, true
  %v139 = zext i1 %v137 to i8
  %v140 = getelementptr i8, ptr addrspace(1) %record, i32 165
  store i8 %v139, ptr addrspace(1) %v140, align 1
  br i1 %v138, label %b36, label %b94
b36:
  %trips.b67.b36 = phi i32 [%trips.b67.b35, %b35]
  %trips.b63.b36 = phi i32 [%trips.b63.b35, %b35]
  %trips.b66.b36 = phi i32 [%trips.b66.b35, %b35]
  %trips.b74.b36 = phi i32 [%trips.b74.b35, %b35]
  %trips.b87.b36 = phi i32 [%trips.b87.b35, %b35]
  %trips.b91.b36 = phi i32 [%trips.b91.b35, %b35]
  %v141 = getelementptr inbounds i8, ptr addrspace(1) %in, i32 69
  %v142 = load i32, ptr addrspace(1) %v141, align 1
  %v143 = mul i32 %v142, -1573781037
  %v144 = icmp slt i32 %v143, 274804586
  br i1 %v144, label %b92, label %b37
b92:
  br label %b93
b37:
  %trips.b67.b37 = phi i32 [%trips.b67.b36, %b36]
  %trips.b63.b37 = phi i32 [%trips.b63.b36, %b36]
  %trips.b66.b37 = phi i32 [%trips.b66.b36, %b36]
  %trips.b74.b37 = phi i32 [%trips.b74.b36, %b36]
  %trips.b87.b37 = phi i32 [%trips.b87.b36, %b36]
  %trips.b91.b37 = phi i32 [%trips.b91.b36, %b36]
  %v153 = and i32 %v127, 15
  %v154 = add i32 %v153, 0
  %v155 = getelementptr inbounds [4 x i8], ptr addrspace(3) %own.local, i32 %v154
  %v156 = atomicrmw nand ptr addrspace(3) %v155, i32 %v142 syncscope("workgroup") monotonic
  %v157 = mul i32 %v123, -1644900705
  %v158 = icmp slt i32 %v157, -22746990
  br i1 %v158, label %b91, label %b38
b38:
  %v160 = phi i8 [%v115, %b37], [%v176, %b66]
  %trips.b67.b38 = phi i32 [%trips.b67.b37, %b37], [%trips.b67.b66, %b66]
  %trips.b63.b38 = phi i32 [%trips.b63.b37, %b37], [%trips.b63.b66, %b66]
  %trips.b66.b38 = phi i32 [%trips.b66.b37, %b37], [%trip.b66, %b66]
  %trips.b74.b38 = phi i32 [%trips.b74.b37, %b37], [%trips.b74.b66, %b66]
  %trips.b87.b38 = phi i32 [%trips.b87.b37, %b37], [%trips.b87.b66, %b66]
  %trips.b91.b38 = phi i32 [%trips.b91.b37, %b37], [%trips.b91.b66, %b66]
  br label %b39
b39:
  %trips.b67.b39 = phi i32 [%trips.b67.b38, %b38]
  %trips.b63.b39 = phi i32 [%trips.b63.b38, %b38]
  %trips.b66.b39 = phi i32 [%trips.b66.b38, %b38]
  %trips.b74.b39 = phi i32 [%trips.b74.b38, %b38]
  %trips.b87.b39 = phi i32 [%trips.b87.b38, %b38]
  %trips.b91.b39 = phi i32 [%trips.b91.b38, %b38]
  %v169 = mul i32 %v123, -455304073
  %v170 = icmp slt i32 %v169, 585541916
  br i1 %v170, label %b89, label %b40
b40:
  %trips.b67.b40 = phi i32 [%trips.b67.b39, %b39]
  %trips.b63.b40 = phi i32 [%trips.b63.b39, %b39]
  %trips.b66.b40 = phi i32 [%trips.b66.b39, %b39]
  %trips.b74.b40 = phi i32 [%trips.b74.b39, %b39]
  %trips.b87.b40 = phi i32 [%trips.b87.b39, %b39]
  %trips.b91.b40 = phi i32 [%trips.b91.b39, %b39]
  %v171 = mul i32 %v142, -2108799799
  %v172 = icmp slt i32 %v171, -1021392034
  %v173 = xor i1 %v172, true
  br i1 %v173, label %b41, label %b106
b41:
  %trips.b67.b41 = phi i32 [%trips.b67.b40, %b40]
  %trips.b63.b41 = phi i32 [%trips.b63.b40, %b40]
  %trips.b66.b41 = phi i32 [%trips.b66.b40, %b40]
  %trips.b74.b41 = phi i32 [%trips.b74.b40, %b40]
  %trips.b87.b41 = phi i32 [%trips.b87.b40, %b40]
  %trips.b91.b41 = phi i32 [%trips.b91.b40, %b40]
  %v174 = xor i1 %v170, true
  br label %b42
b42:
  %trips.b67.b42 = phi i32 [%trips.b67.b41, %b41]
  %trips.b63.b42 = phi i32 [%trips.b63.b41, %b41]
  %trips.b66.b42 = phi i32 [%trips.b66.b41, %b41]
  %trips.b74.b42 = phi i32 [%trips.b74.b41, %b41]
  %trips.b87.b42 = phi i32 [%trips.b87.b41, %b41]
  %trips.b91.b42 = phi i32 [%trips.b91.b41, %b41]
  br i1 %v172, label %b86, label %b43
b43:
  %trips.b67.b43 = phi i32 [%trips.b67.b42, %b42]
  %trips.b63.b43 = phi i32 [%trips.b63.b42, %b42]
  %trips.b66.b43 = phi i32 [%trips.b66.b42, %b42]
  %trips.b74.b43 = phi i32 [%trips.b74.b42, %b42]
  %trips.b87.b43 = phi i32 [%trips.b87.b42, %b42]
  %trips.b91.b43 = phi i32 [%trips.b91.b42, %b42]
  %v176.p = getelementptr i8, ptr addrspace(1) %row, i32 0
  %v176 = load i8, ptr addrspace(1) %v176.p, align 8
  %v177 = bitcast i8 0 to i8
  %v178 = xor i1 %v174, true
  br i1 %v178, label %b44, label %b86
b44:
  %trips.b67.b44 = phi i32 [%trips.b67.b43, %b43]
  %trips.b63.b44 = phi i32 [%trips.b63.b43, %b43]
  %trips.b66.b44 = phi i32 [%trips.b66.b43, %b43]
  %trips.b74.b44 = phi i32 [%trips.b74.b43, %b43]
  %trips.b87.b44 = phi i32 [%trips.b87.b43, %b43]
  %trips.b91.b44 = phi i32 [%trips.b91.b43, %b43]
  br label %b45
b45:
  %trips.b67.b45 = phi i32 [%trips.b67.b44, %b44]
  %trips.b63.b45 = phi i32 [%trips.b63.b44, %b44]
  %trips.b66.b45 = phi i32 [%trips.b66.b44, %b44]
  %trips.b74.b45 = phi i32 [%trips.b74.b44, %b44]
  %trips.b87.b45 = phi i32 [%trips.b87.b44, %b44]
  %trips.b91.b45 = phi i32 [%trips.b91.b44, %b44]
  %v180 = bitcast i1 0 to i1
  %v182.p = getelementptr i8, ptr addrspace(1) %row, i32 0
  %v182 = load i32, ptr addrspace(1) %v182.p, align 8
  %v183 = mul i32 %v182, 2080928561
  %v184 = icmp slt i32 %v183, 386819073
  %v185 = xor i1 %v184, true
  %v186 = zext i1 %v180 to i8
  %v187 = getelementptr inbounds i8, ptr addrspace(1) %record, i32 200
  store i8 %v186, ptr addrspace(1) %v187, align 4
  br i1 %v185, label %b46, label %b83
b46:
  %trips.b67.b46 = phi i32 [%trips.b67.b45, %b45]
  %trips.b63.b46 = phi i32 [%trips.b63.b45, %b45]
  %trips.b66.b46 = phi i32 [%trips.b66.b45, %b45]
  %trips.b74.b46 = phi i32 [%trips.b74.b45, %b45]
  %trips.b87.b46 = phi i32 [%trips.b87.b45, %b45]
  %trips.b91.b46 = phi i32 [%trips.b91.b45, %b45]
  %v189 = bitcast i32 %v182 to i32
  %v190 = mul i32 %v22, -1204080787
  %v191 = icmp slt i32 %v190, -854012394
  %v192 = xor i1 %v191, true
  %v193 = zext i1 %v192 to i8
  %v194 = getelementptr i8, ptr addrspace(1) %record, i32 208
  store i8 %v193, ptr addrspace(1) %v194, align 1
  br i1 %v192, label %b47, label %b83
b47:
  %trips.b67.b47 = phi i32 [%trips.b67.b46, %b46]
  %trips.b63.b47 = phi i32 [%trips.b63.b46, %b46]
  %trips.b66.b47 = phi i32 [%trips.b66.b46, %b46]
  %trips.b74.b47 = phi i32 [%trips.b74.b46, %b46]
  %trips.b87.b47 = phi i32 [%trips.b87.b46, %b46]
  %trips.b91.b47 = phi i32 [%trips.b91.b46, %b46]
  %v195 = mul i32 %v182, -1856507343
  %v196 = icmp slt i32 %v195, 581764258
  %v579 = bitcast i1 0 to i1
  br i1 %v196, label %b81, label %b48
b48:
  %trips.b67.b48 = phi i32 [%trips.b67.b47, %b47]
  %trips.b63.b48 = phi i32 [%trips.b63.b47, %b47]
  %trips.b66.b48 = phi i32 [%trips.b66.b47, %b47]
  %trips.b74.b48 = phi i32 [%trips.b74.b47, %b47]
  %trips.b87.b48 = phi i32 [%trips.b87.b47, %b47]
  %trips.b91.b48 = phi i32 [%trips.b91.b47, %b47]
  br label %b49
b49:
  %trips.b67.b49 = phi i32 [%trips.b67.b48, %b48]
  %trips.b63.b49 = phi i32 [%trips.b63.b48, %b48]
  %trips.b66.b49 = phi i32 [%trips.b66.b48, %b48]
  %trips.b74.b49 = phi i32 [%trips.b74.b48, %b48]
  %trips.b87.b49 = phi i32 [%trips.b87.b48, %b48]
  %trips.b91.b49 = phi i32 [%trips.b91.b48, %b48]
  %v198 = mul i32 %v182, 144168799
  %v199 = icmp slt i32 %v198, 664854186
  %v200 = xor i1 %v199, true
  br i1 %v200, label %b50, label %b79
b50:
  %trips.b67.b50 = phi i32 [%trips.b67.b49, %b49]
  %trips.b63.b50 = phi i32 [%trips.b63.b49, %b49]
  %trips.b66.b50 = phi i32 [%trips.b66.b49, %b49]
  %trips.b74.b50 = phi i32 [%trips.b74.b49, %b49]
  %trips.b87.b50 = phi i32 [%trips.b87.b49, %b49]
  %trips.b91.b50 = phi i32 [%trips.b91.b49, %b49]
  %v201 = xor i1 %v199, true
  br i1 %v201, label %b51, label %b78
b51:
  %trips.b67.b51 = phi i32 [%trips.b67.b50, %b50]
  %trips.b63.b51 = phi i32 [%trips.b63.b50, %b50]
  %trips.b66.b51 = phi i32 [%trips.b66.b50, %b50]
  %trips.b74.b51 = phi i32 [%trips.b74.b50, %b50]
  %trips.b87.b51 = phi i32 [%trips.b87.b50, %b50]
  %trips.b91.b51 = phi i32 [%trips.b91.b50, %b50]
  %v204 = bitcast i1 %v133 to i1
  br i1 %v204, label %b77, label %b52
b52:
  %trips.b67.b52 = phi i32 [%trips.b67.b51, %b51]
  %trips.b63.b52 = phi i32 [%trips.b63.b51, %b51]
  %trips.b66.b52 = phi i32 [%trips.b66.b51, %b51]
  %trips.b74.b52 = phi i32 [%trips.b74.b51, %b51]
  %trips.b87.b52 = phi i32 [%trips.b87.b51, %b51]
  %trips.b91.b52 = phi i32 [%trips.b91.b51, %b51]
  %v205 = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %record, i16 0, i64 64, i32 159744)
  %v206 = and i32 %v47, 63
  %v207 = add nuw i32 %v206, 1
  %v208 = mul nuw i32 %v207, 1
  call void @llvm.amdgcn.raw.ptr.buffer.store.i8(i8 %v177, ptr addrspace(8) %v205, i32 %v208, i32 0, i32 0)
  %v209 = getelementptr inbounds nuw i8, ptr addrspace(1) %in, i32 124
  %v210 = load i32, ptr addrspace(1) %v209, align 4
  %v211 = mul i32 %v210, -1618722029
  %v212 = icmp slt i32 %v211, -199677748
  %v213 = xor i1 %v212, true
  br i1 %v213, label %b53, label %b77
b53:
  %trips.b67.b53 = phi i32 [%trips.b67.b52, %b52]
  %trips.b63.b53 = phi i32 [%trips.b63.b52, %b52]
  %trips.b66.b53 = phi i32 [%trips.b66.b52, %b52]
  %trips.b74.b53 = phi i32 [%trips.b74.b52, %b52]
  %trips.b87.b53 = phi i32 [%trips.b87.b52, %b52]
  %trips.b91.b53 = phi i32 [%trips.b91.b52, %b52]
  %v217 = mul i32 %v182, -197008613
  %v218 = icmp slt i32 %v217, 1059402283
  br i1 %v218, label %b75, label %b54
b75:
  %trips.b67.b75 = phi i32 [%trips.b67.b53, %b53]
  %trips.b63.b75 = phi i32 [%trips.b63.b53, %b53]
  %trips.b66.b75 = phi i32 [%trips.b66.b53, %b53]
  %trips.b74.b75 = phi i32 [%trips.b74.b53, %b53]
  %trips.b87.b75 = phi i32 [%trips.b87.b53, %b53]
  %trips.b91.b75 = phi i32 [%trips.b91.b53, %b53]
  br label %b76
b54:
  %trips.b67.b54 = phi i32 [%trips.b67.b53, %b53]
  %trips.b63.b54 = phi i32 [%trips.b63.b53, %b53]
  %trips.b66.b54 = phi i32 [%trips.b66.b53, %b53]
  %trips.b74.b54 = phi i32 [%trips.b74.b53, %b53]
  %trips.b87.b54 = phi i32 [%trips.b87.b53, %b53]
  %trips.b91.b54 = phi i32 [%trips.b91.b53, %b53]
  %v222 = mul i32 %v156, -2040216227
  %v223 = icmp slt i32 %v222, 788710519
  %v224 = xor i1 %v223, true
  br i1 %v224, label %b55, label %b74
b55:
  %trips.b67.b55 = phi i32 [%trips.b67.b54, %b54]
  %trips.b63.b55 = phi i32 [%trips.b63.b54, %b54]
  %trips.b66.b55 = phi i32 [%trips.b66.b54, %b54]
  %trips.b74.b55 = phi i32 [%trips.b74.b54, %b54]
  %trips.b87.b55 = phi i32 [%trips.b87.b54, %b54]
  %trips.b91.b55 = phi i32 [%trips.b91.b54, %b54]
  br label %b56
b56:
  %trips.b67.b56 = phi i32 [%trips.b67.b55, %b55]
  %trips.b63.b56 = phi i32 [%trips.b63.b55, %b55]
  %trips.b66.b56 = phi i32 [%trips.b66.b55, %b55]
  %trips.b74.b56 = phi i32 [%trips.b74.b55, %b55]
  %trips.b87.b56 = phi i32 [%trips.b87.b55, %b55]
  %trips.b91.b56 = phi i32 [%trips.b91.b55, %b55]
  %v231 = mul i32 %v189, 1313594945
  %v232 = icmp slt i32 %v231, -968558030
  %v233 = xor i1 %v232, true
  br i1 %v233, label %b57, label %b72
b57:
  %trips.b67.b57 = phi i32 [%trips.b67.b56, %b56]
  %trips.b63.b57 = phi i32 [%trips.b63.b56, %b56]
  %trips.b66.b57 = phi i32 [%trips.b66.b56, %b56]
  %trips.b74.b57 = phi i32 [%trips.b74.b56, %b56]
  %trips.b87.b57 = phi i32 [%trips.b87.b56, %b56]
  %trips.b91.b57 = phi i32 [%trips.b91.b56, %b56]
  br label %b58
b58:
  %trips.b67.b58 = phi i32 [%trips.b67.b57, %b57]
  %trips.b63.b58 = phi i32 [%trips.b63.b57, %b57]
  %trips.b66.b58 = phi i32 [%trips.b66.b57, %b57]
  %trips.b74.b58 = phi i32 [%trips.b74.b57, %b57]
  %trips.b87.b58 = phi i32 [%trips.b87.b57, %b57]
  %trips.b91.b58 = phi i32 [%trips.b91.b57, %b57]
  %v235 = xor i1 %v233, true
  br i1 %v235, label %b59, label %b70
b59:
  %trips.b67.b59 = phi i32 [%trips.b67.b58, %b58]
  %trips.b63.b59 = phi i32 [%trips.b63.b58, %b58]
  %trips.b66.b59 = phi i32 [%trips.b66.b58, %b58]
  %trips.b74.b59 = phi i32 [%trips.b74.b58, %b58]
  %trips.b87.b59 = phi i32 [%trips.b87.b58, %b58]
  %trips.b91.b59 = phi i32 [%trips.b91.b58, %b58]
  %v236 = xor i1 %v235, true
  br i1 %v236, label %b60, label %b69
b60:
  %trips.b67.b60 = phi i32 [%trips.b67.b59, %b59]
  %trips.b63.b60 = phi i32 [%trips.b63.b59, %b59]
  %trips.b66.b60 = phi i32 [%trips.b66.b59, %b59]
  %trips.b74.b60 = phi i32 [%trips.b74.b59, %b59]
  %trips.b87.b60 = phi i32 [%trips.b87.b59, %b59]
  %trips.b91.b60 = phi i32 [%trips.b91.b59, %b59]
  br label %b61
b61:
  %trips.b67.b61 = phi i32 [%trips.b67.b60, %b60]
  %trips.b63.b61 = phi i32 [%trips.b63.b60, %b60]
  %trips.b66.b61 = phi i32 [%trips.b66.b60, %b60]
  %trips.b74.b61 = phi i32 [%trips.b74.b60, %b60]
  %trips.b87.b61 = phi i32 [%trips.b87.b60, %b60]
  %trips.b91.b61 = phi i32 [%trips.b91.b60, %b60]
  %v244.p = getelementptr i8, ptr addrspace(1) %row, i32 0
  %v244 = load i32, ptr addrspace(1) %v244.p, align 8
  %v245 = mul i32 %v244, -188707151
  %v246 = icmp slt i32 %v245, 105885277
  %v247 = xor i1 %v246, true
  br i1 %v247, label %b62, label %b68
b62:
  %trips.b67.b62 = phi i32 [%trips.b67.b61, %b61]
  %trips.b63.b62 = phi i32 [%trips.b63.b61, %b61]
  %trips.b66.b62 = phi i32 [%trips.b66.b61, %b61]
  %trips.b74.b62 = phi i32 [%trips.b74.b61, %b61]
  %trips.b87.b62 = phi i32 [%trips.b87.b61, %b61]
  %trips.b91.b62 = phi i32 [%trips.b91.b61, %b61]
  %v256 = mul i32 %v56, 257525451
  %v257 = icmp slt i32 %v256, -623080541
  br i1 %v257, label %b67, label %b63
b67:
  %trips.b67.b67 = phi i32 [%trips.b67.b62, %b62]
  %trips.b63.b67 = phi i32 [%trips.b63.b62, %b62]
  %trips.b66.b67 = phi i32 [%trips.b66.b62, %b62]
  %trips.b74.b67 = phi i32 [%trips.b74.b62, %b62]
  %trips.b87.b67 = phi i32 [%trips.b87.b62, %b62]
  %trips.b91.b67 = phi i32 [%trips.b91.b62, %b62]
  %trip.b67 = add i32 %trips.b67.b67, 1
  %v262 = bitcast i1 0 to i1
  %v263 = icmp ult i32 %trip.b67, 3
  %v264 = icmp ult i32 %trip.b67, 6
  %v265 = or i1 %v262, %v263
  %v266 = and i1 %v264, %v265
  %v267 = xor i1 %v266, true
  br i1 %v267, label %b69, label %b24
b63:
  %trips.b67.b63 = phi i32 [%trips.b67.b62, %b62]
  %trips.b63.b63 = phi i32 [%trips.b63.b62, %b62]
  %trips.b66.b63 = phi i32 [%trips.b66.b62, %b62]
  %trips.b74.b63 = phi i32 [%trips.b74.b62, %b62]
  %trips.b87.b63 = phi i32 [%trips.b87.b62, %b62]
  %trips.b91.b63 = phi i32 [%trips.b91.b62, %b62]
  %trip.b63 = add i32 %trips.b63.b63, 1
  %v270 = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %record, i16 0, i64 64, i32 159744)
  %v271 = and i32 %v156, 7
  %v272 = zext i32 %v271 to i64
  %v273 = trunc i64 %v272 to i32
  %v274 = add nuw i32 %v273, 1
  %v275 = mul nuw i32 %v274, 8
  call void @llvm.amdgcn.raw.ptr.buffer.store.v2i32(<2 x i32> <i32 858447409, i32 858447409>, ptr addrspace(8) %v270, i32 %v275, i32 0, i32 0)
  %v276 = icmp ult i32 %trip.b63, 2
  %v277 = icmp ult i32 %trip.b63, 6
  %v278 = or i1 %v257, %v276
  %v279 = and i1 %v277, %v278
  %v280 = xor i1 %v279, true
  br i1 %v280, label %b64, label %b17
b64:
  %trips.b67.b64 = phi i32 [%trips.b67.b63, %b63]
  %trips.b63.b64 = phi i32 [%trip.b63, %b63]
  %trips.b66.b64 = phi i32 [%trips.b66.b63, %b63]
  %trips.b74.b64 = phi i32 [%trips.b74.b63, %b63]
  %trips.b87.b64 = phi i32 [%trips.b87.b63, %b63]
  %trips.b91.b64 = phi i32 [%trips.b91.b63, %b63]
  br label %b65
b65:
  %trips.b67.b65 = phi i32 [%trips.b67.b64, %b64]
  %trips.b63.b65 = phi i32 [%trips.b63.b64, %b64]
  %trips.b66.b65 = phi i32 [%trips.b66.b64, %b64]
  %trips.b74.b65 = phi i32 [%trips.b74.b64, %b64]
  %trips.b87.b65 = phi i32 [%trips.b87.b64, %b64]
  %trips.b91.b65 = phi i32 [%trips.b91.b64, %b64]
  br label %b66
b66:
  %trips.b67.b66 = phi i32 [%trips.b67.b65, %b65]
  %trips.b63.b66 = phi i32 [%trips.b63.b65, %b65]
  %trips.b66.b66 = phi i32 [%trips.b66.b65, %b65]
  %trips.b74.b66 = phi i32 [%trips.b74.b65, %b65]
  %trips.b87.b66 = phi i32 [%trips.b87.b65, %b65]
  %trips.b91.b66 = phi i32 [%trips.b91.b65, %b65]
  %trip.b66 = add i32 %trips.b66.b66, 1
  %v281 = bitcast i1 0 to i1
  %v282 = icmp ult i32 %trip.b66, 1
  %v283 = icmp ult i32 %trip.b66, 6
  %v284 = or i1 %v281, %v282
  %v285 = and i1 %v283, %v284
  %v286 = xor i1 %v285, true
  br i1 %v286, label %b68, label %b38
b68:
  %trips.b67.b68 = phi i32 [%trips.b67.b61, %b61], [%trips.b67.b66, %b66]
  %trips.b63.b68 = phi i32 [%trips.b63.b61, %b61], [%trips.b63.b66, %b66]
  %trips.b66.b68 = phi i32 [%trips.b66.b61, %b61], [%trip.b66, %b66]
  %trips.b74.b68 = phi i32 [%trips.b74.b61, %b61], [%trips.b74.b66, %b66]
  %trips.b87.b68 = phi i32 [%trips.b87.b61, %b61], [%trips.b87.b66, %b66]
  %trips.b91.b68 = phi i32 [%trips.b91.b61, %b61], [%trips.b91.b66, %b66]
  br label %b69
b69:
  %trips.b67.b69 = phi i32 [%trips.b67.b59, %b59], [%trip.b67, %b67], [%trips.b67.b68, %b68]
  %trips.b63.b69 = phi i32 [%trips.b63.b59, %b59], [%trips.b63.b67, %b67], [%trips.b63.b68, %b68]
  %trips.b66.b69 = phi i32 [%trips.b66.b59, %b59], [%trips.b66.b67, %b67], [%trips.b66.b68, %b68]
  %trips.b74.b69 = phi i32 [%trips.b74.b59, %b59], [%trips.b74.b67, %b67], [%trips.b74.b68, %b68]
  %trips.b87.b69 = phi i32 [%trips.b87.b59, %b59], [%trips.b87.b67, %b67], [%trips.b87.b68, %b68]
  %trips.b91.b69 = phi i32 [%trips.b91.b59, %b59], [%trips.b91.b67, %b67], [%trips.b91.b68, %b68]
  br label %b70
b70:
  %trips.b67.b70 = phi i32 [%trips.b67.b58, %b58], [%trips.b67.b69, %b69]
  %trips.b63.b70 = phi i32 [%trips.b63.b58, %b58], [%trips.b63.b69, %b69]
  %trips.b66.b70 = phi i32 [%trips.b66.b58, %b58], [%trips.b66.b69, %b69]
  %trips.b74.b70 = phi i32 [%trips.b74.b58, %b58], [%trips.b74.b69, %b69]
  %trips.b87.b70 = phi i32 [%trips.b87.b58, %b58], [%trips.b87.b69, %b69]
  %trips.b91.b70 = phi i32 [%trips.b91.b58, %b58], [%trips.b91.b69, %b69]
  br label %b71
b71:
  %trips.b67.b71 = phi i32 [%trips.b67.b70, %b70]
  %trips.b63.b71 = phi i32 [%trips.b63.b70, %b70]
  %trips.b66.b71 = phi i32 [%trips.b66.b70, %b70]
  %trips.b74.b71 = phi i32 [%trips.b74.b70, %b70]
  %trips.b87.b71 = phi i32 [%trips.b87.b70, %b70]
  %trips.b91.b71 = phi i32 [%trips.b91.b70, %b70]
  br label %b72
b72:
  %trips.b67.b72 = phi i32 [%trips.b67.b56, %b56], [%trips.b67.b71, %b71]
  %trips.b63.b72 = phi i32 [%trips.b63.b56, %b56], [%trips.b63.b71, %b71]
  %trips.b66.b72 = phi i32 [%trips.b66.b56, %b56], [%trips.b66.b71, %b71]
  %trips.b74.b72 = phi i32 [%trips.b74.b56, %b56], [%trips.b74.b71, %b71]
  %trips.b87.b72 = phi i32 [%trips.b87.b56, %b56], [%trips.b87.b71, %b71]
  %trips.b91.b72 = phi i32 [%trips.b91.b56, %b56], [%trips.b91.b71, %b71]
  br label %b73
b73:
  %trips.b67.b73 = phi i32 [%trips.b67.b72, %b72]
  %trips.b63.b73 = phi i32 [%trips.b63.b72, %b72]
  %trips.b66.b73 = phi i32 [%trips.b66.b72, %b72]
  %trips.b74.b73 = phi i32 [%trips.b74.b72, %b72]
  %trips.b87.b73 = phi i32 [%trips.b87.b72, %b72]
  %trips.b91.b73 = phi i32 [%trips.b91.b72, %b72]
  br label %b74
b74:
  %trips.b67.b74 = phi i32 [%trips.b67.b54, %b54], [%trips.b67.b73, %b73]
  %trips.b63.b74 = phi i32 [%trips.b63.b54, %b54], [%trips.b63.b73, %b73]
  %trips.b66.b74 = phi i32 [%trips.b66.b54, %b54], [%trips.b66.b73, %b73]
  %trips.b74.b74 = phi i32 [%trips.b74.b54, %b54], [%trips.b74.b73, %b73]
  %trips.b87.b74 = phi i32 [%trips.b87.b54, %b54], [%trips.b87.b73, %b73]
  %trips.b91.b74 = phi i32 [%trips.b91.b54, %b54], [%trips.b91.b73, %b73]
  %trip.b74 = add i32 %trips.b74.b74, 1
  %v316 = bitcast i1 0 to i1
  %v317 = icmp ult i32 %trip.b74, 1
  %v318 = icmp ult i32 %trip.b74, 4
  %v319 = or i1 %v316, %v317
  %v320 = and i1 %v318, %v319
  br i1 %v320, label %b16, label %b76
b76:
  %trips.b67.b76 = phi i32 [%trips.b67.b75, %b75], [%trips.b67.b74, %b74]
  %trips.b63.b76 = phi i32 [%trips.b63.b75, %b75], [%trips.b63.b74, %b74]
  %trips.b66.b76 = phi i32 [%trips.b66.b75, %b75], [%trips.b66.b74, %b74]
  %trips.b74.b76 = phi i32 [%trips.b74.b75, %b75], [%trip.b74, %b74]
  %trips.b87.b76 = phi i32 [%trips.b87.b75, %b75], [%trips.b87.b74, %b74]
  %trips.b91.b76 = phi i32 [%trips.b91.b75, %b75], [%trips.b91.b74, %b74]
  br label %b77
b77:
  %trips.b67.b77 = phi i32 [%trips.b67.b51, %b51], [%trips.b67.b52, %b52], [%trips.b67.b76, %b76]
  %trips.b63.b77 = phi i32 [%trips.b63.b51, %b51], [%trips.b63.b52, %b52], [%trips.b63.b76, %b76]
  %trips.b66.b77 = phi i32 [%trips.b66.b51, %b51], [%trips.b66.b52, %b52], [%trips.b66.b76, %b76]
  %trips.b74.b77 = phi i32 [%trips.b74.b51, %b51], [%trips.b74.b52, %b52], [%trips.b74.b76, %b76]
  %trips.b87.b77 = phi i32 [%trips.b87.b51, %b51], [%trips.b87.b52, %b52], [%trips.b87.b76, %b76]
  %trips.b91.b77 = phi i32 [%trips.b91.b51, %b51], [%trips.b91.b52, %b52], [%trips.b91.b76, %b76]
  br label %b78
b78:
  %trips.b67.b78 = phi i32 [%trips.b67.b50, %b50], [%trips.b67.b77, %b77]
  %trips.b63.b78 = phi i32 [%trips.b63.b50, %b50], [%trips.b63.b77, %b77]
  %trips.b66.b78 = phi i32 [%trips.b66.b50, %b50], [%trips.b66.b77, %b77]
  %trips.b74.b78 = phi i32 [%trips.b74.b50, %b50], [%trips.b74.b77, %b77]
  %trips.b87.b78 = phi i32 [%trips.b87.b50, %b50], [%trips.b87.b77, %b77]
  %trips.b91.b78 = phi i32 [%trips.b91.b50, %b50], [%trips.b91.b77, %b77]
  br label %b79
b79:
  %trips.b67.b79 = phi i32 [%trips.b67.b49, %b49], [%trips.b67.b78, %b78]
  %trips.b63.b79 = phi i32 [%trips.b63.b49, %b49], [%trips.b63.b78, %b78]
  %trips.b66.b79 = phi i32 [%trips.b66.b49, %b49], [%trips.b66.b78, %b78]
  %trips.b74.b79 = phi i32 [%trips.b74.b49, %b49], [%trips.b74.b78, %b78]
  %trips.b87.b79 = phi i32 [%trips.b87.b49, %b49], [%trips.b87.b78, %b78]
  %trips.b91.b79 = phi i32 [%trips.b91.b49, %b49], [%trips.b91.b78, %b78]
  br label %b80
b80:
  %trips.b67.b80 = phi i32 [%trips.b67.b79, %b79]
  %trips.b63.b80 = phi i32 [%trips.b63.b79, %b79]
  %trips.b66.b80 = phi i32 [%trips.b66.b79, %b79]
  %trips.b74.b80 = phi i32 [%trips.b74.b79, %b79]
  %trips.b87.b80 = phi i32 [%trips.b87.b79, %b79]
  %trips.b91.b80 = phi i32 [%trips.b91.b79, %b79]
  br label %b81
b81:
  %v353 = phi i1 [%v579, %b47], [%v200, %b80]
  %trips.b67.b81 = phi i32 [%trips.b67.b47, %b47], [%trips.b67.b80, %b80]
  %trips.b63.b81 = phi i32 [%trips.b63.b47, %b47], [%trips.b63.b80, %b80]
  %trips.b66.b81 = phi i32 [%trips.b66.b47, %b47], [%trips.b66.b80, %b80]
  %trips.b74.b81 = phi i32 [%trips.b74.b47, %b47], [%trips.b74.b80, %b80]
  %trips.b87.b81 = phi i32 [%trips.b87.b47, %b47], [%trips.b87.b80, %b80]
  %trips.b91.b81 = phi i32 [%trips.b91.b47, %b47], [%trips.b91.b80, %b80]
  %v356 = insertvalue {i1, [2 x i1]} poison, i1 %v353, 0
  %v357 = insertvalue {i1, [2 x i1]} %v356, i1 %v98, 1, 0
  %v358 = insertvalue {i1, [2 x i1]} %v357, i1 %v353, 1, 1
  %v359 = select i1 %v353, ptr @h354, ptr @h355
  %v360 = call {i1, [2 x i1]} %v359({i1, [2 x i1]} %v358)
  %v361 = extractvalue {i1, [2 x i1]} %v360, 1, 0
  %v362 = sext i1 %v361 to i8
  %v363 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 364
  store i8 %v362, ptr addrspace(1) %v363, align 1
  br label %b82
b86:
  %trips.b67.b86 = phi i32 [%trips.b67.b42, %b42], [%trips.b67.b43, %b43], [%trips.b67.b84, %b84]
  %trips.b63.b86 = phi i32 [%trips.b63.b42, %b42], [%trips.b63.b43, %b43], [%trips.b63.b84, %b84]
  %trips.b66.b86 = phi i32 [%trips.b66.b42, %b42], [%trips.b66.b43, %b43], [%trips.b66.b84, %b84]
  %trips.b74.b86 = phi i32 [%trips.b74.b42, %b42], [%trips.b74.b43, %b43], [%trips.b74.b84, %b84]
  %trips.b87.b86 = phi i32 [%trips.b87.b42, %b42], [%trips.b87.b43, %b43], [%trips.b87.b84, %b84]
  %trips.b91.b86 = phi i32 [%trips.b91.b42, %b42], [%trips.b91.b43, %b43], [%trips.b91.b84, %b84]
  br label %b87
b87:
  %trips.b67.b87 = phi i32 [%trips.b67.b86, %b86]
  %trips.b63.b87 = phi i32 [%trips.b63.b86, %b86]
  %trips.b66.b87 = phi i32 [%trips.b66.b86, %b86]
  %trips.b74.b87 = phi i32 [%trips.b74.b86, %b86]
  %trips.b87.b87 = phi i32 [%trips.b87.b86, %b86]
  %trips.b91.b87 = phi i32 [%trips.b91.b86, %b86]
  %trip.b87 = add i32 %trips.b87.b87, 1
  %v389 = bitcast i1 0 to i1
  %v390 = icmp ult i32 %trip.b87, 3
  %v391 = icmp ult i32 %trip.b87, 4
  %v392 = or i1 %v389, %v390
  %v393 = and i1 %v391, %v392
  br i1 %v393, label %b7, label %b89
b89:
  %trips.b67.b89 = phi i32 [%trips.b67.b39, %b39], [%trips.b67.b87, %b87]
  %trips.b63.b89 = phi i32 [%trips.b63.b39, %b39], [%trips.b63.b87, %b87]
  %trips.b66.b89 = phi i32 [%trips.b66.b39, %b39], [%trips.b66.b87, %b87]
  %trips.b74.b89 = phi i32 [%trips.b74.b39, %b39], [%trips.b74.b87, %b87]
  %trips.b87.b89 = phi i32 [%trips.b87.b39, %b39], [%trip.b87, %b87]
  %trips.b91.b89 = phi i32 [%trips.b91.b39, %b39], [%trips.b91.b87, %b87]
  br label %b90
b90:
  %trips.b67.b90 = phi i32 [%trips.b67.b89, %b89]
  %trips.b63.b90 = phi i32 [%trips.b63.b89, %b89]
  %trips.b66.b90 = phi i32 [%trips.b66.b89, %b89]
  %trips.b74.b90 = phi i32 [%trips.b74.b89, %b89]
  %trips.b87.b90 = phi i32 [%trips.b87.b89, %b89]
  %trips.b91.b90 = phi i32 [%trips.b91.b89, %b89]
  br label %b91
b91:
  %trips.b67.b91 = phi i32 [%trips.b67.b37, %b37], [%trips.b67.b90, %b90]
  %trips.b63.b91 = phi i32 [%trips.b63.b37, %b37], [%trips.b63.b90, %b90]
  %trips.b66.b91 = phi i32 [%trips.b66.b37, %b37], [%trips.b66.b90, %b90]
  %trips.b74.b91 = phi i32 [%trips.b74.b37, %b37], [%trips.b74.b90, %b90]
  %trips.b87.b91 = phi i32 [%trips.b87.b37, %b37], [%trips.b87.b90, %b90]
  %trips.b91.b91 = phi i32 [%trips.b91.b37, %b37], [%trips.b91.b90, %b90]
  %trip.b91 = add i32 %trips.b91.b91, 1
  %v399 = bitcast i8 0 to i8
  %v403 = icmp ult i32 %trip.b91, 3
  %v405 = and i1 %v403, %v403
  %v406 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 404
  store i8 %v399, ptr addrspace(1) %v406, align 4
  br i1 %v405, label %b82, label %b93
b82:
  %v364 = phi i8 [%v177, %b81], [%v3, %b91]
  %v365 = phi i1 [0, %b81], [%v133, %b91]
  %trips.b67.b82 = phi i32 [%trips.b67.b81, %b81], [%trips.b67.b91, %b91]
  %trips.b63.b82 = phi i32 [%trips.b63.b81, %b81], [%trips.b63.b91, %b91]
  %trips.b66.b82 = phi i32 [%trips.b66.b81, %b81], [%trips.b66.b91, %b91]
  %trips.b74.b82 = phi i32 [%trips.b74.b81, %b81], [%trips.b74.b91, %b91]
  %trips.b87.b82 = phi i32 [%trips.b87.b81, %b81], [%trips.b87.b91, %b91]
  %trips.b91.b82 = phi i32 [%trips.b91.b81, %b81], [%trip.b91, %b91]
  %v366 = sub i1 %v365, 0
  %v368 = sext i1 %v366 to i8
  %v369 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 369
  store i8 %v368, ptr addrspace(1) %v369, align 1
  br label %b83
b83:
  %v370 = phi i8 [%v177, %b45], [%v160, %b46], [%v364, %b82]
  %trips.b67.b83 = phi i32 [%trips.b67.b45, %b45], [%trips.b67.b46, %b46], [%trips.b67.b82, %b82]
  %trips.b63.b83 = phi i32 [%trips.b63.b45, %b45], [%trips.b63.b46, %b46], [%trips.b63.b82, %b82]
  %trips.b66.b83 = phi i32 [%trips.b66.b45, %b45], [%trips.b66.b46, %b46], [%trips.b66.b82, %b82]
  %trips.b74.b83 = phi i32 [%trips.b74.b45, %b45], [%trips.b74.b46, %b46], [%trips.b74.b82, %b82]
  %trips.b87.b83 = phi i32 [%trips.b87.b45, %b45], [%trips.b87.b46, %b46], [%trips.b87.b82, %b82]
  %trips.b91.b83 = phi i32 [%trips.b91.b45, %b45], [%trips.b91.b46, %b46], [%trips.b91.b82, %b82]
  %v377 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 372
  store i8 %v370, ptr addrspace(1) %v377, align 4
  br label %b84
b84:
  %trips.b67.b84 = phi i32 [%trips.b67.b83, %b83]
  %trips.b63.b84 = phi i32 [%trips.b63.b83, %b83]
  %trips.b66.b84 = phi i32 [%trips.b66.b83, %b83]
  %trips.b74.b84 = phi i32 [%trips.b74.b83, %b83]
  %trips.b87.b84 = phi i32 [%trips.b87.b83, %b83]
  %trips.b91.b84 = phi i32 [%trips.b91.b83, %b83]
  br label %b86
b93:
  br label %b94
b94:
  br label %b95
b95:
  br label %b96
b96:
  br label %b97
b97:
  br label %b98
b98:
  br label %b99
b99:
  br label %b100
b100:
  br label %b101
b101:
  br label %b102
b102:
  %v434 = phi i1 [%v84, %b26], [%v110, %b101]
  %v437 = sext i1 %v434 to i8
  %v438 = getelementptr inbounds i8, ptr addrspace(1) %record, i32 429
  store i8 %v437, ptr addrspace(1) %v438, align 1
  br label %b103
b103:
  br label %b104
b104:
  %v449 = phi i1 [%v95, %b24], [%v94, %b103]
  %v452.p = getelementptr i8, ptr addrspace(1) %row, i32 0
  %v452 = load i32, ptr addrspace(1) %v452.p, align 8
  %v453 = zext i1 %v449 to i8
  %v454 = getelementptr inbounds i8, ptr addrspace(1) %record, i32 442
  store i8 %v453, ptr addrspace(1) %v454, align 2
  switch i32 %v452, label %b106 [i32 0, label %b111 i32 1, label %b105 i32 7, label %b105]
b105:
  br label %b106
b106:
  %v461 = phi i1 [%v84, %b23], [%v172, %b40], [%v95, %b104], [%v84, %b105]
  %v465 = zext i1 %v461 to i8
  %v466 = getelementptr inbounds i8, ptr addrspace(1) %record, i32 456
  store i8 %v465, ptr addrspace(1) %v466, align 1
  br label %b107
b107:
  %v475 = xor i1 %v77, true
  br i1 %v475, label %b108, label %b116
b108:
  %v483 = phi i1 [%v80, %b21], [%v80, %b107]
  %v488 = sext i1 %v483 to i8
  %v489 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 496
  store i8 %v488, ptr addrspace(1) %v489, align 16
  br label %b109
b109:
  br label %b110
b110:
  br label %b111
b111:
  br label %b112
b112:
  br label %b113
b113:
  br label %b114
b114:
  br label %b115
b115:
  br label %b116
b116:
  br label %b117
b117:
  br label %b118
b118:
  br label %b119
b119:
  br label %b120
b120:
  br label %b121
b121:
  br label %b122
b122:
  br label %b123
b123:
  br label %b124
b124:
  br label %b125
b125:
  br label %b126
b126:
  br label %b127
b127:
  br label %b128
b128:
  br label %b129
b129:
  ret void
}

define internal {i1, [2 x i1]} @h354({i1, [2 x i1]} %a0) alwaysinline {
start:
  %x = extractvalue {i1, [2 x i1]} %a0, 1, 0
  %y = insertvalue {i1, [2 x i1]} %a0, i1 %x, 1, 0
  ret {i1, [2 x i1]} %y
}
define internal {i1, [2 x i1]} @h355({i1, [2 x i1]} %a0) {
start:
  %x = extractvalue {i1, [2 x i1]} %a0, 1, 1
  %y = insertvalue {i1, [2 x i1]} %a0, i1 %x, 1, 0
  ret {i1, [2 x i1]} %y
}
@lds = internal addrspace(3) global [61 x [96 x i8]] poison, align 16
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.i8(i8, ptr addrspace(8), i32, i32, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v2i32(<2 x i32>, ptr addrspace(8), i32, i32, i32)
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.memcpy.p3.p1.i32(ptr addrspace(3), ptr addrspace(1), i32, i1)
attributes #0 = { convergent  }
