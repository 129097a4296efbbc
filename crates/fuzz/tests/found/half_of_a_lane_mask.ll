; checker: hazard: VALU reads a lane mask, it is written, then it is read (VALUMaskWriteHazard). The first is `v_cndmask_b32_e64 v8, 0, 3, s[6:7]` at 0x17b4; it needs s_waitcnt_depctr for the write   in k at 0x17d8: s_mov_b32 s5, s7
; options --target gfx1100 --features +wavefrontsize64
; seed 505645
; launch 1 61 368
; argument 2
; argument 40 10 88 245
; argument 1
; argument 192
; argument 192 83 15 169
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in, i8 %v70, i32 %v71, i8 %v72, i8 %v73, i32 %v74) #0 {
b0:
  %local = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw i32 %group, 61
  %id = add nuw i32 %first, %local
  %column = and i32 %id, 63
  %row = getelementptr inbounds i64, ptr addrspace(1) %in, i32 %column
  %records = getelementptr inbounds i8, ptr addrspace(1) %out, i32 128
  %record = getelementptr inbounds [368 x i8], ptr addrspace(1) %records, i32 %id
  %v77 = bitcast i32 %group to i32
  %v79 = bitcast i1 0 to i1
  %v80 = xor i1 %v79, true
  br i1 %v80, label %b1, label %b3
b1:
  %trips.b4.b1 = phi i32 [0, %b0]
  %trips.b7.b1 = phi i32 [0, %b0]
  %trips.b10.b1 = phi i32 [0, %b0]
  %v85.p = getelementptr i8, ptr addrspace(1) %row, i32 0
  %v85 = load i32, ptr addrspace(1) %v85.p, align 8
  %v86 = mul i32 %v85, 1955358257
  %v87 = icmp slt i32 %v86, -422724178
  br i1 %v87, label %b5, label %b2
b5:
  %trips.b4.b5 = phi i32 [%trips.b4.b1, %b1]
  %trips.b7.b5 = phi i32 [%trips.b7.b1, %b1]
  %trips.b10.b5 = phi i32 [%trips.b10.b1, %b1]
  %v88 = and i32 %v77, 7
  %v89 = sext i32 %v88 to i64
  switch i64 %v89, label %b7 [i64 1, label %b6 i64 3, label %b6 i64 7, label %b6]
b3:
  %trips.b4.b3 = phi i32 [0, %b0], [%trips.b4.b7, %b7]
  %trips.b7.b3 = phi i32 [0, %b0], [%trip.b7, %b7]
  %trips.b10.b3 = phi i32 [0, %b0], [%trips.b10.b7, %b7]
  br label %b4
b4:
  %trips.b4.b4 = phi i32 [%trips.b4.b3, %b3], [%trips.b4.b2, %b2]
  %trips.b7.b4 = phi i32 [%trips.b7.b3, %b3], [%trips.b7.b2, %b2]
  %trips.b10.b4 = phi i32 [%trips.b10.b3, %b3], [%trips.b10.b2, %b2]
  %trip.b4 = add i32 %trips.b4.b4, 1
  %v108 = bitcast i32 0 to i32
  %v109 = mul i32 %v108, -213589969
  %v110 = icmp slt i32 %v109, 349166851
  %v111 = icmp ult i32 %trip.b4, 0
  %v112 = icmp ult i32 %trip.b4, 3
  %v113 = or i1 %v110, %v111
  %v114 = and i1 %v112, %v113
  br i1 %v114, label %b2, label %b6
b2:
  %trips.b4.b2 = phi i32 [%trips.b4.b1, %b1], [%trip.b4, %b4]
  %trips.b7.b2 = phi i32 [%trips.b7.b1, %b1], [%trips.b7.b4, %b4]
  %trips.b10.b2 = phi i32 [%trips.b10.b1, %b1], [%trips.b10.b4, %b4]
  br label %b4
b6:
  %v122 = phi i32 [-1366981440, %b5], [-1366981440, %b5], [-1366981440, %b5], [1, %b4]
  %v123 = phi i1 [%v87, %b5], [%v87, %b5], [%v87, %b5], [%v114, %b4]
  %trips.b4.b6 = phi i32 [%trips.b4.b5, %b5], [%trips.b4.b5, %b5], [%trips.b4.b5, %b5], [%trip.b4, %b4]
  %trips.b7.b6 = phi i32 [%trips.b7.b5, %b5], [%trips.b7.b5, %b5], [%trips.b7.b5, %b5], [%trips.b7.b4, %b4]
  %trips.b10.b6 = phi i32 [%trips.b10.b5, %b5], [%trips.b10.b5, %b5], [%trips.b10.b5, %b5], [%trips.b10.b4, %b4]
  %v124 = mul i32 %id, -2092859685
  %v125 = icmp slt i32 %v124, -889134999
  %v127 = getelementptr inbounds i8, ptr addrspace(1) %record, i32 276
  store i32 %v122, ptr addrspace(1) %v127, align 4
  %v128 = sext i1 %v123 to i8
  %v129 = getelementptr i8, ptr addrspace(1) %record, i32 280
  store i8 %v128, ptr addrspace(1) %v129, align 1
  br i1 %v125, label %b10, label %b7
b7:
  %trips.b4.b7 = phi i32 [%trips.b4.b5, %b5], [%trips.b4.b6, %b6], [%trips.b4.b10, %b10]
  %trips.b7.b7 = phi i32 [%trips.b7.b5, %b5], [%trips.b7.b6, %b6], [%trips.b7.b10, %b10]
  %trips.b10.b7 = phi i32 [%trips.b10.b5, %b5], [%trips.b10.b6, %b6], [%trip.b10, %b10]
  %trip.b7 = add i32 %trips.b7.b7, 1
  %v136 = icmp ult i32 %trip.b7, 4
  %v138 = and i1 %v136, %v136
  %v139 = xor i1 %v138, true
  br i1 %v139, label %b9, label %b3
b9:
  %trips.b4.b9 = phi i32 [%trips.b4.b7, %b7]
  %trips.b7.b9 = phi i32 [%trip.b7, %b7]
  %trips.b10.b9 = phi i32 [%trips.b10.b7, %b7]
  br label %b10
b10:
  %trips.b4.b10 = phi i32 [%trips.b4.b6, %b6], [%trips.b4.b9, %b9]
  %trips.b7.b10 = phi i32 [%trips.b7.b6, %b6], [%trips.b7.b9, %b9]
  %trips.b10.b10 = phi i32 [%trips.b10.b6, %b6], [%trips.b10.b9, %b9]
  %trip.b10 = add i32 %trips.b10.b10, 1
  %v160 = mul i32 %trip.b10, 877202835
  %v161 = icmp slt i32 %v160, 185504764
  %v162 = icmp ult i32 %trip.b10, 0
  %v163 = icmp ult i32 %trip.b10, 4
  %v164 = or i1 %v161, %v162
  %v165 = and i1 %v163, %v164
  %v166 = xor i1 %v165, true
  br i1 %v166, label %b11, label %b7
b11:
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
attributes #0 = { convergent  }
