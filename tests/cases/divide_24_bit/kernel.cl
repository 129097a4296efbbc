#define GID (__builtin_amdgcn_workgroup_id_x() * 128u + __builtin_amdgcn_workitem_id_x())

kernel void k(global const uint4 *in, global uint *out) {
  uint id = GID;
  uint4 v = in[id], w = in[383 - id];  // other operands, so that remainders are not derived from the quotients
  uint a = v.x & 0xffffff, b = v.y & 0xffffff;
  int c = (int)(v.z << 8) >> 8, d = (int)(v.w << 8) >> 8;
  out[id] = a / b;
  out[384 + id] = (w.x & 0xffffff) % (w.y & 0xffffff);
  out[768 + id] = c / d;
  out[1152 + id] = ((int)(w.z << 8) >> 8) % ((int)(w.w << 8) >> 8);
  out[1536 + id] = (uint)c / (uint)d;  // sign-extended, so not small
}
