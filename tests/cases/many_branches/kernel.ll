source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %4 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = shl i32 %4, 7
  %6 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %8
  %10 = load i32, ptr addrspace(1) %9, align 4, !tbaa !3, !amdgpu.noclobber !11
  %11 = add i32 %7, 128
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %12
  %14 = load i32, ptr addrspace(1) %13, align 4, !tbaa !3, !amdgpu.noclobber !11
  %15 = mul i32 %14, %10
  %16 = add i32 %10, %7
  %17 = and i32 %10, 1
  %18 = icmp eq i32 %17, 0
  br i1 %18, label %25, label %19

19:                                               ; preds = %3
  %20 = lshr i32 %16, 24
  %21 = zext nneg i32 %20 to i64
  %22 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %21
  %23 = load i32, ptr addrspace(1) %22, align 4, !tbaa !3, !amdgpu.noclobber !11
  %24 = add i32 %23, %14
  br label %28

25:                                               ; preds = %3
  %26 = mul i32 %10, 73
  %27 = xor i32 %16, %26
  br label %28

28:                                               ; preds = %25, %19
  %29 = phi i32 [ %24, %19 ], [ %14, %25 ]
  %30 = phi i32 [ %16, %19 ], [ %27, %25 ]
  %31 = xor i32 %29, %10
  %32 = and i32 %31, 511
  %33 = icmp eq i32 %32, 477
  br i1 %33, label %1879, label %34

34:                                               ; preds = %28
  %35 = lshr i32 %10, 2
  %36 = add i32 %30, %35
  %37 = and i32 %2, 4
  %38 = icmp ne i32 %37, 0
  %39 = icmp ugt i32 %15, %36
  %40 = select i1 %38, i1 %39, i1 false
  br i1 %40, label %41, label %47

41:                                               ; preds = %34
  %42 = and i32 %15, 255
  %43 = zext nneg i32 %42 to i64
  %44 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %43
  %45 = load i32, ptr addrspace(1) %44, align 4, !tbaa !3, !amdgpu.noclobber !11
  %46 = sub i32 %29, %45
  br label %47

47:                                               ; preds = %41, %34
  %48 = phi i32 [ %46, %41 ], [ %29, %34 ]
  %49 = lshr i32 %36, 30
  %50 = icmp eq i32 %49, 0
  br i1 %50, label %51, label %55

51:                                               ; preds = %55, %47
  %52 = phi i32 [ %15, %47 ], [ %63, %55 ]
  %53 = and i32 %52, 16
  %54 = icmp eq i32 %53, 0
  br i1 %54, label %72, label %66

55:                                               ; preds = %55, %47
  %56 = phi i32 [ %64, %55 ], [ %49, %47 ]
  %57 = phi i32 [ %63, %55 ], [ %15, %47 ]
  %58 = mul i32 %57, 165
  %59 = sext i32 %56 to i64
  %60 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %59
  %61 = getelementptr inbounds nuw i8, ptr addrspace(1) %60, i64 12
  %62 = load i32, ptr addrspace(1) %61, align 4, !tbaa !3, !amdgpu.noclobber !11
  %63 = add i32 %62, %58
  %64 = add nsw i32 %56, -1
  %65 = icmp eq i32 %64, 0
  br i1 %65, label %51, label %55, !llvm.loop !12

66:                                               ; preds = %51
  %67 = lshr i32 %36, 24
  %68 = zext nneg i32 %67 to i64
  %69 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %68
  %70 = load i32, ptr addrspace(1) %69, align 4, !tbaa !3, !amdgpu.noclobber !11
  %71 = add i32 %70, %10
  br label %75

72:                                               ; preds = %51
  %73 = mul i32 %52, 323
  %74 = xor i32 %73, %36
  br label %75

75:                                               ; preds = %72, %66
  %76 = phi i32 [ %71, %66 ], [ %10, %72 ]
  %77 = phi i32 [ %36, %66 ], [ %74, %72 ]
  %78 = xor i32 %77, %76
  %79 = and i32 %78, 511
  %80 = icmp eq i32 %79, 339
  br i1 %80, label %1879, label %81

81:                                               ; preds = %75
  %82 = lshr i32 %77, 6
  %83 = add i32 %82, %48
  %84 = and i32 %2, 64
  %85 = icmp ne i32 %84, 0
  %86 = icmp ugt i32 %76, %77
  %87 = and i1 %85, %86
  br i1 %87, label %88, label %94

88:                                               ; preds = %81
  %89 = and i32 %76, 255
  %90 = zext nneg i32 %89 to i64
  %91 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %90
  %92 = load i32, ptr addrspace(1) %91, align 4, !tbaa !3, !amdgpu.noclobber !11
  %93 = sub i32 %83, %92
  br label %94

94:                                               ; preds = %88, %81
  %95 = phi i32 [ %93, %88 ], [ %83, %81 ]
  %96 = lshr i32 %77, 30
  %97 = icmp eq i32 %96, 0
  br i1 %97, label %98, label %102

98:                                               ; preds = %102, %94
  %99 = phi i32 [ %52, %94 ], [ %110, %102 ]
  %100 = and i32 %99, 256
  %101 = icmp eq i32 %100, 0
  br i1 %101, label %119, label %113

102:                                              ; preds = %102, %94
  %103 = phi i32 [ %111, %102 ], [ %96, %94 ]
  %104 = phi i32 [ %110, %102 ], [ %52, %94 ]
  %105 = mul i32 %104, 561
  %106 = sext i32 %103 to i64
  %107 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %106
  %108 = getelementptr inbounds nuw i8, ptr addrspace(1) %107, i64 28
  %109 = load i32, ptr addrspace(1) %108, align 4, !tbaa !3, !amdgpu.noclobber !11
  %110 = add i32 %109, %105
  %111 = add nsw i32 %103, -1
  %112 = icmp eq i32 %111, 0
  br i1 %112, label %98, label %102, !llvm.loop !14

113:                                              ; preds = %98
  %114 = lshr i32 %77, 24
  %115 = zext nneg i32 %114 to i64
  %116 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %115
  %117 = load i32, ptr addrspace(1) %116, align 4, !tbaa !3, !amdgpu.noclobber !11
  %118 = add i32 %117, %95
  br label %122

119:                                              ; preds = %98
  %120 = mul i32 %99, 271
  %121 = xor i32 %120, %77
  br label %122

122:                                              ; preds = %119, %113
  %123 = phi i32 [ %118, %113 ], [ %95, %119 ]
  %124 = phi i32 [ %77, %113 ], [ %121, %119 ]
  %125 = xor i32 %124, %123
  %126 = and i32 %125, 511
  %127 = icmp eq i32 %126, 299
  br i1 %127, label %1879, label %128

128:                                              ; preds = %122
  %129 = lshr i32 %124, 10
  %130 = add i32 %129, %76
  %131 = and i32 %2, 1024
  %132 = icmp ne i32 %131, 0
  %133 = icmp ugt i32 %124, %99
  %134 = and i1 %132, %133
  br i1 %134, label %135, label %141

135:                                              ; preds = %128
  %136 = and i32 %124, 255
  %137 = zext nneg i32 %136 to i64
  %138 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %137
  %139 = load i32, ptr addrspace(1) %138, align 4, !tbaa !3, !amdgpu.noclobber !11
  %140 = sub i32 %130, %139
  br label %141

141:                                              ; preds = %135, %128
  %142 = phi i32 [ %140, %135 ], [ %130, %128 ]
  %143 = lshr i32 %99, 30
  %144 = icmp eq i32 %143, 0
  br i1 %144, label %145, label %149

145:                                              ; preds = %149, %141
  %146 = phi i32 [ %142, %141 ], [ %157, %149 ]
  %147 = and i32 %146, 4096
  %148 = icmp eq i32 %147, 0
  br i1 %148, label %166, label %160

149:                                              ; preds = %149, %141
  %150 = phi i32 [ %158, %149 ], [ %143, %141 ]
  %151 = phi i32 [ %157, %149 ], [ %142, %141 ]
  %152 = mul i32 %151, 261
  %153 = sext i32 %150 to i64
  %154 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %153
  %155 = getelementptr inbounds nuw i8, ptr addrspace(1) %154, i64 44
  %156 = load i32, ptr addrspace(1) %155, align 4, !tbaa !3, !amdgpu.noclobber !11
  %157 = add i32 %156, %152
  %158 = add nsw i32 %150, -1
  %159 = icmp eq i32 %158, 0
  br i1 %159, label %145, label %149, !llvm.loop !15

160:                                              ; preds = %145
  %161 = lshr i32 %124, 24
  %162 = zext nneg i32 %161 to i64
  %163 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %162
  %164 = load i32, ptr addrspace(1) %163, align 4, !tbaa !3, !amdgpu.noclobber !11
  %165 = add i32 %164, %99
  br label %169

166:                                              ; preds = %145
  %167 = mul i32 %146, 395
  %168 = xor i32 %167, %124
  br label %169

169:                                              ; preds = %166, %160
  %170 = phi i32 [ %165, %160 ], [ %99, %166 ]
  %171 = phi i32 [ %124, %160 ], [ %168, %166 ]
  %172 = xor i32 %171, %146
  %173 = and i32 %172, 511
  %174 = icmp eq i32 %173, 75
  br i1 %174, label %1879, label %175

175:                                              ; preds = %169
  %176 = lshr i32 %171, 1
  %177 = add i32 %176, %123
  %178 = and i32 %2, 16384
  %179 = icmp ne i32 %178, 0
  %180 = icmp ugt i32 %171, %170
  %181 = select i1 %179, i1 %180, i1 false
  br i1 %181, label %182, label %188

182:                                              ; preds = %175
  %183 = and i32 %171, 255
  %184 = zext nneg i32 %183 to i64
  %185 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %184
  %186 = load i32, ptr addrspace(1) %185, align 4, !tbaa !3, !amdgpu.noclobber !11
  %187 = sub i32 %177, %186
  br label %188

188:                                              ; preds = %182, %175
  %189 = phi i32 [ %187, %182 ], [ %177, %175 ]
  %190 = lshr i32 %146, 30
  %191 = icmp eq i32 %190, 0
  br i1 %191, label %192, label %196

192:                                              ; preds = %196, %188
  %193 = phi i32 [ %170, %188 ], [ %204, %196 ]
  %194 = and i32 %171, 65536
  %195 = icmp eq i32 %194, 0
  br i1 %195, label %213, label %207

196:                                              ; preds = %196, %188
  %197 = phi i32 [ %205, %196 ], [ %190, %188 ]
  %198 = phi i32 [ %204, %196 ], [ %170, %188 ]
  %199 = mul i32 %198, 631
  %200 = sext i32 %197 to i64
  %201 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %200
  %202 = getelementptr inbounds nuw i8, ptr addrspace(1) %201, i64 60
  %203 = load i32, ptr addrspace(1) %202, align 4, !tbaa !3, !amdgpu.noclobber !11
  %204 = add i32 %203, %199
  %205 = add nsw i32 %197, -1
  %206 = icmp eq i32 %205, 0
  br i1 %206, label %192, label %196, !llvm.loop !16

207:                                              ; preds = %192
  %208 = lshr i32 %189, 24
  %209 = zext nneg i32 %208 to i64
  %210 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %209
  %211 = load i32, ptr addrspace(1) %210, align 4, !tbaa !3, !amdgpu.noclobber !11
  %212 = add i32 %211, %146
  br label %216

213:                                              ; preds = %192
  %214 = mul i32 %171, 791
  %215 = xor i32 %189, %214
  br label %216

216:                                              ; preds = %213, %207
  %217 = phi i32 [ %212, %207 ], [ %146, %213 ]
  %218 = phi i32 [ %189, %207 ], [ %215, %213 ]
  %219 = xor i32 %193, %171
  %220 = and i32 %219, 511
  %221 = icmp eq i32 %220, 305
  br i1 %221, label %1879, label %222

222:                                              ; preds = %216
  %223 = lshr i32 %193, 5
  %224 = add i32 %218, %223
  %225 = and i32 %2, 262144
  %226 = icmp ne i32 %225, 0
  %227 = icmp ugt i32 %217, %224
  %228 = select i1 %226, i1 %227, i1 false
  br i1 %228, label %229, label %235

229:                                              ; preds = %222
  %230 = and i32 %217, 255
  %231 = zext nneg i32 %230 to i64
  %232 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %231
  %233 = load i32, ptr addrspace(1) %232, align 4, !tbaa !3, !amdgpu.noclobber !11
  %234 = sub i32 %193, %233
  br label %235

235:                                              ; preds = %229, %222
  %236 = phi i32 [ %234, %229 ], [ %193, %222 ]
  %237 = lshr i32 %171, 30
  %238 = icmp eq i32 %237, 0
  br i1 %238, label %239, label %243

239:                                              ; preds = %243, %235
  %240 = phi i32 [ %236, %235 ], [ %251, %243 ]
  %241 = and i32 %217, 1048576
  %242 = icmp eq i32 %241, 0
  br i1 %242, label %260, label %254

243:                                              ; preds = %243, %235
  %244 = phi i32 [ %252, %243 ], [ %237, %235 ]
  %245 = phi i32 [ %251, %243 ], [ %236, %235 ]
  %246 = mul i32 %245, 701
  %247 = sext i32 %244 to i64
  %248 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %247
  %249 = getelementptr inbounds nuw i8, ptr addrspace(1) %248, i64 76
  %250 = load i32, ptr addrspace(1) %249, align 4, !tbaa !3, !amdgpu.noclobber !11
  %251 = add i32 %250, %246
  %252 = add nsw i32 %244, -1
  %253 = icmp eq i32 %252, 0
  br i1 %253, label %239, label %243, !llvm.loop !17

