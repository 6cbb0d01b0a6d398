/** 2^64 over the golden ratio. */
const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

function mix(hash: u64, bits: u64): u64 {
  const product = (hash ^ bits) * MULTIPLIER;
  return product ^ (product >> 32);
}

/** A fast 64-bit hash for table look-ups. It is not cryptographic, so collisions can be forged. */
export function hashOf(text: string): u64 {
  let hash = u64(text.length);
  let at = 0;
  for (; at + 4 <= text.length; at += 4)
    hash = mix(hash, load<u64>(changetype<usize>(text) + 2 * at));
  for (; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return mix(hash, 0);
}
