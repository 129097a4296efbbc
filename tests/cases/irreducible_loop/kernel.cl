#define GID (__builtin_amdgcn_workgroup_id_x() * 80u + __builtin_amdgcn_workitem_id_x())

kernel void k(global const uint *in, global uint *out) {
  uint id = GID, x = in[id], fuel = x >> 28, path = 1;
  if (x & 1) goto second;
first:
  x = x * 5 + in[x >> 25];
  path = path * 3 + 1;
  if (fuel-- == 0) goto done;
  if ((x & 0x300) == 0) goto first;
second:
  x ^= x >> 7;
  x += in[x & 127];
  path = path * 3 + 2;
  if (x & 0x7000) goto first;
  path = ~path;
done:
  out[id] = x;
  out[160 + id] = path;
}
