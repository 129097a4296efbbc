source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %3 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %4 = mul i32 %3, 96
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = add i32 %4, %5
  %7 = mul i32 %6, 77
  %8 = add i32 %7, 5
  br label %9

9:                                                ; preds = %49, %2
  %10 = phi i32 [ 0, %2 ], [ %52, %49 ]
  %11 = phi i32 [ %8, %2 ], [ %50, %49 ]
  %12 = mul nuw nsw i32 %10, 7
  %13 = add i32 %12, %6
  %14 = zext i32 %13 to i64
  %15 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %14
  %16 = load i32, ptr addrspace(1) %15, align 4, !tbaa !3, !amdgpu.noclobber !11
  switch i32 %16, label %43 [
    i32 0, label %17
    i32 1, label %19
    i32 2, label %22
    i32 5, label %22
    i32 100, label %22
    i32 3, label %25
    i32 4, label %30
    i32 7, label %33
    i32 1000, label %54
    i32 -2147483648, label %39
    i32 -1, label %41
  ]

17:                                               ; preds = %9
  %18 = add i32 %11, 1000
  br label %19

19:                                               ; preds = %17, %9
  %20 = phi i32 [ %18, %17 ], [ %11, %9 ]
  %21 = mul i32 %20, 3
  br label %45

22:                                               ; preds = %9, %9, %9
  %23 = lshr i32 %11, 3
  %24 = xor i32 %23, %11
  br label %45

25:                                               ; preds = %9
  %26 = and i32 %11, 1
  %27 = icmp eq i32 %26, 0
  br i1 %27, label %28, label %49

28:                                               ; preds = %25
  %29 = sub i32 %11, %10
  br label %30

30:                                               ; preds = %28, %9
  %31 = phi i32 [ %29, %28 ], [ %11, %9 ]
  %32 = tail call i32 @llvm.fshl.i32(i32 %31, i32 %31, i32 9)
  br label %45

33:                                               ; preds = %9
  %34 = and i32 %11, 255
  %35 = zext nneg i32 %34 to i64
  %36 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %35
  %37 = load i32, ptr addrspace(1) %36, align 4, !tbaa !3, !amdgpu.noclobber !11
  %38 = add i32 %37, %11
  br label %45

39:                                               ; preds = %9
  %40 = xor i32 %11, -1
  br label %45

41:                                               ; preds = %9
  %42 = add nuw nsw i32 %10, 1
  br label %45

43:                                               ; preds = %9
  %44 = add i32 %11, -17
  br label %45

45:                                               ; preds = %43, %41, %39, %33, %30, %22, %19
  %46 = phi i32 [ %44, %43 ], [ %21, %19 ], [ %24, %22 ], [ %32, %30 ], [ %38, %33 ], [ %40, %39 ], [ %11, %41 ]
  %47 = phi i32 [ %10, %43 ], [ %10, %19 ], [ %10, %22 ], [ %10, %30 ], [ %10, %33 ], [ %10, %39 ], [ %42, %41 ]
  %48 = add i32 %47, %46
  br label %49

49:                                               ; preds = %45, %25
  %50 = phi i32 [ %48, %45 ], [ %11, %25 ]
  %51 = phi i32 [ %47, %45 ], [ %10, %25 ]
  %52 = add nuw nsw i32 %51, 1
  %53 = icmp ult i32 %51, 8
  br i1 %53, label %9, label %54

54:                                               ; preds = %49, %9
  %55 = phi i32 [ %50, %49 ], [ %11, %9 ]
  %56 = phi i32 [ %52, %49 ], [ %10, %9 ]
  %57 = shl i32 %6, 1
  %58 = zext i32 %57 to i64
  %59 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %58
  store i32 %55, ptr addrspace(1) %59, align 4, !tbaa !3
  %60 = or disjoint i32 %57, 1
  %61 = zext i32 %60 to i64
  %62 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %61
  store i32 %56, ptr addrspace(1) %62, align 4, !tbaa !3
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fshl.i32(i32, i32, i32) #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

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
!9 = !{!"int*", !"uint*"}
!10 = !{!"const", !""}
!11 = !{}
