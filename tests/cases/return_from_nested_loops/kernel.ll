source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %4 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = shl i32 %4, 6
  %6 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = icmp ult i32 %7, %2
  br i1 %8, label %9, label %242

9:                                                ; preds = %3
  %10 = icmp ult i32 %7, 64
  %11 = shl i32 %7, 1
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %12
  %14 = or disjoint i32 %11, 1
  %15 = zext i32 %14 to i64
  %16 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %15
  %17 = and i32 %6, 3
  br label %18

18:                                               ; preds = %62, %9
  %19 = phi i32 [ %7, %9 ], [ %61, %62 ]
  %20 = phi i32 [ 0, %9 ], [ %63, %62 ]
  %21 = add i32 %7, %20
  %22 = zext i32 %21 to i64
  %23 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %22
  %24 = load i32, ptr addrspace(1) %23, align 4, !tbaa !3
  %25 = urem i32 %24, 5
  %26 = icmp eq i32 %25, 0
  br i1 %26, label %59, label %27

27:                                               ; preds = %18
  %28 = and i32 %24, 7
  %29 = icmp eq i32 %28, 0
  br i1 %29, label %51, label %30

30:                                               ; preds = %45, %27
  %31 = phi i32 [ %48, %45 ], [ %28, %27 ]
  %32 = phi i32 [ %39, %45 ], [ %19, %27 ]
  %33 = mul i32 %32, 13
  %34 = lshr i32 %24, %31
  %35 = and i32 %34, 511
  %36 = zext nneg i32 %35 to i64
  %37 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %36
  %38 = load i32, ptr addrspace(1) %37, align 4, !tbaa !3
  %39 = add i32 %38, %33
  %40 = urem i32 %39, 41
  %41 = icmp eq i32 %40, 0
  br i1 %41, label %42, label %45

42:                                               ; preds = %30
  %43 = shl nuw nsw i32 %20, 8
  %44 = or i32 %43, %31
  store i32 %44, ptr addrspace(1) %13, align 4, !tbaa !3
  br label %51

45:                                               ; preds = %30
  %46 = urem i32 %39, 7
  %47 = icmp eq i32 %46, 0
  %48 = add nsw i32 %31, -1
  %49 = icmp eq i32 %48, 0
  %50 = select i1 %47, i1 true, i1 %49
  br i1 %50, label %51, label %30

51:                                               ; preds = %45, %42, %27
  %52 = phi i1 [ false, %42 ], [ true, %27 ], [ true, %45 ]
  %53 = phi i32 [ 1, %42 ], [ 8, %27 ], [ 8, %45 ]
  %54 = phi i32 [ %39, %42 ], [ %19, %27 ], [ %39, %45 ]
  br i1 %52, label %55, label %59

55:                                               ; preds = %51
  %56 = urem i32 %54, 11
  %57 = icmp eq i32 %56, 0
  %58 = select i1 %57, i32 5, i32 0
  br label %59

59:                                               ; preds = %55, %51, %18
  %60 = phi i32 [ %53, %51 ], [ %58, %55 ], [ 7, %18 ]
  %61 = phi i32 [ %54, %51 ], [ %54, %55 ], [ %19, %18 ]
  switch i32 %60, label %65 [
    i32 0, label %62
    i32 7, label %62
  ]

62:                                               ; preds = %59, %59
  %63 = add nuw nsw i32 %20, 1
  %64 = icmp eq i32 %20, %17
  br i1 %64, label %65, label %18

65:                                               ; preds = %62, %59
  %66 = phi i32 [ %60, %59 ], [ 5, %62 ]
  %67 = icmp eq i32 %66, 5
  br i1 %67, label %68, label %242

68:                                               ; preds = %65
  store i32 %61, ptr addrspace(1) %16, align 4, !tbaa !3
  %69 = add nuw nsw i32 %6, 1
  %70 = and i32 %69, 3
  %71 = shl i32 %4, 6
  %72 = add i32 %71, 64
  %73 = add i32 %72, %6
  br label %74

74:                                               ; preds = %120, %68
  %75 = phi i32 [ %61, %68 ], [ %119, %120 ]
  %76 = phi i32 [ 0, %68 ], [ %121, %120 ]
  %77 = add i32 %73, %76
  %78 = zext i32 %77 to i64
  %79 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %78
  %80 = load i32, ptr addrspace(1) %79, align 4, !tbaa !3
  %81 = urem i32 %80, 5
  %82 = icmp eq i32 %81, 0
  br i1 %82, label %117, label %83

83:                                               ; preds = %74
  %84 = and i32 %80, 7
  %85 = icmp eq i32 %84, 0
  br i1 %85, label %109, label %86

