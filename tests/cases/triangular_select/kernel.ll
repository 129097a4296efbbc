source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 8 captures(none) %0, ptr addrspace(1) noundef writeonly align 8 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2, i64 noundef %3, i64 noundef %4, i64 noundef %5) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %7 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %8 = shl i32 %7, 6
  %9 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %10 = add i32 %8, %9
  %11 = zext i32 %10 to i64
  %12 = icmp sgt i64 %3, 0
  br i1 %12, label %13, label %45

13:                                               ; preds = %6
  %14 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %11
  %15 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %11
  br label %16

16:                                               ; preds = %23, %13
  %17 = phi i64 [ 1, %13 ], [ %25, %23 ]
  %18 = phi i64 [ %11, %13 ], [ %39, %23 ]
  %19 = phi i64 [ 0, %13 ], [ %24, %23 ]
  %20 = and i64 %19, 9223372036854775806
  %21 = shl nsw i64 %19, 9
  %22 = getelementptr inbounds nuw i8, ptr addrspace(1) %15, i64 %21
  br label %27

23:                                               ; preds = %43
  %24 = add nuw nsw i64 %19, 1
  %25 = add nuw i64 %17, 1
  %26 = icmp eq i64 %24, %3
  br i1 %26, label %45, label %16

27:                                               ; preds = %43, %16
  %28 = phi i64 [ %18, %16 ], [ %39, %43 ]
  %29 = phi i64 [ 0, %16 ], [ %30, %43 ]
  %30 = add nuw nsw i64 %29, 1
  %31 = icmp samesign ult i64 %29, %20
  %32 = add nsw i64 %29, %5
  %33 = select i1 %31, i64 %32, i64 %4
  %34 = mul i64 %28, 3
  %35 = shl nsw i64 %29, 6
  %36 = getelementptr inbounds nuw i8, ptr addrspace(1) %14, i64 %35
  %37 = load i64, ptr addrspace(1) %36, align 8, !tbaa !11, !amdgpu.noclobber !13
  %38 = xor i64 %37, %33
  %39 = add i64 %38, %34
  br i1 %31, label %43, label %40

40:                                               ; preds = %27
  %41 = lshr i64 %39, 17
  %42 = trunc i64 %41 to i32
  store i32 %42, ptr addrspace(1) %22, align 4, !tbaa !3
  br label %43

43:                                               ; preds = %40, %27
  %44 = icmp eq i64 %30, %17
  br i1 %44, label %23, label %27

45:                                               ; preds = %23, %6
  %46 = phi i64 [ %11, %6 ], [ %39, %23 ]
  %47 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %11
  store i64 %46, ptr addrspace(1) %47, align 8, !tbaa !11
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
!7 = !{i32 1, i32 1, i32 1, i32 0, i32 0, i32 0}
!8 = !{!"none", !"none", !"none", !"none", !"none", !"none"}
!9 = !{!"ulong*", !"ulong*", !"uint*", !"long", !"long", !"long"}
!10 = !{!"const", !"", !"", !"", !"", !""}
!11 = !{!12, !12, i64 0}
!12 = !{!"long", !5, i64 0}
!13 = !{}
