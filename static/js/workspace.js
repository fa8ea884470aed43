// The Workspace: the composer, and redraws that leave the reader where they were.

import { watchCompletions } from "./completion.js";

const SEARCH_PAUSE_MS = 200;
const TICK_MS = 500;
const NEAR_THE_END_PX = 80;

const byId = (id) => document.getElementById(id);
const place = byId("place");
const composer = byId("composer");
const prompt = byId("prompt");
const sending = byId("sending");
const modelSteps = byId("model-steps");
const scroller = byId("thread-scroll");

const refresh = () => place.dispatchEvent(new Event("refresh"));
const placeNow = () => new URLSearchParams(new FormData(place)).toString();

function scrollToEnd() {
  const welcoming = sending.hidden && scroller.querySelector(".welcome");
  scroller.scrollTop = welcoming ? 0 : scroller.scrollHeight;
}

// Sending

let clock;
/** What a button is sending in place of the typed words, which then stay as they are. */
let pressed = null;

const draftKey = () => `draft ${place.elements.editor.value} ${place.elements.chat.value}`;
const keepDraft = () => (prompt.value ? sessionStorage.setItem(draftKey(), prompt.value) : sessionStorage.removeItem(draftKey()));

function say({ says, fix, actor, waits }) {
  if (!sending.hidden) return;
  pressed = { prompt: says, ...(fix && { fix }), ...(actor && { actor }), ...(waits !== undefined && { mode: "chat" }) };
  composer.requestSubmit();
  // The button is about to go. On a phone the prompt would bring up the keyboard.
  (matchMedia("(pointer: coarse)").matches ? scroller : prompt).focus();
}

function setBusy(busy) {
  const started = Date.now();
  sending.hidden = !busy;
  sending.querySelector(".said").textContent = busy ? (pressed?.prompt ?? prompt.value) : "";
  prompt.readOnly = byId("send").disabled = busy;
  byId("elapsed").textContent = "";
  modelSteps.replaceChildren();
  clearInterval(clock);
  if (!busy) return;
  clock = setInterval(() => {
    byId("elapsed").textContent = `${Math.round((Date.now() - started) / 1000)} s`;
    htmx.trigger(modelSteps, "look");
  }, TICK_MS);
  byId("spoken").textContent = "Planning. Escape cancels.";
  scrollToEnd();
}

modelSteps.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const count = detail.serverResponse.split("<li").length - 1;
  const isLate = sending.hidden || detail.requestConfig.parameters.ticket !== byId("ticket").value;
  detail.shouldSwap &&= !isLate && count > modelSteps.children.length;
});
modelSteps.addEventListener("htmx:afterSwap", () => {
  byId("spoken").textContent = modelSteps.lastElementChild?.textContent ?? "";
  scrollToEnd();
});

prompt.value ||= sessionStorage.getItem(draftKey()) ?? "";
for (const event of ["input", "change"]) prompt.addEventListener(event, keepDraft);
watchCompletions(prompt, byId("completions"));
prompt.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !sending.hidden) byId("cancel").click();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (prompt.value.trim()) composer.requestSubmit();
});

composer.addEventListener("htmx:configRequest", (event) => {
  const { detail } = event;
  if (!pressed && !prompt.value.trim()) return event.preventDefault();
  Object.assign(detail.parameters, pressed);
  // Not randomUUID, which a studio's plain-HTTP address would lack.
  byId("ticket").value = detail.parameters.ticket = crypto.getRandomValues(new Uint32Array(3)).join("");
});
composer.addEventListener("htmx:beforeSend", () => setBusy(true));
composer.addEventListener("htmx:afterRequest", ({ detail }) => {
  const typed = !pressed;
  pressed = null;
  setBusy(false);
  const chat = detail.xhr.getResponseHeader("Callboard-Chat");
  if (!chat) return; // refused or unreachable: the words stay, to be sent again
  if (typed && !detail.xhr.getResponseHeader("Callboard-Cancelled")) prompt.value = "";
  sessionStorage.removeItem(draftKey());
  byId("lost")?.remove();
  place.elements.session.value = place.elements.before.value = "";
  place.elements.chat.value = chat;
  keepDraft();
  scrollToEnd();
  refresh(); // the editor may have finished before this tab knew its chat
});

// Redrawing

const drawn = new Map();
let askedFor;
/** Of the last refresh, as long as the page shows exactly that. */
let digest = "";

place.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["Callboard-Digest"] = digest));
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig?.verb === "post") digest = "";
});
place.addEventListener("htmx:beforeSend", () => (askedFor = placeNow()));
place.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (askedFor !== placeNow()) detail.shouldSwap = false; // a newer request is queued
  if (detail.shouldSwap) digest = (!document.querySelector("dialog[open]") && detail.xhr.getResponseHeader("Callboard-Digest")) || "";
});

function remember(region) {
  const key = (details) => details.id || details.firstElementChild.textContent;
  const open = new Set([...region.querySelectorAll("details[open]")].map(key));
  const scrolled = [...region.querySelectorAll("[data-scrolls]")].map((box) => [box.id, box.scrollTop]);
  const typed = [...region.querySelectorAll(".session-controls input[id]")].map((input) => [input.id, input.value]);
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_THE_END_PX;
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  return () => {
    for (const details of region.querySelectorAll("details")) details.open ||= open.has(key(details));
    for (const [id, top] of scrolled) byId(id)?.scrollTo({ top });
    for (const [id, value] of typed) if (byId(id)) byId(id).value = value;
    if (focused) ((focused.id && byId(focused.id)) || scroller).focus({ preventScroll: true });
    if (region.id !== "thread") return;
    if (atEnd) scrollToEnd();
    byId("spoken").textContent = [...region.querySelectorAll("[data-spoken]")].at(-1)?.textContent ?? "";
  };
}

document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const region = detail.target;
  const markup = detail.fragment.innerHTML;
  const inDialog = region.querySelector("dialog[open]:not(:has(.htmx-request))");
  if (inDialog || drawn.get(region) === markup) {
    detail.shouldSwap = false;
    return;
  }
  drawn.set(region, markup);
  queueMicrotask(remember(region));
});

// The chat list, dialogs and examples

let pause;

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-filter]")) return;
  place.elements.page.value = 1;
  clearTimeout(pause);
  pause = setTimeout(refresh, SEARCH_PAUSE_MS);
});
place.addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (detail.successful && !detail.xhr.getResponseHeader("Callboard-Refused")) target.closest("dialog")?.close();
});

function showChats(open) {
  byId("chats").classList.toggle("open", open);
  byId("show-chats").ariaExpanded = open;
  if (open) byId("chats").querySelector("a").focus();
}

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !byId("chats").matches(".open")) return;
  showChats(false);
  byId("show-chats").focus();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!target.closest("#chats")) showChats(button?.id === "show-chats" && !byId("chats").matches(".open"));
  if (!button) return;
  // A decision may start an undo, whose plan should then take the place of the one picked.
  if (button.closest(".session-controls")) place.elements.session.value = "";
  const { says, opens } = button.dataset;
  if (opens) {
    byId(opens).showModal();
    byId(opens).querySelector("input")?.select();
  } else if ("closes" in button.dataset) {
    button.form.reset();
    button.closest("dialog").close();
  } else if ("place" in button.dataset) {
    place.elements[button.name].value = button.value;
    refresh();
  } else if (says) {
    say(button.dataset);
  }
});

scrollToEnd();
