target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %values, ptr addrspace(1) noalias %same, ptr addrspace(1) noalias %guess, ptr addrspace(1) %own, ptr addrspace(1) %olds, ptr addrspace(1) %shared, ptr addrspace(1) %checks) {
entry:
  %lid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 40
  %gid = add i32 %first, %lid
  %at1 = getelementptr i64, ptr addrspace(1) %guess, i32 %gid
  %v2 = load i64, ptr addrspace(1) %at1, align 8
  ; A returned value at a shared address depends on the order, but the sum of new*new - old*old does not.
  ; add
  %at3 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %v4 = load i64, ptr addrspace(1) %at3, align 8
  %at5 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %old6 = atomicrmw add ptr addrspace(1) %at5, i64 %v4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at7 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  store i64 %old6, ptr addrspace(1) %at7, align 8
  %at8 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at9 = getelementptr i64, ptr addrspace(1) %at8, i32 40
  %old10 = atomicrmw add ptr addrspace(1) %at9, i64 %v4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %old11 = atomicrmw add ptr addrspace(1) %shared, i64 %v4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v12 = add i64 %old11, %v4
  %v13 = mul i64 %v12, %v12
  %v14 = mul i64 %old11, %old11
  %v15 = sub i64 %v13, %v14
  %at16 = getelementptr i64, ptr addrspace(1) %shared, i32 1
  %old17 = atomicrmw add ptr addrspace(1) %at16, i64 %v4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %old18 = atomicrmw add ptr addrspace(1) %checks, i64 %v15 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; sub
  %at19 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at20 = getelementptr i64, ptr addrspace(1) %at19, i32 40
  %v21 = load i64, ptr addrspace(1) %at20, align 8
  %at22 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at23 = getelementptr i64, ptr addrspace(1) %at22, i32 80
  %old24 = atomicrmw sub ptr addrspace(1) %at23, i64 %v21 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at25 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at26 = getelementptr i64, ptr addrspace(1) %at25, i32 40
  store i64 %old24, ptr addrspace(1) %at26, align 8
  %at27 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at28 = getelementptr i64, ptr addrspace(1) %at27, i32 120
  %old29 = atomicrmw sub ptr addrspace(1) %at28, i64 %v21 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at30 = getelementptr i64, ptr addrspace(1) %shared, i32 2
  %old31 = atomicrmw sub ptr addrspace(1) %at30, i64 %v21 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v32 = sub i64 %old31, %v21
  %v33 = mul i64 %v32, %v32
  %v34 = mul i64 %old31, %old31
  %v35 = sub i64 %v33, %v34
  %at36 = getelementptr i64, ptr addrspace(1) %shared, i32 3
  %old37 = atomicrmw sub ptr addrspace(1) %at36, i64 %v21 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at38 = getelementptr i64, ptr addrspace(1) %checks, i32 1
  %old39 = atomicrmw add ptr addrspace(1) %at38, i64 %v35 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; and
  %at40 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at41 = getelementptr i64, ptr addrspace(1) %at40, i32 80
  %v42 = load i64, ptr addrspace(1) %at41, align 8
  %at43 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at44 = getelementptr i64, ptr addrspace(1) %at43, i32 160
  %old45 = atomicrmw and ptr addrspace(1) %at44, i64 %v42 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at46 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at47 = getelementptr i64, ptr addrspace(1) %at46, i32 80
  store i64 %old45, ptr addrspace(1) %at47, align 8
  %at48 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at49 = getelementptr i64, ptr addrspace(1) %at48, i32 200
  %old50 = atomicrmw and ptr addrspace(1) %at49, i64 %v42 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at51 = getelementptr i64, ptr addrspace(1) %shared, i32 4
  %old52 = atomicrmw and ptr addrspace(1) %at51, i64 %v42 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v53 = and i64 %old52, %v42
  %v54 = mul i64 %v53, %v53
  %v55 = mul i64 %old52, %old52
  %v56 = sub i64 %v54, %v55
  %at57 = getelementptr i64, ptr addrspace(1) %shared, i32 5
  %old58 = atomicrmw and ptr addrspace(1) %at57, i64 %v42 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at59 = getelementptr i64, ptr addrspace(1) %checks, i32 2
  %old60 = atomicrmw add ptr addrspace(1) %at59, i64 %v56 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; or
  %at61 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at62 = getelementptr i64, ptr addrspace(1) %at61, i32 120
  %v63 = load i64, ptr addrspace(1) %at62, align 8
  %at64 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at65 = getelementptr i64, ptr addrspace(1) %at64, i32 240
  %old66 = atomicrmw or ptr addrspace(1) %at65, i64 %v63 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at67 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at68 = getelementptr i64, ptr addrspace(1) %at67, i32 120
  store i64 %old66, ptr addrspace(1) %at68, align 8
  %at69 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at70 = getelementptr i64, ptr addrspace(1) %at69, i32 280
  %old71 = atomicrmw or ptr addrspace(1) %at70, i64 %v63 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at72 = getelementptr i64, ptr addrspace(1) %shared, i32 6
  %old73 = atomicrmw or ptr addrspace(1) %at72, i64 %v63 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v74 = or i64 %old73, %v63
  %v75 = mul i64 %v74, %v74
  %v76 = mul i64 %old73, %old73
  %v77 = sub i64 %v75, %v76
  %at78 = getelementptr i64, ptr addrspace(1) %shared, i32 7
  %old79 = atomicrmw or ptr addrspace(1) %at78, i64 %v63 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at80 = getelementptr i64, ptr addrspace(1) %checks, i32 3
  %old81 = atomicrmw add ptr addrspace(1) %at80, i64 %v77 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; xor
  %at82 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at83 = getelementptr i64, ptr addrspace(1) %at82, i32 160
  %v84 = load i64, ptr addrspace(1) %at83, align 8
  %at85 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at86 = getelementptr i64, ptr addrspace(1) %at85, i32 320
  %old87 = atomicrmw xor ptr addrspace(1) %at86, i64 %v84 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at88 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at89 = getelementptr i64, ptr addrspace(1) %at88, i32 160
  store i64 %old87, ptr addrspace(1) %at89, align 8
  %at90 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at91 = getelementptr i64, ptr addrspace(1) %at90, i32 360
  %old92 = atomicrmw xor ptr addrspace(1) %at91, i64 %v84 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at93 = getelementptr i64, ptr addrspace(1) %shared, i32 8
  %old94 = atomicrmw xor ptr addrspace(1) %at93, i64 %v84 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v95 = xor i64 %old94, %v84
  %v96 = mul i64 %v95, %v95
  %v97 = mul i64 %old94, %old94
  %v98 = sub i64 %v96, %v97
  %at99 = getelementptr i64, ptr addrspace(1) %shared, i32 9
  %old100 = atomicrmw xor ptr addrspace(1) %at99, i64 %v84 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at101 = getelementptr i64, ptr addrspace(1) %checks, i32 4
  %old102 = atomicrmw add ptr addrspace(1) %at101, i64 %v98 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; min
  %at103 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at104 = getelementptr i64, ptr addrspace(1) %at103, i32 200
  %v105 = load i64, ptr addrspace(1) %at104, align 8
  %at106 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at107 = getelementptr i64, ptr addrspace(1) %at106, i32 400
  %old108 = atomicrmw min ptr addrspace(1) %at107, i64 %v105 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at109 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at110 = getelementptr i64, ptr addrspace(1) %at109, i32 200
  store i64 %old108, ptr addrspace(1) %at110, align 8
  %at111 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at112 = getelementptr i64, ptr addrspace(1) %at111, i32 440
  %old113 = atomicrmw min ptr addrspace(1) %at112, i64 %v105 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at114 = getelementptr i64, ptr addrspace(1) %shared, i32 10
  %old115 = atomicrmw min ptr addrspace(1) %at114, i64 %v105 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v116 = call i64 @llvm.smin.i64(i64 %old115, i64 %v105)
  %v117 = mul i64 %v116, %v116
  %v118 = mul i64 %old115, %old115
  %v119 = sub i64 %v117, %v118
  %at120 = getelementptr i64, ptr addrspace(1) %shared, i32 11
  %old121 = atomicrmw min ptr addrspace(1) %at120, i64 %v105 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at122 = getelementptr i64, ptr addrspace(1) %checks, i32 5
  %old123 = atomicrmw add ptr addrspace(1) %at122, i64 %v119 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; max
  %at124 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at125 = getelementptr i64, ptr addrspace(1) %at124, i32 240
  %v126 = load i64, ptr addrspace(1) %at125, align 8
  %at127 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at128 = getelementptr i64, ptr addrspace(1) %at127, i32 480
  %old129 = atomicrmw max ptr addrspace(1) %at128, i64 %v126 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at130 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at131 = getelementptr i64, ptr addrspace(1) %at130, i32 240
  store i64 %old129, ptr addrspace(1) %at131, align 8
  %at132 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at133 = getelementptr i64, ptr addrspace(1) %at132, i32 520
  %old134 = atomicrmw max ptr addrspace(1) %at133, i64 %v126 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at135 = getelementptr i64, ptr addrspace(1) %shared, i32 12
  %old136 = atomicrmw max ptr addrspace(1) %at135, i64 %v126 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v137 = call i64 @llvm.smax.i64(i64 %old136, i64 %v126)
  %v138 = mul i64 %v137, %v137
  %v139 = mul i64 %old136, %old136
  %v140 = sub i64 %v138, %v139
  %at141 = getelementptr i64, ptr addrspace(1) %shared, i32 13
  %old142 = atomicrmw max ptr addrspace(1) %at141, i64 %v126 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at143 = getelementptr i64, ptr addrspace(1) %checks, i32 6
  %old144 = atomicrmw add ptr addrspace(1) %at143, i64 %v140 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; umin
  %at145 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at146 = getelementptr i64, ptr addrspace(1) %at145, i32 280
  %v147 = load i64, ptr addrspace(1) %at146, align 8
  %at148 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at149 = getelementptr i64, ptr addrspace(1) %at148, i32 560
  %old150 = atomicrmw umin ptr addrspace(1) %at149, i64 %v147 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at151 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at152 = getelementptr i64, ptr addrspace(1) %at151, i32 280
  store i64 %old150, ptr addrspace(1) %at152, align 8
  %at153 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at154 = getelementptr i64, ptr addrspace(1) %at153, i32 600
  %old155 = atomicrmw umin ptr addrspace(1) %at154, i64 %v147 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at156 = getelementptr i64, ptr addrspace(1) %shared, i32 14
  %old157 = atomicrmw umin ptr addrspace(1) %at156, i64 %v147 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v158 = call i64 @llvm.umin.i64(i64 %old157, i64 %v147)
  %v159 = mul i64 %v158, %v158
  %v160 = mul i64 %old157, %old157
  %v161 = sub i64 %v159, %v160
  %at162 = getelementptr i64, ptr addrspace(1) %shared, i32 15
  %old163 = atomicrmw umin ptr addrspace(1) %at162, i64 %v147 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at164 = getelementptr i64, ptr addrspace(1) %checks, i32 7
  %old165 = atomicrmw add ptr addrspace(1) %at164, i64 %v161 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; umax
  %at166 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at167 = getelementptr i64, ptr addrspace(1) %at166, i32 320
  %v168 = load i64, ptr addrspace(1) %at167, align 8
  %at169 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at170 = getelementptr i64, ptr addrspace(1) %at169, i32 640
  %old171 = atomicrmw umax ptr addrspace(1) %at170, i64 %v168 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at172 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at173 = getelementptr i64, ptr addrspace(1) %at172, i32 320
  store i64 %old171, ptr addrspace(1) %at173, align 8
  %at174 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at175 = getelementptr i64, ptr addrspace(1) %at174, i32 680
  %old176 = atomicrmw umax ptr addrspace(1) %at175, i64 %v168 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at177 = getelementptr i64, ptr addrspace(1) %shared, i32 16
  %old178 = atomicrmw umax ptr addrspace(1) %at177, i64 %v168 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v179 = call i64 @llvm.umax.i64(i64 %old178, i64 %v168)
  %v180 = mul i64 %v179, %v179
  %v181 = mul i64 %old178, %old178
  %v182 = sub i64 %v180, %v181
  %at183 = getelementptr i64, ptr addrspace(1) %shared, i32 17
  %old184 = atomicrmw umax ptr addrspace(1) %at183, i64 %v168 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at185 = getelementptr i64, ptr addrspace(1) %checks, i32 8
  %old186 = atomicrmw add ptr addrspace(1) %at185, i64 %v182 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; uinc_wrap
  %at187 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at188 = getelementptr i64, ptr addrspace(1) %at187, i32 360
  %v189 = load i64, ptr addrspace(1) %at188, align 8
  %at190 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at191 = getelementptr i64, ptr addrspace(1) %at190, i32 720
  %old192 = atomicrmw uinc_wrap ptr addrspace(1) %at191, i64 %v189 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at193 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at194 = getelementptr i64, ptr addrspace(1) %at193, i32 360
  store i64 %old192, ptr addrspace(1) %at194, align 8
  %at195 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at196 = getelementptr i64, ptr addrspace(1) %at195, i32 760
  %old197 = atomicrmw uinc_wrap ptr addrspace(1) %at196, i64 %v189 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at198 = getelementptr i64, ptr addrspace(1) %same, i32 9
  %v199 = load i64, ptr addrspace(1) %at198, align 8
  %at200 = getelementptr i64, ptr addrspace(1) %shared, i32 18
  %old201 = atomicrmw uinc_wrap ptr addrspace(1) %at200, i64 %v199 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v202 = icmp uge i64 %old201, %v199
  %v203 = add i64 %old201, 1
  %v204 = select i1 %v202, i64 0, i64 %v203
  %v205 = mul i64 %v204, %v204
  %v206 = mul i64 %old201, %old201
  %v207 = sub i64 %v205, %v206
  %at208 = getelementptr i64, ptr addrspace(1) %shared, i32 19
  %old209 = atomicrmw uinc_wrap ptr addrspace(1) %at208, i64 %v199 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at210 = getelementptr i64, ptr addrspace(1) %checks, i32 9
  %old211 = atomicrmw add ptr addrspace(1) %at210, i64 %v207 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; udec_wrap
  %at212 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at213 = getelementptr i64, ptr addrspace(1) %at212, i32 400
  %v214 = load i64, ptr addrspace(1) %at213, align 8
  %at215 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at216 = getelementptr i64, ptr addrspace(1) %at215, i32 800
  %old217 = atomicrmw udec_wrap ptr addrspace(1) %at216, i64 %v214 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at218 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at219 = getelementptr i64, ptr addrspace(1) %at218, i32 400
  store i64 %old217, ptr addrspace(1) %at219, align 8
  %at220 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at221 = getelementptr i64, ptr addrspace(1) %at220, i32 840
  %old222 = atomicrmw udec_wrap ptr addrspace(1) %at221, i64 %v214 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at223 = getelementptr i64, ptr addrspace(1) %same, i32 10
  %v224 = load i64, ptr addrspace(1) %at223, align 8
  %at225 = getelementptr i64, ptr addrspace(1) %shared, i32 20
  %old226 = atomicrmw udec_wrap ptr addrspace(1) %at225, i64 %v224 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v227 = icmp eq i64 %old226, 0
  %v228 = icmp ugt i64 %old226, %v224
  %v229 = or i1 %v227, %v228
  %v230 = sub i64 %old226, 1
  %v231 = select i1 %v229, i64 %v224, i64 %v230
  %v232 = mul i64 %v231, %v231
  %v233 = mul i64 %old226, %old226
  %v234 = sub i64 %v232, %v233
  %at235 = getelementptr i64, ptr addrspace(1) %shared, i32 21
  %old236 = atomicrmw udec_wrap ptr addrspace(1) %at235, i64 %v224 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at237 = getelementptr i64, ptr addrspace(1) %checks, i32 10
  %old238 = atomicrmw add ptr addrspace(1) %at237, i64 %v234 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; xchg
  %at239 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at240 = getelementptr i64, ptr addrspace(1) %at239, i32 440
  %v241 = load i64, ptr addrspace(1) %at240, align 8
  %at242 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at243 = getelementptr i64, ptr addrspace(1) %at242, i32 880
  %old244 = atomicrmw xchg ptr addrspace(1) %at243, i64 %v241 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at245 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at246 = getelementptr i64, ptr addrspace(1) %at245, i32 440
  store i64 %old244, ptr addrspace(1) %at246, align 8
  %at247 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at248 = getelementptr i64, ptr addrspace(1) %at247, i32 920
  %old249 = atomicrmw xchg ptr addrspace(1) %at248, i64 %v241 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at250 = getelementptr i64, ptr addrspace(1) %same, i32 11
  %v251 = load i64, ptr addrspace(1) %at250, align 8
  %at252 = getelementptr i64, ptr addrspace(1) %shared, i32 22
  %old253 = atomicrmw xchg ptr addrspace(1) %at252, i64 %v251 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %v254 = mul i64 %v251, %v251
  %v255 = mul i64 %old253, %old253
  %v256 = sub i64 %v254, %v255
  %at257 = getelementptr i64, ptr addrspace(1) %shared, i32 23
  %old258 = atomicrmw xchg ptr addrspace(1) %at257, i64 %v251 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  %at259 = getelementptr i64, ptr addrspace(1) %checks, i32 11
  %old260 = atomicrmw add ptr addrspace(1) %at259, i64 %v256 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ; cmpxchg
  %at261 = getelementptr i64, ptr addrspace(1) %values, i32 %gid
  %at262 = getelementptr i64, ptr addrspace(1) %at261, i32 480
  %v263 = load i64, ptr addrspace(1) %at262, align 8
  %at264 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at265 = getelementptr i64, ptr addrspace(1) %at264, i32 960
  %v266 = cmpxchg ptr addrspace(1) %at265, i64 %v2, i64 %v263 syncscope("agent") monotonic monotonic
  %old267 = extractvalue { i64, i1 } %v266, 0
  %at268 = getelementptr i64, ptr addrspace(1) %olds, i32 %gid
  %at269 = getelementptr i64, ptr addrspace(1) %at268, i32 480
  store i64 %old267, ptr addrspace(1) %at269, align 8
  %at270 = getelementptr i64, ptr addrspace(1) %own, i32 %gid
  %at271 = getelementptr i64, ptr addrspace(1) %at270, i32 1000
  %v272 = cmpxchg ptr addrspace(1) %at271, i64 %v2, i64 %v263 syncscope("agent") monotonic monotonic
  %old273 = extractvalue { i64, i1 } %v272, 0
  %at274 = getelementptr i64, ptr addrspace(1) %same, i32 12
  %v275 = load i64, ptr addrspace(1) %at274, align 8
  %at276 = getelementptr i64, ptr addrspace(1) %shared, i32 24
  %v277 = cmpxchg ptr addrspace(1) %at276, i64 77, i64 %v275 syncscope("agent") monotonic monotonic
  %old278 = extractvalue { i64, i1 } %v277, 0
  %v279 = icmp eq i64 %old278, 77
  %v280 = select i1 %v279, i64 %v275, i64 %old278
  %v281 = mul i64 %v280, %v280
  %v282 = mul i64 %old278, %old278
  %v283 = sub i64 %v281, %v282
  %at284 = getelementptr i64, ptr addrspace(1) %shared, i32 25
  %v285 = cmpxchg ptr addrspace(1) %at284, i64 77, i64 %v275 syncscope("agent") monotonic monotonic
  %old286 = extractvalue { i64, i1 } %v285, 0
  %at287 = getelementptr i64, ptr addrspace(1) %checks, i32 12
  %old288 = atomicrmw add ptr addrspace(1) %at287, i64 %v283 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0
  ret void
}

!0 = !{}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.umax.i64(i64, i64)
