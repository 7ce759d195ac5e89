// Applies the patches that patches.py makes.

const inflate = async (bytes) =>
  new Uint8Array(await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());

// Each list is a row of its numbers' lowest bytes, and then a row for each higher byte.
function readLists(bytes, shapes) {
  let at = 0;
  return shapes.map(([rows, count]) => {
    const numbers = new Uint32Array(count);
    for (let row = 0; row < rows; row++) {
      for (let index = 0; index < count; index++) numbers[index] |= bytes[at++] << (8 * row);
    }
    return numbers;
  });
}

// `pictures` has the latest picture of each size. Returns nothing if the patch does not follow it.
function applyPatch(pictures, { number, base, afresh, paper, lists, size, bytes }) {
  if (afresh) pictures.clear();
  const held = pictures.get(`${size}`);
  if (base !== null && held?.number !== base) return;
  const image = base === null ? new ImageData(...size) : held.image;
  const pixels = new Uint32Array(image.data.buffer);
  if (base === null) pixels.fill(paper);
  const [skips, lengths, palette, colours] = readLists(bytes, lists);
  for (let run = 0, place = 0; run < skips.length; run++) {
    place += skips[run];
    for (const end = place + lengths[run]; place < end; ) pixels[place++] = palette[colours[run]];
  }
  pictures.set(`${size}`, { number, image });
  return image;
}