254:                                              ; preds = %239
  %255 = lshr i32 %171, 24
  %256 = zext nneg i32 %255 to i64
  %257 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %256
  %258 = load i32, ptr addrspace(1) %257, align 4, !tbaa !3, !amdgpu.noclobber !11
  %259 = add i32 %258, %240
  br label %263

260:                                              ; preds = %239
  %261 = mul i32 %217, 129
  %262 = xor i32 %261, %171
  br label %263

263:                                              ; preds = %260, %254
  %264 = phi i32 [ %259, %254 ], [ %240, %260 ]
  %265 = phi i32 [ %171, %254 ], [ %262, %260 ]
  %266 = xor i32 %265, %217
  %267 = and i32 %266, 511
  %268 = icmp eq i32 %267, 57
  br i1 %268, label %1879, label %269

269:                                              ; preds = %263
  %270 = lshr i32 %217, 9
  %271 = add i32 %264, %270
  %272 = and i32 %2, 4194304
  %273 = icmp ne i32 %272, 0
  %274 = icmp ugt i32 %265, %271
  %275 = select i1 %273, i1 %274, i1 false
  br i1 %275, label %276, label %282

276:                                              ; preds = %269
  %277 = and i32 %265, 255
  %278 = zext nneg i32 %277 to i64
  %279 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %278
  %280 = load i32, ptr addrspace(1) %279, align 4, !tbaa !3, !amdgpu.noclobber !11
  %281 = sub i32 %224, %280
  br label %282

282:                                              ; preds = %276, %269
  %283 = phi i32 [ %281, %276 ], [ %224, %269 ]
  %284 = lshr i32 %217, 30
  %285 = icmp eq i32 %284, 0
  br i1 %285, label %286, label %290

286:                                              ; preds = %290, %282
  %287 = phi i32 [ %283, %282 ], [ %298, %290 ]
  %288 = and i32 %271, 2
  %289 = icmp eq i32 %288, 0
  br i1 %289, label %307, label %301

290:                                              ; preds = %290, %282
  %291 = phi i32 [ %299, %290 ], [ %284, %282 ]
  %292 = phi i32 [ %298, %290 ], [ %283, %282 ]
  %293 = mul i32 %292, 447
  %294 = sext i32 %291 to i64
  %295 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %294
  %296 = getelementptr inbounds nuw i8, ptr addrspace(1) %295, i64 92
  %297 = load i32, ptr addrspace(1) %296, align 4, !tbaa !3, !amdgpu.noclobber !11
  %298 = add i32 %297, %293
  %299 = add nsw i32 %291, -1
  %300 = icmp eq i32 %299, 0
  br i1 %300, label %286, label %290, !llvm.loop !18

301:                                              ; preds = %286
  %302 = lshr i32 %265, 24
  %303 = zext nneg i32 %302 to i64
  %304 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %303
  %305 = load i32, ptr addrspace(1) %304, align 4, !tbaa !3, !amdgpu.noclobber !11
  %306 = add i32 %305, %287
  br label %310

307:                                              ; preds = %286
  %308 = mul i32 %271, 341
  %309 = xor i32 %308, %265
  br label %310

310:                                              ; preds = %307, %301
  %311 = phi i32 [ %306, %301 ], [ %287, %307 ]
  %312 = phi i32 [ %265, %301 ], [ %309, %307 ]
  %313 = xor i32 %311, %217
  %314 = and i32 %313, 511
  %315 = icmp eq i32 %314, 57
  br i1 %315, label %1879, label %316

316:                                              ; preds = %310
  %317 = lshr i32 %311, 13
  %318 = add i32 %312, %317
  %319 = and i32 %2, 67108864
  %320 = icmp ne i32 %319, 0
  %321 = icmp ugt i32 %271, %318
  %322 = select i1 %320, i1 %321, i1 false
  br i1 %322, label %323, label %329

323:                                              ; preds = %316
  %324 = and i32 %271, 255
  %325 = zext nneg i32 %324 to i64
  %326 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %325
  %327 = load i32, ptr addrspace(1) %326, align 4, !tbaa !3, !amdgpu.noclobber !11
  %328 = sub i32 %311, %327
  br label %329

329:                                              ; preds = %323, %316
  %330 = phi i32 [ %328, %323 ], [ %311, %316 ]
  br i1 %285, label %331, label %335

331:                                              ; preds = %335, %329
  %332 = phi i32 [ %318, %329 ], [ %343, %335 ]
  %333 = and i32 %271, 32
  %334 = icmp eq i32 %333, 0
  br i1 %334, label %352, label %346

335:                                              ; preds = %335, %329
  %336 = phi i32 [ %344, %335 ], [ %284, %329 ]
  %337 = phi i32 [ %343, %335 ], [ %318, %329 ]
  %338 = mul i32 %337, 943
  %339 = sext i32 %336 to i64
  %340 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %339
  %341 = getelementptr inbounds nuw i8, ptr addrspace(1) %340, i64 108
  %342 = load i32, ptr addrspace(1) %341, align 4, !tbaa !3, !amdgpu.noclobber !11
  %343 = add i32 %342, %338
  %344 = add nsw i32 %336, -1
  %345 = icmp eq i32 %344, 0
  br i1 %345, label %331, label %335, !llvm.loop !19

346:                                              ; preds = %331
  %347 = lshr i32 %330, 24
  %348 = zext nneg i32 %347 to i64
  %349 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %348
  %350 = load i32, ptr addrspace(1) %349, align 4, !tbaa !3, !amdgpu.noclobber !11
  %351 = add i32 %350, %217
  br label %355

352:                                              ; preds = %331
  %353 = mul i32 %271, 921
  %354 = xor i32 %330, %353
  br label %355

355:                                              ; preds = %352, %346
  %356 = phi i32 [ %351, %346 ], [ %217, %352 ]
  %357 = phi i32 [ %330, %346 ], [ %354, %352 ]
  %358 = xor i32 %357, %332
  %359 = and i32 %358, 511
  %360 = icmp eq i32 %359, 393
  br i1 %360, label %1879, label %361

361:                                              ; preds = %355
  %362 = lshr i32 %332, 4
  %363 = add i32 %362, %271
  %364 = and i32 %2, 1073741824
  %365 = icmp ne i32 %364, 0
  %366 = icmp ugt i32 %356, %332
  %367 = select i1 %365, i1 %366, i1 false
  br i1 %367, label %368, label %374

368:                                              ; preds = %361
  %369 = and i32 %356, 255
  %370 = zext nneg i32 %369 to i64
  %371 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %370
  %372 = load i32, ptr addrspace(1) %371, align 4, !tbaa !3, !amdgpu.noclobber !11
  %373 = sub i32 %357, %372
  br label %374

374:                                              ; preds = %368, %361
  %375 = phi i32 [ %373, %368 ], [ %357, %361 ]
  %376 = lshr i32 %332, 30
  %377 = icmp eq i32 %376, 0
  br i1 %377, label %378, label %382

378:                                              ; preds = %382, %374
  %379 = phi i32 [ %356, %374 ], [ %390, %382 ]
  %380 = and i32 %332, 512
  %381 = icmp eq i32 %380, 0
  br i1 %381, label %399, label %393

382:                                              ; preds = %382, %374
  %383 = phi i32 [ %391, %382 ], [ %376, %374 ]
  %384 = phi i32 [ %390, %382 ], [ %356, %374 ]
  %385 = mul i32 %384, 367
  %386 = sext i32 %383 to i64
  %387 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %386
  %388 = getelementptr inbounds nuw i8, ptr addrspace(1) %387, i64 124
  %389 = load i32, ptr addrspace(1) %388, align 4, !tbaa !3, !amdgpu.noclobber !11
  %390 = add i32 %389, %385
  %391 = add nsw i32 %383, -1
  %392 = icmp eq i32 %391, 0
  br i1 %392, label %378, label %382, !llvm.loop !20

393:                                              ; preds = %378
  %394 = lshr i32 %375, 24
  %395 = zext nneg i32 %394 to i64
  %396 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %395
  %397 = load i32, ptr addrspace(1) %396, align 4, !tbaa !3, !amdgpu.noclobber !11
  %398 = add i32 %397, %379
  br label %402

399:                                              ; preds = %378
  %400 = mul i32 %332, 311
  %401 = xor i32 %375, %400
  br label %402

402:                                              ; preds = %399, %393
  %403 = phi i32 [ %398, %393 ], [ %379, %399 ]
  %404 = phi i32 [ %375, %393 ], [ %401, %399 ]
  %405 = xor i32 %363, %332
  %406 = and i32 %405, 511
  %407 = icmp eq i32 %406, 371
  br i1 %407, label %1879, label %408

408:                                              ; preds = %402
  %409 = lshr i32 %332, 8
  %410 = add i32 %403, %409
  %411 = and i32 %2, 8
  %412 = icmp ne i32 %411, 0
  %413 = icmp ugt i32 %404, %332
  %414 = select i1 %412, i1 %413, i1 false
  br i1 %414, label %415, label %421

415:                                              ; preds = %408
  %416 = and i32 %404, 255
  %417 = zext nneg i32 %416 to i64
  %418 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %417
  %419 = load i32, ptr addrspace(1) %418, align 4, !tbaa !3, !amdgpu.noclobber !11
  %420 = sub i32 %410, %419
  br label %421

421:                                              ; preds = %415, %408
  %422 = phi i32 [ %420, %415 ], [ %410, %408 ]
  %423 = lshr i32 %422, 30
  %424 = icmp eq i32 %423, 0
  br i1 %424, label %425, label %429

425:                                              ; preds = %429, %421
  %426 = phi i32 [ %404, %421 ], [ %437, %429 ]
  %427 = and i32 %363, 8192
  %428 = icmp eq i32 %427, 0
  br i1 %428, label %446, label %440

429:                                              ; preds = %429, %421
  %430 = phi i32 [ %438, %429 ], [ %423, %421 ]
  %431 = phi i32 [ %437, %429 ], [ %404, %421 ]
  %432 = mul i32 %431, 575
  %433 = sext i32 %430 to i64
  %434 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %433
  %435 = getelementptr inbounds nuw i8, ptr addrspace(1) %434, i64 140
  %436 = load i32, ptr addrspace(1) %435, align 4, !tbaa !3, !amdgpu.noclobber !11
  %437 = add i32 %436, %432
  %438 = add nsw i32 %430, -1
  %439 = icmp eq i32 %438, 0
  br i1 %439, label %425, label %429, !llvm.loop !21

440:                                              ; preds = %425
  %441 = lshr i32 %332, 24
  %442 = zext nneg i32 %441 to i64
  %443 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %442
  %444 = load i32, ptr addrspace(1) %443, align 4, !tbaa !3, !amdgpu.noclobber !11
  %445 = add i32 %444, %426
  br label %449

446:                                              ; preds = %425
  %447 = mul i32 %363, 115
  %448 = xor i32 %447, %332
  br label %449

449:                                              ; preds = %446, %440
  %450 = phi i32 [ %445, %440 ], [ %426, %446 ]
  %451 = phi i32 [ %332, %440 ], [ %448, %446 ]
  %452 = xor i32 %451, %450
  %453 = and i32 %452, 511
  %454 = icmp eq i32 %453, 273
  br i1 %454, label %1879, label %455

455:                                              ; preds = %449
  %456 = lshr i32 %451, 12
  %457 = add i32 %456, %422
  %458 = and i32 %2, 128
  %459 = icmp ne i32 %458, 0
  %460 = icmp ugt i32 %450, %457
  %461 = and i1 %459, %460
  br i1 %461, label %462, label %468

462:                                              ; preds = %455
  %463 = and i32 %450, 255
  %464 = zext nneg i32 %463 to i64
  %465 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %464
  %466 = load i32, ptr addrspace(1) %465, align 4, !tbaa !3, !amdgpu.noclobber !11
  %467 = sub i32 %363, %466
  br label %468

468:                                              ; preds = %462, %455
  %469 = phi i32 [ %467, %462 ], [ %363, %455 ]
  %470 = lshr i32 %450, 30
  %471 = icmp eq i32 %470, 0
  br i1 %471, label %472, label %476

472:                                              ; preds = %476, %468
  %473 = phi i32 [ %469, %468 ], [ %484, %476 ]
  %474 = and i32 %451, 131072
  %475 = icmp eq i32 %474, 0
  br i1 %475, label %493, label %487

476:                                              ; preds = %476, %468
  %477 = phi i32 [ %485, %476 ], [ %470, %468 ]
  %478 = phi i32 [ %484, %476 ], [ %469, %468 ]
  %479 = mul i32 %478, 335
  %480 = sext i32 %477 to i64
  %481 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %480
  %482 = getelementptr inbounds nuw i8, ptr addrspace(1) %481, i64 156
  %483 = load i32, ptr addrspace(1) %482, align 4, !tbaa !3, !amdgpu.noclobber !11
  %484 = add i32 %483, %479
  %485 = add nsw i32 %477, -1
  %486 = icmp eq i32 %485, 0
  br i1 %486, label %472, label %476, !llvm.loop !22

487:                                              ; preds = %472
  %488 = lshr i32 %473, 24
  %489 = zext nneg i32 %488 to i64
  %490 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %489
  %491 = load i32, ptr addrspace(1) %490, align 4, !tbaa !3, !amdgpu.noclobber !11
  %492 = add i32 %491, %457
  br label %496

493:                                              ; preds = %472
  %494 = mul i32 %451, 751
  %495 = xor i32 %473, %494
  br label %496

496:                                              ; preds = %493, %487
  %497 = phi i32 [ %492, %487 ], [ %457, %493 ]
  %498 = phi i32 [ %473, %487 ], [ %495, %493 ]
  %499 = xor i32 %497, %451
  %500 = and i32 %499, 511
  %501 = icmp eq i32 %500, 203
  br i1 %501, label %1879, label %502

