// Shows a lab large: on the whole screen, or in the whole window with its experiments beside it.
// screen.py joins this file to screen.js. Nothing here reaches the kernel but the picture's size.

const ROOMY = { width: 860, height: 600 }; // A lab is magnified for as long as it has this much room.
const SHORTEST = 0.72; // the least that a picture's height may shrink to, as a share of its usual one
const USUAL_WIDTH = 760; // A picture grows taller only as it grows wider than this, to keep its shape.

// An experiment is a paragraph that starts with a bold number, or with "Now go for the goal".
const isExperiment = (block) =>
  block.matches("p:has(> strong:first-child)") && /^(\d+\.\s|Now go for the goal)/.test(block.textContent);

// The paragraphs, headings and folds between a lab's cell and the next code cell in one direction.
function blocksBeside(cell, direction) {
  const cells = [];
  while ((cell = cell?.[direction])?.matches(".jp-MarkdownCell")) cells.push(cell);
  if (direction === "previousElementSibling") cells.reverse();
  return cells.flatMap((each) => [...each.querySelectorAll(".jp-MarkdownOutput > *")]);
}

// The lesson's text about a lab: its own section, and any later ones with more experiments for it.
function textAbout(lab) {
  const cell = lab.closest(".jp-Cell");
  const before = blocksBeside(cell, "previousElementSibling"), after = blocksBeside(cell, "nextElementSibling");
  const startsSection = (block) => block.matches("h1, h2");
  // One with no answer folded under it comes before its lab, so it belongs to the next one.
  const last = after.findLastIndex((block, at) => isExperiment(block) && after[at + 1]?.matches("details"));
  const end = after.findIndex((block, at) => at > last && startsSection(block));
  return [...before.slice(Math.max(before.findLastIndex(startsSection), 0)), ...(end < 0 ? after : after.slice(0, end))];
}

function button(className, parent, text, onclick) {
  return Object.assign(element("button", className, parent, text), { type: "button", onclick });
}

