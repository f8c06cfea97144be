"""The 41 workloads that knd's headline figures come from."""

SMALL_WORKLOADS = ["add_1k", "heat2d_64", "sum_1k"]
GROUPS = {
    "Elementwise": "add add_row add_col add_transposed scale_step2 scale_u8 exp",
    "Layout": "transpose nchw_to_nhwc permute6",
    "Fused": "square_axpy gelu leaky_relu heat2d_f64 heat3d_f64",
    "Products, FFT": "dot gemv outer gemm_f64 fft2_shift",
    "Reductions": "sum sum_axis0 sum_axis1 sum_tall_axis0 sum_tall_axis1 sum_1011 sum_0101"
    " argmax_axis1 var_axis1 squared_error pairwise_dist softmax maxpool2x2",
    "Scans, gathers": "cumsum take_rows mask_select concatenate sort",
    "Small": " ".join(SMALL_WORKLOADS),
}
WORKLOADS = [name for names in GROUPS.values() for name in names.split()]