502:                                              ; preds = %496
  %503 = lshr i32 %497, 3
  %504 = add i32 %503, %450
  %505 = and i32 %2, 2048
  %506 = icmp ne i32 %505, 0
  %507 = icmp ugt i32 %498, %504
  %508 = select i1 %506, i1 %507, i1 false
  br i1 %508, label %509, label %515

509:                                              ; preds = %502
  %510 = and i32 %498, 255
  %511 = zext nneg i32 %510 to i64
  %512 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %511
  %513 = load i32, ptr addrspace(1) %512, align 4, !tbaa !3, !amdgpu.noclobber !11
  %514 = sub i32 %497, %513
  br label %515

515:                                              ; preds = %509, %502
  %516 = phi i32 [ %514, %509 ], [ %497, %502 ]
  %517 = lshr i32 %451, 30
  %518 = icmp eq i32 %517, 0
  br i1 %518, label %519, label %523

519:                                              ; preds = %523, %515
  %520 = phi i32 [ %498, %515 ], [ %531, %523 ]
  %521 = and i32 %516, 2097152
  %522 = icmp eq i32 %521, 0
  br i1 %522, label %540, label %534

523:                                              ; preds = %523, %515
  %524 = phi i32 [ %532, %523 ], [ %517, %515 ]
  %525 = phi i32 [ %531, %523 ], [ %498, %515 ]
  %526 = mul i32 %525, 961
  %527 = sext i32 %524 to i64
  %528 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %527
  %529 = getelementptr inbounds nuw i8, ptr addrspace(1) %528, i64 172
  %530 = load i32, ptr addrspace(1) %529, align 4, !tbaa !3, !amdgpu.noclobber !11
  %531 = add i32 %530, %526
  %532 = add nsw i32 %524, -1
  %533 = icmp eq i32 %532, 0
  br i1 %533, label %519, label %523, !llvm.loop !23

534:                                              ; preds = %519
  %535 = lshr i32 %520, 24
  %536 = zext nneg i32 %535 to i64
  %537 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %536
  %538 = load i32, ptr addrspace(1) %537, align 4, !tbaa !3, !amdgpu.noclobber !11
  %539 = add i32 %538, %504
  br label %543

540:                                              ; preds = %519
  %541 = mul i32 %516, 407
  %542 = xor i32 %520, %541
  br label %543

543:                                              ; preds = %540, %534
  %544 = phi i32 [ %539, %534 ], [ %504, %540 ]
  %545 = phi i32 [ %520, %534 ], [ %542, %540 ]
  %546 = xor i32 %545, %451
  %547 = and i32 %546, 511
  %548 = icmp eq i32 %547, 3
  br i1 %548, label %1879, label %549

549:                                              ; preds = %543
  %550 = lshr i32 %545, 7
  %551 = add i32 %550, %516
  %552 = and i32 %2, 32768
  %553 = icmp ne i32 %552, 0
  %554 = icmp ugt i32 %551, %544
  %555 = select i1 %553, i1 %554, i1 false
  br i1 %555, label %556, label %562

556:                                              ; preds = %549
  %557 = and i32 %551, 255
  %558 = zext nneg i32 %557 to i64
  %559 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %558
  %560 = load i32, ptr addrspace(1) %559, align 4, !tbaa !3, !amdgpu.noclobber !11
  %561 = sub i32 %545, %560
  br label %562

562:                                              ; preds = %556, %549
  %563 = phi i32 [ %561, %556 ], [ %545, %549 ]
  br i1 %518, label %564, label %568

564:                                              ; preds = %568, %562
  %565 = phi i32 [ %551, %562 ], [ %576, %568 ]
  %566 = and i32 %451, 4
  %567 = icmp eq i32 %566, 0
  br i1 %567, label %585, label %579

568:                                              ; preds = %568, %562
  %569 = phi i32 [ %577, %568 ], [ %517, %562 ]
  %570 = phi i32 [ %576, %568 ], [ %551, %562 ]
  %571 = mul i32 %570, 49
  %572 = sext i32 %569 to i64
  %573 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %572
  %574 = getelementptr inbounds nuw i8, ptr addrspace(1) %573, i64 188
  %575 = load i32, ptr addrspace(1) %574, align 4, !tbaa !3, !amdgpu.noclobber !11
  %576 = add i32 %575, %571
  %577 = add nsw i32 %569, -1
  %578 = icmp eq i32 %577, 0
  br i1 %578, label %564, label %568, !llvm.loop !24

579:                                              ; preds = %564
  %580 = lshr i32 %565, 24
  %581 = zext nneg i32 %580 to i64
  %582 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %581
  %583 = load i32, ptr addrspace(1) %582, align 4, !tbaa !3, !amdgpu.noclobber !11
  %584 = add i32 %583, %544
  br label %588

585:                                              ; preds = %564
  %586 = mul i32 %451, 691
  %587 = xor i32 %565, %586
  br label %588

588:                                              ; preds = %585, %579
  %589 = phi i32 [ %565, %579 ], [ %587, %585 ]
  %590 = phi i32 [ %584, %579 ], [ %544, %585 ]
  %591 = xor i32 %590, %563
  %592 = and i32 %591, 511
  %593 = icmp eq i32 %592, 187
  br i1 %593, label %1879, label %594

594:                                              ; preds = %588
  %595 = lshr i32 %563, 11
  %596 = add i32 %589, %595
  %597 = and i32 %2, 524288
  %598 = icmp ne i32 %597, 0
  %599 = icmp ugt i32 %563, %451
  %600 = select i1 %598, i1 %599, i1 false
  br i1 %600, label %601, label %607

601:                                              ; preds = %594
  %602 = and i32 %563, 255
  %603 = zext nneg i32 %602 to i64
  %604 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %603
  %605 = load i32, ptr addrspace(1) %604, align 4, !tbaa !3, !amdgpu.noclobber !11
  %606 = sub i32 %596, %605
  br label %607

607:                                              ; preds = %601, %594
  %608 = phi i32 [ %606, %601 ], [ %596, %594 ]
  %609 = lshr i32 %608, 30
  %610 = icmp eq i32 %609, 0
  br i1 %610, label %611, label %615

611:                                              ; preds = %615, %607
  %612 = phi i32 [ %451, %607 ], [ %623, %615 ]
  %613 = and i32 %590, 64
  %614 = icmp eq i32 %613, 0
  br i1 %614, label %632, label %626

615:                                              ; preds = %615, %607
  %616 = phi i32 [ %624, %615 ], [ %609, %607 ]
  %617 = phi i32 [ %623, %615 ], [ %451, %607 ]
  %618 = mul i32 %617, 947
  %619 = sext i32 %616 to i64
  %620 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %619
  %621 = getelementptr inbounds nuw i8, ptr addrspace(1) %620, i64 204
  %622 = load i32, ptr addrspace(1) %621, align 4, !tbaa !3, !amdgpu.noclobber !11
  %623 = add i32 %622, %618
  %624 = add nsw i32 %616, -1
  %625 = icmp eq i32 %624, 0
  br i1 %625, label %611, label %615, !llvm.loop !25

626:                                              ; preds = %611
  %627 = lshr i32 %608, 24
  %628 = zext nneg i32 %627 to i64
  %629 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %628
  %630 = load i32, ptr addrspace(1) %629, align 4, !tbaa !3, !amdgpu.noclobber !11
  %631 = add i32 %630, %563
  br label %635

632:                                              ; preds = %611
  %633 = mul i32 %590, 115
  %634 = xor i32 %608, %633
  br label %635

635:                                              ; preds = %632, %626
  %636 = phi i32 [ %608, %626 ], [ %634, %632 ]
  %637 = phi i32 [ %631, %626 ], [ %563, %632 ]
  %638 = xor i32 %612, %590
  %639 = and i32 %638, 511
  %640 = icmp eq i32 %639, 357
  br i1 %640, label %1879, label %641

641:                                              ; preds = %635
  %642 = lshr i32 %590, 2
  %643 = add i32 %636, %642
  %644 = and i32 %2, 8388608
  %645 = icmp ne i32 %644, 0
  %646 = icmp ugt i32 %637, %612
  %647 = select i1 %645, i1 %646, i1 false
  br i1 %647, label %648, label %654

648:                                              ; preds = %641
  %649 = and i32 %637, 255
  %650 = zext nneg i32 %649 to i64
  %651 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %650
  %652 = load i32, ptr addrspace(1) %651, align 4, !tbaa !3, !amdgpu.noclobber !11
  %653 = sub i32 %590, %652
  br label %654

654:                                              ; preds = %648, %641
  %655 = phi i32 [ %653, %648 ], [ %590, %641 ]
  %656 = lshr i32 %643, 30
  %657 = icmp eq i32 %656, 0
  br i1 %657, label %658, label %662

658:                                              ; preds = %662, %654
  %659 = phi i32 [ %612, %654 ], [ %670, %662 ]
  %660 = and i32 %643, 1024
  %661 = icmp eq i32 %660, 0
  br i1 %661, label %679, label %673

662:                                              ; preds = %662, %654
  %663 = phi i32 [ %671, %662 ], [ %656, %654 ]
  %664 = phi i32 [ %670, %662 ], [ %612, %654 ]
  %665 = mul i32 %664, 33
  %666 = sext i32 %663 to i64
  %667 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %666
  %668 = getelementptr inbounds nuw i8, ptr addrspace(1) %667, i64 220
  %669 = load i32, ptr addrspace(1) %668, align 4, !tbaa !3, !amdgpu.noclobber !11
  %670 = add i32 %669, %665
  %671 = add nsw i32 %663, -1
  %672 = icmp eq i32 %671, 0
  br i1 %672, label %658, label %662, !llvm.loop !26

673:                                              ; preds = %658
  %674 = lshr i32 %659, 24
  %675 = zext nneg i32 %674 to i64
  %676 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %675
  %677 = load i32, ptr addrspace(1) %676, align 4, !tbaa !3, !amdgpu.noclobber !11
  %678 = add i32 %677, %637
  br label %682

679:                                              ; preds = %658
  %680 = mul i32 %643, 195
  %681 = xor i32 %659, %680
  br label %682

682:                                              ; preds = %679, %673
  %683 = phi i32 [ %678, %673 ], [ %637, %679 ]
  %684 = phi i32 [ %659, %673 ], [ %681, %679 ]
  %685 = xor i32 %684, %655
  %686 = and i32 %685, 511
  %687 = icmp eq i32 %686, 99
  br i1 %687, label %1879, label %688

688:                                              ; preds = %682
  %689 = lshr i32 %684, 6
  %690 = add i32 %689, %643
  %691 = and i32 %2, 134217728
  %692 = icmp ne i32 %691, 0
  %693 = icmp ugt i32 %684, %683
  %694 = select i1 %692, i1 %693, i1 false
  br i1 %694, label %695, label %701

695:                                              ; preds = %688
  %696 = and i32 %684, 255
  %697 = zext nneg i32 %696 to i64
  %698 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %697
  %699 = load i32, ptr addrspace(1) %698, align 4, !tbaa !3, !amdgpu.noclobber !11
  %700 = sub i32 %690, %699
  br label %701

701:                                              ; preds = %695, %688
  %702 = phi i32 [ %700, %695 ], [ %690, %688 ]
  %703 = lshr i32 %684, 30
  %704 = icmp eq i32 %703, 0
  br i1 %704, label %705, label %709

705:                                              ; preds = %709, %701
  %706 = phi i32 [ %655, %701 ], [ %717, %709 ]
  %707 = and i32 %684, 16384
  %708 = icmp eq i32 %707, 0
  br i1 %708, label %726, label %720

709:                                              ; preds = %709, %701
  %710 = phi i32 [ %718, %709 ], [ %703, %701 ]
  %711 = phi i32 [ %717, %709 ], [ %655, %701 ]
  %712 = mul i32 %711, 31
  %713 = sext i32 %710 to i64
  %714 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %713
  %715 = getelementptr inbounds nuw i8, ptr addrspace(1) %714, i64 236
  %716 = load i32, ptr addrspace(1) %715, align 4, !tbaa !3, !amdgpu.noclobber !11
  %717 = add i32 %716, %712
  %718 = add nsw i32 %710, -1
  %719 = icmp eq i32 %718, 0
  br i1 %719, label %705, label %709, !llvm.loop !27

720:                                              ; preds = %705
  %721 = lshr i32 %683, 24
  %722 = zext nneg i32 %721 to i64
  %723 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %722
  %724 = load i32, ptr addrspace(1) %723, align 4, !tbaa !3, !amdgpu.noclobber !11
  %725 = add i32 %724, %706
  br label %729

726:                                              ; preds = %705
  %727 = mul i32 %684, 853
  %728 = xor i32 %727, %683
  br label %729

729:                                              ; preds = %726, %720
  %730 = phi i32 [ %725, %720 ], [ %706, %726 ]
  %731 = phi i32 [ %683, %720 ], [ %728, %726 ]
  %732 = xor i32 %731, %730
  %733 = and i32 %732, 511
  %734 = icmp eq i32 %733, 253
  br i1 %734, label %1879, label %735

735:                                              ; preds = %729
  %736 = lshr i32 %731, 10
  %737 = add i32 %736, %684
  %738 = and i32 %2, 1
  %739 = icmp ne i32 %738, 0
  %740 = icmp ugt i32 %731, %702
  %741 = select i1 %739, i1 %740, i1 false
  br i1 %741, label %742, label %748

742:                                              ; preds = %735
  %743 = and i32 %731, 255
  %744 = zext nneg i32 %743 to i64
  %745 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %744
  %746 = load i32, ptr addrspace(1) %745, align 4, !tbaa !3, !amdgpu.noclobber !11
  %747 = sub i32 %730, %746
  br label %748

748:                                              ; preds = %742, %735
  %749 = phi i32 [ %747, %742 ], [ %730, %735 ]
  %750 = lshr i32 %737, 30
  %751 = icmp eq i32 %750, 0
  br i1 %751, label %752, label %756

