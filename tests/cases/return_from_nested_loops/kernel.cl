#define GID (__builtin_amdgcn_workgroup_id_x() * 64u + __builtin_amdgcn_workitem_id_x())

kernel void k(global const uint *grid, global uint *out, uint live) {
  uint id = GID, sum = id;
  if (id >= live) return;
  for (uint a = 0; a < 4; a++) {
    for (uint b = 0; b < 1 + (id + a) % 4; b++) {
      uint cell = grid[id + a * 64 + b];
      if (cell % 5 == 0) continue;
      for (uint c = cell & 7; c; c--) {
        sum = sum * 13 + grid[(cell >> c) & 511];
        if (sum % 41 == 0 || (id < 64 && a == 1)) {
          out[2 * id] = a << 16 | b << 8 | c;
          return;
        }
        if (sum % 7 == 0) break;
      }
      if (sum % 11 == 0) break;
    }
    out[2 * id + 1] = sum;
  }
  out[2 * id] = ~sum;
}
