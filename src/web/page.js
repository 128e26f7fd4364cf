// Name suggestions, and "/" to reach the search box. The page works without them.
const box = document.getElementById("q");
const names = document.getElementById("names");
let pending;

box.addEventListener("input", async () => {
  pending?.abort();
  pending = new AbortController();
  try {
    const reply = await fetch("/api/suggest?q=" + encodeURIComponent(box.value), { signal: pending.signal });
    names.replaceChildren(...(await reply.json()).map((line) => new Option("", line)));
  } catch {
    // Overtaken by a later keystroke.
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== box) {
    event.preventDefault();
    box.focus();
    box.select();
  }
});

if (location.pathname === "/" && !box.value) box.focus();
