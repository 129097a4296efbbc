#define GID (__builtin_amdgcn_workgroup_id_x() * 64u + __builtin_amdgcn_workitem_id_x())

kernel void k(global const ulong *a, global ulong *out, global uint *diagonal, long n, long on, long off) {
  uint id = GID;
  ulong sum = id;
  for (long row = 0; row < n; row++)
    for (long col = 0; col <= row; col++) {
      bool last = col + 1 > row - (row & 1);
      long weight = last ? on : off + col;
      sum = sum * 3 + (a[id + col * 8] ^ weight);
      if (last) diagonal[row * 128 + id] = sum >> 17;
    }
  out[id] = sum;
}