752:                                              ; preds = %756, %748
  %753 = phi i32 [ %731, %748 ], [ %764, %756 ]
  %754 = and i32 %702, 262144
  %755 = icmp eq i32 %754, 0
  br i1 %755, label %773, label %767

756:                                              ; preds = %756, %748
  %757 = phi i32 [ %765, %756 ], [ %750, %748 ]
  %758 = phi i32 [ %764, %756 ], [ %731, %748 ]
  %759 = mul i32 %758, 233
  %760 = sext i32 %757 to i64
  %761 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %760
  %762 = getelementptr inbounds nuw i8, ptr addrspace(1) %761, i64 252
  %763 = load i32, ptr addrspace(1) %762, align 4, !tbaa !3, !amdgpu.noclobber !11
  %764 = add i32 %763, %759
  %765 = add nsw i32 %757, -1
  %766 = icmp eq i32 %765, 0
  br i1 %766, label %752, label %756, !llvm.loop !28

767:                                              ; preds = %752
  %768 = lshr i32 %737, 24
  %769 = zext nneg i32 %768 to i64
  %770 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %769
  %771 = load i32, ptr addrspace(1) %770, align 4, !tbaa !3, !amdgpu.noclobber !11
  %772 = add i32 %771, %753
  br label %776

773:                                              ; preds = %752
  %774 = mul i32 %702, 175
  %775 = xor i32 %737, %774
  br label %776

776:                                              ; preds = %773, %767
  %777 = phi i32 [ %772, %767 ], [ %753, %773 ]
  %778 = phi i32 [ %737, %767 ], [ %775, %773 ]
  %779 = xor i32 %778, %702
  %780 = and i32 %779, 511
  %781 = icmp eq i32 %780, 21
  br i1 %781, label %1879, label %782

782:                                              ; preds = %776
  %783 = lshr i32 %778, 1
  %784 = add i32 %783, %749
  %785 = and i32 %2, 16
  %786 = icmp ne i32 %785, 0
  %787 = icmp ugt i32 %778, %702
  %788 = select i1 %786, i1 %787, i1 false
  br i1 %788, label %789, label %795

789:                                              ; preds = %782
  %790 = and i32 %778, 255
  %791 = zext nneg i32 %790 to i64
  %792 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %791
  %793 = load i32, ptr addrspace(1) %792, align 4, !tbaa !3, !amdgpu.noclobber !11
  %794 = sub i32 %784, %793
  br label %795

795:                                              ; preds = %789, %782
  %796 = phi i32 [ %794, %789 ], [ %784, %782 ]
  %797 = lshr i32 %702, 30
  %798 = icmp eq i32 %797, 0
  br i1 %798, label %799, label %803

799:                                              ; preds = %803, %795
  %800 = phi i32 [ %777, %795 ], [ %811, %803 ]
  %801 = and i32 %800, 4194304
  %802 = icmp eq i32 %801, 0
  br i1 %802, label %820, label %814

803:                                              ; preds = %803, %795
  %804 = phi i32 [ %812, %803 ], [ %797, %795 ]
  %805 = phi i32 [ %811, %803 ], [ %777, %795 ]
  %806 = mul i32 %805, 453
  %807 = sext i32 %804 to i64
  %808 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %807
  %809 = getelementptr inbounds nuw i8, ptr addrspace(1) %808, i64 268
  %810 = load i32, ptr addrspace(1) %809, align 4, !tbaa !3, !amdgpu.noclobber !11
  %811 = add i32 %810, %806
  %812 = add nsw i32 %804, -1
  %813 = icmp eq i32 %812, 0
  br i1 %813, label %799, label %803, !llvm.loop !29

814:                                              ; preds = %799
  %815 = lshr i32 %702, 24
  %816 = zext nneg i32 %815 to i64
  %817 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %816
  %818 = load i32, ptr addrspace(1) %817, align 4, !tbaa !3, !amdgpu.noclobber !11
  %819 = add i32 %818, %778
  br label %823

820:                                              ; preds = %799
  %821 = mul i32 %800, 483
  %822 = xor i32 %821, %702
  br label %823

823:                                              ; preds = %820, %814
  %824 = phi i32 [ %702, %814 ], [ %822, %820 ]
  %825 = phi i32 [ %819, %814 ], [ %778, %820 ]
  %826 = xor i32 %824, %796
  %827 = and i32 %826, 511
  %828 = icmp eq i32 %827, 301
  br i1 %828, label %1879, label %829

829:                                              ; preds = %823
  %830 = lshr i32 %796, 5
  %831 = add i32 %825, %830
  %832 = and i32 %2, 256
  %833 = icmp ne i32 %832, 0
  %834 = icmp ugt i32 %796, %831
  %835 = select i1 %833, i1 %834, i1 false
  br i1 %835, label %836, label %842

836:                                              ; preds = %829
  %837 = and i32 %796, 255
  %838 = zext nneg i32 %837 to i64
  %839 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %838
  %840 = load i32, ptr addrspace(1) %839, align 4, !tbaa !3, !amdgpu.noclobber !11
  %841 = sub i32 %824, %840
  br label %842

842:                                              ; preds = %836, %829
  %843 = phi i32 [ %841, %836 ], [ %824, %829 ]
  %844 = lshr i32 %843, 30
  %845 = icmp eq i32 %844, 0
  br i1 %845, label %846, label %850

846:                                              ; preds = %850, %842
  %847 = phi i32 [ %796, %842 ], [ %858, %850 ]
  %848 = and i32 %800, 8
  %849 = icmp eq i32 %848, 0
  br i1 %849, label %867, label %861

850:                                              ; preds = %850, %842
  %851 = phi i32 [ %859, %850 ], [ %844, %842 ]
  %852 = phi i32 [ %858, %850 ], [ %796, %842 ]
  %853 = mul i32 %852, 765
  %854 = sext i32 %851 to i64
  %855 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %854
  %856 = getelementptr inbounds nuw i8, ptr addrspace(1) %855, i64 284
  %857 = load i32, ptr addrspace(1) %856, align 4, !tbaa !3, !amdgpu.noclobber !11
  %858 = add i32 %857, %853
  %859 = add nsw i32 %851, -1
  %860 = icmp eq i32 %859, 0
  br i1 %860, label %846, label %850, !llvm.loop !30

861:                                              ; preds = %846
  %862 = lshr i32 %847, 24
  %863 = zext nneg i32 %862 to i64
  %864 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %863
  %865 = load i32, ptr addrspace(1) %864, align 4, !tbaa !3, !amdgpu.noclobber !11
  %866 = add i32 %865, %831
  br label %870

867:                                              ; preds = %846
  %868 = mul i32 %800, 157
  %869 = xor i32 %847, %868
  br label %870

870:                                              ; preds = %867, %861
  %871 = phi i32 [ %847, %861 ], [ %869, %867 ]
  %872 = phi i32 [ %866, %861 ], [ %831, %867 ]
  %873 = xor i32 %872, %871
  %874 = and i32 %873, 511
  %875 = icmp eq i32 %874, 353
  br i1 %875, label %1879, label %876

876:                                              ; preds = %870
  %877 = lshr i32 %872, 9
  %878 = add i32 %877, %843
  %879 = and i32 %2, 4096
  %880 = icmp ne i32 %879, 0
  %881 = icmp ugt i32 %872, %800
  %882 = and i1 %880, %881
  br i1 %882, label %883, label %889

883:                                              ; preds = %876
  %884 = and i32 %872, 255
  %885 = zext nneg i32 %884 to i64
  %886 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %885
  %887 = load i32, ptr addrspace(1) %886, align 4, !tbaa !3, !amdgpu.noclobber !11
  %888 = sub i32 %878, %887
  br label %889

889:                                              ; preds = %883, %876
  %890 = phi i32 [ %888, %883 ], [ %878, %876 ]
  %891 = lshr i32 %871, 30
  %892 = icmp eq i32 %891, 0
  br i1 %892, label %893, label %897

893:                                              ; preds = %897, %889
  %894 = phi i32 [ %890, %889 ], [ %905, %897 ]
  %895 = and i32 %871, 128
  %896 = icmp eq i32 %895, 0
  br i1 %896, label %914, label %908

897:                                              ; preds = %897, %889
  %898 = phi i32 [ %906, %897 ], [ %891, %889 ]
  %899 = phi i32 [ %905, %897 ], [ %890, %889 ]
  %900 = mul i32 %899, 121
  %901 = sext i32 %898 to i64
  %902 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %901
  %903 = getelementptr inbounds nuw i8, ptr addrspace(1) %902, i64 300
  %904 = load i32, ptr addrspace(1) %903, align 4, !tbaa !3, !amdgpu.noclobber !11
  %905 = add i32 %904, %900
  %906 = add nsw i32 %898, -1
  %907 = icmp eq i32 %906, 0
  br i1 %907, label %893, label %897, !llvm.loop !31

908:                                              ; preds = %893
  %909 = lshr i32 %894, 24
  %910 = zext nneg i32 %909 to i64
  %911 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %910
  %912 = load i32, ptr addrspace(1) %911, align 4, !tbaa !3, !amdgpu.noclobber !11
  %913 = add i32 %912, %800
  br label %917

914:                                              ; preds = %893
  %915 = mul i32 %871, 613
  %916 = xor i32 %894, %915
  br label %917

917:                                              ; preds = %914, %908
  %918 = phi i32 [ %894, %908 ], [ %916, %914 ]
  %919 = phi i32 [ %913, %908 ], [ %800, %914 ]
  %920 = xor i32 %918, %872
  %921 = and i32 %920, 511
  %922 = icmp eq i32 %921, 7
  br i1 %922, label %1879, label %923

923:                                              ; preds = %917
  %924 = lshr i32 %918, 13
  %925 = add i32 %919, %924
  %926 = and i32 %2, 65536
  %927 = icmp ne i32 %926, 0
  %928 = icmp ugt i32 %918, %872
  %929 = and i1 %927, %928
  br i1 %929, label %930, label %936

930:                                              ; preds = %923
  %931 = and i32 %918, 255
  %932 = zext nneg i32 %931 to i64
  %933 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %932
  %934 = load i32, ptr addrspace(1) %933, align 4, !tbaa !3, !amdgpu.noclobber !11
  %935 = sub i32 %925, %934
  br label %936

936:                                              ; preds = %930, %923
  %937 = phi i32 [ %935, %930 ], [ %925, %923 ]
  br i1 %892, label %938, label %942

938:                                              ; preds = %942, %936
  %939 = phi i32 [ %918, %936 ], [ %950, %942 ]
  %940 = and i32 %872, 2048
  %941 = icmp eq i32 %940, 0
  br i1 %941, label %959, label %953

942:                                              ; preds = %942, %936
  %943 = phi i32 [ %951, %942 ], [ %891, %936 ]
  %944 = phi i32 [ %950, %942 ], [ %918, %936 ]
  %945 = mul i32 %944, 53
  %946 = sext i32 %943 to i64
  %947 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %946
  %948 = getelementptr inbounds nuw i8, ptr addrspace(1) %947, i64 316
  %949 = load i32, ptr addrspace(1) %948, align 4, !tbaa !3, !amdgpu.noclobber !11
  %950 = add i32 %949, %945
  %951 = add nsw i32 %943, -1
  %952 = icmp eq i32 %951, 0
  br i1 %952, label %938, label %942, !llvm.loop !32

953:                                              ; preds = %938
  %954 = lshr i32 %871, 24
  %955 = zext nneg i32 %954 to i64
  %956 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %955
  %957 = load i32, ptr addrspace(1) %956, align 4, !tbaa !3, !amdgpu.noclobber !11
  %958 = add i32 %957, %939
  br label %963

959:                                              ; preds = %938
  %960 = mul i32 %872, 575
  %961 = xor i32 %960, %871
  %962 = xor i32 %961, %872
  br label %963

963:                                              ; preds = %959, %953
  %964 = phi i32 [ %962, %959 ], [ %873, %953 ]
  %965 = phi i32 [ %939, %959 ], [ %958, %953 ]
  %966 = phi i32 [ %961, %959 ], [ %871, %953 ]
  %967 = and i32 %964, 511
  %968 = icmp eq i32 %967, 129
  br i1 %968, label %1879, label %969

969:                                              ; preds = %963
  %970 = lshr i32 %872, 4
  %971 = add i32 %965, %970
  %972 = and i32 %2, 1048576
  %973 = icmp ne i32 %972, 0
  %974 = icmp ugt i32 %971, %872
  %975 = select i1 %973, i1 %974, i1 false
  br i1 %975, label %976, label %982

976:                                              ; preds = %969
  %977 = and i32 %971, 255
  %978 = zext nneg i32 %977 to i64
  %979 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %978
  %980 = load i32, ptr addrspace(1) %979, align 4, !tbaa !3, !amdgpu.noclobber !11
  %981 = sub i32 %966, %980
  br label %982

982:                                              ; preds = %976, %969
  %983 = phi i32 [ %981, %976 ], [ %966, %969 ]
  %984 = lshr i32 %937, 30
  %985 = icmp eq i32 %984, 0
  br i1 %985, label %986, label %990

986:                                              ; preds = %990, %982
  %987 = phi i32 [ %872, %982 ], [ %998, %990 ]
  %988 = and i32 %987, 32768
  %989 = icmp eq i32 %988, 0
  br i1 %989, label %1007, label %1001

990:                                              ; preds = %990, %982
  %991 = phi i32 [ %999, %990 ], [ %984, %982 ]
  %992 = phi i32 [ %998, %990 ], [ %872, %982 ]
  %993 = mul i32 %992, 553
  %994 = sext i32 %991 to i64
  %995 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %994
  %996 = getelementptr inbounds nuw i8, ptr addrspace(1) %995, i64 332
  %997 = load i32, ptr addrspace(1) %996, align 4, !tbaa !3, !amdgpu.noclobber !11
  %998 = add i32 %997, %993
  %999 = add nsw i32 %991, -1
  %1000 = icmp eq i32 %999, 0
  br i1 %1000, label %986, label %990, !llvm.loop !33

