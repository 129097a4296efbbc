// Uses clang's builtins alone, so that it needs none of ROCm's headers.
extern "C" __attribute__((global)) void saxpy(const float *x, float *y, float a, unsigned n) {
    unsigned i = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
    if (i < n)
        y[i] += a * x[i];
}
