#define GID (__builtin_amdgcn_workgroup_id_x() * 128u + __builtin_amdgcn_workitem_id_x())

kernel void k(global const uint *in, global uint *out, uint flags) {
  uint id = GID, a = in[id], b = in[id + 128], c = a * b, d = a + id;
  if (a & 1) b += in[d >> 24]; else d ^= a * 73;
  if ((a ^ b) % 512 == 477) { out[id] = 1; return; }
  d += a >> 2;
  if (flags & 4u) { if (c > d) b -= in[c & 255]; }
  for (uint n = d >> 30; n; n--) c = c * 165 + in[n + 3];
  if (c & 16) a += in[d >> 24]; else d ^= c * 323;
  if ((d ^ a) % 512 == 339) { out[id] = 5; return; }
  b += d >> 6;
  if (flags & 64u) { if (a > d) b -= in[a & 255]; }
  for (uint n = d >> 30; n; n--) c = c * 561 + in[n + 7];
  if (c & 256) b += in[d >> 24]; else d ^= c * 271;
  if ((d ^ b) % 512 == 299) { out[id] = 9; return; }
  a += d >> 10;
  if (flags & 1024u) { if (d > c) a -= in[d & 255]; }
  for (uint n = c >> 30; n; n--) a = a * 261 + in[n + 11];
  if (a & 4096) c += in[d >> 24]; else d ^= a * 395;
  if ((d ^ a) % 512 == 75) { out[id] = 13; return; }
  b += d >> 1;
  if (flags & 16384u) { if (d > c) b -= in[d & 255]; }
  for (uint n = a >> 30; n; n--) c = c * 631 + in[n + 15];
  if (d & 65536) a += in[b >> 24]; else b ^= d * 791;
  if ((c ^ d) % 512 == 305) { out[id] = 17; return; }
  b += c >> 5;
  if (flags & 262144u) { if (a > b) c -= in[a & 255]; }
  for (uint n = d >> 30; n; n--) c = c * 701 + in[n + 19];
  if (a & 1048576) c += in[d >> 24]; else d ^= a * 129;
  if ((a ^ d) % 512 == 57) { out[id] = 21; return; }
  c += a >> 9;
  if (flags & 4194304u) { if (d > c) b -= in[d & 255]; }
  for (uint n = a >> 30; n; n--) b = b * 447 + in[n + 23];
  if (c & 2) b += in[d >> 24]; else d ^= c * 341;
  if ((b ^ a) % 512 == 57) { out[id] = 25; return; }
  d += b >> 13;
  if (flags & 67108864u) { if (c > d) b -= in[c & 255]; }
  for (uint n = a >> 30; n; n--) d = d * 943 + in[n + 27];
  if (c & 32) a += in[b >> 24]; else b ^= c * 921;
  if ((d ^ b) % 512 == 393) { out[id] = 29; return; }
  c += d >> 4;
  if (flags & 1073741824u) { if (a > d) b -= in[a & 255]; }
  for (uint n = d >> 30; n; n--) a = a * 367 + in[n + 31];
  if (d & 512) a += in[b >> 24]; else b ^= d * 311;
  if ((d ^ c) % 512 == 371) { out[id] = 33; return; }
  a += d >> 8;
  if (flags & 8u) { if (b > d) a -= in[b & 255]; }
  for (uint n = a >> 30; n; n--) b = b * 575 + in[n + 35];
  if (c & 8192) b += in[d >> 24]; else d ^= c * 115;
  if ((d ^ b) % 512 == 273) { out[id] = 37; return; }
  a += d >> 12;
  if (flags & 128u) { if (b > a) c -= in[b & 255]; }
  for (uint n = b >> 30; n; n--) c = c * 335 + in[n + 39];
  if (d & 131072) a += in[c >> 24]; else c ^= d * 751;
  if ((a ^ d) % 512 == 203) { out[id] = 41; return; }
  b += a >> 3;
  if (flags & 2048u) { if (c > b) a -= in[c & 255]; }
  for (uint n = d >> 30; n; n--) c = c * 961 + in[n + 43];
  if (a & 2097152) b += in[c >> 24]; else c ^= a * 407;
  if ((c ^ d) % 512 == 3) { out[id] = 45; return; }
  a += c >> 7;
  if (flags & 32768u) { if (a > b) c -= in[a & 255]; }
  for (uint n = d >> 30; n; n--) a = a * 49 + in[n + 47];
  if (d & 4) b += in[a >> 24]; else a ^= d * 691;
  if ((c ^ b) % 512 == 187) { out[id] = 49; return; }
  a += c >> 11;
  if (flags & 524288u) { if (c > d) a -= in[c & 255]; }
  for (uint n = a >> 30; n; n--) d = d * 947 + in[n + 51];
  if (b & 64) c += in[a >> 24]; else a ^= b * 115;
  if ((b ^ d) % 512 == 357) { out[id] = 53; return; }
  a += b >> 2;
  if (flags & 8388608u) { if (c > d) b -= in[c & 255]; }
  for (uint n = a >> 30; n; n--) d = d * 33 + in[n + 55];
  if (a & 1024) c += in[d >> 24]; else d ^= a * 195;
  if ((d ^ b) % 512 == 99) { out[id] = 57; return; }
  a += d >> 6;
  if (flags & 134217728u) { if (d > c) a -= in[d & 255]; }
  for (uint n = d >> 30; n; n--) b = b * 31 + in[n + 59];
  if (d & 16384) b += in[c >> 24]; else c ^= d * 853;
  if ((c ^ b) % 512 == 253) { out[id] = 61; return; }
  d += c >> 10;
  if (flags & 1u) { if (c > a) b -= in[c & 255]; }
  for (uint n = d >> 30; n; n--) c = c * 233 + in[n + 63];
  if (a & 262144) c += in[d >> 24]; else d ^= a * 175;
  if ((d ^ a) % 512 == 21) { out[id] = 65; return; }
  b += d >> 1;
  if (flags & 16u) { if (d > a) b -= in[d & 255]; }
  for (uint n = a >> 30; n; n--) c = c * 453 + in[n + 67];
  if (c & 4194304) d += in[a >> 24]; else a ^= c * 483;
  if ((b ^ a) % 512 == 301) { out[id] = 69; return; }
  d += b >> 5;
  if (flags & 256u) { if (b > d) a -= in[b & 255]; }
  for (uint n = a >> 30; n; n--) b = b * 765 + in[n + 71];
  if (c & 8) d += in[b >> 24]; else b ^= c * 157;
  if ((d ^ b) % 512 == 353) { out[id] = 73; return; }
  a += d >> 9;
  if (flags & 4096u) { if (d > c) a -= in[d & 255]; }
  for (uint n = b >> 30; n; n--) a = a * 121 + in[n + 75];
  if (b & 128) c += in[a >> 24]; else a ^= b * 613;
  if ((a ^ d) % 512 == 7) { out[id] = 77; return; }
  c += a >> 13;
  if (flags & 65536u) { if (a > d) c -= in[a & 255]; }
  for (uint n = b >> 30; n; n--) a = a * 53 + in[n + 79];
  if (d & 2048) a += in[b >> 24]; else b ^= d * 575;
  if ((d ^ b) % 512 == 129) { out[id] = 81; return; }
  a += d >> 4;
  if (flags & 1048576u) { if (a > d) b -= in[a & 255]; }
  for (uint n = c >> 30; n; n--) d = d * 553 + in[n + 83];
  if (d & 32768) c += in[b >> 24]; else b ^= d * 467;
  if ((c ^ b) % 512 == 453) { out[id] = 85; return; }
  a += c >> 8;
  if (flags & 16777216u) { if (a > d) c -= in[a & 255]; }
  for (uint n = c >> 30; n; n--) d = d * 363 + in[n + 87];
  if (a & 524288) b += in[d >> 24]; else d ^= a * 987;
  if ((c ^ d) % 512 == 413) { out[id] = 89; return; }
  a += c >> 12;
  if (flags & 268435456u) { if (a > b) c -= in[a & 255]; }
  for (uint n = c >> 30; n; n--) a = a * 247 + in[n + 91];
  if (a & 1) c += in[b >> 24]; else b ^= a * 907;
  if ((b ^ d) % 512 == 435) { out[id] = 93; return; }
  a += b >> 3;
  if (flags & 2u) { if (d > a) b -= in[d & 255]; }
  for (uint n = a >> 30; n; n--) d = d * 965 + in[n + 95];
  if (a & 16) d += in[c >> 24]; else c ^= a * 591;
  if ((b ^ d) % 512 == 97) { out[id] = 97; return; }
  c += b >> 7;
  if (flags & 32u) { if (c > d) b -= in[c & 255]; }
  for (uint n = a >> 30; n; n--) d = d * 935 + in[n + 99];
  if (b & 256) c += in[a >> 24]; else a ^= b * 793;
  if ((a ^ b) % 512 == 241) { out[id] = 101; return; }
  d += a >> 11;
  if (flags & 512u) { if (b > a) c -= in[b & 255]; }
  for (uint n = c >> 30; n; n--) d = d * 667 + in[n + 103];
  if (b & 4096) d += in[c >> 24]; else c ^= b * 843;
  if ((b ^ d) % 512 == 155) { out[id] = 105; return; }
  a += b >> 2;
  if (flags & 8192u) { if (d > a) c -= in[d & 255]; }
  for (uint n = b >> 30; n; n--) c = c * 343 + in[n + 107];
  if (c & 65536) d += in[b >> 24]; else b ^= c * 105;
  if ((a ^ b) % 512 == 295) { out[id] = 109; return; }
  c += a >> 6;
  if (flags & 131072u) { if (d > c) b -= in[d & 255]; }
  for (uint n = b >> 30; n; n--) d = d * 333 + in[n + 111];
  if (b & 1048576) d += in[c >> 24]; else c ^= b * 521;
  if ((c ^ a) % 512 == 23) { out[id] = 113; return; }
  d += c >> 10;
  if (flags & 2097152u) { if (c > a) b -= in[c & 255]; }
  for (uint n = d >> 30; n; n--) c = c * 233 + in[n + 115];
  if (d & 2) a += in[b >> 24]; else b ^= d * 819;
  if ((b ^ d) % 512 == 263) { out[id] = 117; return; }
  c += b >> 1;
  if (flags & 33554432u) { if (d > c) b -= in[d & 255]; }
  for (uint n = a >> 30; n; n--) b = b * 935 + in[n + 119];
  if (a & 32) c += in[d >> 24]; else d ^= a * 697;
  if ((d ^ b) % 512 == 347) { out[id] = 121; return; }
  c += d >> 5;
  if (flags & 536870912u) { if (d > b) c -= in[d & 255]; }
  for (uint n = c >> 30; n; n--) d = d * 629 + in[n + 123];
  if (a & 512) c += in[d >> 24]; else d ^= a * 743;
  if ((b ^ c) % 512 == 225) { out[id] = 125; return; }
  a += b >> 9;
  if (flags & 4u) { if (b > d) c -= in[b & 255]; }
  for (uint n = d >> 30; n; n--) c = c * 665 + in[n + 127];
  if (b & 8192) d += in[c >> 24]; else c ^= b * 711;
  if ((a ^ d) % 512 == 29) { out[id] = 129; return; }
  c += a >> 13;
  if (flags & 64u) { if (d > b) a -= in[d & 255]; }
  for (uint n = b >> 30; n; n--) a = a * 841 + in[n + 131];
  if (a & 131072) b += in[d >> 24]; else d ^= a * 653;
  if ((c ^ a) % 512 == 213) { out[id] = 133; return; }
  d += c >> 4;
  if (flags & 1024u) { if (a > c) b -= in[a & 255]; }
  for (uint n = d >> 30; n; n--) b = b * 957 + in[n + 135];
  if (a & 2097152) d += in[c >> 24]; else c ^= a * 213;
  if ((b ^ d) % 512 == 267) { out[id] = 137; return; }
  c += b >> 8;
  if (flags & 16384u) { if (d > c) a -= in[d & 255]; }
  for (uint n = b >> 30; n; n--) c = c * 225 + in[n + 139];
  if (a & 4) d += in[b >> 24]; else b ^= a * 817;
  if ((d ^ c) % 512 == 365) { out[id] = 141; return; }
  b += d >> 12;
  if (flags & 262144u) { if (d > c) a -= in[d & 255]; }
  for (uint n = c >> 30; n; n--) d = d * 515 + in[n + 143];
  if (d & 64) c += in[a >> 24]; else a ^= d * 841;
  if ((c ^ a) % 512 == 399) { out[id] = 145; return; }
  b += c >> 3;
  if (flags & 4194304u) { if (b > d) a -= in[b & 255]; }
  for (uint n = a >> 30; n; n--) d = d * 261 + in[n + 147];
  if (d & 1024) a += in[b >> 24]; else b ^= d * 441;
  if ((d ^ b) % 512 == 317) { out[id] = 149; return; }
  a += d >> 7;
  if (flags & 67108864u) { if (a > b) c -= in[a & 255]; }
  for (uint n = a >> 30; n; n--) d = d * 641 + in[n + 151];
  if (d & 16384) a += in[b >> 24]; else b ^= d * 181;
  if ((c ^ a) % 512 == 313) { out[id] = 153; return; }
  b += c >> 11;
  if (flags & 1073741824u) { if (b > a) d -= in[b & 255]; }
  for (uint n = c >> 30; n; n--) b = b * 533 + in[n + 155];
  if (c & 262144) b += in[a >> 24]; else a ^= c * 405;
  if ((b ^ a) % 512 == 243) { out[id] = 157; return; }
  d += b >> 2;
  if (flags & 8u) { if (c > b) a -= in[c & 255]; }
  for (uint n = a >> 30; n; n--) c = c * 391 + in[n + 159];
  out[id] = a ^ b * 3 ^ c * 5 ^ d * 7;
}