1001:                                             ; preds = %986
  %1002 = lshr i32 %983, 24
  %1003 = zext nneg i32 %1002 to i64
  %1004 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1003
  %1005 = load i32, ptr addrspace(1) %1004, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1006 = add i32 %1005, %937
  br label %1010

1007:                                             ; preds = %986
  %1008 = mul i32 %987, 467
  %1009 = xor i32 %1008, %983
  br label %1010

1010:                                             ; preds = %1007, %1001
  %1011 = phi i32 [ %983, %1001 ], [ %1009, %1007 ]
  %1012 = phi i32 [ %1006, %1001 ], [ %937, %1007 ]
  %1013 = xor i32 %1012, %1011
  %1014 = and i32 %1013, 511
  %1015 = icmp eq i32 %1014, 453
  br i1 %1015, label %1879, label %1016

1016:                                             ; preds = %1010
  %1017 = lshr i32 %1012, 8
  %1018 = add i32 %1017, %971
  %1019 = and i32 %2, 16777216
  %1020 = icmp ne i32 %1019, 0
  %1021 = icmp ugt i32 %1018, %987
  %1022 = select i1 %1020, i1 %1021, i1 false
  br i1 %1022, label %1023, label %1029

1023:                                             ; preds = %1016
  %1024 = and i32 %1018, 255
  %1025 = zext nneg i32 %1024 to i64
  %1026 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1025
  %1027 = load i32, ptr addrspace(1) %1026, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1028 = sub i32 %1012, %1027
  br label %1029

1029:                                             ; preds = %1023, %1016
  %1030 = phi i32 [ %1028, %1023 ], [ %1012, %1016 ]
  %1031 = lshr i32 %1030, 30
  %1032 = icmp eq i32 %1031, 0
  br i1 %1032, label %1033, label %1037

1033:                                             ; preds = %1037, %1029
  %1034 = phi i32 [ %987, %1029 ], [ %1045, %1037 ]
  %1035 = and i32 %1018, 524288
  %1036 = icmp eq i32 %1035, 0
  br i1 %1036, label %1054, label %1048

1037:                                             ; preds = %1037, %1029
  %1038 = phi i32 [ %1046, %1037 ], [ %1031, %1029 ]
  %1039 = phi i32 [ %1045, %1037 ], [ %987, %1029 ]
  %1040 = mul i32 %1039, 363
  %1041 = sext i32 %1038 to i64
  %1042 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1041
  %1043 = getelementptr inbounds nuw i8, ptr addrspace(1) %1042, i64 348
  %1044 = load i32, ptr addrspace(1) %1043, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1045 = add i32 %1044, %1040
  %1046 = add nsw i32 %1038, -1
  %1047 = icmp eq i32 %1046, 0
  br i1 %1047, label %1033, label %1037, !llvm.loop !34

1048:                                             ; preds = %1033
  %1049 = lshr i32 %1034, 24
  %1050 = zext nneg i32 %1049 to i64
  %1051 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1050
  %1052 = load i32, ptr addrspace(1) %1051, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1053 = add i32 %1052, %1011
  br label %1057

1054:                                             ; preds = %1033
  %1055 = mul i32 %1018, 987
  %1056 = xor i32 %1034, %1055
  br label %1057

1057:                                             ; preds = %1054, %1048
  %1058 = phi i32 [ %1053, %1048 ], [ %1011, %1054 ]
  %1059 = phi i32 [ %1034, %1048 ], [ %1056, %1054 ]
  %1060 = xor i32 %1059, %1030
  %1061 = and i32 %1060, 511
  %1062 = icmp eq i32 %1061, 413
  br i1 %1062, label %1879, label %1063

1063:                                             ; preds = %1057
  %1064 = lshr i32 %1030, 12
  %1065 = add i32 %1064, %1018
  %1066 = and i32 %2, 268435456
  %1067 = icmp ne i32 %1066, 0
  %1068 = icmp ugt i32 %1065, %1058
  %1069 = select i1 %1067, i1 %1068, i1 false
  br i1 %1069, label %1070, label %1077

1070:                                             ; preds = %1063
  %1071 = and i32 %1065, 255
  %1072 = zext nneg i32 %1071 to i64
  %1073 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1072
  %1074 = load i32, ptr addrspace(1) %1073, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1075 = sub i32 %1030, %1074
  %1076 = lshr i32 %1075, 30
  br label %1077

1077:                                             ; preds = %1070, %1063
  %1078 = phi i32 [ %1076, %1070 ], [ %1031, %1063 ]
  %1079 = phi i32 [ %1075, %1070 ], [ %1030, %1063 ]
  %1080 = icmp eq i32 %1078, 0
  br i1 %1080, label %1081, label %1085

1081:                                             ; preds = %1085, %1077
  %1082 = phi i32 [ %1065, %1077 ], [ %1093, %1085 ]
  %1083 = and i32 %1082, 1
  %1084 = icmp eq i32 %1083, 0
  br i1 %1084, label %1102, label %1096

1085:                                             ; preds = %1085, %1077
  %1086 = phi i32 [ %1094, %1085 ], [ %1078, %1077 ]
  %1087 = phi i32 [ %1093, %1085 ], [ %1065, %1077 ]
  %1088 = mul i32 %1087, 247
  %1089 = sext i32 %1086 to i64
  %1090 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1089
  %1091 = getelementptr inbounds nuw i8, ptr addrspace(1) %1090, i64 364
  %1092 = load i32, ptr addrspace(1) %1091, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1093 = add i32 %1092, %1088
  %1094 = add nsw i32 %1086, -1
  %1095 = icmp eq i32 %1094, 0
  br i1 %1095, label %1081, label %1085, !llvm.loop !35

1096:                                             ; preds = %1081
  %1097 = lshr i32 %1058, 24
  %1098 = zext nneg i32 %1097 to i64
  %1099 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1098
  %1100 = load i32, ptr addrspace(1) %1099, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1101 = add i32 %1100, %1079
  br label %1105

1102:                                             ; preds = %1081
  %1103 = mul i32 %1082, 907
  %1104 = xor i32 %1103, %1058
  br label %1105

1105:                                             ; preds = %1102, %1096
  %1106 = phi i32 [ %1058, %1096 ], [ %1104, %1102 ]
  %1107 = phi i32 [ %1101, %1096 ], [ %1079, %1102 ]
  %1108 = xor i32 %1106, %1059
  %1109 = and i32 %1108, 511
  %1110 = icmp eq i32 %1109, 435
  br i1 %1110, label %1879, label %1111

1111:                                             ; preds = %1105
  %1112 = lshr i32 %1106, 3
  %1113 = add i32 %1112, %1082
  %1114 = and i32 %2, 2
  %1115 = icmp ne i32 %1114, 0
  %1116 = icmp ugt i32 %1059, %1113
  %1117 = and i1 %1115, %1116
  br i1 %1117, label %1118, label %1124

1118:                                             ; preds = %1111
  %1119 = and i32 %1059, 255
  %1120 = zext nneg i32 %1119 to i64
  %1121 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1120
  %1122 = load i32, ptr addrspace(1) %1121, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1123 = sub i32 %1106, %1122
  br label %1124

1124:                                             ; preds = %1118, %1111
  %1125 = phi i32 [ %1123, %1118 ], [ %1106, %1111 ]
  %1126 = lshr i32 %1113, 30
  %1127 = icmp eq i32 %1126, 0
  br i1 %1127, label %1128, label %1132

1128:                                             ; preds = %1132, %1124
  %1129 = phi i32 [ %1059, %1124 ], [ %1140, %1132 ]
  %1130 = and i32 %1113, 16
  %1131 = icmp eq i32 %1130, 0
  br i1 %1131, label %1149, label %1143

1132:                                             ; preds = %1132, %1124
  %1133 = phi i32 [ %1141, %1132 ], [ %1126, %1124 ]
  %1134 = phi i32 [ %1140, %1132 ], [ %1059, %1124 ]
  %1135 = mul i32 %1134, 965
  %1136 = sext i32 %1133 to i64
  %1137 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1136
  %1138 = getelementptr inbounds nuw i8, ptr addrspace(1) %1137, i64 380
  %1139 = load i32, ptr addrspace(1) %1138, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1140 = add i32 %1139, %1135
  %1141 = add nsw i32 %1133, -1
  %1142 = icmp eq i32 %1141, 0
  br i1 %1142, label %1128, label %1132, !llvm.loop !36

1143:                                             ; preds = %1128
  %1144 = lshr i32 %1107, 24
  %1145 = zext nneg i32 %1144 to i64
  %1146 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1145
  %1147 = load i32, ptr addrspace(1) %1146, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1148 = add i32 %1147, %1129
  br label %1152

1149:                                             ; preds = %1128
  %1150 = mul i32 %1113, 591
  %1151 = xor i32 %1150, %1107
  br label %1152

1152:                                             ; preds = %1149, %1143
  %1153 = phi i32 [ %1107, %1143 ], [ %1151, %1149 ]
  %1154 = phi i32 [ %1148, %1143 ], [ %1129, %1149 ]
  %1155 = xor i32 %1154, %1125
  %1156 = and i32 %1155, 511
  %1157 = icmp eq i32 %1156, 97
  br i1 %1157, label %1879, label %1158

1158:                                             ; preds = %1152
  %1159 = lshr i32 %1125, 7
  %1160 = add i32 %1153, %1159
  %1161 = and i32 %2, 32
  %1162 = icmp ne i32 %1161, 0
  %1163 = icmp ugt i32 %1160, %1154
  %1164 = select i1 %1162, i1 %1163, i1 false
  br i1 %1164, label %1165, label %1171

1165:                                             ; preds = %1158
  %1166 = and i32 %1160, 255
  %1167 = zext nneg i32 %1166 to i64
  %1168 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1167
  %1169 = load i32, ptr addrspace(1) %1168, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1170 = sub i32 %1125, %1169
  br label %1171

1171:                                             ; preds = %1165, %1158
  %1172 = phi i32 [ %1170, %1165 ], [ %1125, %1158 ]
  br i1 %1127, label %1173, label %1177

1173:                                             ; preds = %1177, %1171
  %1174 = phi i32 [ %1154, %1171 ], [ %1185, %1177 ]
  %1175 = and i32 %1172, 256
  %1176 = icmp eq i32 %1175, 0
  br i1 %1176, label %1194, label %1188

1177:                                             ; preds = %1177, %1171
  %1178 = phi i32 [ %1186, %1177 ], [ %1126, %1171 ]
  %1179 = phi i32 [ %1185, %1177 ], [ %1154, %1171 ]
  %1180 = mul i32 %1179, 935
  %1181 = sext i32 %1178 to i64
  %1182 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1181
  %1183 = getelementptr inbounds nuw i8, ptr addrspace(1) %1182, i64 396
  %1184 = load i32, ptr addrspace(1) %1183, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1185 = add i32 %1184, %1180
  %1186 = add nsw i32 %1178, -1
  %1187 = icmp eq i32 %1186, 0
  br i1 %1187, label %1173, label %1177, !llvm.loop !37

1188:                                             ; preds = %1173
  %1189 = lshr i32 %1113, 24
  %1190 = zext nneg i32 %1189 to i64
  %1191 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1190
  %1192 = load i32, ptr addrspace(1) %1191, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1193 = add i32 %1192, %1160
  br label %1197

1194:                                             ; preds = %1173
  %1195 = mul i32 %1172, 793
  %1196 = xor i32 %1195, %1113
  br label %1197

1197:                                             ; preds = %1194, %1188
  %1198 = phi i32 [ %1113, %1188 ], [ %1196, %1194 ]
  %1199 = phi i32 [ %1193, %1188 ], [ %1160, %1194 ]
  %1200 = xor i32 %1198, %1172
  %1201 = and i32 %1200, 511
  %1202 = icmp eq i32 %1201, 241
  br i1 %1202, label %1879, label %1203

1203:                                             ; preds = %1197
  %1204 = lshr i32 %1198, 11
  %1205 = add i32 %1204, %1174
  %1206 = and i32 %2, 512
  %1207 = icmp ne i32 %1206, 0
  %1208 = icmp ugt i32 %1172, %1198
  %1209 = select i1 %1207, i1 %1208, i1 false
  br i1 %1209, label %1210, label %1216

1210:                                             ; preds = %1203
  %1211 = and i32 %1172, 255
  %1212 = zext nneg i32 %1211 to i64
  %1213 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1212
  %1214 = load i32, ptr addrspace(1) %1213, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1215 = sub i32 %1199, %1214
  br label %1216

1216:                                             ; preds = %1210, %1203
  %1217 = phi i32 [ %1215, %1210 ], [ %1199, %1203 ]
  %1218 = lshr i32 %1217, 30
  %1219 = icmp eq i32 %1218, 0
  br i1 %1219, label %1220, label %1224

1220:                                             ; preds = %1224, %1216
  %1221 = phi i32 [ %1205, %1216 ], [ %1232, %1224 ]
  %1222 = and i32 %1172, 4096
  %1223 = icmp eq i32 %1222, 0
  br i1 %1223, label %1241, label %1235

1224:                                             ; preds = %1224, %1216
  %1225 = phi i32 [ %1233, %1224 ], [ %1218, %1216 ]
  %1226 = phi i32 [ %1232, %1224 ], [ %1205, %1216 ]
  %1227 = mul i32 %1226, 667
  %1228 = sext i32 %1225 to i64
  %1229 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1228
  %1230 = getelementptr inbounds nuw i8, ptr addrspace(1) %1229, i64 412
  %1231 = load i32, ptr addrspace(1) %1230, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1232 = add i32 %1231, %1227
  %1233 = add nsw i32 %1225, -1
  %1234 = icmp eq i32 %1233, 0
  br i1 %1234, label %1220, label %1224, !llvm.loop !38

