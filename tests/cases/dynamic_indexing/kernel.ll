source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %4 = alloca [70 x i32], align 4, addrspace(5)
  %5 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %6 = shl i32 %5, 6
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = add i32 %6, %7
  %9 = zext i32 %8 to i64
  %10 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %9
  %11 = load i32, ptr addrspace(1) %10, align 4, !tbaa !3
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %4) #3
  %12 = add i32 %8, 8
  %13 = zext i32 %12 to i64
  %14 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %13
  %15 = load i32, ptr addrspace(1) %14, align 4, !tbaa !3, !amdgpu.noclobber !11
  %16 = add i32 %8, 16
  %17 = zext i32 %16 to i64
  %18 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %17
  %19 = load i32, ptr addrspace(1) %18, align 4, !tbaa !3, !amdgpu.noclobber !11
  %20 = add i32 %8, 24
  %21 = zext i32 %20 to i64
  %22 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %21
  %23 = load i32, ptr addrspace(1) %22, align 4, !tbaa !3, !amdgpu.noclobber !11
  %24 = add i32 %8, 32
  %25 = zext i32 %24 to i64
  %26 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %25
  %27 = load i32, ptr addrspace(1) %26, align 4, !tbaa !3, !amdgpu.noclobber !11
  %28 = add i32 %8, 40
  %29 = zext i32 %28 to i64
  %30 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %29
  %31 = load i32, ptr addrspace(1) %30, align 4, !tbaa !3, !amdgpu.noclobber !11
  %32 = add i32 %8, 48
  %33 = zext i32 %32 to i64
  %34 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %33
  %35 = load i32, ptr addrspace(1) %34, align 4, !tbaa !3, !amdgpu.noclobber !11
  %36 = add i32 %8, 56
  %37 = zext i32 %36 to i64
  %38 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %37
  %39 = load i32, ptr addrspace(1) %38, align 4, !tbaa !3, !amdgpu.noclobber !11
  %40 = add i32 %8, 64
  %41 = zext i32 %40 to i64
  %42 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %41
  %43 = load i32, ptr addrspace(1) %42, align 4, !tbaa !3, !amdgpu.noclobber !11
  %44 = add i32 %8, 72
  %45 = zext i32 %44 to i64
  %46 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %45
  %47 = load i32, ptr addrspace(1) %46, align 4, !tbaa !3, !amdgpu.noclobber !11
  %48 = add i32 %8, 80
  %49 = zext i32 %48 to i64
  %50 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %49
  %51 = load i32, ptr addrspace(1) %50, align 4, !tbaa !3, !amdgpu.noclobber !11
  %52 = add i32 %8, 88
  %53 = zext i32 %52 to i64
  %54 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %53
  %55 = load i32, ptr addrspace(1) %54, align 4, !tbaa !3, !amdgpu.noclobber !11
  %56 = add i32 %8, 96
  %57 = zext i32 %56 to i64
  %58 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %57
  %59 = load i32, ptr addrspace(1) %58, align 4, !tbaa !3, !amdgpu.noclobber !11
  %60 = add i32 %8, 104
  %61 = zext i32 %60 to i64
  %62 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %61
  %63 = load i32, ptr addrspace(1) %62, align 4, !tbaa !3, !amdgpu.noclobber !11
  %64 = add i32 %8, 112
  %65 = zext i32 %64 to i64
  %66 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %65
  %67 = load i32, ptr addrspace(1) %66, align 4, !tbaa !3, !amdgpu.noclobber !11
  %68 = add i32 %8, 120
  %69 = zext i32 %68 to i64
  %70 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %69
  %71 = load i32, ptr addrspace(1) %70, align 4, !tbaa !3, !amdgpu.noclobber !11
  store i32 1, ptr addrspace(5) %4, align 4, !tbaa !3
  %72 = add i32 %11, 1
  %73 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 4
  store i32 %72, ptr addrspace(5) %73, align 4, !tbaa !3
  %74 = shl i32 %11, 1
  %75 = or disjoint i32 %74, 1
  %76 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 8
  store i32 %75, ptr addrspace(5) %76, align 4, !tbaa !3
  %77 = mul i32 %11, 3
  %78 = add i32 %77, 1
  %79 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 12
  store i32 %78, ptr addrspace(5) %79, align 4, !tbaa !3
  %80 = shl i32 %11, 2
  %81 = or disjoint i32 %80, 1
  %82 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 16
  store i32 %81, ptr addrspace(5) %82, align 4, !tbaa !3
  %83 = mul i32 %11, 5
  %84 = add i32 %83, 1
  %85 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 20
  store i32 %84, ptr addrspace(5) %85, align 4, !tbaa !3
  %86 = mul i32 %11, 6
  %87 = or disjoint i32 %86, 1
  %88 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 24
  store i32 %87, ptr addrspace(5) %88, align 4, !tbaa !3
  %89 = mul i32 %11, 7
  %90 = add i32 %89, 1
  %91 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 28
  store i32 %90, ptr addrspace(5) %91, align 4, !tbaa !3
  %92 = shl i32 %11, 3
  %93 = or disjoint i32 %92, 1
  %94 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 32
  store i32 %93, ptr addrspace(5) %94, align 4, !tbaa !3
  %95 = mul i32 %11, 9
  %96 = add i32 %95, 1
  %97 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 36
  store i32 %96, ptr addrspace(5) %97, align 4, !tbaa !3
  %98 = mul i32 %11, 10
  %99 = or disjoint i32 %98, 1
  %100 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 40
  store i32 %99, ptr addrspace(5) %100, align 4, !tbaa !3
  %101 = mul i32 %11, 11
  %102 = add i32 %101, 1
  %103 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 44
  store i32 %102, ptr addrspace(5) %103, align 4, !tbaa !3
  %104 = mul i32 %11, 12
  %105 = or disjoint i32 %104, 1
  %106 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 48
  store i32 %105, ptr addrspace(5) %106, align 4, !tbaa !3
  %107 = mul i32 %11, 13
  %108 = add i32 %107, 1
  %109 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 52
  store i32 %108, ptr addrspace(5) %109, align 4, !tbaa !3
  %110 = mul i32 %11, 14
  %111 = or disjoint i32 %110, 1
  %112 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 56
  store i32 %111, ptr addrspace(5) %112, align 4, !tbaa !3
  %113 = mul i32 %11, 15
  %114 = add i32 %113, 1
  %115 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 60
  store i32 %114, ptr addrspace(5) %115, align 4, !tbaa !3
  %116 = shl i32 %11, 4
  %117 = or disjoint i32 %116, 1
  %118 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 64
  store i32 %117, ptr addrspace(5) %118, align 4, !tbaa !3
  %119 = mul i32 %11, 17
  %120 = add i32 %119, 1
  %121 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 68
  store i32 %120, ptr addrspace(5) %121, align 4, !tbaa !3
  %122 = mul i32 %11, 18
  %123 = or disjoint i32 %122, 1
  %124 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 72
  store i32 %123, ptr addrspace(5) %124, align 4, !tbaa !3
  %125 = mul i32 %11, 19
  %126 = add i32 %125, 1
  %127 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 76
  store i32 %126, ptr addrspace(5) %127, align 4, !tbaa !3
  %128 = mul i32 %11, 20
  %129 = or disjoint i32 %128, 1
  %130 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 80
  store i32 %129, ptr addrspace(5) %130, align 4, !tbaa !3
  %131 = mul i32 %11, 21
  %132 = add i32 %131, 1
  %133 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 84
  store i32 %132, ptr addrspace(5) %133, align 4, !tbaa !3
  %134 = mul i32 %11, 22
  %135 = or disjoint i32 %134, 1
  %136 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 88
  store i32 %135, ptr addrspace(5) %136, align 4, !tbaa !3
  %137 = mul i32 %11, 23
  %138 = add i32 %137, 1
  %139 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 92
  store i32 %138, ptr addrspace(5) %139, align 4, !tbaa !3
  %140 = mul i32 %11, 24
  %141 = or disjoint i32 %140, 1
  %142 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 96
  store i32 %141, ptr addrspace(5) %142, align 4, !tbaa !3
  %143 = mul i32 %11, 25
  %144 = add i32 %143, 1
  %145 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 100
  store i32 %144, ptr addrspace(5) %145, align 4, !tbaa !3
  %146 = mul i32 %11, 26
  %147 = or disjoint i32 %146, 1
  %148 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 104
  store i32 %147, ptr addrspace(5) %148, align 4, !tbaa !3
  %149 = mul i32 %11, 27
  %150 = add i32 %149, 1
  %151 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 108
  store i32 %150, ptr addrspace(5) %151, align 4, !tbaa !3
  %152 = mul i32 %11, 28
  %153 = or disjoint i32 %152, 1
  %154 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 112
  store i32 %153, ptr addrspace(5) %154, align 4, !tbaa !3
  %155 = mul i32 %11, 29
  %156 = add i32 %155, 1
  %157 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 116
  store i32 %156, ptr addrspace(5) %157, align 4, !tbaa !3
  %158 = mul i32 %11, 30
  %159 = or disjoint i32 %158, 1
  %160 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 120
  store i32 %159, ptr addrspace(5) %160, align 4, !tbaa !3
  %161 = mul i32 %11, 31
  %162 = add i32 %161, 1
  %163 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 124
  store i32 %162, ptr addrspace(5) %163, align 4, !tbaa !3
  %164 = shl i32 %11, 5
  %165 = or disjoint i32 %164, 1
  %166 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 128
  store i32 %165, ptr addrspace(5) %166, align 4, !tbaa !3
  %167 = mul i32 %11, 33
  %168 = add i32 %167, 1
  %169 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 132
  store i32 %168, ptr addrspace(5) %169, align 4, !tbaa !3
  %170 = mul i32 %11, 34
  %171 = or disjoint i32 %170, 1
  %172 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 136
  store i32 %171, ptr addrspace(5) %172, align 4, !tbaa !3
  %173 = mul i32 %11, 35
  %174 = add i32 %173, 1
  %175 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 140
  store i32 %174, ptr addrspace(5) %175, align 4, !tbaa !3
  %176 = mul i32 %11, 36
  %177 = or disjoint i32 %176, 1
  %178 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 144
  store i32 %177, ptr addrspace(5) %178, align 4, !tbaa !3
  %179 = mul i32 %11, 37
  %180 = add i32 %179, 1
  %181 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 148
  store i32 %180, ptr addrspace(5) %181, align 4, !tbaa !3
  %182 = mul i32 %11, 38
  %183 = or disjoint i32 %182, 1
  %184 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 152
  store i32 %183, ptr addrspace(5) %184, align 4, !tbaa !3
  %185 = mul i32 %11, 39
  %186 = add i32 %185, 1
  %187 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 156
  store i32 %186, ptr addrspace(5) %187, align 4, !tbaa !3
  %188 = mul i32 %11, 40
  %189 = or disjoint i32 %188, 1
  %190 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 160
  store i32 %189, ptr addrspace(5) %190, align 4, !tbaa !3
  %191 = mul i32 %11, 41
  %192 = add i32 %191, 1
  %193 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 164
  store i32 %192, ptr addrspace(5) %193, align 4, !tbaa !3
  %194 = mul i32 %11, 42
  %195 = or disjoint i32 %194, 1
  %196 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 168
  store i32 %195, ptr addrspace(5) %196, align 4, !tbaa !3
  %197 = mul i32 %11, 43
  %198 = add i32 %197, 1
  %199 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 172
  store i32 %198, ptr addrspace(5) %199, align 4, !tbaa !3
  %200 = mul i32 %11, 44
  %201 = or disjoint i32 %200, 1
  %202 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 176
  store i32 %201, ptr addrspace(5) %202, align 4, !tbaa !3
  %203 = mul i32 %11, 45
  %204 = add i32 %203, 1
  %205 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 180
  store i32 %204, ptr addrspace(5) %205, align 4, !tbaa !3
  %206 = mul i32 %11, 46
  %207 = or disjoint i32 %206, 1
  %208 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 184
  store i32 %207, ptr addrspace(5) %208, align 4, !tbaa !3
  %209 = mul i32 %11, 47
  %210 = add i32 %209, 1
  %211 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 188
  store i32 %210, ptr addrspace(5) %211, align 4, !tbaa !3
  %212 = mul i32 %11, 48
  %213 = or disjoint i32 %212, 1
  %214 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 192
  store i32 %213, ptr addrspace(5) %214, align 4, !tbaa !3
  %215 = mul i32 %11, 49
  %216 = add i32 %215, 1
  %217 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 196
  store i32 %216, ptr addrspace(5) %217, align 4, !tbaa !3
  %218 = mul i32 %11, 50
  %219 = or disjoint i32 %218, 1
  %220 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 200
  store i32 %219, ptr addrspace(5) %220, align 4, !tbaa !3
  %221 = mul i32 %11, 51
  %222 = add i32 %221, 1
  %223 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 204
  store i32 %222, ptr addrspace(5) %223, align 4, !tbaa !3
  %224 = mul i32 %11, 52
  %225 = or disjoint i32 %224, 1
  %226 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 208
  store i32 %225, ptr addrspace(5) %226, align 4, !tbaa !3
  %227 = mul i32 %11, 53
  %228 = add i32 %227, 1
  %229 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 212
  store i32 %228, ptr addrspace(5) %229, align 4, !tbaa !3
  %230 = mul i32 %11, 54
  %231 = or disjoint i32 %230, 1
  %232 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 216
  store i32 %231, ptr addrspace(5) %232, align 4, !tbaa !3
  %233 = mul i32 %11, 55
  %234 = add i32 %233, 1
  %235 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 220
  store i32 %234, ptr addrspace(5) %235, align 4, !tbaa !3
  %236 = mul i32 %11, 56
  %237 = or disjoint i32 %236, 1
  %238 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 224
  store i32 %237, ptr addrspace(5) %238, align 4, !tbaa !3
  %239 = mul i32 %11, 57
  %240 = add i32 %239, 1
  %241 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 228
  store i32 %240, ptr addrspace(5) %241, align 4, !tbaa !3
  %242 = mul i32 %11, 58
  %243 = or disjoint i32 %242, 1
  %244 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 232
  store i32 %243, ptr addrspace(5) %244, align 4, !tbaa !3
  %245 = mul i32 %11, 59
  %246 = add i32 %245, 1
  %247 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 236
  store i32 %246, ptr addrspace(5) %247, align 4, !tbaa !3
  %248 = mul i32 %11, 60
  %249 = or disjoint i32 %248, 1
  %250 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 240
  store i32 %249, ptr addrspace(5) %250, align 4, !tbaa !3
  %251 = mul i32 %11, 61
  %252 = add i32 %251, 1
  %253 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 244
  store i32 %252, ptr addrspace(5) %253, align 4, !tbaa !3
  %254 = mul i32 %11, 62
  %255 = or disjoint i32 %254, 1
  %256 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 248
  store i32 %255, ptr addrspace(5) %256, align 4, !tbaa !3
  %257 = mul i32 %11, 63
  %258 = add i32 %257, 1
  %259 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 252
  store i32 %258, ptr addrspace(5) %259, align 4, !tbaa !3
  %260 = shl i32 %11, 6
  %261 = or disjoint i32 %260, 1
  %262 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 256
  store i32 %261, ptr addrspace(5) %262, align 4, !tbaa !3
  %263 = mul i32 %11, 65
  %264 = add i32 %263, 1
  %265 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 260
  store i32 %264, ptr addrspace(5) %265, align 4, !tbaa !3
  %266 = mul i32 %11, 66
  %267 = or disjoint i32 %266, 1
  %268 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 264
  store i32 %267, ptr addrspace(5) %268, align 4, !tbaa !3
  %269 = mul i32 %11, 67
  %270 = add i32 %269, 1
  %271 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 268
  store i32 %270, ptr addrspace(5) %271, align 4, !tbaa !3
  %272 = mul i32 %11, 68
  %273 = or disjoint i32 %272, 1
  %274 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 272
  store i32 %273, ptr addrspace(5) %274, align 4, !tbaa !3
  %275 = mul i32 %11, 69
  %276 = add i32 %275, 1
  %277 = getelementptr inbounds nuw i8, ptr addrspace(5) %4, i32 276
  store i32 %276, ptr addrspace(5) %277, align 4, !tbaa !3
  %278 = lshr i32 %11, 5
  %279 = insertelement <16 x i32> <i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef>, i32 %11, i64 0
  %280 = insertelement <16 x i32> %279, i32 %15, i64 1
  %281 = insertelement <16 x i32> %280, i32 %19, i64 2
  %282 = insertelement <16 x i32> %281, i32 %23, i64 3
  %283 = insertelement <16 x i32> %282, i32 %27, i64 4
  %284 = insertelement <16 x i32> %283, i32 %31, i64 5
  %285 = insertelement <16 x i32> %284, i32 %35, i64 6
  %286 = insertelement <16 x i32> %285, i32 %39, i64 7
  %287 = insertelement <16 x i32> %286, i32 %43, i64 8
  %288 = insertelement <16 x i32> %287, i32 %47, i64 9
  %289 = insertelement <16 x i32> %288, i32 %51, i64 10
  %290 = insertelement <16 x i32> %289, i32 %55, i64 11
  %291 = insertelement <16 x i32> %290, i32 %59, i64 12
  %292 = insertelement <16 x i32> %291, i32 %63, i64 13
  %293 = insertelement <16 x i32> %292, i32 %67, i64 14
  %294 = insertelement <16 x i32> %293, i32 %71, i64 15
  %295 = and i32 %11, 15
  %296 = insertelement <16 x i32> %294, i32 %8, i32 %295
  %297 = extractelement <16 x i32> %296, i32 %2
  %298 = add i32 %297, 99
  %299 = insertelement <16 x i32> %296, i32 %298, i32 %2
  %300 = and i32 %11, 16
  %301 = icmp eq i32 %300, 0
  br i1 %301, label %309, label %302

