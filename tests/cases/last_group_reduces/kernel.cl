#define GID (__builtin_amdgcn_workgroup_id_x() * 128u + __builtin_amdgcn_workitem_id_x())
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))

kernel void k(global const uint *in, global uint *partial, global uint *counter, global uint *total, uint groups) {
  local uint sums[128];
  sums[LID] = in[GID];
  for (uint width = 64; width; width >>= 1) {
    BARRIER();
    if (LID < width) sums[LID] += sums[LID + width];
  }
  if (LID) return;
  partial[GROUP] = sums[0];
  // The counter starts at 1000.
  if (__scoped_atomic_fetch_add(counter, 1, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE) != 1000 + groups - 1) return;
  uint sum = 0;
  for (uint g = 0; g < groups; g++) sum += partial[g] * (g + 1);
  *total = sum;
}
