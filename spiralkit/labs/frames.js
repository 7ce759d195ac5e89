// Applies the patches that patches.py makes, and decides how many requests may be on their way.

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

const QUEUE = 70; // the most milliseconds that a request should spend waiting behind others

// Enough requests to hide the round trip, and too few to build a queue that Pause would wait in.
class Requests {
  pending = [];
  count = 0;
  allowed = 2;
  quickest = Infinity; // the round trip, when nothing is in the way

  hasRoom = () => this.pending.length < this.allowed;

  add(ask) {
    this.pending.push({ id: ++this.count, ask, sent: performance.now(), ahead: this.pending.length });
    return this.count;
  }

  // Replies come in order, so any earlier request that is still pending has been lost.
  answered(id) {
    const request = this.pending.find((each) => each.id === id);
    this.pending = this.pending.filter((each) => each.id > id);
    if (!request) return;
    const trip = Math.max(performance.now() - request.sent, 1);
    // Only a request that travelled alone can show that the link has become slower.
    this.quickest = Math.min(trip, request.ahead ? this.quickest : (this.quickest + trip) / 2);
    const wanted = this.quickest + Math.min(this.quickest + 20, QUEUE);
    this.allowed = Math.ceil(((request.ahead + 1) * wanted) / trip);
  }
}

