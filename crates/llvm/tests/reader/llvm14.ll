; Typed pointers, old constant expressions and old intrinsics. `llvm14.bc` is this file through `llvm-as-14`.
target datalayout = "A5"

%Node = type { %Node addrspace(1)*, [3 x i16] }

@head = addrspace(1) global %Node { %Node addrspace(1)* @head, [3 x i16] [i16 1, i16 2, i16 3] }

declare i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)*, i32, i32, i32, i1)
declare void @llvm.memset.p5i8.i64(i8 addrspace(5)*, i8, i64, i1)

define amdgpu_kernel void @k(i32 addrspace(1)* nocapture %out, i128 %wide) {
  %slot = alloca [4 x i32], addrspace(5)
  %bytes = bitcast [4 x i32] addrspace(5)* %slot to i8 addrspace(5)*
  call void @llvm.memset.p5i8.i64(i8 addrspace(5)* align 4 %bytes, i8 0, i64 16, i1 false)
  %short = load atomic i16, i16 addrspace(1)* getelementptr inbounds (%Node, %Node addrspace(1)* @head, i64 0, i32 1, i64 2) syncscope("agent") acquire, align 2
  %low = and i32 lshr (i32 ptrtoint (%Node addrspace(1)* @head to i32), i32 3), 7
  %old = call i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)* %out, i32 %low, i32 2, i32 0, i1 false)
  %sum = add nsw i128 %wide, -18446744073709551617
  %swapped = atomicrmw xchg i32 addrspace(1)* %out, i32 %old seq_cst
  ret void
}
