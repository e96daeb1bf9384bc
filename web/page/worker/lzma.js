// Unpacks the engine, as web/bundle.rs packed it. No browser has LZMA of its own.

/** Each two characters are 13 bits. @param {string} text */
export function fromBase91(text) {
  const digit = (/** @type {number} */ code) => code - (code > 60 ? 36 : 35);
  const bytes = new Uint8Array(Math.ceil((text.length * 13) / 16));
  for (let at = 0, end = 0, bits = 0, count = 0; at < text.length; at += 2) {
    bits |= (digit(text.charCodeAt(at)) + 91 * digit(text.charCodeAt(at + 1))) << count;
    for (count += 13; count >= 8; count -= 8, bits >>= 8) bytes[end++] = bits;
  }
  return bytes;
}

/** Where each kind of decision has its probabilities. A length has 2 choices, two trees of 8 and one of 256. */
const ODDS = { match: 0, repeat: 12, first: 24, long: 36, second: 48, third: 60, slot: 72, middle: 328, low: 456, length: 472, repeatLength: 746, literal: 1020 };
const SIGN = 1 << 31;

/** LZMA's range coder. Its numbers are unsigned, but kept as 32-bit integers, which engines are quick with. */
class RangeDecoder {
  odds = new Uint16Array(ODDS.literal + (0x300 << 3)).fill(1024);
  /** The range, the code, and the next byte's place after the header. */
  state = Int32Array.of(-1, 0, 18);

  /** @param {Uint8Array} input */
  constructor(input) {
    this.input = input;
    this.state[1] = new DataView(input.buffer).getInt32(14);
  }

  /** Bits by a tree of probabilities, highest first. A branch would be guessed wrong too often, so a mask chooses. @param {number} at @param {number} count */
  tree(at, count, node = 1) {
    const { odds, state, input } = this;
    let range = state[0], code = state[1];
    while (node < 1 << count) {
      const chance = odds[at + node], bound = Math.imul(range >>> 11, chance);
      const one = -Number((code ^ SIGN) >= (bound ^ SIGN));
      odds[at + node] = chance + (((2048 - chance) >> 5) & ~one) - ((chance >> 5) & one);
      range = (bound & ~one) | ((range - bound) & one);
      code = (code - (bound & one)) | 0;
      node = (node << 1) - one;
      if (range >>> 24 !== 0) continue;
      range <<= 8;
      code = (code << 8) | input[state[2]++];
    }
    state[0] = range;
    state[1] = code;
    return node - (1 << count);
  }

  /** @param {number} at */
  bit(at) {
    return this.tree(at - 1, 1);
  }

  /** Bits that are as likely 0 as 1. @param {number} count */
  plain(count) {
    const { state, input } = this;
    let value = 0;
    while (count-- > 0) {
      state[0] >>>= 1;
      const one = -Number((state[1] ^ SIGN) >= (state[0] ^ SIGN));
      state[1] -= state[0] & one;
      value = (value << 1) - one;
      if (state[0] >>> 24 !== 0) continue;
      state[0] <<= 8;
      state[1] = (state[1] << 8) | input[state[2]++];
    }
    return value;
  }

  /** Lowest bit first. @param {number} at @param {number} count */
  reversed(at, count) {
    let value = 0;
    for (let bits = this.tree(at, count); count-- > 0; bits >>= 1) value = (value << 1) | (bits & 1);
    return value;
  }

  /** After a match, the byte that would have followed it is a hint until the first bit differs. @param {number} at @param {number} hint */
  hinted(at, hint) {
    let node = 1;
    for (let agrees = true; agrees && node < 0x100; hint <<= 1) {
      const expected = (hint >> 7) & 1;
      node = (node << 1) | this.bit(at + ((1 + expected) << 8) + node);
      agrees = (node & 1) === expected;
    }
    return this.tree(at, 8, node);
  }

  /** @param {number} at */
  length(at) {
    if (!this.bit(at)) return 2 + this.tree(at + 2, 3);
    return this.bit(at + 1) ? 18 + this.tree(at + 18, 8) : 10 + this.tree(at + 10, 3);
  }

  /** @param {number} length */
  distance(length) {
    const slot = this.tree(ODDS.slot + (Math.min(length - 2, 3) << 6), 6);
    if (slot < 4) return slot + 1;
    const count = (slot >> 1) - 1, base = (2 | (slot & 1)) << count;
    if (slot < 14) return 1 + base + this.reversed(ODDS.middle + base - slot, count);
    return 1 + base + (this.plain(count - 4) << 4) + this.reversed(ODDS.low, 4);
  }
}

/** A .lzma file that states its size, with lc = 3, lp = 0 and pb = 0. @param {Uint8Array} input */
export function unpackLzma(input) {
  const output = new Uint8Array(new DataView(input.buffer).getUint32(5, true));
  const coder = new RangeDecoder(input);
  const recent = Int32Array.of(1, 1, 1, 1);
  // The states below 7 follow a literal.
  for (let end = 0, state = 0; end < output.length; ) {
    if (!coder.bit(ODDS.match + state)) {
      const at = ODDS.literal + (end > 0 ? 0x300 * (output[end - 1] >> 5) : 0);
      output[end] = state < 7 ? coder.tree(at, 8) : coder.hinted(at, output[end - recent[0]]);
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      end++;
      continue;
    }
    let length = 1, rank = 3, distance;
    if (coder.bit(ODDS.repeat + state)) {
      rank = coder.bit(ODDS.first + state) && (coder.bit(ODDS.second + state) ? 2 + coder.bit(ODDS.third + state) : 1);
      if (rank > 0 || coder.bit(ODDS.long + state)) length = coder.length(ODDS.repeatLength);
      state = state >= 7 ? 11 : length > 1 ? 8 : 9;
      distance = recent[rank];
    } else {
      length = coder.length(ODDS.length);
      state = state >= 7 ? 10 : 7;
      distance = coder.distance(length);
    }
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1];
    recent[0] = distance;
    for (; length > 0; length--, end++) output[end] = output[end - distance];
  }
  return output;
}
