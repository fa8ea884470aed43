// The combobox that finds and selects actors without a pointer.

import { describe } from "./marks.js";

const MOST_LISTED = 50;
const byLabel = new Intl.Collator(undefined, { numeric: true }).compare;
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function watchFinder(input, list, { marks, isSelected, toggle }) {
  let found = [];
  let active = 0;

  function search() {
    const words = input.value.toLowerCase().split(/\s+/);
    const matches = (mark) => words.every((word) => `${mark.label} ${mark.name} ${mark.kind}`.toLowerCase().includes(word));
    found = marks().filter(matches).sort((a, b) => byLabel(a.label, b.label));
    active = 0;
    show();
  }

  function option(mark, index) {
    const item = make("li", { id: `map-match-${index}`, className: index === active ? "active" : "" });
    item.setAttribute("role", "option");
    item.setAttribute("aria-selected", isSelected(mark));
    item.append(make("span", { textContent: mark.label }), " ", make("small", { textContent: describe(mark) }));
    item.onclick = () => choose(index);
    return item;
  }

  function show() {
    list.replaceChildren(...found.slice(0, MOST_LISTED).map(option));
    const more = found.length - MOST_LISTED;
    if (more > 0 || !found.length) {
      const textContent = more > 0 ? `${more.toLocaleString("en")} more. Keep typing.` : "No actor matches.";
      list.append(make("li", { textContent, role: "option", ariaDisabled: "true" }));
    }
    expand(true);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function expand(open) {
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    input.setAttribute("aria-activedescendant", open && found.length ? `map-match-${active}` : "");
  }

  function choose(index) {
    active = index;
    toggle(found[index]);
    show();
  }

  input.oninput = input.onclick = search;
  input.onblur = () => expand(false);
  list.onmousedown = (event) => event.preventDefault(); // the input keeps the focus
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const listed = Math.min(found.length, MOST_LISTED);
    if (event.key === "Escape") return expand(false);
    if ((!step && event.key !== "Enter") || event.isComposing) return;
    event.preventDefault();
    if (list.hidden || !listed) return search();
    if (!step) return choose(active);
    active = (active + step + listed) % listed;
    show();
  };
}
