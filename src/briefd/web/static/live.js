// Keeps a page current by fetching it again, and says so when it cannot.
import { update } from "./update.js";

const BUSY_MS = 1500;
const IDLE_MS = 15000;
// Pages are made in the loop that starts runs, so a slow one is asked for less often.
const REST_PER_MS = 8;
const PAGE_PATIENCE_MS = 60000;
const WATCH_MS = 3000;
// A daemon that is gone refuses at once. Only a frozen or a very busy one takes this long.
const WATCH_PATIENCE_MS = 15000;

const goneBanner = document.getElementById("stale");
const refusedBanner = document.getElementById("refused");
let nextRefresh;
let latestRefresh = 0;
let firstClickWasInPlace = false;

// The daemon's answer, whatever its status. Null if none came, or only a proxy's, which a banner then says.
async function ask(address, patience, options = {}) {
  try {
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(patience) });
    return response.headers.has("X-Briefd") ? { ok: response.ok, text: await response.text() } : null;
  } catch {
    return null;
  }
}

function mainOf(page) {
  return page.querySelector("main");
}

function parse(answer) {
  return new DOMParser().parseFromString(answer.text, "text/html");
}

function reasonIn(answer) {
  return (parse(answer).querySelector(".lead") ?? parse(answer).querySelector("h1"))?.textContent ?? "";
}

function tell(problem) {
  if (refusedBanner.textContent !== problem) refusedBanner.textContent = problem;
  refusedBanner.hidden = !problem;
}

async function show(answer) {
  if (answer?.ok) {
    const page = parse(answer);
    update(mainOf(document), mainOf(page));
    document.title = page.title;
  }
  if (answer) {
    goneBanner.hidden = true;
    tell(answer.ok ? "" : `This page may be out of date. ${reasonIn(answer)}`);
  } else if (await checkDaemon()) {
    tell("This page may be out of date. Its last refresh did not get through.");
  }
}

async function refresh() {
  const began = performance.now();
  const number = ++latestRefresh;
  if (!document.hidden) {
    const answer = await ask(location.href, PAGE_PATIENCE_MS);
    // A slow answer must not undo a newer one.
    if (number !== latestRefresh) return;
    await show(answer);
  }
  schedule(performance.now() - began);
}

function schedule(took = 0) {
  const wanted = document.querySelector("main[data-live]") ? BUSY_MS : IDLE_MS;
  clearTimeout(nextRefresh);
  nextRefresh = setTimeout(refresh, Math.min(Math.max(wanted, took * REST_PER_MS), IDLE_MS));
}

// It asks twice, as one request may fail on a connection that was just being closed.
async function checkDaemon() {
  const answer = (await ask("/healthz", WATCH_PATIENCE_MS)) ?? (await ask("/healthz", WATCH_PATIENCE_MS));
  goneBanner.hidden = answer !== null;
  if (!answer) tell("");
  return answer !== null;
}

async function watch() {
  const wasGone = !goneBanner.hidden;
  if (!document.hidden && (await checkDaemon()) && wasGone) refresh();
  setTimeout(watch, WATCH_MS);
}

async function submitInPlace(event) {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  const answer = await ask(form.action, PAGE_PATIENCE_MS, { method: "POST", body });
  // Sent the plain way, a refused form leads to the page that says why.
  if (answer && !answer.ok) form.submit();
  else refresh();
}

// By the second click of a double click, Pause has become Resume, or Run has moved into its place.
function ignoreSecondClick(event) {
  if (event.detail <= 1) firstClickWasInPlace = Boolean(event.target.closest("[data-in-place]"));
  else if (firstClickWasInPlace) event.preventDefault();
}

document.addEventListener("submit", submitInPlace);
document.addEventListener("mousedown", ignoreSecondClick);
document.addEventListener("click", ignoreSecondClick);
document.addEventListener("visibilitychange", refresh);
schedule();
setTimeout(watch, WATCH_MS);
