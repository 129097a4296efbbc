.globl k
.p2align 8
k:
s_load_dwordx2 s[4:5],s[0:1],0
s_wait_idle
s_wait_alu 0
v_lshlrev_b32 v1,2,v0
v_add_nc_u32 v2,0,v1
global_load_dword v8,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,256,v1
global_load_dword v9,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,512,v1
global_load_dword v10,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,768,v1
global_load_dword v11,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1024,v1
global_load_dword v12,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1280,v1
global_load_dword v13,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1536,v1
global_load_dword v14,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1792,v1
global_load_dword v15,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2048,v1
global_load_dword v16,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2304,v1
global_load_dword v17,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2560,v1
global_load_dword v18,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2816,v1
global_load_dword v19,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3072,v1
global_load_dword v20,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3328,v1
global_load_dword v21,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3584,v1
global_load_dword v22,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3840,v1
global_load_dword v23,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4096,v1
global_load_dword v24,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4352,v1
global_load_dword v25,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4608,v1
global_load_dword v26,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4864,v1
global_load_dword v27,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5120,v1
global_load_dword v28,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5376,v1
global_load_dword v29,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5632,v1
global_load_dword v30,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5888,v1
global_load_dword v31,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6144,v1
global_load_dword v32,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6400,v1
global_load_dword v33,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6656,v1
global_load_dword v34,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6912,v1
global_load_dword v35,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7168,v1
global_load_dword v36,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7424,v1
global_load_dword v37,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7680,v1
global_load_dword v38,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7936,v1
global_load_dword v39,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,8192,v1
global_load_dword v40,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,8448,v1
global_load_dword v41,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,8704,v1
global_load_dword v42,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,8960,v1
global_load_dword v43,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,9216,v1
global_load_dword v44,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,9472,v1
global_load_dword v45,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,9728,v1
global_load_dword v46,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,9984,v1
global_load_dword v47,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,10240,v1
global_load_dword v48,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,10496,v1
global_load_dword v49,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,10752,v1
global_load_dword v50,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,11008,v1
global_load_dword v51,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,11264,v1
global_load_dword v52,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,11520,v1
global_load_dword v53,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,11776,v1
global_load_dword v54,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,12032,v1
global_load_dword v55,v2,s[4:5]
s_wait_idle
s_wait_alu 0
v_wmma_i32_16x16x32_iu4 v[24:27],v8,v16,v[24:27]
s_nop 15
s_nop 15
v_add_nc_u32 v2,0,v1
global_store_dword v2,v24,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,256,v1
global_store_dword v2,v25,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,512,v1
global_store_dword v2,v26,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,768,v1
global_store_dword v2,v27,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1024,v1
global_store_dword v2,v28,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1280,v1
global_store_dword v2,v29,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1536,v1
global_store_dword v2,v30,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,1792,v1
global_store_dword v2,v31,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2048,v1
global_store_dword v2,v32,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2304,v1
global_store_dword v2,v33,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2560,v1
global_store_dword v2,v34,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,2816,v1
global_store_dword v2,v35,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3072,v1
global_store_dword v2,v36,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3328,v1
global_store_dword v2,v37,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3584,v1
global_store_dword v2,v38,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,3840,v1
global_store_dword v2,v39,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4096,v1
global_store_dword v2,v40,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4352,v1
global_store_dword v2,v41,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4608,v1
global_store_dword v2,v42,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,4864,v1
global_store_dword v2,v43,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5120,v1
global_store_dword v2,v44,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5376,v1
global_store_dword v2,v45,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5632,v1
global_store_dword v2,v46,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,5888,v1
global_store_dword v2,v47,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6144,v1
global_store_dword v2,v48,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6400,v1
global_store_dword v2,v49,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6656,v1
global_store_dword v2,v50,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,6912,v1
global_store_dword v2,v51,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7168,v1
global_store_dword v2,v52,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7424,v1
global_store_dword v2,v53,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7680,v1
global_store_dword v2,v54,s[4:5]
s_wait_idle
s_wait_alu 0
v_add_nc_u32 v2,7936,v1
global_store_dword v2,v55,s[4:5]
s_wait_idle
s_wait_alu 0
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_next_free_vgpr 64
.amdhsa_next_free_sgpr 16
.amdhsa_wavefront_size32 0
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1,2]
amdhsa.kernels:
 - {.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 16, .vgpr_count: 64, .max_flat_workgroup_size: 64, .args: [{.offset: 0, .size: 8, .value_kind: global_buffer}]}
.end_amdgpu_metadata
