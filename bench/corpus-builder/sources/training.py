"""Triton kernels of Liger, SageAttention and flash-linear-attention."""

from __future__ import annotations

from collections.abc import Iterator

from core import Context, Module
from foreign import Triton, triton_modules

LIGER = [
    Triton(
        "rms_norm_backward",
        "liger_kernel/ops/rms_norm.py",
        "_rms_norm_backward_kernel",
        "*bf16: dY_ptr dX_ptr X_ptr W_ptr; *fp32: RSTD_ptr dW_ptr; fp32: offset; tl.bfloat16: X_dtype; 0: casting_mode;"
        "True: elementwise_affine COMPUTE_DW; 2048: BLOCK_SIZE",
    ),
    Triton(
        "cross_entropy",
        "liger_kernel/ops/cross_entropy.py",
        "liger_cross_entropy_kernel",
        "*bf16: X_ptr; *i64: Y_ptr; *fp32: loss_ptr; None: weight_ptr z_loss_ptr token_accuracy_ptr predicted_tokens_ptr"
        " softcap; fp32: sum_non_ignore_weight weight_sum; 0.0: lse_square_scale label_smoothing; 'mean': reduction;"
        "True: HAS_GRADIENTS; 4096: BLOCK_SIZE",
        8,
    ),
    Triton(
        "swiglu_backward",
        "liger_kernel/ops/swiglu.py",
        "_swiglu_backward_kernel",
        "*bf16: dc_ptr a_ptr b_ptr; fp32: gate_multiplier; 2048: n_cols BLOCK_SIZE",
    ),
    Triton(
        "geglu",
        "liger_kernel/ops/geglu.py",
        "_geglu_tanh_forward_kernel",
        "*fp16: a b c; 2000: n_cols; 2048: BLOCK_SIZE",
    ),
    Triton(
        "layer_norm",
        "liger_kernel/ops/layer_norm.py",
        "_layer_norm_forward_kernel",
        "*fp16: Y_ptr X_ptr W_ptr B_ptr; *fp32: Mean_ptr RSTD_ptr; fp32: eps; 4096: BLOCK_SIZE",
    ),
]
SAGE_ATTENTION = Triton(
    "sage_attention",
    "sageattention/attn_qk_int8_per_block.py",
    "_attn_fwd",
    "*i8: Q K; *fp16: V Out; *fp32: Q_scale K_scale; 8: H; 1: num_kv_groups STAGE; 64: HEAD_DIM BLOCK_N; 128: BLOCK_M",
)
SAGE = [
    SAGE_ATTENTION,
    SAGE_ATTENTION,
    Triton(
        "sage_quantize",
        "sageattention/quant_per_block.py",
        "quant_per_block_int8_kernel",
        "*fp16: Input; *i8: Output; *fp32: Scale; fp32: sm_scale; 64: C BLK",
    ),
]
HEADS = "None: cu_seqlens; 4: H; 64: K V BT BK BV"
FLA = [
    Triton(
        "linear_attention_state",
        "fla/ops/common/chunk_h.py fla/ops/utils/op.py",
        "chunk_fwd_kernel_h",
        f"*bf16: k v h; *fp32: g ht; None: g_gamma gk gv h0 split_offsets; {HEADS} BS; True: USE_G STORE_FINAL_STATE",
    ),
    Triton(
        "parallel_attention",
        "fla/ops/attn/parallel.py fla/ops/utils/op.py",
        "parallel_attn_fwd_kernel",
        f"*fp16: q k v o; *fp32: lse; fp32: scale; None: g_cumsum sink_bias chunk_indices W; {HEADS} BS; 4: HQ; 1: B G",
    ),
    Triton(
        "chunk_output",
        "fla/ops/common/chunk_o.py fla/ops/utils/op.py",
        "chunk_fwd_kernel_o",
        f"*bf16: q k v h o; *fp32: g; fp32: scale; None: g_gamma chunk_indices; {HEADS}; 4: HV; True: USE_G",
    ),
    Triton(
        "recurrent",
        "fla/ops/hgrn/fused_recurrent.py",
        "fused_recurrent_hgrn_fwd_kernel",
        "*fp16: x g o; *fp32: ht; None: h0 cu_seqlens; 512: D; 128: BD; True: STORE_FINAL_STATE",
        1,
    ),
]


def modules(context: Context) -> Iterator[Module]:
    yield from triton_modules(context, "liger-kernel==0.8.5", LIGER)
    yield from triton_modules(context, "sageattention==1.0.6", SAGE, 2)
    yield from triton_modules(context, "fla-core==0.6.0", FLA + FLA[:2], 0)
