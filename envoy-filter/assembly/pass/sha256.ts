// SHA-256, as in FIPS 180-4.
import { TextBuilder } from "../text/bytes";

export const BLOCK_BYTES = 64;

const INITIAL_STATE: StaticArray<u32> = [
  0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

const ROUND_CONSTANTS: StaticArray<u32> = [
  0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
  0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
  0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
  0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
  0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
  0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
  0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
  0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
];

/** The message schedule: 64 words, of which the first 16 are the block being filled. */
const schedule = memory.data(256, 16);

function word(index: i32): u32 {
  return load<u32>(schedule + 4 * index);
}

function compress(state: StaticArray<u32>): void {
  for (let i = 16; i < 64; i++) {
    const early = word(i - 15);
    const late = word(i - 2);
    const sigma0 = rotr(early, 7) ^ rotr(early, 18) ^ (early >> 3);
    const sigma1 = rotr(late, 17) ^ rotr(late, 19) ^ (late >> 10);
    store<u32>(schedule + 4 * i, word(i - 16) + sigma0 + word(i - 7) + sigma1);
  }
  let a = state[0],
    b = state[1],
    c = state[2],
    d = state[3],
    e = state[4],
    f = state[5],
    g = state[6],
    h = state[7];
  for (let i = 0; i < 64; i++) {
    const sum1 = rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25);
    const choice = g ^ (e & (f ^ g));
    const mixed = h + sum1 + choice + unchecked(ROUND_CONSTANTS[i]) + word(i);
    const sum0 = rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22);
    const majority = (a & b) | (c & (a | b));
    h = g;
    g = f;
    f = e;
    e = d + mixed;
    d = c;
    c = b;
    b = a;
    a = mixed + sum0 + majority;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

/** Words are big-endian and Wasm is little-endian, so a byte's place in its word is mirrored. */
function setBlockByte(index: i32, byte: i32): void {
  store<u8>(schedule + (index ^ 3), byte);
}

function fillBlock(text: string, start: i32, count: i32): void {
  memory.fill(schedule, 0, BLOCK_BYTES);
  for (let i = 0; i < count; i++) setBlockByte(i, text.charCodeAt(start + i));
}

/** Hashes the rest of a message whose first `earlierBytes` are already in `state`. */
export function finishHash(state: StaticArray<u32>, earlierBytes: i32, rest: string): string {
  let at = 0;
  for (; at + BLOCK_BYTES <= rest.length; at += BLOCK_BYTES) {
    fillBlock(rest, at, BLOCK_BYTES);
    compress(state);
  }
  const left = rest.length - at;
  fillBlock(rest, at, left);
  setBlockByte(left, 0x80);
  if (left >= BLOCK_BYTES - 8) {
    compress(state);
    fillBlock("", 0, 0);
  }
  store<u32>(schedule + BLOCK_BYTES - 4, (earlierBytes + rest.length) * 8);
  compress(state);

  const digest = new TextBuilder(32);
  for (let i = 0; i < 32; i++) digest.add((state[i >> 2] >> (24 - 8 * (i & 3))) & 0xff);
  return digest.finish();
}

export function copyOf(state: StaticArray<u32>): StaticArray<u32> {
  return state.slice<StaticArray<u32>>();
}

export function stateAfter(block: string): StaticArray<u32> {
  const state = copyOf(INITIAL_STATE);
  fillBlock(block, 0, BLOCK_BYTES);
  compress(state);
  return state;
}

export function sha256(message: string): string {
  return finishHash(copyOf(INITIAL_STATE), 0, message);
}