1235:                                             ; preds = %1220
  %1236 = lshr i32 %1217, 24
  %1237 = zext nneg i32 %1236 to i64
  %1238 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1237
  %1239 = load i32, ptr addrspace(1) %1238, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1240 = add i32 %1239, %1221
  br label %1244

1241:                                             ; preds = %1220
  %1242 = mul i32 %1172, 843
  %1243 = xor i32 %1217, %1242
  br label %1244

1244:                                             ; preds = %1241, %1235
  %1245 = phi i32 [ %1217, %1235 ], [ %1243, %1241 ]
  %1246 = phi i32 [ %1240, %1235 ], [ %1221, %1241 ]
  %1247 = xor i32 %1246, %1172
  %1248 = and i32 %1247, 511
  %1249 = icmp eq i32 %1248, 155
  br i1 %1249, label %1879, label %1250

1250:                                             ; preds = %1244
  %1251 = lshr i32 %1172, 2
  %1252 = add i32 %1198, %1251
  %1253 = and i32 %2, 8192
  %1254 = icmp ne i32 %1253, 0
  %1255 = icmp ugt i32 %1246, %1252
  %1256 = select i1 %1254, i1 %1255, i1 false
  br i1 %1256, label %1257, label %1263

1257:                                             ; preds = %1250
  %1258 = and i32 %1246, 255
  %1259 = zext nneg i32 %1258 to i64
  %1260 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1259
  %1261 = load i32, ptr addrspace(1) %1260, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1262 = sub i32 %1245, %1261
  br label %1263

1263:                                             ; preds = %1257, %1250
  %1264 = phi i32 [ %1262, %1257 ], [ %1245, %1250 ]
  %1265 = lshr i32 %1172, 30
  %1266 = icmp eq i32 %1265, 0
  br i1 %1266, label %1267, label %1271

1267:                                             ; preds = %1271, %1263
  %1268 = phi i32 [ %1264, %1263 ], [ %1279, %1271 ]
  %1269 = and i32 %1268, 65536
  %1270 = icmp eq i32 %1269, 0
  br i1 %1270, label %1288, label %1282

1271:                                             ; preds = %1271, %1263
  %1272 = phi i32 [ %1280, %1271 ], [ %1265, %1263 ]
  %1273 = phi i32 [ %1279, %1271 ], [ %1264, %1263 ]
  %1274 = mul i32 %1273, 343
  %1275 = sext i32 %1272 to i64
  %1276 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1275
  %1277 = getelementptr inbounds nuw i8, ptr addrspace(1) %1276, i64 428
  %1278 = load i32, ptr addrspace(1) %1277, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1279 = add i32 %1278, %1274
  %1280 = add nsw i32 %1272, -1
  %1281 = icmp eq i32 %1280, 0
  br i1 %1281, label %1267, label %1271, !llvm.loop !39

1282:                                             ; preds = %1267
  %1283 = lshr i32 %1172, 24
  %1284 = zext nneg i32 %1283 to i64
  %1285 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1284
  %1286 = load i32, ptr addrspace(1) %1285, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1287 = add i32 %1286, %1246
  br label %1291

1288:                                             ; preds = %1267
  %1289 = mul i32 %1268, 105
  %1290 = xor i32 %1289, %1172
  br label %1291

1291:                                             ; preds = %1288, %1282
  %1292 = phi i32 [ %1172, %1282 ], [ %1290, %1288 ]
  %1293 = phi i32 [ %1287, %1282 ], [ %1246, %1288 ]
  %1294 = xor i32 %1292, %1252
  %1295 = and i32 %1294, 511
  %1296 = icmp eq i32 %1295, 295
  br i1 %1296, label %1879, label %1297

1297:                                             ; preds = %1291
  %1298 = lshr i32 %1252, 6
  %1299 = add i32 %1268, %1298
  %1300 = and i32 %2, 131072
  %1301 = icmp ne i32 %1300, 0
  %1302 = icmp ugt i32 %1293, %1299
  %1303 = select i1 %1301, i1 %1302, i1 false
  br i1 %1303, label %1304, label %1310

1304:                                             ; preds = %1297
  %1305 = and i32 %1293, 255
  %1306 = zext nneg i32 %1305 to i64
  %1307 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1306
  %1308 = load i32, ptr addrspace(1) %1307, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1309 = sub i32 %1292, %1308
  br label %1310

1310:                                             ; preds = %1304, %1297
  %1311 = phi i32 [ %1309, %1304 ], [ %1292, %1297 ]
  %1312 = lshr i32 %1311, 30
  %1313 = icmp eq i32 %1312, 0
  br i1 %1313, label %1314, label %1318

1314:                                             ; preds = %1318, %1310
  %1315 = phi i32 [ %1293, %1310 ], [ %1326, %1318 ]
  %1316 = and i32 %1311, 1048576
  %1317 = icmp eq i32 %1316, 0
  br i1 %1317, label %1335, label %1329

1318:                                             ; preds = %1318, %1310
  %1319 = phi i32 [ %1327, %1318 ], [ %1312, %1310 ]
  %1320 = phi i32 [ %1326, %1318 ], [ %1293, %1310 ]
  %1321 = mul i32 %1320, 333
  %1322 = sext i32 %1319 to i64
  %1323 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1322
  %1324 = getelementptr inbounds nuw i8, ptr addrspace(1) %1323, i64 444
  %1325 = load i32, ptr addrspace(1) %1324, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1326 = add i32 %1325, %1321
  %1327 = add nsw i32 %1319, -1
  %1328 = icmp eq i32 %1327, 0
  br i1 %1328, label %1314, label %1318, !llvm.loop !40

1329:                                             ; preds = %1314
  %1330 = lshr i32 %1299, 24
  %1331 = zext nneg i32 %1330 to i64
  %1332 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1331
  %1333 = load i32, ptr addrspace(1) %1332, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1334 = add i32 %1333, %1315
  br label %1338

1335:                                             ; preds = %1314
  %1336 = mul i32 %1311, 521
  %1337 = xor i32 %1336, %1299
  br label %1338

1338:                                             ; preds = %1335, %1329
  %1339 = phi i32 [ %1299, %1329 ], [ %1337, %1335 ]
  %1340 = phi i32 [ %1334, %1329 ], [ %1315, %1335 ]
  %1341 = xor i32 %1339, %1252
  %1342 = and i32 %1341, 511
  %1343 = icmp eq i32 %1342, 23
  br i1 %1343, label %1879, label %1344

1344:                                             ; preds = %1338
  %1345 = lshr i32 %1339, 10
  %1346 = add i32 %1340, %1345
  %1347 = and i32 %2, 2097152
  %1348 = icmp ne i32 %1347, 0
  %1349 = icmp ugt i32 %1339, %1252
  %1350 = select i1 %1348, i1 %1349, i1 false
  br i1 %1350, label %1351, label %1357

1351:                                             ; preds = %1344
  %1352 = and i32 %1339, 255
  %1353 = zext nneg i32 %1352 to i64
  %1354 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1353
  %1355 = load i32, ptr addrspace(1) %1354, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1356 = sub i32 %1311, %1355
  br label %1357

1357:                                             ; preds = %1351, %1344
  %1358 = phi i32 [ %1356, %1351 ], [ %1311, %1344 ]
  %1359 = lshr i32 %1346, 30
  %1360 = icmp eq i32 %1359, 0
  br i1 %1360, label %1361, label %1365

1361:                                             ; preds = %1365, %1357
  %1362 = phi i32 [ %1339, %1357 ], [ %1373, %1365 ]
  %1363 = and i32 %1346, 2
  %1364 = icmp eq i32 %1363, 0
  br i1 %1364, label %1382, label %1376

1365:                                             ; preds = %1365, %1357
  %1366 = phi i32 [ %1374, %1365 ], [ %1359, %1357 ]
  %1367 = phi i32 [ %1373, %1365 ], [ %1339, %1357 ]
  %1368 = mul i32 %1367, 233
  %1369 = sext i32 %1366 to i64
  %1370 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1369
  %1371 = getelementptr inbounds nuw i8, ptr addrspace(1) %1370, i64 460
  %1372 = load i32, ptr addrspace(1) %1371, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1373 = add i32 %1372, %1368
  %1374 = add nsw i32 %1366, -1
  %1375 = icmp eq i32 %1374, 0
  br i1 %1375, label %1361, label %1365, !llvm.loop !41

1376:                                             ; preds = %1361
  %1377 = lshr i32 %1358, 24
  %1378 = zext nneg i32 %1377 to i64
  %1379 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1378
  %1380 = load i32, ptr addrspace(1) %1379, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1381 = add i32 %1380, %1252
  br label %1385

1382:                                             ; preds = %1361
  %1383 = mul i32 %1346, 819
  %1384 = xor i32 %1358, %1383
  br label %1385

1385:                                             ; preds = %1382, %1376
  %1386 = phi i32 [ %1381, %1376 ], [ %1252, %1382 ]
  %1387 = phi i32 [ %1358, %1376 ], [ %1384, %1382 ]
  %1388 = xor i32 %1387, %1346
  %1389 = and i32 %1388, 511
  %1390 = icmp eq i32 %1389, 263
  br i1 %1390, label %1879, label %1391

1391:                                             ; preds = %1385
  %1392 = lshr i32 %1387, 1
  %1393 = add i32 %1392, %1362
  %1394 = and i32 %2, 33554432
  %1395 = icmp ne i32 %1394, 0
  %1396 = icmp ugt i32 %1346, %1393
  %1397 = select i1 %1395, i1 %1396, i1 false
  br i1 %1397, label %1398, label %1404

1398:                                             ; preds = %1391
  %1399 = and i32 %1346, 255
  %1400 = zext nneg i32 %1399 to i64
  %1401 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1400
  %1402 = load i32, ptr addrspace(1) %1401, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1403 = sub i32 %1387, %1402
  br label %1404

1404:                                             ; preds = %1398, %1391
  %1405 = phi i32 [ %1403, %1398 ], [ %1387, %1391 ]
  %1406 = lshr i32 %1386, 30
  %1407 = icmp eq i32 %1406, 0
  br i1 %1407, label %1408, label %1412

1408:                                             ; preds = %1412, %1404
  %1409 = phi i32 [ %1405, %1404 ], [ %1420, %1412 ]
  %1410 = and i32 %1386, 32
  %1411 = icmp eq i32 %1410, 0
  br i1 %1411, label %1429, label %1423

1412:                                             ; preds = %1412, %1404
  %1413 = phi i32 [ %1421, %1412 ], [ %1406, %1404 ]
  %1414 = phi i32 [ %1420, %1412 ], [ %1405, %1404 ]
  %1415 = mul i32 %1414, 935
  %1416 = sext i32 %1413 to i64
  %1417 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1416
  %1418 = getelementptr inbounds nuw i8, ptr addrspace(1) %1417, i64 476
  %1419 = load i32, ptr addrspace(1) %1418, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1420 = add i32 %1419, %1415
  %1421 = add nsw i32 %1413, -1
  %1422 = icmp eq i32 %1421, 0
  br i1 %1422, label %1408, label %1412, !llvm.loop !42

1423:                                             ; preds = %1408
  %1424 = lshr i32 %1346, 24
  %1425 = zext nneg i32 %1424 to i64
  %1426 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1425
  %1427 = load i32, ptr addrspace(1) %1426, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1428 = add i32 %1427, %1393
  br label %1432

1429:                                             ; preds = %1408
  %1430 = mul i32 %1386, 697
  %1431 = xor i32 %1430, %1346
  br label %1432

1432:                                             ; preds = %1429, %1423
  %1433 = phi i32 [ %1428, %1423 ], [ %1393, %1429 ]
  %1434 = phi i32 [ %1346, %1423 ], [ %1431, %1429 ]
  %1435 = xor i32 %1434, %1409
  %1436 = and i32 %1435, 511
  %1437 = icmp eq i32 %1436, 347
  br i1 %1437, label %1879, label %1438

1438:                                             ; preds = %1432
  %1439 = lshr i32 %1434, 5
  %1440 = add i32 %1439, %1433
  %1441 = and i32 %2, 536870912
  %1442 = icmp ne i32 %1441, 0
  %1443 = icmp ugt i32 %1434, %1409
  %1444 = select i1 %1442, i1 %1443, i1 false
  br i1 %1444, label %1445, label %1451

1445:                                             ; preds = %1438
  %1446 = and i32 %1434, 255
  %1447 = zext nneg i32 %1446 to i64
  %1448 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1447
  %1449 = load i32, ptr addrspace(1) %1448, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1450 = sub i32 %1440, %1449
  br label %1451

1451:                                             ; preds = %1445, %1438
  %1452 = phi i32 [ %1450, %1445 ], [ %1440, %1438 ]
  %1453 = lshr i32 %1452, 30
  %1454 = icmp eq i32 %1453, 0
  br i1 %1454, label %1455, label %1459

1455:                                             ; preds = %1459, %1451
  %1456 = phi i32 [ %1434, %1451 ], [ %1467, %1459 ]
  %1457 = and i32 %1386, 512
  %1458 = icmp eq i32 %1457, 0
  br i1 %1458, label %1476, label %1470

1459:                                             ; preds = %1459, %1451
  %1460 = phi i32 [ %1468, %1459 ], [ %1453, %1451 ]
  %1461 = phi i32 [ %1467, %1459 ], [ %1434, %1451 ]
  %1462 = mul i32 %1461, 629
  %1463 = sext i32 %1460 to i64
  %1464 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1463
  %1465 = getelementptr inbounds nuw i8, ptr addrspace(1) %1464, i64 492
  %1466 = load i32, ptr addrspace(1) %1465, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1467 = add i32 %1466, %1462
  %1468 = add nsw i32 %1460, -1
  %1469 = icmp eq i32 %1468, 0
  br i1 %1469, label %1455, label %1459, !llvm.loop !43