86:                                               ; preds = %99, %83
  %87 = phi i32 [ %102, %99 ], [ %84, %83 ]
  %88 = phi i32 [ %95, %99 ], [ %75, %83 ]
  %89 = mul i32 %88, 13
  %90 = lshr i32 %80, %87
  %91 = and i32 %90, 511
  %92 = zext nneg i32 %91 to i64
  %93 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %92
  %94 = load i32, ptr addrspace(1) %93, align 4, !tbaa !3
  %95 = add i32 %94, %89
  %96 = urem i32 %95, 41
  %97 = icmp eq i32 %96, 0
  %98 = or i1 %97, %10
  br i1 %98, label %105, label %99

99:                                               ; preds = %86
  %100 = urem i32 %95, 7
  %101 = icmp eq i32 %100, 0
  %102 = add nsw i32 %87, -1
  %103 = icmp eq i32 %102, 0
  %104 = select i1 %101, i1 true, i1 %103
  br i1 %104, label %109, label %86

105:                                              ; preds = %86
  %106 = shl nuw nsw i32 %76, 8
  %107 = or i32 %106, %87
  %108 = or i32 %107, 65536
  store i32 %108, ptr addrspace(1) %13, align 4, !tbaa !3
  br label %109

109:                                              ; preds = %105, %99, %83
  %110 = phi i1 [ false, %105 ], [ true, %83 ], [ true, %99 ]
  %111 = phi i32 [ 1, %105 ], [ 8, %83 ], [ 8, %99 ]
  %112 = phi i32 [ %95, %105 ], [ %75, %83 ], [ %95, %99 ]
  br i1 %110, label %113, label %117

113:                                              ; preds = %109
  %114 = urem i32 %112, 11
  %115 = icmp eq i32 %114, 0
  %116 = select i1 %115, i32 5, i32 0
  br label %117

117:                                              ; preds = %113, %109, %74
  %118 = phi i32 [ %111, %109 ], [ %116, %113 ], [ 7, %74 ]
  %119 = phi i32 [ %112, %109 ], [ %112, %113 ], [ %75, %74 ]
  switch i32 %118, label %123 [
    i32 0, label %120
    i32 7, label %120
  ]

120:                                              ; preds = %117, %117
  %121 = add nuw nsw i32 %76, 1
  %122 = icmp eq i32 %76, %70
  br i1 %122, label %123, label %74

123:                                              ; preds = %120, %117
  %124 = phi i32 [ %118, %117 ], [ 5, %120 ]
  %125 = icmp eq i32 %124, 5
  br i1 %125, label %126, label %242

126:                                              ; preds = %123
  store i32 %119, ptr addrspace(1) %16, align 4, !tbaa !3
  %127 = and i32 %6, 3
  %128 = shl i32 %4, 6
  %129 = add i32 %128, 128
  %130 = add i32 %129, %6
  br label %131

131:                                              ; preds = %176, %126
  %132 = phi i32 [ %119, %126 ], [ %175, %176 ]
  %133 = phi i32 [ 0, %126 ], [ %177, %176 ]
  %134 = add i32 %130, %133
  %135 = zext i32 %134 to i64
  %136 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %135
  %137 = load i32, ptr addrspace(1) %136, align 4, !tbaa !3
  %138 = urem i32 %137, 5
  %139 = icmp eq i32 %138, 0
  br i1 %139, label %173, label %140

140:                                              ; preds = %131
  %141 = and i32 %137, 7
  %142 = icmp eq i32 %141, 0
  br i1 %142, label %165, label %143

143:                                              ; preds = %155, %140
  %144 = phi i32 [ %158, %155 ], [ %141, %140 ]
  %145 = phi i32 [ %152, %155 ], [ %132, %140 ]
  %146 = mul i32 %145, 13
  %147 = lshr i32 %137, %144
  %148 = and i32 %147, 511
  %149 = zext nneg i32 %148 to i64
  %150 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %149
  %151 = load i32, ptr addrspace(1) %150, align 4, !tbaa !3
  %152 = add i32 %151, %146
  %153 = urem i32 %152, 41
  %154 = icmp eq i32 %153, 0
  br i1 %154, label %161, label %155

155:                                              ; preds = %143
  %156 = urem i32 %152, 7
  %157 = icmp eq i32 %156, 0
  %158 = add nsw i32 %144, -1
  %159 = icmp eq i32 %158, 0
  %160 = select i1 %157, i1 true, i1 %159
  br i1 %160, label %165, label %143

161:                                              ; preds = %143
  %162 = shl nuw nsw i32 %133, 8
  %163 = or i32 %162, %144
  %164 = or i32 %163, 131072
  store i32 %164, ptr addrspace(1) %13, align 4, !tbaa !3
  br label %165

165:                                              ; preds = %161, %155, %140
  %166 = phi i1 [ false, %161 ], [ true, %140 ], [ true, %155 ]
  %167 = phi i32 [ 1, %161 ], [ 8, %140 ], [ 8, %155 ]
  %168 = phi i32 [ %152, %161 ], [ %132, %140 ], [ %152, %155 ]
  br i1 %166, label %169, label %173

