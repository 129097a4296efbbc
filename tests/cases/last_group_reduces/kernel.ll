source_filename = "kernel.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@k.sums = internal unnamed_addr addrspace(3) global [128 x i32] undef, align 4

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef align 4 captures(none) %1, ptr addrspace(1) noundef align 4 captures(none) %2, ptr addrspace(1) noundef writeonly align 4 captures(none) %3, i32 noundef %4) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 7
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %10
  %12 = load i32, ptr addrspace(1) %11, align 4, !tbaa !3, !amdgpu.noclobber !11
  %13 = getelementptr inbounds nuw i32, ptr addrspace(3) @k.sums, i32 %8
  store i32 %12, ptr addrspace(3) %13, align 4, !tbaa !3
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %14 = icmp samesign ult i32 %8, 64
  br i1 %14, label %15, label %20

15:                                               ; preds = %5
  %16 = getelementptr inbounds nuw i8, ptr addrspace(3) %13, i32 256
  %17 = load i32, ptr addrspace(3) %16, align 4, !tbaa !3
  %18 = load i32, ptr addrspace(3) %13, align 4, !tbaa !3
  %19 = add i32 %18, %17
  store i32 %19, ptr addrspace(3) %13, align 4, !tbaa !3
  br label %20

20:                                               ; preds = %15, %5
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %21 = icmp samesign ult i32 %8, 32
  br i1 %21, label %22, label %27

22:                                               ; preds = %20
  %23 = getelementptr inbounds nuw i8, ptr addrspace(3) %13, i32 128
  %24 = load i32, ptr addrspace(3) %23, align 4, !tbaa !3
  %25 = load i32, ptr addrspace(3) %13, align 4, !tbaa !3
  %26 = add i32 %25, %24
  store i32 %26, ptr addrspace(3) %13, align 4, !tbaa !3
  br label %27

27:                                               ; preds = %22, %20
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %28 = icmp samesign ult i32 %8, 16
  br i1 %28, label %29, label %34

29:                                               ; preds = %27
  %30 = getelementptr inbounds nuw i8, ptr addrspace(3) %13, i32 64
  %31 = load i32, ptr addrspace(3) %30, align 4, !tbaa !3
  %32 = load i32, ptr addrspace(3) %13, align 4, !tbaa !3
  %33 = add i32 %32, %31
  store i32 %33, ptr addrspace(3) %13, align 4, !tbaa !3
  br label %34

34:                                               ; preds = %29, %27
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %35 = icmp samesign ult i32 %8, 8
  br i1 %35, label %36, label %41

36:                                               ; preds = %34
  %37 = getelementptr inbounds nuw i8, ptr addrspace(3) %13, i32 32
  %38 = load i32, ptr addrspace(3) %37, align 4, !tbaa !3
  %39 = load i32, ptr addrspace(3) %13, align 4, !tbaa !3
  %40 = add i32 %39, %38
  store i32 %40, ptr addrspace(3) %13, align 4, !tbaa !3
  br label %41

41:                                               ; preds = %36, %34
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %42 = icmp samesign ult i32 %8, 4
  br i1 %42, label %43, label %48

43:                                               ; preds = %41
  %44 = getelementptr inbounds nuw i8, ptr addrspace(3) %13, i32 16
  %45 = load i32, ptr addrspace(3) %44, align 4, !tbaa !3
  %46 = load i32, ptr addrspace(3) %13, align 4, !tbaa !3
  %47 = add i32 %46, %45
  store i32 %47, ptr addrspace(3) %13, align 4, !tbaa !3
  br label %48

48:                                               ; preds = %43, %41
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %49 = icmp samesign ult i32 %8, 2
  br i1 %49, label %50, label %55

50:                                               ; preds = %48
  %51 = getelementptr inbounds nuw i8, ptr addrspace(3) %13, i32 8
  %52 = load i32, ptr addrspace(3) %51, align 4, !tbaa !3
  %53 = load i32, ptr addrspace(3) %13, align 4, !tbaa !3
  %54 = add i32 %53, %52
  store i32 %54, ptr addrspace(3) %13, align 4, !tbaa !3
  br label %55

55:                                               ; preds = %50, %48
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %56 = icmp eq i32 %8, 0
  br i1 %56, label %57, label %82

57:                                               ; preds = %55
  %58 = load <2 x i32>, ptr addrspace(3) %13, align 4, !tbaa !3
  %59 = extractelement <2 x i32> %58, i64 0
  %60 = extractelement <2 x i32> %58, i64 1
  %61 = add i32 %59, %60
  store i32 %61, ptr addrspace(3) %13, align 4, !tbaa !3
  %62 = load i32, ptr addrspace(3) @k.sums, align 4, !tbaa !3
  %63 = zext i32 %6 to i64
  %64 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %63
  store i32 %62, ptr addrspace(1) %64, align 4, !tbaa !3
  %65 = atomicrmw add ptr addrspace(1) %2, i32 1 syncscope("agent") acq_rel, align 4, !amdgpu.no.fine.grained.memory !11, !amdgpu.no.remote.memory !11
  %66 = add i32 %4, 999
  %67 = icmp eq i32 %65, %66
  br i1 %67, label %68, label %82

68:                                               ; preds = %57
  %69 = icmp eq i32 %4, 0
  br i1 %69, label %70, label %72

70:                                               ; preds = %72, %68
  %71 = phi i32 [ 0, %68 ], [ %80, %72 ]
  store i32 %71, ptr addrspace(1) %3, align 4, !tbaa !3
  br label %82

72:                                               ; preds = %72, %68
  %73 = phi i32 [ %78, %72 ], [ 0, %68 ]
  %74 = phi i32 [ %80, %72 ], [ 0, %68 ]
  %75 = zext i32 %73 to i64
  %76 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %75
  %77 = load i32, ptr addrspace(1) %76, align 4, !tbaa !3
  %78 = add nuw i32 %73, 1
  %79 = mul i32 %77, %78
  %80 = add i32 %79, %74
  %81 = icmp eq i32 %78, %4
  br i1 %81, label %70, label %72

82:                                               ; preds = %70, %57, %55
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
!7 = !{i32 1, i32 1, i32 1, i32 1, i32 0}
!8 = !{!"none", !"none", !"none", !"none", !"none"}
!9 = !{!"uint*", !"uint*", !"uint*", !"uint*", !"uint"}
!10 = !{!"const", !"", !"", !"", !""}
!11 = !{}