302:                                              ; preds = %3
  %303 = add i32 %2, -4
  %304 = extractelement <16 x i32> %299, i32 %303
  %305 = and i32 %278, 15
  %306 = extractelement <16 x i32> %299, i32 %305
  %307 = xor i32 %306, %304
  %308 = insertelement <16 x i32> %299, i32 %307, i32 %305
  br label %309

309:                                              ; preds = %302, %3
  %310 = phi <16 x i32> [ %308, %302 ], [ %299, %3 ]
  %311 = lshr i32 %11, 29
  %312 = icmp eq i32 %311, 0
  br i1 %312, label %315, label %313

313:                                              ; preds = %309
  %314 = getelementptr i32, ptr addrspace(5) %4, i32 %2
  br label %653

315:                                              ; preds = %653, %309
  %316 = trunc i32 %11 to i16
  %317 = insertelement <8 x i16> poison, i16 %316, i64 0
  %318 = lshr i32 %11, 1
  %319 = trunc i32 %318 to i16
  %320 = insertelement <8 x i16> %317, i16 %319, i64 1
  %321 = lshr i32 %11, 2
  %322 = trunc i32 %321 to i16
  %323 = insertelement <8 x i16> %320, i16 %322, i64 2
  %324 = lshr i32 %11, 3
  %325 = trunc i32 %324 to i16
  %326 = insertelement <8 x i16> %323, i16 %325, i64 3
  %327 = lshr i32 %11, 4
  %328 = trunc i32 %327 to i16
  %329 = insertelement <8 x i16> %326, i16 %328, i64 4
  %330 = trunc i32 %278 to i16
  %331 = insertelement <8 x i16> %329, i16 %330, i64 5
  %332 = lshr i32 %11, 6
  %333 = trunc i32 %332 to i16
  %334 = insertelement <8 x i16> %331, i16 %333, i64 6
  %335 = lshr i32 %11, 7
  %336 = trunc i32 %335 to i16
  %337 = insertelement <8 x i16> %334, i16 %336, i64 7
  %338 = lshr i32 %11, 9
  %339 = and i32 %338, 7
  %340 = insertelement <8 x i16> %337, i16 -16657, i32 %339
  %341 = load i32, ptr addrspace(5) %4, align 4, !tbaa !3
  %342 = mul i32 %341, 7
  %343 = load i32, ptr addrspace(5) %73, align 4, !tbaa !3
  %344 = add i32 %343, %342
  %345 = mul i32 %344, 7
  %346 = load i32, ptr addrspace(5) %76, align 4, !tbaa !3
  %347 = add i32 %346, %345
  %348 = mul i32 %347, 7
  %349 = load i32, ptr addrspace(5) %79, align 4, !tbaa !3
  %350 = add i32 %349, %348
  %351 = mul i32 %350, 7
  %352 = load i32, ptr addrspace(5) %82, align 4, !tbaa !3
  %353 = add i32 %352, %351
  %354 = mul i32 %353, 7
  %355 = load i32, ptr addrspace(5) %85, align 4, !tbaa !3
  %356 = add i32 %355, %354
  %357 = mul i32 %356, 7
  %358 = load i32, ptr addrspace(5) %88, align 4, !tbaa !3
  %359 = add i32 %358, %357
  %360 = mul i32 %359, 7
  %361 = load i32, ptr addrspace(5) %91, align 4, !tbaa !3
  %362 = add i32 %361, %360
  %363 = mul i32 %362, 7
  %364 = load i32, ptr addrspace(5) %94, align 4, !tbaa !3
  %365 = add i32 %364, %363
  %366 = mul i32 %365, 7
  %367 = load i32, ptr addrspace(5) %97, align 4, !tbaa !3
  %368 = add i32 %367, %366
  %369 = mul i32 %368, 7
  %370 = load i32, ptr addrspace(5) %100, align 4, !tbaa !3
  %371 = add i32 %370, %369
  %372 = mul i32 %371, 7
  %373 = load i32, ptr addrspace(5) %103, align 4, !tbaa !3
  %374 = add i32 %373, %372
  %375 = mul i32 %374, 7
  %376 = load i32, ptr addrspace(5) %106, align 4, !tbaa !3
  %377 = add i32 %376, %375
  %378 = mul i32 %377, 7
  %379 = load i32, ptr addrspace(5) %109, align 4, !tbaa !3
  %380 = add i32 %379, %378
  %381 = mul i32 %380, 7
  %382 = load i32, ptr addrspace(5) %112, align 4, !tbaa !3
  %383 = add i32 %382, %381
  %384 = mul i32 %383, 7
  %385 = load i32, ptr addrspace(5) %115, align 4, !tbaa !3
  %386 = add i32 %385, %384
  %387 = mul i32 %386, 7
  %388 = load i32, ptr addrspace(5) %118, align 4, !tbaa !3
  %389 = add i32 %388, %387
  %390 = mul i32 %389, 7
  %391 = load i32, ptr addrspace(5) %121, align 4, !tbaa !3
  %392 = add i32 %391, %390
  %393 = mul i32 %392, 7
  %394 = load i32, ptr addrspace(5) %124, align 4, !tbaa !3
  %395 = add i32 %394, %393
  %396 = mul i32 %395, 7
  %397 = load i32, ptr addrspace(5) %127, align 4, !tbaa !3
  %398 = add i32 %397, %396
  %399 = mul i32 %398, 7
  %400 = load i32, ptr addrspace(5) %130, align 4, !tbaa !3
  %401 = add i32 %400, %399
  %402 = mul i32 %401, 7
  %403 = load i32, ptr addrspace(5) %133, align 4, !tbaa !3
  %404 = add i32 %403, %402
  %405 = mul i32 %404, 7
  %406 = load i32, ptr addrspace(5) %136, align 4, !tbaa !3
  %407 = add i32 %406, %405
  %408 = mul i32 %407, 7
  %409 = load i32, ptr addrspace(5) %139, align 4, !tbaa !3
  %410 = add i32 %409, %408
  %411 = mul i32 %410, 7
  %412 = load i32, ptr addrspace(5) %142, align 4, !tbaa !3
  %413 = add i32 %412, %411
  %414 = mul i32 %413, 7
  %415 = load i32, ptr addrspace(5) %145, align 4, !tbaa !3
  %416 = add i32 %415, %414
  %417 = mul i32 %416, 7
  %418 = load i32, ptr addrspace(5) %148, align 4, !tbaa !3
  %419 = add i32 %418, %417
  %420 = mul i32 %419, 7
  %421 = load i32, ptr addrspace(5) %151, align 4, !tbaa !3
  %422 = add i32 %421, %420
  %423 = mul i32 %422, 7
  %424 = load i32, ptr addrspace(5) %154, align 4, !tbaa !3
  %425 = add i32 %424, %423
  %426 = mul i32 %425, 7
  %427 = load i32, ptr addrspace(5) %157, align 4, !tbaa !3
  %428 = add i32 %427, %426
  %429 = mul i32 %428, 7
  %430 = load i32, ptr addrspace(5) %160, align 4, !tbaa !3
  %431 = add i32 %430, %429
  %432 = mul i32 %431, 7
  %433 = load i32, ptr addrspace(5) %163, align 4, !tbaa !3
  %434 = add i32 %433, %432
  %435 = mul i32 %434, 7
  %436 = load i32, ptr addrspace(5) %166, align 4, !tbaa !3
  %437 = add i32 %436, %435
  %438 = mul i32 %437, 7
  %439 = load i32, ptr addrspace(5) %169, align 4, !tbaa !3
  %440 = add i32 %439, %438
  %441 = mul i32 %440, 7
  %442 = load i32, ptr addrspace(5) %172, align 4, !tbaa !3
  %443 = add i32 %442, %441
  %444 = mul i32 %443, 7
  %445 = load i32, ptr addrspace(5) %175, align 4, !tbaa !3
  %446 = add i32 %445, %444
  %447 = mul i32 %446, 7
  %448 = load i32, ptr addrspace(5) %178, align 4, !tbaa !3
  %449 = add i32 %448, %447
  %450 = mul i32 %449, 7
  %451 = load i32, ptr addrspace(5) %181, align 4, !tbaa !3
  %452 = add i32 %451, %450
  %453 = mul i32 %452, 7
  %454 = load i32, ptr addrspace(5) %184, align 4, !tbaa !3
  %455 = add i32 %454, %453
  %456 = mul i32 %455, 7
  %457 = load i32, ptr addrspace(5) %187, align 4, !tbaa !3
  %458 = add i32 %457, %456
  %459 = mul i32 %458, 7
  %460 = load i32, ptr addrspace(5) %190, align 4, !tbaa !3
  %461 = add i32 %460, %459
  %462 = mul i32 %461, 7
  %463 = load i32, ptr addrspace(5) %193, align 4, !tbaa !3
  %464 = add i32 %463, %462
  %465 = mul i32 %464, 7
  %466 = load i32, ptr addrspace(5) %196, align 4, !tbaa !3
  %467 = add i32 %466, %465
  %468 = mul i32 %467, 7
  %469 = load i32, ptr addrspace(5) %199, align 4, !tbaa !3
  %470 = add i32 %469, %468
  %471 = mul i32 %470, 7
  %472 = load i32, ptr addrspace(5) %202, align 4, !tbaa !3
  %473 = add i32 %472, %471
  %474 = mul i32 %473, 7
  %475 = load i32, ptr addrspace(5) %205, align 4, !tbaa !3
  %476 = add i32 %475, %474
  %477 = mul i32 %476, 7
  %478 = load i32, ptr addrspace(5) %208, align 4, !tbaa !3
  %479 = add i32 %478, %477
  %480 = mul i32 %479, 7
  %481 = load i32, ptr addrspace(5) %211, align 4, !tbaa !3
  %482 = add i32 %481, %480
  %483 = mul i32 %482, 7
  %484 = load i32, ptr addrspace(5) %214, align 4, !tbaa !3
  %485 = add i32 %484, %483
  %486 = mul i32 %485, 7
  %487 = load i32, ptr addrspace(5) %217, align 4, !tbaa !3
  %488 = add i32 %487, %486
  %489 = mul i32 %488, 7
  %490 = load i32, ptr addrspace(5) %220, align 4, !tbaa !3
  %491 = add i32 %490, %489
  %492 = mul i32 %491, 7
  %493 = load i32, ptr addrspace(5) %223, align 4, !tbaa !3
  %494 = add i32 %493, %492
  %495 = mul i32 %494, 7
  %496 = load i32, ptr addrspace(5) %226, align 4, !tbaa !3
  %497 = add i32 %496, %495
  %498 = mul i32 %497, 7
  %499 = load i32, ptr addrspace(5) %229, align 4, !tbaa !3
  %500 = add i32 %499, %498
  %501 = mul i32 %500, 7
  %502 = load i32, ptr addrspace(5) %232, align 4, !tbaa !3
  %503 = add i32 %502, %501
  %504 = mul i32 %503, 7
  %505 = load i32, ptr addrspace(5) %235, align 4, !tbaa !3
  %506 = add i32 %505, %504
  %507 = mul i32 %506, 7
  %508 = load i32, ptr addrspace(5) %238, align 4, !tbaa !3
  %509 = add i32 %508, %507
  %510 = mul i32 %509, 7
  %511 = load i32, ptr addrspace(5) %241, align 4, !tbaa !3
  %512 = add i32 %511, %510
  %513 = mul i32 %512, 7
  %514 = load i32, ptr addrspace(5) %244, align 4, !tbaa !3
  %515 = add i32 %514, %513
  %516 = mul i32 %515, 7
  %517 = load i32, ptr addrspace(5) %247, align 4, !tbaa !3
  %518 = add i32 %517, %516
  %519 = mul i32 %518, 7
  %520 = load i32, ptr addrspace(5) %250, align 4, !tbaa !3
  %521 = add i32 %520, %519
  %522 = mul i32 %521, 7
  %523 = load i32, ptr addrspace(5) %253, align 4, !tbaa !3
  %524 = add i32 %523, %522
  %525 = mul i32 %524, 7
  %526 = load i32, ptr addrspace(5) %256, align 4, !tbaa !3
  %527 = add i32 %526, %525
  %528 = mul i32 %527, 7
  %529 = load i32, ptr addrspace(5) %259, align 4, !tbaa !3
  %530 = add i32 %529, %528
  %531 = mul i32 %530, 7
  %532 = load i32, ptr addrspace(5) %262, align 4, !tbaa !3
  %533 = add i32 %532, %531
  %534 = mul i32 %533, 7
  %535 = load i32, ptr addrspace(5) %265, align 4, !tbaa !3
  %536 = add i32 %535, %534
  %537 = mul i32 %536, 7
  %538 = load i32, ptr addrspace(5) %268, align 4, !tbaa !3
  %539 = add i32 %538, %537
  %540 = mul i32 %539, 7
  %541 = load i32, ptr addrspace(5) %271, align 4, !tbaa !3
  %542 = add i32 %541, %540
  %543 = mul i32 %542, 7
  %544 = load i32, ptr addrspace(5) %274, align 4, !tbaa !3
  %545 = add i32 %544, %543
  %546 = mul i32 %545, 7
  %547 = load i32, ptr addrspace(5) %277, align 4, !tbaa !3
  %548 = add i32 %547, %546
  %549 = mul i32 %548, 3
  %550 = extractelement <8 x i16> %340, i64 0
  %551 = zext i16 %550 to i32
  %552 = add i32 %549, %551
  %553 = mul i32 %552, 3
  %554 = extractelement <8 x i16> %340, i64 1
  %555 = zext i16 %554 to i32
  %556 = add i32 %553, %555
  %557 = mul i32 %556, 3
  %558 = extractelement <8 x i16> %340, i64 2
  %559 = zext i16 %558 to i32
  %560 = add i32 %557, %559
  %561 = mul i32 %560, 3
  %562 = extractelement <8 x i16> %340, i64 3
  %563 = zext i16 %562 to i32
  %564 = add i32 %561, %563
  %565 = mul i32 %564, 3
  %566 = extractelement <8 x i16> %340, i64 4
  %567 = zext i16 %566 to i32
  %568 = add i32 %565, %567
  %569 = mul i32 %568, 3
  %570 = extractelement <8 x i16> %340, i64 5
  %571 = zext i16 %570 to i32
  %572 = add i32 %569, %571
  %573 = mul i32 %572, 3
  %574 = extractelement <8 x i16> %340, i64 6
  %575 = zext i16 %574 to i32
  %576 = add i32 %573, %575
  %577 = mul i32 %576, 3
  %578 = extractelement <8 x i16> %340, i64 7
  %579 = zext i16 %578 to i32
  %580 = add i32 %577, %579
  %581 = extractelement <16 x i32> %310, i64 0
  %582 = mul i32 %581, 31
  %583 = extractelement <16 x i32> %310, i64 1
  %584 = add i32 %583, %582
  %585 = mul i32 %584, 31
  %586 = extractelement <16 x i32> %310, i64 2
  %587 = add i32 %586, %585
  %588 = mul i32 %587, 31
  %589 = extractelement <16 x i32> %310, i64 3
  %590 = add i32 %589, %588
  %591 = mul i32 %590, 31
  %592 = extractelement <16 x i32> %310, i64 4
  %593 = add i32 %592, %591
  %594 = mul i32 %593, 31
  %595 = extractelement <16 x i32> %310, i64 5
  %596 = add i32 %595, %594
  %597 = mul i32 %596, 31
  %598 = extractelement <16 x i32> %310, i64 6
  %599 = add i32 %598, %597
  %600 = mul i32 %599, 31
  %601 = extractelement <16 x i32> %310, i64 7
  %602 = add i32 %601, %600
  %603 = mul i32 %602, 31
  %604 = extractelement <16 x i32> %310, i64 8
  %605 = add i32 %604, %603
  %606 = mul i32 %605, 31
  %607 = extractelement <16 x i32> %310, i64 9
  %608 = add i32 %607, %606
  %609 = mul i32 %608, 31
  %610 = extractelement <16 x i32> %310, i64 10
  %611 = add i32 %610, %609
  %612 = mul i32 %611, 31
  %613 = extractelement <16 x i32> %310, i64 11
  %614 = add i32 %613, %612
  %615 = mul i32 %614, 31
  %616 = extractelement <16 x i32> %310, i64 12
  %617 = add i32 %616, %615
  %618 = mul i32 %617, 31
  %619 = extractelement <16 x i32> %310, i64 13
  %620 = add i32 %619, %618
  %621 = mul i32 %620, 31
  %622 = extractelement <16 x i32> %310, i64 14
  %623 = add i32 %622, %621
  %624 = mul i32 %623, 31
  %625 = extractelement <16 x i32> %310, i64 15
  %626 = add i32 %625, %624
  %627 = lshr i32 %11, 12
  %628 = and i32 %627, 15
  %629 = extractelement <16 x i32> %310, i32 %628
  %630 = shl i32 %8, 2
  %631 = zext i32 %630 to i64
  %632 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %631
  store i32 %629, ptr addrspace(1) %632, align 4, !tbaa !3
  %633 = lshr i32 %11, 16
  %634 = and i32 %633, 7
  %635 = extractelement <8 x i16> %340, i32 %634
  %636 = zext i16 %635 to i32
  %637 = lshr i32 %11, 19
  %638 = trunc nuw nsw i32 %637 to i16
  %639 = urem i16 %638, 70
  %640 = zext nneg i16 %639 to i32
  %641 = getelementptr inbounds nuw i32, ptr addrspace(5) %4, i32 %640
  %642 = load i32, ptr addrspace(5) %641, align 4, !tbaa !3
  %643 = add i32 %642, %636
  %644 = or disjoint i32 %630, 1
  %645 = zext i32 %644 to i64
  %646 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %645
  store i32 %643, ptr addrspace(1) %646, align 4, !tbaa !3
  %647 = or disjoint i32 %630, 2
  %648 = zext i32 %647 to i64
  %649 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %648
  store i32 %626, ptr addrspace(1) %649, align 4, !tbaa !3
  %650 = or disjoint i32 %630, 3
  %651 = zext i32 %650 to i64
  %652 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %651
  store i32 %580, ptr addrspace(1) %652, align 4, !tbaa !3
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %4) #3
  ret void

653:                                              ; preds = %653, %313
  %654 = phi i32 [ 0, %313 ], [ %662, %653 ]
  %655 = getelementptr i32, ptr addrspace(5) %314, i32 %654
  %656 = load i32, ptr addrspace(5) %655, align 4, !tbaa !3
  %657 = lshr i32 %11, %654
  %658 = urem i32 %657, 70
  %659 = getelementptr inbounds nuw i32, ptr addrspace(5) %4, i32 %658
  %660 = load i32, ptr addrspace(5) %659, align 4, !tbaa !3
  %661 = add i32 %660, %656
  store i32 %661, ptr addrspace(5) %659, align 4, !tbaa !3
  %662 = add nuw nsw i32 %654, 1
  %663 = icmp eq i32 %662, %311
  br i1 %663, label %315, label %653
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }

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
