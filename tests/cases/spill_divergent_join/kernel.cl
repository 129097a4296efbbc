#define GID (__builtin_amdgcn_workgroup_id_x() * 96u + __builtin_amdgcn_workitem_id_x())

__attribute__((amdgpu_num_vgpr(24)))
kernel void k(global const uint *in, global uint *out) {
  uint id = GID, key = in[id], v[64];
#pragma unroll
  for (int j = 0; j < 64; j++) v[j] = in[id + 13 * j];
  for (uint trips = key & 3; trips; trips--, key >>= 3) {
    // The first 64 work-items all go one way, so whole waves also skip a side.
    if (id >= 64 && (key & 4)) {
#pragma unroll
      for (int j = 0; j < 32; j++) v[j] = v[j] * 5 + v[63 - j];
    } else {
#pragma unroll
      for (int j = 24; j < 64; j++) v[j] ^= (v[j - 17] >> 3) + trips;
    }
  }
#pragma unroll
  for (int j = 0; j < 8; j++) {
    uint sum = 0;
#pragma unroll
    for (int i = 0; i < 8; i++) sum = sum * 31 + v[i * 8 + j];
    out[j * 192 + id] = sum;
  }
}
