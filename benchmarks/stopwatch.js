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
    [...root.querySelectorAll("button")].find((button) => button.innerText === "Pause")?.click();
    await settle();
  }

  async function toPaint(action) {
    await calm();
    const start = performance.now();
    action();
    await nextPaint();
    return performance.now() - start;
  }

  return {
    click: (button) => toPaint(() => button.click()),

    // A menu's next choice or, on odd turns, the one before.
    choose: (menu, back) =>
      toPaint(() => {
        menu.selectedIndex = (menu.selectedIndex + (back ? menu.length - 1 : 1)) % menu.length;
        menu.dispatchEvent(new Event("change", { bubbles: true }));
      }),

    // One step of a slider: up, unless it is at its top or `down` is set.
    nudge: (slider, down) =>
      toPaint(() => {
        const top = slider.noUiSlider.get(true) >= slider.noUiSlider.options.range.max;
        const key = down || top ? "ArrowLeft" : "ArrowRight";
        slider.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      }),

    async framesASecond(seconds) {
      await sleep(300);
      const before = paints.length, start = performance.now();
      await sleep(1000 * seconds);
      const end = finished ? paints.at(-1) : performance.now(); // some labs stop by themselves
      return (1000 * (paints.length - before)) / (end - start);
    },

    // How long frames keep coming after a click on Pause.
    async pause(button) {
      const start = performance.now();
      button.click();
      await sleep(400);
      await settle();
      return Math.max(paints.at(-1) - start, 0);
    },

    // Sweep a slider to and fro, to a new value on every refresh of the display.
    async drag(slider, seconds) {
      await calm();
      const { range, step } = slider.noUiSlider.options, track = slider.getBoundingClientRect();
      const handle = slider.querySelector(".noUi-handle"), box = handle.getBoundingClientRect();
      let place = (slider.noUiSlider.get(true) - range.min) / (range.max - range.min);
      let stride = Math.max(step / (range.max - range.min), 0.02);
      mouse(handle, "mousedown", box.x + box.width / 2, box.y);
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
