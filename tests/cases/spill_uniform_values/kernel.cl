#define GID (__builtin_amdgcn_workgroup_id_x() * 80u + __builtin_amdgcn_workitem_id_x())
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()

__attribute__((amdgpu_num_vgpr(32)))
kernel void k(constant uint *table, global const uint *in, global uint *out, uint rounds) {
  uint id = GID, x = in[id], s[120];
#pragma unroll
  for (int j = 0; j < 120; j++) s[j] = table[GROUP * 120 + j];
  for (uint r = 0; r < rounds; r++) {
    if (x & 16) {
#pragma unroll
      for (int j = 0; j < 120; j += 2) x = (x >> 1) + (x ^ s[j]);
    }
#pragma unroll
    for (int j = 0; j < 120; j++) s[j] += s[(j + 37) % 120] >> 2;
    if (LID == 70 + r) {
#pragma unroll
      for (int j = 1; j < 120; j += 2) x = (x * 3) ^ s[j];
    }
  }
#pragma unroll
  for (int j = 0; j < 120; j++) x = (x * 7) ^ s[j];
  out[id] = x;
}
