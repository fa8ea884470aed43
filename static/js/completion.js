// Offers ways to go on as someone types a request. Tab takes one; Enter still sends what was typed.

const PAUSE_MS = 120;
const LONGEST = 300;

export function watchCompletions(input, list) {
  let found = [];
  let active = -1;
  let pause;
  let asking;

  function show(texts, chosen = -1) {
    [found, active] = [texts, chosen];
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `completion-${active}`);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function option(text, index) {
    const item = Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option", ariaSelected: index === active });
    const typed = text.toLowerCase().startsWith(input.value.toLowerCase()) ? input.value.length : 0;
    item.append(text.slice(0, typed), Object.assign(document.createElement("b"), { textContent: text.slice(typed) }));
    item.onclick = () => take(index);
    return item;
  }

  function close() {
    clearTimeout(pause);
    asking?.abort();
    show([]);
  }

  function take(index) {
    input.value = found[index];
    close();
    input.dispatchEvent(new Event("change"));
  }

  async function ask() {
    const text = input.value;
    if (!text.trim() || text.length > LONGEST || text.includes("\n") || input.selectionStart < text.length) return close();
    asking = new AbortController();
    const query = new URLSearchParams({ text, editor: list.dataset.editor });
    // Without completions the composer still works, so a failure only closes the list.
    const reply = await fetch(`${list.dataset.source}?${query}`, { signal: asking.signal }).then((response) => response.json()).catch(() => null);
    if (input.value === text && !input.readOnly) show(reply?.completions ?? []);
  }

  input.addEventListener("input", () => {
    clearTimeout(pause);
    asking?.abort();
    show(found.filter((text) => input.value && text.toLowerCase().startsWith(input.value.toLowerCase())));
    pause = setTimeout(ask, PAUSE_MS);
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "Enter" && active < 0) return close();
    if (!found.length) return;
    if (step) show(found, active < 0 && step < 0 ? found.length - 1 : (active + step + found.length) % found.length);
    else if (event.key === "Tab" || event.key === "Enter") take(Math.max(active, 0));
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
