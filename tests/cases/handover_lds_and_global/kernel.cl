#define GID (__builtin_amdgcn_workgroup_id_x() * 192u + __builtin_amdgcn_workitem_id_x())
#define LID __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))

kernel void k(global const uint *in, global uint *mail, global uint *out, uint rounds) {
  local uint board[192];
  uint x = in[GID];
  global uint *box = mail + GROUP * 192;
  for (uint r = 0; r < rounds; r++) {
    board[LID] = x;
    BARRIER();
    box[LID] = x * 3 + board[(LID + 67 + r) % 192];
    BARRIER();
    x ^= box[191 - LID] >> 1;
  }
  out[GID] = x;
}
