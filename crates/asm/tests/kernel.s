; A wave64 kernel whose name looks like a number, with a table, a pointer to it and a word that is no instruction.
    .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
    .globl "12"
    .p2align 8
    .type "12",@function
"12":
    s_getpc_b64 s[2:3]
    s_add_u32 s2, s2, table@rel32@lo+4
    s_addc_u32 s3, s3, table@rel32@hi+12
.Lagain:
    global_load_b32 v9, v0, s[2:3]
    s_waitcnt vmcnt(0)
    v_cmp_eq_u32 vcc, 0, v9
    s_cbranch_vccnz .Lagain
    s_endpgm
    .long 0xffffffff

    .rodata
    .amdhsa_kernel "12"
        .amdhsa_wavefront_size32 0
        .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
        .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
    .end_amdhsa_kernel
table:
    .float 1.5, -inf
    .asciz "a;\"\x41\n"

    .data
    .p2align 3
    .quad table + 4

    .amdgpu_metadata
    ---
    amdhsa.version: [1, 2]
    amdhsa.kernels:
      - .name: 12           ; text, not a number
        .symbol: '12.kd'
        .kernarg_segment_size: 0
        .kernarg_segment_align: 4
        .group_segment_fixed_size: 0
        .private_segment_fixed_size: 0
        .wavefront_size: 64
        .sgpr_count: 6
        .vgpr_count: 10
        .max_flat_workgroup_size: 0x100
    ...
    .end_amdgpu_metadata
