// Keeps a page current by fetching it again: often while something is under way, seldom otherwise.
const BUSY_MS = 1500;
const IDLE_MS = 15000;
// Pages are made in the loop that starts runs, so a slow one is asked for less often.
const REST_PER_MS = 8;

let shown = document.querySelector("main").outerHTML;

function isInUse() {
  return document.hidden || !getSelection().isCollapsed || document.querySelector("input:focus, main :active");
}

function show(page) {
  const [old, fresh] = [document, page].map((each) => each.querySelector("main"));
  if (fresh.outerHTML === shown) return;
  shown = fresh.outerHTML;
  for (const { id } of old.querySelectorAll("details[open]")) page.getElementById(id)?.setAttribute("open", "");
  const focused = controls(old).indexOf(document.activeElement);
  const target = controls(fresh)[focused];
  const isSame = target?.outerHTML === document.activeElement.outerHTML;
  old.replaceWith(fresh);
  if (isSame) target.focus({ preventScroll: true });
  document.title = page.title;
}

function controls(main) {
  return [...main.querySelectorAll("a, button, summary")];
}

async function fetchPage() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(IDLE_MS) });
  return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}

async function refresh() {
  const began = performance.now();
  if (!isInUse()) {
    const page = await fetchPage().catch(() => null);
    document.getElementById("stale").hidden = page !== null;
    if (page && !isInUse()) show(page);
  }
  schedule(performance.now() - began);
}

function schedule(took = 0) {
  const wanted = document.querySelector("main[data-live]") ? BUSY_MS : IDLE_MS;
  setTimeout(refresh, Math.min(Math.max(wanted, took * REST_PER_MS), IDLE_MS));
}

schedule();
