// Keeps a live page from turning a click meant for one button into a click on another.

const SETTLE_MS = 700;
const NUDGE_PX = 8;

const live = document.getElementById("live");
const buttons = () => [...live.querySelectorAll("button[hx-post], form[hx-post] button")];
const place = (button) => button.getBoundingClientRect();
const meaning = (button) =>
  [button.id, button.getAttribute("hx-vals"), ...(button.form ? new FormData(button.form).values() : [])].join();

const timers = new WeakMap();
let places = new Map();
let lastAnswer = null;
let hadFocus = false;

function settle(button) {
  button.setAttribute("aria-disabled", "true");
  clearTimeout(timers.get(button));
  timers.set(button, setTimeout(() => button.removeAttribute("aria-disabled"), SETTLE_MS));
}

live.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== live || !detail.shouldSwap) return;
  detail.shouldSwap = detail.serverResponse !== lastAnswer;
  lastAnswer = detail.serverResponse;
  places = new Map(buttons().map((button) => [meaning(button), { at: place(button), button }]));
  hadFocus = live.contains(document.activeElement);
});

live.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== live) return;
  for (const button of buttons()) {
    const was = places.get(meaning(button));
    const { x, y } = place(button);
    const moved = !was || Math.hypot(x - was.at.x, y - was.at.y) > NUDGE_PX;
    if (moved || was.button.hasAttribute("aria-disabled")) settle(button);
  }
  if (hadFocus && !live.contains(document.activeElement)) live.focus({ preventScroll: true });
});

live.addEventListener(
  "click",
  (event) => {
    if (!event.target.closest("[aria-disabled]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
