// Shows each slider's value beside it.

document.addEventListener("input", ({ target }) => {
  const output = target.closest(".slider")?.querySelector("output");
  if (output) output.value = target.value;
});
