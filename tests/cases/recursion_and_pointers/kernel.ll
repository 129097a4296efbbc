source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@steps = internal addrspace(4) constant [3 x ptr] [ptr @blend, ptr @fold, ptr @tree], align 8

; Function Attrs: convergent norecurse nounwind
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %4 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = shl i32 %4, 6
  %6 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %8
  %10 = load i32, ptr addrspace(1) %9, align 4, !tbaa !3, !amdgpu.noclobber !11
  %11 = lshr i32 %10, 8
  %12 = tail call i32 @tree(i32 noundef %10, i32 noundef %11) #4
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %8
  store i32 %12, ptr addrspace(1) %13, align 4, !tbaa !3
  %14 = zext i32 %2 to i64
  %15 = getelementptr inbounds nuw ptr, ptr addrspace(4) @steps, i64 %14
  %16 = load volatile ptr, ptr addrspace(4) %15, align 8, !tbaa !12
  %17 = tail call i32 %16(i32 noundef %10, i32 noundef %7) #5
  %18 = add i32 %7, 128
  %19 = zext i32 %18 to i64
  %20 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %19
  store i32 %17, ptr addrspace(1) %20, align 4, !tbaa !3
  %21 = and i32 %10, 3
  %22 = icmp eq i32 %21, 0
  br i1 %22, label %34, label %23

23:                                               ; preds = %3
  %24 = urem i32 %10, 3
  %25 = zext nneg i32 %24 to i64
  %26 = getelementptr inbounds nuw ptr, ptr addrspace(4) @steps, i64 %25
  %27 = load volatile ptr, ptr addrspace(4) %26, align 8, !tbaa !12
  %28 = lshr i32 %10, 4
  %29 = tail call i32 %27(i32 noundef %7, i32 noundef %28) #5
  %30 = add i32 %29, %10
  %31 = add i32 %7, 256
  %32 = zext i32 %31 to i64
  %33 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %32
  store i32 %30, ptr addrspace(1) %33, align 4, !tbaa !3
  br label %34

34:                                               ; preds = %23, %3
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(none)
define internal i32 @tree(i32 noundef %0, i32 noundef %1) #2 {
  %3 = urem i32 %1, 7
  %4 = icmp samesign ult i32 %3, 2
  br i1 %4, label %5, label %9

5:                                                ; preds = %2
  %6 = add i32 %3, %0
  br label %7

7:                                                ; preds = %9, %5
  %8 = phi i32 [ %6, %5 ], [ %18, %9 ]
  ret i32 %8

9:                                                ; preds = %2
  %10 = mul i32 %0, 3
  %11 = add nsw i32 %3, -1
  %12 = tail call i32 @tree(i32 noundef %10, i32 noundef %11) #4
  %13 = lshr i32 %12, 1
  %14 = xor i32 %12, %0
  %15 = add nsw i32 %3, -2
  %16 = tail call i32 @tree(i32 noundef %14, i32 noundef %15) #4
  %17 = mul i32 %16, %12
  %18 = sub i32 %13, %17
  br label %7
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define internal noundef i32 @blend(i32 noundef %0, i32 noundef %1) #3 {
  %3 = mul i32 %0, 7
  %4 = add i32 %3, %1
  ret i32 %4
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define internal i32 @fold(i32 noundef %0, i32 noundef %1) #3 {
  %3 = xor i32 %1, %0
  %4 = and i32 %1, 7
  %5 = lshr i32 %3, %4
  ret i32 %5
}

attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nofree noinline norecurse nosync nounwind memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { nounwind }
attributes #5 = { convergent nounwind }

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
!12 = !{!13, !13, i64 0}
!13 = !{!"any pointer", !5, i64 0}
