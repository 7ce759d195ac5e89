// Suits the requests to the link: enough on their way to hide the round trip, and too few to build
// a queue that Pause would have to wait in. Times are in milliseconds.

const QUEUE = 70; // the longest that a request should wait behind others
const SLOWEST = 40; // the longest that the link should take over one frame
const HEAVY = 8000; // bytes. A frame that is lighter than this is not what holds a link up.
const RECOVERED = 20; // light frames. Any fewer, and a drag would flicker between coarse and fine.

class Requests {
  pending = [];
  count = 0;
  allowed = 2;
  quickest = Infinity; // the round trip when nothing is in the way, without the kernel's own time
  lastAnswered = 0;
  restUntil = 0; // A kernel on a crowded machine asks to be left alone for a while.
  carrying = 0; // the link's time for one frame, lately
  tooHeavy = 0; // the bytes of a frame that the link could not keep up with
  light = 0; // how many frames in a row have been far lighter than that

  // Then frames had better be coarse than late, until they become light or the lab comes to rest.
  get strained() {
    return this.tooHeavy > 0;
  }

  hasRoom = () => this.pending.length < this.allowed;
  isResting = () => performance.now() < this.restUntil;

  add(ask) {
    this.pending.push({ id: ++this.count, ask, sent: performance.now(), ahead: this.pending.length });
    return this.count;
  }

  answered({ id, took, frames, rest = 0 }, bytes) {
    // Replies come in order, so any earlier request that is still pending has been lost.
    const request = this.pending.find((each) => each.id === id);
    this.pending = this.pending.filter((each) => each.id > id);
    if (!request) return;
    const now = performance.now(), trip = Math.max(now - request.sent, 1), travel = Math.max(trip - took, 0);

    // Only a request that travelled alone can show that the link has become slower.
    this.quickest = request.ahead ? Math.min(travel, this.quickest) : travel;
    const wanted = this.quickest + Math.min(this.quickest + 20, QUEUE);
    // On a crowded machine, the trip is spent waiting for the processor, and more requests only add to that.
    this.allowed = rest ? 1 : Math.ceil(((request.ahead + 1) * wanted) / trip);
    this.restUntil = now + rest;

    if (frames[0]?.sharp) this.carrying = this.tooHeavy = 0;
    else if (frames.length) {
      const carrying = now - Math.max(this.lastAnswered, request.sent + this.quickest) - took;
      this.carrying += (Math.min(carrying / frames.length, 3 * SLOWEST) - this.carrying) / 3;
      const each = bytes / frames.length;
      this.light = each < this.tooHeavy / 10 ? this.light + frames.length : 0;
      if (this.light > RECOVERED) this.carrying = this.tooHeavy = 0;
      if (this.carrying > SLOWEST && each > HEAVY) this.tooHeavy ||= each;
    }
    this.lastAnswered = now;
  }
}

