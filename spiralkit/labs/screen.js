// Shows the frames that the kernel draws, and keeps the clock.
//
// To the kernel: {ask: "view", width, height, zoom, ratio, dark}, {ask: "next", events, steps, coarse}
// and {ask: "sharp"}. Each gets one reply, which repeats its `asker` and `id`. A reply may bring several
// `frames`, each with its own readouts, so the numbers on show always belong to the picture on show.

const REST = 180; // milliseconds without a frame, after which a sharp one is worth having
const LOST = 2000; // milliseconds after which a reply is taken to have gone astray
const MOST_QUEUED = 12; // frames that are waiting for their turn on the display

function element(tag, className, parent, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function write(node, text) {
  if (node.textContent.length !== text.length) node.style.setProperty("--letters", text.length);
  if (node.textContent !== text) node.textContent = text;
}

// ipywidgets gives a slider's handle no name, and for a value only its position along the track.
function nameSliders(lab) {
  for (const dial of lab?.querySelectorAll(".widget-slider") ?? []) {
    const handle = dial.querySelector("[role=slider]");
    handle?.setAttribute("aria-label", dial.querySelector("label").textContent);
    handle?.setAttribute("aria-valuetext", dial.querySelector(".widget-readout").textContent);
  }
}

function createView(model, el) {
  el.classList.add("sk-screen");
  const readouts = element("div", "sk-readouts", el);
  const stage = element("div", "sk-stage", el);
  const canvas = element("canvas", model.get("wants_pointer") ? "sk-pointer" : "", stage);
  const notes = element("div", "sk-notes", el);
  // anywidget drops every message to a widget if the page stalls for two seconds while making it.
  element("div", "sk-waiting", stage, "Waiting for the picture. If no cell is still running, run this one again.");
  element("div", "sk-asleep", stage, "This lab's kernel has stopped or restarted. Run the cells above, then this one, to start it again.");
  const context = canvas.getContext("2d", { alpha: false });
  const isNarrow = () => stage.clientWidth > 0 && stage.clientWidth < model.get("narrow_below");
  const usualHeight = () => model.get(isNarrow() ? "narrow_height" : "height");
  stage.style.height = `${usualHeight()}px`;
  canvas.hidden = true;
  canvas.setAttribute("role", "img");
  notes.setAttribute("role", "status");
  notes.style.setProperty("--lines", model.get("note_lines"));

  let labels, values, noted;
  function label(wanted) {
    labels = wanted.join();
    readouts.replaceChildren();
    readouts.style.setProperty("--count", wanted.length);
    values = wanted.map((text) => {
      const pair = element("div", "", readouts);
      element("div", "sk-name", pair, text).title = text;
      return element("div", "sk-value", pair, "…");
    });
  }
  label(model.get("labels"));

  function paint(frame, image) {
    if (canvas.width !== image.width || canvas.height !== image.height) {
      Object.assign(canvas, { width: image.width, height: image.height });
    }
    context.putImageData(image, 0, 0);
    canvas.hidden = false;
    Object.assign(canvas.style, { width: `${frame.width}px`, height: `${frame.height}px` });
    canvas.dataset.sharp = frame.sharp;
    canvas.setAttribute("aria-label", [model.get("description"), ...frame.readouts.map((pair) => pair.join(": "))].join(". "));
    const wanted = frame.readouts.map(([name]) => name);
    if (wanted.join() !== labels) label(wanted);
    frame.readouts.forEach(([, text], index) => write(values[index], text));
    if (frame.sharp) nameSliders(el.closest(".sk-lab"));
    el.dispatchEvent(new CustomEvent("sk-paint", { bubbles: true, detail: frame }));
  }

  function note(lines) {
    if (noted === JSON.stringify(lines)) return;
    noted = JSON.stringify(lines);
    notes.replaceChildren();
    for (const [kind, text] of lines) {
      const line = element("div", `sk-${kind}`, notes);
      text.split("`").forEach((piece, index) => element(index % 2 ? "code" : "span", "", line, piece));
    }
    // Room that a long message has taken is kept, or the dials would hop up and down.
    notes.style.minHeight = `max(var(--room), ${notes.offsetHeight}px)`;
  }

  return { el, stage, canvas, notes, usualHeight, paint, note, visible: false, large: false, zoom: 1 };
}

export default () => {
  const asker = Math.random();
  const views = new Set(); // one lab can be shown in several places, and still has one clock
  const pictures = new Map(), requests = new Requests(), queue = [];
  let model, told, restTimer, resizeTimer, lostTimer, events = [], unpacking = Promise.resolve();
  let running = false, ticking = false, lastHeard = 0, latest = 0;
  let batch = 1, steps = 0; // how many frames the kernel likes to make at once, and how many are owed

  function ask(what, details) {
    expectReply();
    try {
      model.send({ ask: what, asker, id: requests.add(what), ...details });
    } catch {
      running = false; // The lab has been closed, or its kernel has gone.
    }
  }

  // After a silence, ask once for nothing. The reply shows whether a frame has been missed.
  function expectReply() {
    lostTimer ??= setTimeout(() => {
      ask("next");
      lostTimer = undefined;
    }, LOST);
  }

  // The answer to a view is a whole picture.
  function startAfresh() {
    if (requests.pending.some((each) => each.ask === "view")) return;
    told = undefined;
    describe();
  }

  function askForNext() {
    const due = events.length || (steps >= batch && !requests.isResting());
    if (!due || !requests.hasRoom()) return;
    ask("next", { events, steps, coarse: requests.strained });
    [events, steps] = [[], 0];
  }

  const watched = () =>
    !document.hidden &&
    [...views].some((view) => view.visible && !view.el.classList.contains("jupyter-widgets-disconnected"));

  function tick() {
    if (queue[0]?.due <= performance.now()) show(queue.splice(0, 1));
    const playing = running && watched();
    steps = playing ? Math.min(steps + 1, batch) : 0;
    askForNext();
    ticking = playing || queue.length > 0;
    if (ticking) requestAnimationFrame(tick);
  }

  function wake() {
    if (ticking) return;
    ticking = true;
    requestAnimationFrame(tick);
  }

  function describe() {
    // One picture serves every view, so it suits the one that is large, or else the narrowest.
    const shown = [...views].filter((view) => view.stage.clientWidth);
    shown.sort((one, other) => other.large - one.large || one.stage.clientWidth - other.stage.clientWidth);
    if (!shown.length) return;
    const [{ stage, zoom }] = shown;
    const dark = getComputedStyle(stage).colorScheme === "dark"; // style.css knows each editor's themes
    const view = { width: stage.clientWidth, height: stage.clientHeight, zoom, ratio: devicePixelRatio, dark };
    if (told === JSON.stringify(view)) return;
    told = JSON.stringify(view);
    ask("view", view);
  }

  function describeSoon() {
    clearTimeout(resizeTimer);
    resizeTimer = setTimeout(describe, told ? 100 : 0);
  }

  // Of a slider's or a hovering pointer's moves, only the latest matters.
  function pass(event) {
    const last = events.at(-1);
    if (["move", "slide"].includes(event.kind) && last?.kind === event.kind && last.slider === event.slider) events.pop();
    events.push(event);
    askForNext();
  }

  function point(kind, event, canvas) {
    const box = canvas.getBoundingClientRect(), zoom = box.width / canvas.offsetWidth;
    const [x, y] = [(event.clientX - box.left) / zoom, (event.clientY - box.top) / zoom];
    pass({ kind, x, y, shift: event.shiftKey });
  }

  // ipywidgets waits out a round trip between two values of a slider, so drags go with our requests.
  function followSlider({ target }) {
    const dial = target.closest("[class*=sk-slider-]"), track = dial?.querySelector(".noUi-target")?.noUiSlider;
    if (!track) return;
    const [, slider] = dial.className.match(/sk-slider-(\S+)/);
    track.off("slide.sk");
    track.on("slide.sk", (_, __, [position]) => pass({ kind: "slide", slider, position }));
  }

  // A plain click that crossed with the end of the run would be taken for Play, and start another.
  function passPause(click) {
    if (click.target.closest(".sk-buttons > button")?.textContent !== "Pause") return;
    click.stopPropagation();
    ask("next", { events: [...events.splice(0), { kind: "pause" }] });
  }

  // Every patch is applied, and the last is painted.
  function show(frames) {
    if (!frames.length || !views.size) return;
    const image = frames.map((frame) => applyPatch(pictures, frame)).at(-1);
    if (image) views.forEach((view) => view.paint(frames.at(-1), image));
    else startAfresh();
  }

  function receive(reply, buffers) {
    const now = performance.now(), { frames } = reply;
    const spacing = (0.85 * Math.min(now - lastHeard, 300 + (reply.rest ?? 0))) / frames.length;
    if (reply.asker === asker) requests.answered(reply, buffers?.reduce((sum, each) => sum + each.byteLength, 0));
    const wanted = reply.batch ?? (frames.length ? 1 : batch);
    steps = Math.max(steps + wanted - batch, 0); // or a larger batch would begin with a pause
    [running, batch, lastHeard] = [reply.running, wanted, now];
    lostTimer = clearTimeout(lostTimer);
    if (requests.pending.length) expectReply();
    askForNext();
    if (running) wake();
    if (reply.notes) views.forEach((view) => view.note(reply.notes));
    if (!frames.length && reply.latest !== latest) startAfresh();
    latest = reply.latest;
    if (!frames.length) return;

    clearTimeout(restTimer);
    if (!frames[0].sharp) restTimer = setTimeout(() => running || ask("sharp"), REST);
    const patches = Promise.all(buffers.map(inflate));
    unpacking = unpacking.then(async () => {
      for (const [index, bytes] of (await patches).entries()) {
        queue.push({ ...frames[index], bytes, running: reply.running, due: now + index * spacing });
      }
      // Frames of Play are spread out evenly. The answer to a control is shown at once.
      show(queue.splice(0, reply.batch && watched() ? queue.length - MOST_QUEUED : queue.length));
      if (queue.length) wake();
    }).catch(startAfresh);
  }

  return {
    initialize(context) {
      model = context.model;
      model.on("msg:custom", receive);
    },

    render({ el }) {
      const view = createView(model, el);
      views.add(view);
      told = undefined;

      const ending = new AbortController();
      const size = new ResizeObserver(describeSoon);
      const sight = new IntersectionObserver((entries) => {
        view.visible = entries.at(-1).isIntersecting;
        describe(); // the theme may have changed while this cell was out of the page
        wake();
      });
      const theme = new MutationObserver(describeSoon);
      size.observe(view.stage);
      for (const node of [document.documentElement, document.body]) {
        theme.observe(node, { attributeFilter: ["data-jp-theme-light", "class", "theme"] });
      }

      // A view is made first, and put in its lab and on the page afterwards.
      (function whenOnPage() {
        if (ending.signal.aborted) return;
        const lab = el.isConnected && el.closest(".sk-lab");
        if (!lab) return setTimeout(whenOnPage, 50);
        makeEnlargeable(view, lab, describeSoon, ending.signal);
        sight.observe(lab); // It plays while any part shows, even if that is only its buttons.
        const options = { signal: ending.signal, capture: true };
        lab.addEventListener("pointerdown", followSlider, options);
        lab.addEventListener("click", passPause, options);
        // A control's answer can be lost too, and no later patch may come to show it.
        for (const type of ["click", "change", "keyup"]) lab.addEventListener(type, expectReply, options);
      })();
      document.addEventListener("visibilitychange", wake, { signal: ending.signal });
      window.addEventListener("resize", describe, { signal: ending.signal });

      if (model.get("wants_pointer")) {
        const { canvas } = view;
        canvas.onpointerdown = (event) => {
          canvas.setPointerCapture(event.pointerId);
          point("down", event, canvas);
        };
        canvas.onpointermove = (event) => point(event.buttons ? "drag" : "move", event, canvas);
        canvas.onpointerup = canvas.onpointercancel = (event) => point("up", event, canvas);
        canvas.onpointerleave = (event) => point("leave", event, canvas);
        // Otherwise JupyterLab takes a shift-click to be selecting cells.
        canvas.onmousedown = (event) => event.preventDefault();
      }

      return () => {
        views.delete(view);
        for (const observer of [size, sight, theme]) observer.disconnect();
        ending.abort();
        view.canvas.width = 0; // JupyterLab never lets go of a closed widget, so free its pixels.
        if (!views.size) pictures.clear();
      };
    },
  };
};
