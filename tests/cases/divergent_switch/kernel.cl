#define GID (__builtin_amdgcn_workgroup_id_x() * 96u + __builtin_amdgcn_workitem_id_x())

kernel void k(global const int *code, global uint *out) {
  uint id = GID, acc = id * 77 + 5, step;
  for (step = 0; step < 9; step++) {
    switch (code[id + step * 7]) {
    case 0: acc += 1000;  // falls through
    case 1: acc *= 3; break;
    case 2: case 5: case 100: acc ^= acc >> 3; break;
    case 3: if (acc & 1) continue; acc -= step;  // falls through
    case 4: acc = acc << 9 | acc >> 23; break;
    case 7: acc += code[acc & 255]; break;
    case 1000: goto stop;
    case -2147483647 - 1: acc = ~acc; break;
    case -1: step++; break;
    default: acc -= 17;
    }
    acc += step;
  }
stop:
  out[2 * id] = acc;
  out[2 * id + 1] = step;
}
