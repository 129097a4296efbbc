; compiler: error: kernel k: a kernel uses scratch memory without its wave's offset
; options --target gfx900
; seed 105485
; launch 1 64 800
; argument 16 0
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) readonly %in, i16 %v36) #0 {
b0:
  %local = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw i32 %group, 64
  %id = add nuw i32 %first, %local
  %records = getelementptr inbounds i8, ptr addrspace(1) %out, i32 128
  %record = getelementptr inbounds [800 x i8], ptr addrspace(1) %records, i32 %id
  br label %b1
b1:
  %v40 = xor i32 %id, %id
  br label %b2
b2:
  %v44 = bitcast <4 x i16> <i16 0, i16 0, i16 0, i16 0> to <4 x i16>
  br label %b3
b3:
  br label %b4
b4:
  br label %b5
b5:
  br label %b6
b6:
  br label %b7
b7:
  br label %b8
b8:
  %v51 = mul i32 %v40, 2026894583
  %v52 = icmp slt i32 %v51, 750631344
  br i1 %v52, label %b121, label %b9
b121:
  br label %b122
b122:
  br label %b123
b123:
  br label %b124
b124:
  br label %b125
b125:
  br label %b126
b126:
  br label %b127
b127:
  br label %b129
b129:
  ret void
b9:
  br label %b10
b10:
  br label %b11
b11:
  br label %b12
b12:
  br label %b13
b13:
  br label %b14
b14:
  br label %b15
b15:
  br label %b16
b16:
  br label %b17
b17:
  br label %b18
b18:
  br label %b19
b19:
  br label %b20
b20:
  br label %b21
b21:
  %v128 = bitcast i1 0 to i1
  br label %b22
b22:
  br label %b23
b23:
  br label %b24
b24:
  %v506 = bitcast i32 0 to i32
  br label %b37
b37:
  %v183 = phi i32 [%v506, %b24]
  br label %b38
b38:
  br label %b39
b39:
  br label %b40
b40:
  br label %b41
b41:
  %v198 = insertvalue {i32, [2 x <4 x i16>]} poison, i32 %v183, 0
  %v199 = insertvalue {i32, [2 x <4 x i16>]} %v198, <4 x i16> %v44, 1, 0
  %v200 = insertvalue {i32, [2 x <4 x i16>]} %v199, <4 x i16> <i16 8191, i16 8191, i16 8191, i16 8191>, 1, 1
  %v201 = select i1 %v128, ptr @h196, ptr @h197
  %v202 = call {i32, [2 x <4 x i16>]} %v201({i32, [2 x <4 x i16>]} %v200)
  %v203 = extractvalue {i32, [2 x <4 x i16>]} %v202, 1, 0
  br label %b42
b42:
  br label %b43
b43:
  br label %b44
b44:
  %v212 = bitcast <4 x i16> %v203 to <4 x i16>
  br label %b45
b45:
  %v215 = bitcast <4 x i16> %v212 to <4 x i16>
  %v217 = getelementptr inbounds nuw i8, ptr addrspace(1) %record, i32 264
  store <4 x i16> %v215, ptr addrspace(1) %v217, align 2
  br label %b84
b84:
  br label %b85
b85:
  br label %b86
b86:
  br label %b87
b87:
  br label %b88
b88:
  br label %b89
b89:
  br label %b90
b90:
  br label %b91
b91:
  br label %b92
b92:
  br label %b94
b94:
  br label %b95
b95:
  br label %b96
b96:
  br label %b97
b97:
  br label %b98
b98:
  br label %b99
b99:
  br label %b100
b100:
  br label %b101
b101:
  br label %b102
b102:
  br label %b103
b103:
  br label %b104
b104:
  br label %b105
b105:
  br label %b106
b106:
  br label %b107
b107:
  br label %b108
b108:
  br label %b109
b109:
  br label %b110
b110:
  br label %b111
b111:
  br label %b112
b112:
  br label %b113
b113:
  ret void
}
define internal {i32, [2 x <4 x i16>]} @h196({i32, [2 x <4 x i16>]} %a0) alwaysinline {
start:
  %x = extractvalue {i32, [2 x <4 x i16>]} %a0, 1, 0
  %y = insertvalue {i32, [2 x <4 x i16>]} %a0, <4 x i16> %x, 1, 0
  ret {i32, [2 x <4 x i16>]} %y
}
define internal {i32, [2 x <4 x i16>]} @h197({i32, [2 x <4 x i16>]} %a0) alwaysinline {
start:
  %x = extractvalue {i32, [2 x <4 x i16>]} %a0, 1, 1
  %y = insertvalue {i32, [2 x <4 x i16>]} %a0, <4 x i16> %x, 1, 0
  ret {i32, [2 x <4 x i16>]} %y
}
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
attributes #0 = { convergent  }
