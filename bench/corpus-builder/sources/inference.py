"""Triton kernels for language models, from torchao, Conch and Unsloth."""

from __future__ import annotations

from collections.abc import Iterator

from core import Context, Module
from foreign import Triton, triton_modules

TORCHAO = [
    Triton(
        "int8_matmul",
        "torchao/kernel/intmm_triton.py",
        "matmul_kernel_with_block_pointers",
        "*i8: a_ptr b_ptr; *i32: c_ptr; 1: stride_ak stride_bn stride_cn; 128: BLOCK_M BLOCK_N; 64: BLOCK_K; 8: GROUP_M",
    ),
    Triton(
        "scaled_matmul",
        "torchao/prototype/quantized_training/int8_mm.py",
        "_scaled_int8_mm_kernel",
        "*i8: A_ptr B_ptr; *bf16: C_ptr row_scale_ptr col_scale_ptr; 1: stride_ak stride_bk stride_cn; 128: BLOCK_M;"
        "64: BLOCK_N BLOCK_K; 8: GROUP_M; True: EVEN_K",
    ),
    Triton(
        "int4_matmul",
        "torchao/prototype/hqq/kernels.py",
        "_mixed_mm_kernel",
        "*fp16: A scales_ptr zeros_ptr C; *i8: B; 1: stride_ak stride_bn stride_cn stride_scale_n SPLIT_K;"
        "128: QGROUP_SIZE; 64: BLOCK_M BLOCK_N BLOCK_K; 8: GROUP_M; True: EVEN_K; tl.float32: acc_dtype;"
        "'ieee': input_precision",
    ),
]
CONCH = [
    Triton(
        "unified_attention",
        "conch/third_party/vllm/unified_attention.py",
        "kernel_unified_attention_2d",
        "*fp16: output_ptr query_ptr key_cache_ptr value_cache_ptr; *fp32: alibi_slopes_ptr k_scale v_scale;"
        "*i32: block_tables_ptr seq_lens_ptr query_start_len_ptr; fp32: scale softcap;"
        "i64: block_table_stride query_stride_0 query_stride_1 output_stride_0 output_stride_1 stride_k_cache_0"
        " stride_k_cache_1 stride_k_cache_2 stride_v_cache_0 stride_v_cache_1 stride_v_cache_2;"
        "1: stride_k_cache_3 stride_v_cache_3; 32: num_query_heads; 4: num_queries_per_kv BLOCK_Q; 16: BLOCK_SIZE;"
        "128: HEAD_SIZE HEAD_SIZE_PADDED; 0: SLIDING_WINDOW",
    ),
    Triton(
        "silu_and_mul",
        "conch/kernels/activation/silu_and_mul.py",
        "_silu_and_mul_kernel",
        "*fp16: output_ptr x_ptr; 1024: cxpr_block_size",
    ),
    Triton(
        "rms_norm",
        "conch/kernels/normalization/rms_norm.py",
        "_rms_norm_kernel",
        "*bf16: output_ptr x_ptr residual_ptr weight_ptr; fp32: epsilon; 4096: cxpr_block_size; True: cxpr_use_residual",
    ),
    Triton(
        "rotary_embedding",
        "conch/kernels/embedding/rotary_embedding.py",
        "_rotary_embedding_kernel",
        "*i64: positions_ptr; *fp16: query_ptr key_ptr cos_sin_cache_ptr; 64: cxpr_block_size",
    ),
    Triton(
        "box_overlap",
        "conch/kernels/vision/nms.py",
        "_create_iou_mask_kernel",
        "*fp32: boxes_ptr; *i8: iou_mask_ptr; fp32: iou_threshold; 256: cxpr_block_size",
    ),
]
UNSLOTH = [
    Triton(
        "attention_forward",
        "unsloth/kernels/large_head_attention.py",
        "_lh_fwd",
        "*bf16: Q K V O; *fp32: LSE; *i32: LO HI; fp32: qk_scale; 256: HEAD_DIM; 32: BLOCK_M BLOCK_N",
    ),
    Triton("geglu", "unsloth/kernels/geglu.py", "_exact_forward_kernel", "*bf16: e g h; 1024: BLOCK_SIZE"),
    Triton("swiglu_backward", "unsloth/kernels/swiglu.py", "_DWf_DW_dfg_kernel", "*bf16: DW e g; 1024: BLOCK_SIZE"),
    Triton(
        "layer_norm",
        "unsloth/kernels/layernorm.py",
        "layernorm_forward",
        "*fp16: Y X W b; *fp32: r mu; 2048: Y_row_stride X_row_stride n_cols BLOCK_SIZE; 1e-5: eps; True: HAS_BIAS",
        warps=8,
    ),
]


def modules(context: Context) -> Iterator[Module]:
    yield from triton_modules(context, "torchao==0.18.0", TORCHAO + TORCHAO)
    yield from triton_modules(context, "conch-triton-kernels==1.3", CONCH, first_cpu=1)
    yield from triton_modules(context, "unsloth==2026.10.9", UNSLOTH + UNSLOTH[:1], first_cpu=4)
