source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@k.board = internal unnamed_addr addrspace(3) global [192 x i32] undef, align 4

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef align 4 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %5 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %6 = mul i32 %5, 192
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = add i32 %6, %7
  %9 = zext i32 %8 to i64
  %10 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %9
  %11 = load i32, ptr addrspace(1) %10, align 4, !tbaa !3, !amdgpu.noclobber !11
  %12 = icmp eq i32 %3, 0
  br i1 %12, label %37, label %13

13:                                               ; preds = %4
  %14 = zext i32 %6 to i64
  %15 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %14
  %16 = zext nneg i32 %7 to i64
  %17 = getelementptr inbounds nuw i32, ptr addrspace(3) @k.board, i32 %7
  %18 = add nuw nsw i32 %7, 67
  %19 = getelementptr inbounds nuw i32, ptr addrspace(1) %15, i64 %16
  %20 = sub nsw i32 191, %7
  %21 = zext i32 %20 to i64
  %22 = getelementptr inbounds nuw i32, ptr addrspace(1) %15, i64 %21
  br label %23

23:                                               ; preds = %23, %13
  %24 = phi i32 [ 0, %13 ], [ %35, %23 ]
  %25 = phi i32 [ %11, %13 ], [ %34, %23 ]
  store i32 %25, ptr addrspace(3) %17, align 4, !tbaa !3
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %26 = mul i32 %25, 3
  %27 = add i32 %18, %24
  %28 = urem i32 %27, 192
  %29 = getelementptr inbounds nuw i32, ptr addrspace(3) @k.board, i32 %28
  %30 = load i32, ptr addrspace(3) %29, align 4, !tbaa !3
  %31 = add i32 %30, %26
  store i32 %31, ptr addrspace(1) %19, align 4, !tbaa !3
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %32 = load i32, ptr addrspace(1) %22, align 4, !tbaa !3
  %33 = lshr i32 %32, 1
  %34 = xor i32 %33, %25
  %35 = add nuw i32 %24, 1
  %36 = icmp eq i32 %35, %3
  br i1 %36, label %37, label %23

37:                                               ; preds = %23, %4
  %38 = phi i32 [ %11, %4 ], [ %34, %23 ]
  %39 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %9
  store i32 %38, ptr addrspace(1) %39, align 4, !tbaa !3
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #2

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn }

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
!7 = !{i32 1, i32 1, i32 1, i32 0}
!8 = !{!"none", !"none", !"none", !"none"}
!9 = !{!"uint*", !"uint*", !"uint*", !"uint"}
!10 = !{!"const", !"", !"", !""}
!11 = !{}