1470:                                             ; preds = %1455
  %1471 = lshr i32 %1456, 24
  %1472 = zext nneg i32 %1471 to i64
  %1473 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1472
  %1474 = load i32, ptr addrspace(1) %1473, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1475 = add i32 %1474, %1452
  br label %1479

1476:                                             ; preds = %1455
  %1477 = mul i32 %1386, 743
  %1478 = xor i32 %1456, %1477
  br label %1479

1479:                                             ; preds = %1476, %1470
  %1480 = phi i32 [ %1475, %1470 ], [ %1452, %1476 ]
  %1481 = phi i32 [ %1456, %1470 ], [ %1478, %1476 ]
  %1482 = xor i32 %1480, %1409
  %1483 = and i32 %1482, 511
  %1484 = icmp eq i32 %1483, 225
  br i1 %1484, label %1879, label %1485

1485:                                             ; preds = %1479
  %1486 = lshr i32 %1409, 9
  %1487 = add i32 %1486, %1386
  %1488 = icmp ugt i32 %1409, %1481
  %1489 = select i1 %38, i1 %1488, i1 false
  br i1 %1489, label %1490, label %1496

1490:                                             ; preds = %1485
  %1491 = and i32 %1409, 255
  %1492 = zext nneg i32 %1491 to i64
  %1493 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1492
  %1494 = load i32, ptr addrspace(1) %1493, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1495 = sub i32 %1480, %1494
  br label %1496

1496:                                             ; preds = %1490, %1485
  %1497 = phi i32 [ %1495, %1490 ], [ %1480, %1485 ]
  %1498 = lshr i32 %1481, 30
  %1499 = icmp eq i32 %1498, 0
  br i1 %1499, label %1500, label %1504

1500:                                             ; preds = %1504, %1496
  %1501 = phi i32 [ %1497, %1496 ], [ %1512, %1504 ]
  %1502 = and i32 %1409, 8192
  %1503 = icmp eq i32 %1502, 0
  br i1 %1503, label %1521, label %1515

1504:                                             ; preds = %1504, %1496
  %1505 = phi i32 [ %1513, %1504 ], [ %1498, %1496 ]
  %1506 = phi i32 [ %1512, %1504 ], [ %1497, %1496 ]
  %1507 = mul i32 %1506, 665
  %1508 = sext i32 %1505 to i64
  %1509 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1508
  %1510 = getelementptr inbounds nuw i8, ptr addrspace(1) %1509, i64 508
  %1511 = load i32, ptr addrspace(1) %1510, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1512 = add i32 %1511, %1507
  %1513 = add nsw i32 %1505, -1
  %1514 = icmp eq i32 %1513, 0
  br i1 %1514, label %1500, label %1504, !llvm.loop !44

1515:                                             ; preds = %1500
  %1516 = lshr i32 %1501, 24
  %1517 = zext nneg i32 %1516 to i64
  %1518 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1517
  %1519 = load i32, ptr addrspace(1) %1518, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1520 = add i32 %1519, %1481
  br label %1524

1521:                                             ; preds = %1500
  %1522 = mul i32 %1409, 711
  %1523 = xor i32 %1501, %1522
  br label %1524

1524:                                             ; preds = %1521, %1515
  %1525 = phi i32 [ %1501, %1515 ], [ %1523, %1521 ]
  %1526 = phi i32 [ %1520, %1515 ], [ %1481, %1521 ]
  %1527 = xor i32 %1526, %1487
  %1528 = and i32 %1527, 511
  %1529 = icmp eq i32 %1528, 29
  br i1 %1529, label %1879, label %1530

1530:                                             ; preds = %1524
  %1531 = lshr i32 %1487, 13
  %1532 = add i32 %1525, %1531
  %1533 = icmp ugt i32 %1526, %1409
  %1534 = select i1 %85, i1 %1533, i1 false
  br i1 %1534, label %1535, label %1541

1535:                                             ; preds = %1530
  %1536 = and i32 %1526, 255
  %1537 = zext nneg i32 %1536 to i64
  %1538 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1537
  %1539 = load i32, ptr addrspace(1) %1538, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1540 = sub i32 %1487, %1539
  br label %1541

1541:                                             ; preds = %1535, %1530
  %1542 = phi i32 [ %1540, %1535 ], [ %1487, %1530 ]
  %1543 = lshr i32 %1409, 30
  %1544 = icmp eq i32 %1543, 0
  br i1 %1544, label %1545, label %1549

1545:                                             ; preds = %1549, %1541
  %1546 = phi i32 [ %1542, %1541 ], [ %1557, %1549 ]
  %1547 = and i32 %1546, 131072
  %1548 = icmp eq i32 %1547, 0
  br i1 %1548, label %1566, label %1560

1549:                                             ; preds = %1549, %1541
  %1550 = phi i32 [ %1558, %1549 ], [ %1543, %1541 ]
  %1551 = phi i32 [ %1557, %1549 ], [ %1542, %1541 ]
  %1552 = mul i32 %1551, 841
  %1553 = sext i32 %1550 to i64
  %1554 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1553
  %1555 = getelementptr inbounds nuw i8, ptr addrspace(1) %1554, i64 524
  %1556 = load i32, ptr addrspace(1) %1555, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1557 = add i32 %1556, %1552
  %1558 = add nsw i32 %1550, -1
  %1559 = icmp eq i32 %1558, 0
  br i1 %1559, label %1545, label %1549, !llvm.loop !45

1560:                                             ; preds = %1545
  %1561 = lshr i32 %1526, 24
  %1562 = zext nneg i32 %1561 to i64
  %1563 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1562
  %1564 = load i32, ptr addrspace(1) %1563, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1565 = add i32 %1564, %1409
  br label %1569

1566:                                             ; preds = %1545
  %1567 = mul i32 %1546, 653
  %1568 = xor i32 %1567, %1526
  br label %1569

1569:                                             ; preds = %1566, %1560
  %1570 = phi i32 [ %1565, %1560 ], [ %1409, %1566 ]
  %1571 = phi i32 [ %1526, %1560 ], [ %1568, %1566 ]
  %1572 = xor i32 %1546, %1532
  %1573 = and i32 %1572, 511
  %1574 = icmp eq i32 %1573, 213
  br i1 %1574, label %1879, label %1575

1575:                                             ; preds = %1569
  %1576 = lshr i32 %1532, 4
  %1577 = add i32 %1571, %1576
  %1578 = icmp ugt i32 %1546, %1532
  %1579 = select i1 %132, i1 %1578, i1 false
  br i1 %1579, label %1580, label %1586

1580:                                             ; preds = %1575
  %1581 = and i32 %1546, 255
  %1582 = zext nneg i32 %1581 to i64
  %1583 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1582
  %1584 = load i32, ptr addrspace(1) %1583, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1585 = sub i32 %1570, %1584
  br label %1586

1586:                                             ; preds = %1580, %1575
  %1587 = phi i32 [ %1585, %1580 ], [ %1570, %1575 ]
  %1588 = lshr i32 %1577, 30
  %1589 = icmp eq i32 %1588, 0
  br i1 %1589, label %1590, label %1594

1590:                                             ; preds = %1594, %1586
  %1591 = phi i32 [ %1587, %1586 ], [ %1602, %1594 ]
  %1592 = and i32 %1546, 2097152
  %1593 = icmp eq i32 %1592, 0
  br i1 %1593, label %1611, label %1605

1594:                                             ; preds = %1594, %1586
  %1595 = phi i32 [ %1603, %1594 ], [ %1588, %1586 ]
  %1596 = phi i32 [ %1602, %1594 ], [ %1587, %1586 ]
  %1597 = mul i32 %1596, 957
  %1598 = sext i32 %1595 to i64
  %1599 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1598
  %1600 = getelementptr inbounds nuw i8, ptr addrspace(1) %1599, i64 540
  %1601 = load i32, ptr addrspace(1) %1600, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1602 = add i32 %1601, %1597
  %1603 = add nsw i32 %1595, -1
  %1604 = icmp eq i32 %1603, 0
  br i1 %1604, label %1590, label %1594, !llvm.loop !46

1605:                                             ; preds = %1590
  %1606 = lshr i32 %1532, 24
  %1607 = zext nneg i32 %1606 to i64
  %1608 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1607
  %1609 = load i32, ptr addrspace(1) %1608, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1610 = add i32 %1609, %1577
  br label %1614

1611:                                             ; preds = %1590
  %1612 = mul i32 %1546, 213
  %1613 = xor i32 %1612, %1532
  br label %1614

1614:                                             ; preds = %1611, %1605
  %1615 = phi i32 [ %1532, %1605 ], [ %1613, %1611 ]
  %1616 = phi i32 [ %1610, %1605 ], [ %1577, %1611 ]
  %1617 = xor i32 %1616, %1591
  %1618 = and i32 %1617, 511
  %1619 = icmp eq i32 %1618, 267
  br i1 %1619, label %1879, label %1620

1620:                                             ; preds = %1614
  %1621 = lshr i32 %1591, 8
  %1622 = add i32 %1615, %1621
  %1623 = icmp ugt i32 %1616, %1622
  %1624 = select i1 %179, i1 %1623, i1 false
  br i1 %1624, label %1625, label %1631

1625:                                             ; preds = %1620
  %1626 = and i32 %1616, 255
  %1627 = zext nneg i32 %1626 to i64
  %1628 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1627
  %1629 = load i32, ptr addrspace(1) %1628, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1630 = sub i32 %1546, %1629
  br label %1631

1631:                                             ; preds = %1625, %1620
  %1632 = phi i32 [ %1630, %1625 ], [ %1546, %1620 ]
  %1633 = lshr i32 %1591, 30
  %1634 = icmp eq i32 %1633, 0
  br i1 %1634, label %1635, label %1639

1635:                                             ; preds = %1639, %1631
  %1636 = phi i32 [ %1622, %1631 ], [ %1647, %1639 ]
  %1637 = and i32 %1632, 4
  %1638 = icmp eq i32 %1637, 0
  br i1 %1638, label %1656, label %1650

1639:                                             ; preds = %1639, %1631
  %1640 = phi i32 [ %1648, %1639 ], [ %1633, %1631 ]
  %1641 = phi i32 [ %1647, %1639 ], [ %1622, %1631 ]
  %1642 = mul i32 %1641, 225
  %1643 = sext i32 %1640 to i64
  %1644 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1643
  %1645 = getelementptr inbounds nuw i8, ptr addrspace(1) %1644, i64 556
  %1646 = load i32, ptr addrspace(1) %1645, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1647 = add i32 %1646, %1642
  %1648 = add nsw i32 %1640, -1
  %1649 = icmp eq i32 %1648, 0
  br i1 %1649, label %1635, label %1639, !llvm.loop !47

1650:                                             ; preds = %1635
  %1651 = lshr i32 %1591, 24
  %1652 = zext nneg i32 %1651 to i64
  %1653 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1652
  %1654 = load i32, ptr addrspace(1) %1653, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1655 = add i32 %1654, %1616
  br label %1659

1656:                                             ; preds = %1635
  %1657 = mul i32 %1632, 817
  %1658 = xor i32 %1657, %1591
  br label %1659

1659:                                             ; preds = %1656, %1650
  %1660 = phi i32 [ %1591, %1650 ], [ %1658, %1656 ]
  %1661 = phi i32 [ %1655, %1650 ], [ %1616, %1656 ]
  %1662 = xor i32 %1661, %1636
  %1663 = and i32 %1662, 511
  %1664 = icmp eq i32 %1663, 365
  br i1 %1664, label %1879, label %1665

1665:                                             ; preds = %1659
  %1666 = lshr i32 %1661, 12
  %1667 = add i32 %1666, %1660
  %1668 = icmp ugt i32 %1661, %1636
  %1669 = select i1 %226, i1 %1668, i1 false
  br i1 %1669, label %1670, label %1676

1670:                                             ; preds = %1665
  %1671 = and i32 %1661, 255
  %1672 = zext nneg i32 %1671 to i64
  %1673 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1672
  %1674 = load i32, ptr addrspace(1) %1673, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1675 = sub i32 %1632, %1674
  br label %1676

1676:                                             ; preds = %1670, %1665
  %1677 = phi i32 [ %1675, %1670 ], [ %1632, %1665 ]
  %1678 = lshr i32 %1636, 30
  %1679 = icmp eq i32 %1678, 0
  br i1 %1679, label %1680, label %1684

1680:                                             ; preds = %1684, %1676
  %1681 = phi i32 [ %1661, %1676 ], [ %1692, %1684 ]
  %1682 = and i32 %1681, 64
  %1683 = icmp eq i32 %1682, 0
  br i1 %1683, label %1701, label %1695

1684:                                             ; preds = %1684, %1676
  %1685 = phi i32 [ %1693, %1684 ], [ %1678, %1676 ]
  %1686 = phi i32 [ %1692, %1684 ], [ %1661, %1676 ]
  %1687 = mul i32 %1686, 515
  %1688 = sext i32 %1685 to i64
  %1689 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1688
  %1690 = getelementptr inbounds nuw i8, ptr addrspace(1) %1689, i64 572
  %1691 = load i32, ptr addrspace(1) %1690, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1692 = add i32 %1691, %1687
  %1693 = add nsw i32 %1685, -1
  %1694 = icmp eq i32 %1693, 0
  br i1 %1694, label %1680, label %1684, !llvm.loop !48

1695:                                             ; preds = %1680
  %1696 = lshr i32 %1677, 24
  %1697 = zext nneg i32 %1696 to i64
  %1698 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1697
  %1699 = load i32, ptr addrspace(1) %1698, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1700 = add i32 %1699, %1636
  br label %1704

