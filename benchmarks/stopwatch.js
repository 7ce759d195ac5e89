// Times a lab, or the recipe, from inside the page. A frame counts once it is ready to be seen:
// for a lab when it is on the canvas, and for the recipe when its image has loaded.
window.stopwatch = (root) => {
  const paints = [];
  let waiter, sharp, finished;
  const seen = (event) => {
    sharp = event.detail?.sharp;
    finished = event.detail ? !event.detail.running : undefined;
    if (sharp) return;
    paints.push(performance.now());
    waiter?.();
  };
  root.addEventListener("sk-paint", seen);
  root.addEventListener("load", seen, true);

  const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const nextPaint = () => Promise.race([new Promise((done) => (waiter = done)), sleep(3000)]);
  const mouse = (target, type, clientX, clientY) =>
    target.dispatchEvent(new MouseEvent(type, { bubbles: true, buttons: 1, clientX, clientY }));

  async function settle() {
    do await sleep(30);
    while (performance.now() - (paints.at(-1) ?? 0) < (sharp ? 0 : 400));
  }

  async function calm() {
    await sleep(30);
    for (let tries = 0; tries < 30 && finished === false; tries++) await sleep(30);
    button("Pause")?.click();
    await settle();
  }

  async function toPaint(action) {
    await calm();
    const start = performance.now();
    action();
    await nextPaint();
    return performance.now() - start;
  }

  const shown = (selector) => [...root.querySelectorAll(selector)].filter((each) => each.offsetParent);
  const button = (label) => shown("button").find((each) => each.innerText === label);

  // Sliders and menus go one step on, and on odd turns one step back.
  function work(control, back) {
    if (control.noUiSlider) {
      const top = control.noUiSlider.get(true) >= control.noUiSlider.options.range.max;
      const key = back || top ? "ArrowLeft" : "ArrowRight";
      control.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    } else if (control.tagName === "SELECT") {
      control.selectedIndex = (control.selectedIndex + (back ? control.length - 1 : 1)) % control.length;
      control.dispatchEvent(new Event("change", { bubbles: true }));
    } else control.click();
  }

  return {
    button,
    paints,

    // The median time from control to paint, for each button, slider and menu on show.
    async controls(turns, selector = ".sk-buttons > button, .widget-hbox > .widget-button, .noUi-target, select") {
      const medians = {};
      for (const control of shown(selector).filter((each) => !["Play", "Pause"].includes(each.innerText))) {
        const times = [];
        for (let turn = 0; turn < turns; turn++) times.push(await toPaint(() => work(control, turn % 2)));
        if (control.tagName === "SELECT" && turns % 2) await toPaint(() => work(control, true));
        const label = control.closest(".widget-inline-hbox")?.firstChild ?? control;
        medians[label.innerText] = times.sort((a, b) => a - b)[turns >> 1];
      }
      return medians;
    },

    async framesASecond(seconds, after) {
      await sleep(1000 * after);
      const before = paints.length, start = performance.now();
      await sleep(1000 * seconds);
      const end = finished ? paints.at(-1) : performance.now(); // some labs stop by themselves
      return (1000 * (paints.length - before)) / (end - start);
    },

    // How long frames keep coming after a click on Pause.
    async pause() {
      const start = performance.now();
      button("Pause").click();
      await sleep(400);
      await settle();
      return Math.max(paints.at(-1) - start, 0);
    },

    // Sweep the first slider to and fro, to a new value on every refresh of the display.
    async drag(seconds) {
      const [slider] = shown(".noUi-target");
      if (!slider) return null;
      await calm();
      const { range, step } = slider.noUiSlider.options, track = slider.getBoundingClientRect();
      const handle = slider.querySelector(".noUi-handle"), box = handle.getBoundingClientRect();
      let place = (slider.noUiSlider.get(true) - range.min) / (range.max - range.min);
      let stride = Math.max(step / (range.max - range.min), 0.02);
      for (const type of ["pointerdown", "mousedown"]) mouse(handle, type, box.x + box.width / 2, box.y);
      const before = paints.length, start = performance.now();
      while (performance.now() - start < 1000 * seconds) {
        await new Promise(requestAnimationFrame);
        if (Math.abs(place + stride - 0.5) > 0.501) stride = -stride;
        place += stride;
        mouse(document.documentElement, "mousemove", track.x + place * track.width, box.y);
      }
      const end = performance.now(), frames = paints.length - before;
      mouse(document.documentElement, "mouseup", track.x + place * track.width, box.y);
      await sleep(300);
      await settle();
      return [(1000 * frames) / (end - start), Math.max(paints.at(-1) - end, 0)];
    },
  };
};

window.askKernel = async (expression) => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const reply = await kernel.requestExecute({ code: "", silent: true, user_expressions: { expression } }).done;
  return reply.content.user_expressions.expression.data["text/plain"];
};

window.runCell = async (code) => {
  const [cell] = jupyterapp.shell.currentWidget.content.widgets;
  cell.model.sharedModel.setSource(code);
  await jupyterapp.commands.execute("notebook:run-all-cells");
  while (!cell.node.querySelector("canvas[data-sharp], .recipe img")) await new Promise(requestAnimationFrame);
  window.root = cell.node.querySelector(".sk-lab, .recipe");
  window.watch = stopwatch(root);
};
