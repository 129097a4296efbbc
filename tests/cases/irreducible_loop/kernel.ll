source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %3 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %4 = mul i32 %3, 80
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = add i32 %4, %5
  %7 = zext i32 %6 to i64
  %8 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %7
  %9 = load i32, ptr addrspace(1) %8, align 4, !tbaa !3, !amdgpu.noclobber !11
  %10 = lshr i32 %9, 28
  %11 = and i32 %9, 1
  %12 = icmp eq i32 %11, 0
  br i1 %12, label %13, label %36

13:                                               ; preds = %36, %2
  %14 = phi i32 [ %46, %36 ], [ %9, %2 ]
  %15 = phi i32 [ %38, %36 ], [ %10, %2 ]
  %16 = phi i32 [ %47, %36 ], [ 1, %2 ]
  br label %17

17:                                               ; preds = %30, %13
  %18 = phi i32 [ %26, %30 ], [ %14, %13 ]
  %19 = phi i32 [ %31, %30 ], [ %15, %13 ]
  %20 = phi i32 [ %28, %30 ], [ %16, %13 ]
  %21 = mul i32 %18, 5
  %22 = lshr i32 %18, 25
  %23 = zext nneg i32 %22 to i64
  %24 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %23
  %25 = load i32, ptr addrspace(1) %24, align 4, !tbaa !3, !amdgpu.noclobber !11
  %26 = add i32 %25, %21
  %27 = mul i32 %20, 3
  %28 = add i32 %27, 1
  %29 = icmp eq i32 %19, 0
  br i1 %29, label %52, label %30

30:                                               ; preds = %17
  %31 = add nsw i32 %19, -1
  %32 = and i32 %26, 768
  %33 = icmp eq i32 %32, 0
  br i1 %33, label %17, label %34

34:                                               ; preds = %30
  %35 = mul i32 %28, 3
  br label %36

36:                                               ; preds = %34, %2
  %37 = phi i32 [ %9, %2 ], [ %26, %34 ]
  %38 = phi i32 [ %10, %2 ], [ %31, %34 ]
  %39 = phi i32 [ 3, %2 ], [ %35, %34 ]
  %40 = lshr i32 %37, 7
  %41 = xor i32 %40, %37
  %42 = and i32 %41, 127
  %43 = zext nneg i32 %42 to i64
  %44 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %43
  %45 = load i32, ptr addrspace(1) %44, align 4, !tbaa !3, !amdgpu.noclobber !11
  %46 = add i32 %45, %41
  %47 = add i32 %39, 2
  %48 = and i32 %46, 28672
  %49 = icmp eq i32 %48, 0
  br i1 %49, label %50, label %13

50:                                               ; preds = %36
  %51 = sub i32 -3, %39
  br label %52

52:                                               ; preds = %50, %17
  %53 = phi i32 [ %46, %50 ], [ %26, %17 ]
  %54 = phi i32 [ %51, %50 ], [ %28, %17 ]
  %55 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %7
  store i32 %53, ptr addrspace(1) %55, align 4, !tbaa !3
  %56 = add i32 %6, 160
  %57 = zext i32 %56 to i64
  %58 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %57
  store i32 %54, ptr addrspace(1) %58, align 4, !tbaa !3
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
!7 = !{i32 1, i32 1}
!8 = !{!"none", !"none"}
!9 = !{!"uint*", !"uint*"}
!10 = !{!"const", !""}
!11 = !{}
