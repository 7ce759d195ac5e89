// Applies the patches that patches.py makes.

const inflate = async (bytes) =>
  new Uint8Array(await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());

// `pictures` has the latest picture of each size. Returns nothing if the patch does not follow it.
function applyPatch(pictures, { number, base, afresh, paper, runs, size, bytes }) {
  if (afresh) pictures.clear();
  const held = pictures.get(`${size}`);
  if (base !== null && held?.number !== base) return;
  const image = base === null ? new ImageData(...size) : held.image;
  const pixels = new Uint32Array(image.data.buffer);
  if (base === null) pixels.fill(paper);
  const whole = (at) => bytes[at] | (bytes[at + runs] << 8) | (bytes[at + 2 * runs] << 16) | (bytes[at + 3 * runs] << 24);
  for (let run = 0, place = 0, at = 8 * runs; run < runs; run++) {
    place += whole(run);
    for (const end = place + whole(4 * runs + run); place < end; place++, at += 3) {
      pixels[place] = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | 0xff000000;
    }
  }
  pictures.set(`${size}`, { number, image });
  return image;
}

