// Gzip in base 64, as a page and a link hold their files.

/** As for any file. */
const MOST_UNPACKED = 64 << 20;

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

/** @param {string} text */
export async function unpack(text) {
  const stream = new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = stream.getReader();
  const parts = [];
  for (let size = 0; size <= MOST_UNPACKED; ) {
    const { done, value } = await reader.read();
    if (done) break;
    parts.push(value);
    size += value.length;
  }
  return new Blob(parts);
}

/** In the letters that an address may have. @param {BlobPart} content */
export async function pack(content) {
  const packed = await new Response(new Blob([content]).stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const address = new FileReaderSync().readAsDataURL(packed);
  return address.slice(address.indexOf(",") + 1).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
