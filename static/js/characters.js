// The Characters page: sending, following the conversation, and marking a message's row.

const form = document.getElementById("say");
const scroller = document.getElementById("dialogue-scroll");
const text = form.elements.text;

function showLatest() {
  scroller.scrollTop = scroller.scrollHeight;
}

text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (!text.readOnly) form.requestSubmit();
});

form.addEventListener("htmx:beforeRequest", () => (text.readOnly = true));

// The text stays until it has been answered, so a refusal or a lost connection loses nothing.
form.addEventListener("htmx:afterRequest", ({ detail }) => {
  text.readOnly = false;
  if (detail.successful && !detail.xhr.getResponseHeader("Callboard-Refused")) text.value = "";
});

document.getElementById("turns").addEventListener("click", (event) => {
  const details = event.target.closest("[data-row]");
  if (!details) return;
  document.querySelector("#ladder [aria-current]")?.removeAttribute("aria-current");
  document.getElementById(`row-${details.dataset.row}`)?.setAttribute("aria-current", "true");
});

scroller.addEventListener("htmx:afterSwap", showLatest);
showLatest();
