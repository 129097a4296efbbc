#define GID (__builtin_amdgcn_workgroup_id_x() * 64u + __builtin_amdgcn_workitem_id_x())

kernel void k(global const uint *in, global uint *out, uint chosen) {
  uint id = GID, key = in[id], array[70];
  uint16 words;
  ushort8 shorts;
  for (int j = 0; j < 16; j++) words[j] = in[id + j * 8];
  for (int j = 0; j < 8; j++) shorts[j] = key >> j;
  for (int j = 0; j < 70; j++) array[j] = key * j + 1;
  words[key & 15] = id;
  words[chosen] += 99;
  if (key & 16) words[key >> 5 & 15] ^= words[chosen - 4];
  shorts[key >> 9 & 7] = 0xbeef;
  for (uint j = 0; j < (key >> 29); j++) array[(key >> j) % 70] += array[chosen + j];
  uint all = 0, rest = 0;
  for (int j = 0; j < 16; j++) all = all * 31 + words[j];
  for (int j = 0; j < 70; j++) rest = rest * 7 + array[j];
  for (int j = 0; j < 8; j++) rest = rest * 3 + shorts[j];
  out[4 * id] = words[key >> 12 & 15];
  out[4 * id + 1] = shorts[key >> 16 & 7] + array[(key >> 19) % 70];
  out[4 * id + 2] = all;
  out[4 * id + 3] = rest;
}
