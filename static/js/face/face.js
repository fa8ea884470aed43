// Brings each face on the page to life, and keeps its text alternative true.

import { keepConnected } from "../socket.js";
import { Puppet } from "./puppet.js";
import { listen } from "./speech.js";

const DESCRIBE_EVERY_MS = 2000;

function animate(svg) {
  const id = encodeURIComponent(svg.dataset.avatar);
  const puppet = new Puppet(svg);
  const hear = listen(svg.dataset.avatar);
  let askedAt = 0;

  // Frames carry shapes only, so the mood's name comes from the API.
  async function describe() {
    const asked = (askedAt = performance.now());
    const reply = await fetch(`/v1/avatars/${id}`).then((response) => response.json()).catch(() => ({}));
    if (!reply.avatar || asked !== askedAt) return;
    svg.dataset.mood = reply.avatar.mood;
    svg.setAttribute("aria-label", `${reply.avatar.name} looks ${reply.avatar.mood}`);
    svg.dispatchEvent(new CustomEvent("face-described", { bubbles: true, detail: reply.avatar }));
  }

  function onMessage({ type, payload }) {
    if (type === "set_scene") {
      puppet.setScene(payload.scene.scene);
      svg.dispatchEvent(new Event("face-changed", { bubbles: true }));
      describe();
    } else if (type === "apply_mutations") {
      puppet.update(payload.mutations.map(({ shape }) => shape));
      const fading = svg.dataset.mood !== "neutral";
      if (fading && !document.hidden && performance.now() - askedAt > DESCRIBE_EVERY_MS) describe();
    }
    hear(payload.speech);
    for (const delay of payload.blinks ?? []) puppet.blinkIn(delay);
  }

  keepConnected(`/ws/avatars/${id}?blinks=own`, {
    onMessage,
    onOpen: () => (svg.dataset.live = "on"),
    onClose: () => {
      svg.dataset.live = "off";
      hear();
    },
  });
}

document.querySelectorAll("svg[data-avatar]").forEach(animate);
