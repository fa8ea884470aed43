// The toolbar's reset, import and export.

import { csrfToken, toast } from "../shell.js";

async function call(method, url, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken };
  const response = await fetch(url, { method, headers, body }).catch(() => {
    throw new Error("Callboard cannot be reached. Try again.");
  });
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? `The server answered ${response.status}.`);
  return reply;
}

async function attempt(button, failure, work) {
  button.ariaBusy = "true";
  await work().catch((error) => toast(`${failure} ${error.message}`, "danger"));
  button.ariaBusy = null;
}

export function watchFiles(parts, onReplaced) {
  parts.export.onclick = () =>
    attempt(parts.export, "Nothing was exported.", async () => {
      const { ok, ...level } = await call("GET", parts.export.dataset.url);
      const href = URL.createObjectURL(new Blob([JSON.stringify(level)], { type: "application/json" }));
      Object.assign(document.createElement("a"), { href, download: `${level.mapName ?? "level"}.json` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  if (!parts.reset) return;

  parts.reset.onclick = () => {
    if (!confirm("Reset the sandbox to the sample level? Its edits are lost unless you export it first.")) return;
    attempt(parts.reset, "The sandbox was not reset.", async () => {
      await call("POST", parts.reset.dataset.url, "{}");
      await onReplaced();
      toast("The sandbox is back to the sample level.");
    });
  };

  parts.import.onclick = () => parts.file.click();
  parts.file.onchange = () => {
    const [file] = parts.file.files;
    if (!file) return;
    attempt(parts.import, `${file.name} was not imported.`, async () => {
      // The bytes go as they are: reading them as text here would garble UTF-16.
      await call("PUT", parts.import.dataset.url, file);
      await onReplaced();
      toast(`Imported ${file.name}.`);
    });
    parts.file.value = ""; // so that the same file can be chosen again, once mended
  };
}
