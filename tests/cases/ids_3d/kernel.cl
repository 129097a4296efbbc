
kernel void k(global uint *out) {
  uint x = __builtin_amdgcn_workitem_id_x(), gx = __builtin_amdgcn_workgroup_id_x();
  uint y = __builtin_amdgcn_workitem_id_y(), gy = __builtin_amdgcn_workgroup_id_y();
  uint z = __builtin_amdgcn_workitem_id_z(), gz = __builtin_amdgcn_workgroup_id_z();
  out[((gz * 3 + gy) * 2 + gx) * 105 + (z * 5 + y) * 7 + x] = x | y << 4 | z << 8 | gx << 12 | gy << 16 | gz << 20;
}
