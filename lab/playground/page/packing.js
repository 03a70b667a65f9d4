// Compressed text in base 64, as the page holds its own parts and as a link holds a scenario.

/** @type {function(string): Uint8Array} takes either alphabet */
const fromBase64 = text =>
  Uint8Array.from(atob(text.replace(/-/g, "+").replace(/_/g, "/")), letter => letter.charCodeAt(0));

/** @type {function(string, number): Promise<Blob>} fails as soon as there are more than `most` bytes */
export async function unpack(text, most = Infinity) {
  const stream = new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = stream.getReader(), pieces = [];
  for (let size = 0, piece; !(piece = await reader.read()).done; pieces.push(piece.value))
    if ((size += piece.value.length) > most) throw new RangeError("too long");
  return new Blob(pieces);
}

/** @type {function(string): Promise<string>} in the alphabet that a link can hold */
export async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(""))
    .replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

/** @type {function(string): Promise<Blob>} */
export const embeddedPart = id => unpack(document.getElementById(id).textContent);
