source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 16 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %3 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %4 = shl i32 %3, 7
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = add i32 %4, %5
  %7 = zext i32 %6 to i64
  %8 = getelementptr inbounds nuw <4 x i32>, ptr addrspace(1) %0, i64 %7
  %9 = load <4 x i32>, ptr addrspace(1) %8, align 16, !tbaa !12, !amdgpu.noclobber !13
  %10 = sub i32 383, %6
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw <4 x i32>, ptr addrspace(1) %0, i64 %11
  %13 = load <4 x i32>, ptr addrspace(1) %12, align 16, !tbaa !12, !amdgpu.noclobber !13
  %14 = extractelement <4 x i32> %9, i64 0
  %15 = and i32 %14, 16777215
  %16 = extractelement <4 x i32> %9, i64 1
  %17 = and i32 %16, 16777215
  %18 = extractelement <4 x i32> %9, i64 2
  %19 = shl i32 %18, 8
  %20 = ashr exact i32 %19, 8
  %21 = extractelement <4 x i32> %9, i64 3
  %22 = shl i32 %21, 8
  %23 = ashr exact i32 %22, 8
  %24 = udiv i32 %15, %17
  %25 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %7
  store i32 %24, ptr addrspace(1) %25, align 4, !tbaa !3
  %26 = extractelement <4 x i32> %13, i64 0
  %27 = and i32 %26, 16777215
  %28 = extractelement <4 x i32> %13, i64 1
  %29 = and i32 %28, 16777215
  %30 = urem i32 %27, %29
  %31 = add i32 %6, 384
  %32 = zext i32 %31 to i64
  %33 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %32
  store i32 %30, ptr addrspace(1) %33, align 4, !tbaa !3
  %34 = sdiv i32 %20, %23
  %35 = add i32 %6, 768
  %36 = zext i32 %35 to i64
  %37 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %36
  store i32 %34, ptr addrspace(1) %37, align 4, !tbaa !3
  %38 = extractelement <4 x i32> %13, i64 2
  %39 = shl i32 %38, 8
  %40 = ashr exact i32 %39, 8
  %41 = extractelement <4 x i32> %13, i64 3
  %42 = shl i32 %41, 8
  %43 = ashr exact i32 %42, 8
  %44 = srem i32 %40, %43
  %45 = add i32 %6, 1152
  %46 = zext i32 %45 to i64
  %47 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %46
  store i32 %44, ptr addrspace(1) %47, align 4, !tbaa !3
  %48 = udiv i32 %20, %23
  %49 = add i32 %6, 1536
  %50 = zext i32 %49 to i64
  %51 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %50
  store i32 %48, ptr addrspace(1) %51, align 4, !tbaa !3
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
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
!7 = !{i32 1, i32 1}
!8 = !{!"none", !"none"}
!9 = !{!"uint4*", !"uint*"}
!10 = !{!"uint __attribute__((ext_vector_type(4)))*", !"uint*"}
!11 = !{!"const", !""}
!12 = !{!5, !5, i64 0}
!13 = !{}