// Gives a view its buttons. `resized` is called when the picture needs another size.
function makeEnlargeable(view, lab, resized, signal) {
  const frame = lab.parentElement;
  const tools = element("div", "sk-tools", lab);
  const textButton = button("sk-tool", tools, "Experiments", () => showText(aside.hidden));
  const fullButton = button("sk-tool", tools, "Full screen", toggleFullScreen);
  const aside = Object.assign(element("aside", "sk-aside", frame), { hidden: true, ariaLabel: "Experiments" });
  const closeButton = button("sk-tool sk-close", aside, "Close", () => showText(false));
  const text = Object.assign(element("div", "sk-text jp-RenderedHTMLCommon", aside), { tabIndex: 0 });
  const shortcuts = []; // the button that follows each experiment in the notebook
  const isFull = () => document.fullscreenElement === frame;
  let opener;

  function offer() {
    const experiments = frame.showPopover ? textAbout(lab).filter(isExperiment) : [];
    textButton.hidden = !experiments.length;
    fullButton.hidden = !document.fullscreenEnabled;
    for (const block of experiments.filter((each) => !each.querySelector(".sk-shortcut"))) {
      const shortcut = button("sk-tool sk-shortcut", block, "Show beside the lab", () => showText(true, block));
      // JupyterLab would select the cell, and might scroll the button from under the pointer.
      shortcut.onmousedown = (event) => event.preventDefault();
      shortcuts.push(shortcut);
    }
  }

  function showText(wanted, first = textAbout(lab).find(isExperiment)) {
    if (wanted) opener = document.activeElement;
    aside.hidden = !wanted;
    arrange();
    if (!wanted) return opener?.focus({ preventScroll: true });
    const blocks = textAbout(lab);
    text.replaceChildren(...blocks.map((block) => block.cloneNode(true)));
    text.querySelectorAll(".sk-shortcut, .jp-InternalAnchorLink").forEach((each) => each.remove());
    text.querySelectorAll("[id]").forEach((each) => each.removeAttribute("id"));
    text.children[blocks.indexOf(first)]?.scrollIntoView();
    text.focus({ preventScroll: true });
  }

  function toggleFullScreen() {
    if (isFull()) return document.exitFullscreen();
    reserveRoom(true);
    frame.removeAttribute("popover"); // An open popover may not fill the screen.
    frame.requestFullscreen().catch(arrange);
  }

  // The lab leaves the page's flow while it is large, and the notebook must not move beneath it.
  function reserveRoom(wanted) {
    const { style, offsetHeight } = frame.parentElement;
    style.minHeight = wanted ? style.minHeight || `${offsetHeight}px` : "";
  }

  function arrange() {
    const inWindow = !aside.hidden && !isFull();
    view.large = inWindow || isFull();
    if (view.large) reserveRoom(true);
    frame.classList.toggle("sk-large", view.large);
    frame.popover = inWindow ? "manual" : null; // A popover escapes the notebook's pane.
    if (inWindow) frame.togglePopover(true);
    textButton.ariaPressed = !aside.hidden;
    fullButton.textContent = isFull() ? "Exit full screen" : "Full screen";
    closeButton.textContent = isFull() ? "Hide" : "Back to the notebook";
    view.notes.style.minHeight = "";
    fit();
    if (!view.large) reserveRoom(false);
  }

  function fit() {
    let height = view.usualHeight();
    view.zoom = 1;
    if (view.large) {
      const room = { width: frame.clientWidth - aside.offsetWidth, height: frame.clientHeight };
      view.zoom = Math.max(Math.min(room.width / ROOMY.width, room.height / ROOMY.height), 0.85);
      lab.style.setProperty("--zoom", view.zoom);
      lab.style.setProperty("--width", `${Math.floor(room.width / view.zoom)}px`);
      const spare = room.height / view.zoom - (lab.scrollHeight - view.stage.offsetHeight);
      const tallest = height * Math.max(view.stage.clientWidth / USUAL_WIDTH, 1);
      height = Math.floor(Math.min(Math.max(spare - 1, SHORTEST * height), tallest));
    }
    view.stage.style.height = `${height}px`;
    resized();
  }

  // In the notebook underneath, two presses of D would delete a cell.
  function keepKeysFromNotebook(event) {
    if (!view.large) return;
    if (event.key === "Escape" || !frame.contains(event.target)) event.stopPropagation();
    if (event.key === "Escape" && !aside.hidden) showText(false);
    else if (!frame.contains(event.target)) (aside.hidden ? fullButton : text).focus({ preventScroll: true });
  }

  // The text may be drawn later than the lab is, and is drawn again when it has been edited.
  const bringsText = ({ target, addedNodes }) => target.closest(".jp-MarkdownCell") || addedNodes[0]?.matches?.(".jp-Cell");
  const page = new MutationObserver((changes) => changes.some(bringsText) && offer());
  page.observe(lab.closest(".jp-Notebook") ?? frame, { childList: true, subtree: true });
  const size = new ResizeObserver(() => requestAnimationFrame(fit));
  size.observe(lab);
  size.observe(frame);
  frame.addEventListener("fullscreenchange", arrange, { signal });
  window.addEventListener("keydown", keepKeysFromNotebook, { signal, capture: true });
  // JupyterLab answers these with its shortcuts, or by moving the focus to a cell that is out of sight.
  for (const type of ["keydown", "mousedown", "focusin", "dblclick"]) {
    frame.addEventListener(type, (event) => view.large && event.stopPropagation(), { signal });
  }
  // A link leads elsewhere in the notebook or the course, which the lab is covering.
  text.onclick = (event) => event.target.closest("a") && showText(false);
  signal.addEventListener("abort", () => {
    for (const observer of [size, page]) observer.disconnect();
    shortcuts.forEach((each) => each.remove());
    frame.parentElement?.style.removeProperty("min-height");
  });
  offer();
}
