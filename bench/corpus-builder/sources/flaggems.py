"""FlagGems' Triton kernels for PyTorch's operators."""

from __future__ import annotations

from collections.abc import Iterator

from core import Context, Module
from foreign import Triton, triton_modules


def operator(name: str, file: str, kernel: str, parameters: str) -> Triton:
    helpers = "flag_gems/utils/triton_lang_extension.py flag_gems/utils/limits.py"
    return Triton(name, f"flag_gems/ops/{file}.py {helpers}", kernel, parameters)


MATMULS = [
    operator(
        "matmul",
        "mm",
        "mm_kernel_general",
        "*fp16: A B C; 1: stride_ak stride_bn stride_cn; 128: BLOCK_M; 64: BLOCK_N; 32: BLOCK_K; 8: GROUP_M",
    ),
    operator(
        "batched_matmul",
        "bmm",
        "bmm_kernel",
        "*bf16: A B O; 1: stride_ak stride_bn stride_on; 64: TILE_M TILE_N TILE_K; 2: GROUP_M; True: DIVISIBLE_K",
    ),
    operator(
        "matmul_bias",
        "addmm",
        "addmm_kernel",
        "*fp16: a_ptr b_ptr i_ptr c_ptr; fp32: alpha beta; 1: stride_ak stride_bk stride_in stride_cn;"
        "128: BLOCK_SIZE_M BLOCK_SIZE_N; 32: BLOCK_SIZE_K",
    ),
]
OTHERS = [
    operator(
        "matrix_vector", "mv", "mv_kernel", "*fp32: A B C; 1: stride_am stride_bm stride_cn; 8: BLOCK_N; 256: BLOCK_M"
    ),
    operator("softmax", "softmax", "softmax_kernel_inner", "*fp16: output_ptr input_ptr; 1024: TILE_N"),
    operator(
        "softmax_backward",
        "softmax",
        "softmax_backward_kernel_inner",
        "*fp32: out_ptr out_grad_ptr in_grad_ptr; 4: TILE_M; 512: TILE_N; True: ONE_TILE_PER_CTA",
    ),
    operator(
        "log_softmax",
        "log_softmax",
        "log_softmax_kernel",
        "*fp32: output_ptr input_ptr; 1: K; 8: BLOCK_M; 256: BLOCK_N",
    ),
    operator(
        "layer_norm_backward",
        "layernorm",
        "layer_norm_backward_kernel",
        "*bf16: dY X W dX; *fp32: Mean Rstd; 4: BLOCK_ROW_SIZE; 512: BLOCK_COL_SIZE",
    ),
    operator(
        "group_norm",
        "groupnorm",
        "group_norm_kernel",
        "*fp32: X Y W B Mean Rstd; fp32: eps; 8: BLOCK_GROUP_SIZE; 256: BLOCK_HW_SIZE",
    ),
    operator("cumsum", "cumsum", "scan_part_sum_kernel", "*fp32: inp out partial_sum; 1024: BLOCK_SIZE"),
    operator("argmax", "argmax", "argmax_kernel_inner", "*fp32: inp; *i64: out_index; 1024: TILE_N"),
    operator(
        "embedding",
        "embedding",
        "embedding_backward_kernel",
        "*fp32: grad_in grad_out; *i64: indices; 1024: N BLOCK_SIZE",
    ),
    operator("triangle", "triu", "triu_kernel", "*fp16: X Y; 8: M_BLOCK_SIZE; 512: N_BLOCK_SIZE"),
    operator("variance", "var_mean", "var_mean_welford_kernel", "*fp32: X Var Mean; 4: BLOCK_M; 512: BLOCK_N"),
]


def modules(context: Context) -> Iterator[Module]:
    return triton_modules(context, "flag-gems==5.0.2", MATMULS + MATMULS + OTHERS)
