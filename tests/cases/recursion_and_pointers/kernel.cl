#define GID (__builtin_amdgcn_workgroup_id_x() * 64u + __builtin_amdgcn_workitem_id_x())

#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable

typedef uint (*Step)(uint, uint);
__attribute__((noinline)) static uint blend(uint a, uint b) { return a * 7 + b; }
__attribute__((noinline)) static uint fold(uint a, uint b) { return (a ^ b) >> (b & 7); }
__attribute__((noinline)) static uint tree(uint seed, uint depth) {
  depth %= 7;
  if (depth < 2) return seed + depth;
  uint left = tree(seed * 3, depth - 1);
  return (left >> 1) - tree(seed ^ left, depth - 2) * left;
}
static constant Step steps[3] = {blend, fold, tree};
static Step pick(uint n) { return ((constant volatile Step *)steps)[n]; }

kernel void k(global const uint *in, global uint *out, uint which) {
  uint id = GID, x = in[id];
  out[id] = tree(x, x >> 8);
  out[128 + id] = pick(which)(x, id);
  if (x & 3) out[256 + id] = pick(x % 3)(id, x >> 4) + x;
}