1701:                                             ; preds = %1680
  %1702 = mul i32 %1681, 841
  %1703 = xor i32 %1702, %1677
  br label %1704

1704:                                             ; preds = %1701, %1695
  %1705 = phi i32 [ %1677, %1695 ], [ %1703, %1701 ]
  %1706 = phi i32 [ %1700, %1695 ], [ %1636, %1701 ]
  %1707 = xor i32 %1706, %1705
  %1708 = and i32 %1707, 511
  %1709 = icmp eq i32 %1708, 399
  br i1 %1709, label %1879, label %1710

1710:                                             ; preds = %1704
  %1711 = lshr i32 %1706, 3
  %1712 = add i32 %1667, %1711
  %1713 = icmp ugt i32 %1712, %1681
  %1714 = select i1 %273, i1 %1713, i1 false
  br i1 %1714, label %1715, label %1721

1715:                                             ; preds = %1710
  %1716 = and i32 %1712, 255
  %1717 = zext nneg i32 %1716 to i64
  %1718 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1717
  %1719 = load i32, ptr addrspace(1) %1718, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1720 = sub i32 %1705, %1719
  br label %1721

1721:                                             ; preds = %1715, %1710
  %1722 = phi i32 [ %1720, %1715 ], [ %1705, %1710 ]
  %1723 = lshr i32 %1722, 30
  %1724 = icmp eq i32 %1723, 0
  br i1 %1724, label %1725, label %1729

1725:                                             ; preds = %1729, %1721
  %1726 = phi i32 [ %1681, %1721 ], [ %1737, %1729 ]
  %1727 = and i32 %1726, 1024
  %1728 = icmp eq i32 %1727, 0
  br i1 %1728, label %1746, label %1740

1729:                                             ; preds = %1729, %1721
  %1730 = phi i32 [ %1738, %1729 ], [ %1723, %1721 ]
  %1731 = phi i32 [ %1737, %1729 ], [ %1681, %1721 ]
  %1732 = mul i32 %1731, 261
  %1733 = sext i32 %1730 to i64
  %1734 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1733
  %1735 = getelementptr inbounds nuw i8, ptr addrspace(1) %1734, i64 588
  %1736 = load i32, ptr addrspace(1) %1735, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1737 = add i32 %1736, %1732
  %1738 = add nsw i32 %1730, -1
  %1739 = icmp eq i32 %1738, 0
  br i1 %1739, label %1725, label %1729, !llvm.loop !49

1740:                                             ; preds = %1725
  %1741 = lshr i32 %1712, 24
  %1742 = zext nneg i32 %1741 to i64
  %1743 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1742
  %1744 = load i32, ptr addrspace(1) %1743, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1745 = add i32 %1744, %1722
  br label %1749

1746:                                             ; preds = %1725
  %1747 = mul i32 %1726, 441
  %1748 = xor i32 %1747, %1712
  br label %1749

1749:                                             ; preds = %1746, %1740
  %1750 = phi i32 [ %1745, %1740 ], [ %1722, %1746 ]
  %1751 = phi i32 [ %1712, %1740 ], [ %1748, %1746 ]
  %1752 = xor i32 %1751, %1726
  %1753 = and i32 %1752, 511
  %1754 = icmp eq i32 %1753, 317
  br i1 %1754, label %1879, label %1755

1755:                                             ; preds = %1749
  %1756 = lshr i32 %1726, 7
  %1757 = add i32 %1750, %1756
  %1758 = icmp ugt i32 %1757, %1751
  %1759 = select i1 %320, i1 %1758, i1 false
  br i1 %1759, label %1760, label %1766

1760:                                             ; preds = %1755
  %1761 = and i32 %1757, 255
  %1762 = zext nneg i32 %1761 to i64
  %1763 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1762
  %1764 = load i32, ptr addrspace(1) %1763, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1765 = sub i32 %1706, %1764
  br label %1766

1766:                                             ; preds = %1760, %1755
  %1767 = phi i32 [ %1765, %1760 ], [ %1706, %1755 ]
  %1768 = lshr i32 %1757, 30
  %1769 = icmp eq i32 %1768, 0
  br i1 %1769, label %1770, label %1774

1770:                                             ; preds = %1774, %1766
  %1771 = phi i32 [ %1726, %1766 ], [ %1782, %1774 ]
  %1772 = and i32 %1771, 16384
  %1773 = icmp eq i32 %1772, 0
  br i1 %1773, label %1791, label %1785

1774:                                             ; preds = %1774, %1766
  %1775 = phi i32 [ %1783, %1774 ], [ %1768, %1766 ]
  %1776 = phi i32 [ %1782, %1774 ], [ %1726, %1766 ]
  %1777 = mul i32 %1776, 641
  %1778 = sext i32 %1775 to i64
  %1779 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1778
  %1780 = getelementptr inbounds nuw i8, ptr addrspace(1) %1779, i64 604
  %1781 = load i32, ptr addrspace(1) %1780, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1782 = add i32 %1781, %1777
  %1783 = add nsw i32 %1775, -1
  %1784 = icmp eq i32 %1783, 0
  br i1 %1784, label %1770, label %1774, !llvm.loop !50

1785:                                             ; preds = %1770
  %1786 = lshr i32 %1751, 24
  %1787 = zext nneg i32 %1786 to i64
  %1788 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1787
  %1789 = load i32, ptr addrspace(1) %1788, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1790 = add i32 %1789, %1757
  br label %1794

1791:                                             ; preds = %1770
  %1792 = mul i32 %1771, 181
  %1793 = xor i32 %1792, %1751
  br label %1794

1794:                                             ; preds = %1791, %1785
  %1795 = phi i32 [ %1790, %1785 ], [ %1757, %1791 ]
  %1796 = phi i32 [ %1751, %1785 ], [ %1793, %1791 ]
  %1797 = xor i32 %1795, %1767
  %1798 = and i32 %1797, 511
  %1799 = icmp eq i32 %1798, 313
  br i1 %1799, label %1879, label %1800

1800:                                             ; preds = %1794
  %1801 = lshr i32 %1767, 11
  %1802 = add i32 %1796, %1801
  %1803 = icmp ugt i32 %1802, %1795
  %1804 = select i1 %365, i1 %1803, i1 false
  br i1 %1804, label %1805, label %1811

1805:                                             ; preds = %1800
  %1806 = and i32 %1802, 255
  %1807 = zext nneg i32 %1806 to i64
  %1808 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1807
  %1809 = load i32, ptr addrspace(1) %1808, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1810 = sub i32 %1771, %1809
  br label %1811

1811:                                             ; preds = %1805, %1800
  %1812 = phi i32 [ %1810, %1805 ], [ %1771, %1800 ]
  %1813 = lshr i32 %1767, 30
  %1814 = icmp eq i32 %1813, 0
  br i1 %1814, label %1815, label %1819

1815:                                             ; preds = %1819, %1811
  %1816 = phi i32 [ %1802, %1811 ], [ %1827, %1819 ]
  %1817 = and i32 %1767, 262144
  %1818 = icmp eq i32 %1817, 0
  br i1 %1818, label %1836, label %1830

1819:                                             ; preds = %1819, %1811
  %1820 = phi i32 [ %1828, %1819 ], [ %1813, %1811 ]
  %1821 = phi i32 [ %1827, %1819 ], [ %1802, %1811 ]
  %1822 = mul i32 %1821, 533
  %1823 = sext i32 %1820 to i64
  %1824 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1823
  %1825 = getelementptr inbounds nuw i8, ptr addrspace(1) %1824, i64 620
  %1826 = load i32, ptr addrspace(1) %1825, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1827 = add i32 %1826, %1822
  %1828 = add nsw i32 %1820, -1
  %1829 = icmp eq i32 %1828, 0
  br i1 %1829, label %1815, label %1819, !llvm.loop !51

1830:                                             ; preds = %1815
  %1831 = lshr i32 %1795, 24
  %1832 = zext nneg i32 %1831 to i64
  %1833 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1832
  %1834 = load i32, ptr addrspace(1) %1833, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1835 = add i32 %1834, %1816
  br label %1839

1836:                                             ; preds = %1815
  %1837 = mul i32 %1767, 405
  %1838 = xor i32 %1795, %1837
  br label %1839

1839:                                             ; preds = %1836, %1830
  %1840 = phi i32 [ %1795, %1830 ], [ %1838, %1836 ]
  %1841 = phi i32 [ %1835, %1830 ], [ %1816, %1836 ]
  %1842 = xor i32 %1841, %1840
  %1843 = and i32 %1842, 511
  %1844 = icmp eq i32 %1843, 243
  br i1 %1844, label %1879, label %1845

1845:                                             ; preds = %1839
  %1846 = lshr i32 %1841, 2
  %1847 = add i32 %1846, %1812
  %1848 = icmp ugt i32 %1767, %1841
  %1849 = select i1 %412, i1 %1848, i1 false
  br i1 %1849, label %1850, label %1856

1850:                                             ; preds = %1845
  %1851 = and i32 %1767, 255
  %1852 = zext nneg i32 %1851 to i64
  %1853 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1852
  %1854 = load i32, ptr addrspace(1) %1853, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1855 = sub i32 %1840, %1854
  br label %1856

1856:                                             ; preds = %1850, %1845
  %1857 = phi i32 [ %1855, %1850 ], [ %1840, %1845 ]
  %1858 = lshr i32 %1857, 30
  %1859 = icmp eq i32 %1858, 0
  br i1 %1859, label %1860, label %1868

1860:                                             ; preds = %1868, %1856
  %1861 = phi i32 [ %1767, %1856 ], [ %1876, %1868 ]
  %1862 = mul i32 %1841, 3
  %1863 = mul i32 %1861, 5
  %1864 = mul i32 %1847, 7
  %1865 = xor i32 %1864, %1862
  %1866 = xor i32 %1865, %1863
  %1867 = xor i32 %1866, %1857
  br label %1879

1868:                                             ; preds = %1868, %1856
  %1869 = phi i32 [ %1877, %1868 ], [ %1858, %1856 ]
  %1870 = phi i32 [ %1876, %1868 ], [ %1767, %1856 ]
  %1871 = mul i32 %1870, 391
  %1872 = sext i32 %1869 to i64
  %1873 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %1872
  %1874 = getelementptr inbounds nuw i8, ptr addrspace(1) %1873, i64 636
  %1875 = load i32, ptr addrspace(1) %1874, align 4, !tbaa !3, !amdgpu.noclobber !11
  %1876 = add i32 %1875, %1871
  %1877 = add nsw i32 %1869, -1
  %1878 = icmp eq i32 %1877, 0
  br i1 %1878, label %1860, label %1868, !llvm.loop !52

1879:                                             ; preds = %1860, %1839, %1794, %1749, %1704, %1659, %1614, %1569, %1524, %1479, %1432, %1385, %1338, %1291, %1244, %1197, %1152, %1105, %1057, %1010, %963, %917, %870, %823, %776, %729, %682, %635, %588, %543, %496, %449, %402, %355, %310, %263, %216, %169, %122, %75, %28
  %1880 = phi i32 [ %1867, %1860 ], [ 1, %28 ], [ 5, %75 ], [ 9, %122 ], [ 13, %169 ], [ 17, %216 ], [ 21, %263 ], [ 25, %310 ], [ 29, %355 ], [ 33, %402 ], [ 37, %449 ], [ 41, %496 ], [ 45, %543 ], [ 49, %588 ], [ 53, %635 ], [ 57, %682 ], [ 61, %729 ], [ 65, %776 ], [ 69, %823 ], [ 73, %870 ], [ 77, %917 ], [ 81, %963 ], [ 85, %1010 ], [ 89, %1057 ], [ 93, %1105 ], [ 97, %1152 ], [ 101, %1197 ], [ 105, %1244 ], [ 109, %1291 ], [ 113, %1338 ], [ 117, %1385 ], [ 121, %1432 ], [ 125, %1479 ], [ 129, %1524 ], [ 133, %1569 ], [ 137, %1614 ], [ 141, %1659 ], [ 145, %1704 ], [ 149, %1749 ], [ 153, %1794 ], [ 157, %1839 ]
  %1881 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %8
  store i32 %1880, ptr addrspace(1) %1881, align 4, !tbaa !3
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
!11 = !{}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.unroll.disable"}
!14 = distinct !{!14, !13}
!15 = distinct !{!15, !13}
!16 = distinct !{!16, !13}
!17 = distinct !{!17, !13}
!18 = distinct !{!18, !13}
!19 = distinct !{!19, !13}
!20 = distinct !{!20, !13}
!21 = distinct !{!21, !13}
!22 = distinct !{!22, !13}
!23 = distinct !{!23, !13}
!24 = distinct !{!24, !13}
!25 = distinct !{!25, !13}
!26 = distinct !{!26, !13}
!27 = distinct !{!27, !13}
!28 = distinct !{!28, !13}
!29 = distinct !{!29, !13}
!30 = distinct !{!30, !13}
!31 = distinct !{!31, !13}
!32 = distinct !{!32, !13}
!33 = distinct !{!33, !13}
!34 = distinct !{!34, !13}
!35 = distinct !{!35, !13}
!36 = distinct !{!36, !13}
!37 = distinct !{!37, !13}
!38 = distinct !{!38, !13}
!39 = distinct !{!39, !13}
!40 = distinct !{!40, !13}
!41 = distinct !{!41, !13}
!42 = distinct !{!42, !13}
!43 = distinct !{!43, !13}
!44 = distinct !{!44, !13}
!45 = distinct !{!45, !13}
!46 = distinct !{!46, !13}
!47 = distinct !{!47, !13}
!48 = distinct !{!48, !13}
!49 = distinct !{!49, !13}
!50 = distinct !{!50, !13}
!51 = distinct !{!51, !13}
!52 = distinct !{!52, !13}