169:                                              ; preds = %165
  %170 = urem i32 %168, 11
  %171 = icmp eq i32 %170, 0
  %172 = select i1 %171, i32 5, i32 0
  br label %173

173:                                              ; preds = %169, %165, %131
  %174 = phi i32 [ %167, %165 ], [ %172, %169 ], [ 7, %131 ]
  %175 = phi i32 [ %168, %165 ], [ %168, %169 ], [ %132, %131 ]
  switch i32 %174, label %180 [
    i32 0, label %176
    i32 7, label %176
  ]

176:                                              ; preds = %173, %173
  %177 = add nuw nsw i32 %133, 1
  %178 = xor i32 %127, %133
  %179 = icmp eq i32 %178, 2
  br i1 %179, label %180, label %131

180:                                              ; preds = %176, %173
  %181 = phi i32 [ %174, %173 ], [ 5, %176 ]
  %182 = icmp eq i32 %181, 5
  br i1 %182, label %183, label %242

183:                                              ; preds = %180
  store i32 %175, ptr addrspace(1) %16, align 4, !tbaa !3
  %184 = add nuw nsw i32 %6, 3
  %185 = and i32 %184, 3
  %186 = shl i32 %4, 6
  %187 = add i32 %186, 192
  %188 = add i32 %187, %6
  br label %189

189:                                              ; preds = %234, %183
  %190 = phi i32 [ %175, %183 ], [ %233, %234 ]
  %191 = phi i32 [ 0, %183 ], [ %235, %234 ]
  %192 = add i32 %188, %191
  %193 = zext i32 %192 to i64
  %194 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %193
  %195 = load i32, ptr addrspace(1) %194, align 4, !tbaa !3
  %196 = urem i32 %195, 5
  %197 = icmp eq i32 %196, 0
  br i1 %197, label %231, label %198

198:                                              ; preds = %189
  %199 = and i32 %195, 7
  %200 = icmp eq i32 %199, 0
  br i1 %200, label %223, label %201

201:                                              ; preds = %213, %198
  %202 = phi i32 [ %216, %213 ], [ %199, %198 ]
  %203 = phi i32 [ %210, %213 ], [ %190, %198 ]
  %204 = mul i32 %203, 13
  %205 = lshr i32 %195, %202
  %206 = and i32 %205, 511
  %207 = zext nneg i32 %206 to i64
  %208 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %207
  %209 = load i32, ptr addrspace(1) %208, align 4, !tbaa !3
  %210 = add i32 %209, %204
  %211 = urem i32 %210, 41
  %212 = icmp eq i32 %211, 0
  br i1 %212, label %219, label %213

213:                                              ; preds = %201
  %214 = urem i32 %210, 7
  %215 = icmp eq i32 %214, 0
  %216 = add nsw i32 %202, -1
  %217 = icmp eq i32 %216, 0
  %218 = select i1 %215, i1 true, i1 %217
  br i1 %218, label %223, label %201

219:                                              ; preds = %201
  %220 = shl nuw nsw i32 %191, 8
  %221 = or i32 %220, %202
  %222 = or i32 %221, 196608
  store i32 %222, ptr addrspace(1) %13, align 4, !tbaa !3
  br label %223

223:                                              ; preds = %219, %213, %198
  %224 = phi i1 [ false, %219 ], [ true, %198 ], [ true, %213 ]
  %225 = phi i32 [ 1, %219 ], [ 8, %198 ], [ 8, %213 ]
  %226 = phi i32 [ %210, %219 ], [ %190, %198 ], [ %210, %213 ]
  br i1 %224, label %227, label %231

227:                                              ; preds = %223
  %228 = urem i32 %226, 11
  %229 = icmp eq i32 %228, 0
  %230 = select i1 %229, i32 5, i32 0
  br label %231

231:                                              ; preds = %227, %223, %189
  %232 = phi i32 [ %225, %223 ], [ %230, %227 ], [ 7, %189 ]
  %233 = phi i32 [ %226, %223 ], [ %226, %227 ], [ %190, %189 ]
  switch i32 %232, label %237 [
    i32 0, label %234
    i32 7, label %234
  ]

234:                                              ; preds = %231, %231
  %235 = add nuw nsw i32 %191, 1
  %236 = icmp eq i32 %191, %185
  br i1 %236, label %237, label %189

237:                                              ; preds = %234, %231
  %238 = phi i32 [ %232, %231 ], [ 5, %234 ]
  %239 = icmp eq i32 %238, 5
  br i1 %239, label %240, label %242

240:                                              ; preds = %237
  store i32 %233, ptr addrspace(1) %16, align 4, !tbaa !3
  %241 = xor i32 %233, -1
  store i32 %241, ptr addrspace(1) %13, align 4, !tbaa !3
  br label %242

242:                                              ; preds = %240, %237, %180, %123, %65, %3
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i32 1, i32 1, i32 0}
!8 = !{!"none", !"none", !"none"}
!9 = !{!"uint*", !"uint*", !"uint"}
!10 = !{!"const", !"", !""}
