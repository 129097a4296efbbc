; Uses each kind of construct once. `sample.bc` is this file through `llvm-as-22`, and `sample.txt` is the IR of both.
target triple = "amdgcn-amd-amdhsa"

%Pair = type { i8, <2 x float> }

@table = internal addrspace(4) constant { i16, [3 x i8], <3 x half>, i96 } { i16 -2, [3 x i8] c"a\0A\00", <3 x half> <half 1.0, half 0xH7C01, half -0.5>, i96 -3 }
@links = protected addrspace(1) externally_initialized global [2 x ptr] [ptr @helper, ptr addrspacecast (ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 2) to ptr)]
@tile = internal addrspace(3) global [4 x [8 x i32]] poison, align 4
@llvm.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @table to ptr)], section "llvm.metadata"

define internal fastcc %Pair @helper(%Pair %pair, ptr addrspace(5) byval(i64) align 16 %copy) noinline {
  %tag = extractvalue %Pair %pair, 0
  %next = add nuw i8 %tag, -1
  %result = insertvalue %Pair %pair, i8 %next, 0
  ret %Pair %result
}

declare signext i8 @log(i16 signext, ...)

define void @report(i16 %code, double %value) {
  %status = call signext i8 (i16, ...) @log(i16 signext %code, i32 7, double %value)
  ret void
}

define amdgpu_kernel void @"a kernel"(ptr addrspace(1) noalias inreg %out, ptr addrspace(4) byref(%Pair) %record, i32 %n) #0 !reqd_work_group_size !0 {
entry:
  %slot = alloca i64, align 16, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pair = load %Pair, ptr addrspace(4) %record, align 8, !invariant.load !1
  switch i32 %n, label %loop [ i32 0, label %exit
                               i32 7, label %exit ]
dead:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ], [ 9, %dead ]
  %at = phi ptr addrspace(3) [ getelementptr (i32, ptr addrspace(3) @tile, i32 1), %entry ], [ %cell, %loop ], [ null, %dead ]
  %cell = getelementptr inbounds [4 x [8 x i32]], ptr addrspace(3) @tile, i32 0, i32 2, i32 %i
  %swapped = cmpxchg volatile ptr addrspace(3) %at, i32 %i, i32 %id syncscope("workgroup-one-as") acq_rel monotonic
  %done = extractvalue { i32, i1 } %swapped, 1
  %i.next = call i32 @llvm.ctlz.i32(i32 %i, i1 true)
  br i1 %done, label %exit, label %loop
exit:
  %kept = phi %Pair [ zeroinitializer, %entry ], [ zeroinitializer, %entry ], [ %pair, %loop ]
  %changed = call fastcc %Pair @helper(%Pair %kept, ptr addrspace(5) byval(i64) align 16 %slot)
  %floats = extractvalue %Pair %changed, 1
  %wide = shufflevector <2 x float> %floats, <2 x float> splat (float 0x3FB99999A0000000), <3 x i32> <i32 1, i32 poison, i32 2>
  %sum = call float @llvm.vector.reduce.fadd.v3f32(float -0.0, <3 x float> %wide)
  %ratio = fdiv arcp float 1.5, %sum, !fpmath !2
  %one = insertelement <1 x float> poison, float %ratio, i64 0
  %field = getelementptr nuw %Pair, ptr addrspace(1) %out, i32 %id, i32 1
  store <1 x float> %one, ptr addrspace(1) %field, !nontemporal !1, !alias.scope !3
  %old = atomicrmw fadd ptr addrspace(1) %out, float %ratio syncscope("agent") monotonic, !amdgpu.no.remote.memory !1, !noalias !3
  %low = ptrtoint ptr addrspace(1) %out to i32
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 64, i32 0)
  %was = call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.cmpswap.i32(i32 1, i32 2, ptr addrspace(8) %resource, i32 3, i32 %low, i32 5, i32 2)
  %mask = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %was, i32 0, i32 40)
  %product = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %mask, i64 -9223372036854775808)
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) align 4 %out, ptr addrspace(5) align 16 %slot, i32 8, i1 false)
  fence syncscope("workgroup") release, !mmra !6
  ret void
}

attributes #0 = { nounwind "amdgpu-flat-work-group-size"="1,128" "denormal-fp-math-f32"="preserve-sign" "no-nans-fp-math"="true" }

!llvm.module.flags = !{!7}
!0 = !{i32 64, i32 2, i32 1}
!1 = !{}
!2 = !{float 2.5}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
!6 = !{!"amdgpu-synchronize-as", !"local"}
!7 = !{i32 1, !"amdhsa_code_object_version", i32 500}
