// Keeps a page up to date by polling, and sends its forms without leaving it.
import { morph } from "./morph.js";
import { redrawn, say } from "./signals.js";
import { beingTouched, changeGently } from "./steady.js";

const POLL_MS = 1000;
const POLL_PATIENCE_MS = 4000;
const FORM_PATIENCE_MS = 20000;
const SLOW_FORM_PATIENCE_MS = 300000; // One that has a long file read, or waits for root.
const NOT_SENT = "No connection, so this may not have been saved. Trying again is safe: it will count once.";
const STRANDED = "Someone has just changed this booking. What you typed is not saved yet.";

const page = document.getElementById("page");
const here = () => location.pathname + location.search;
const halfTyped = new WeakSet();
const typedIn = new WeakSet();
const stranded = new WeakSet();
let formsSent = 0;

// A field hides the form's property of the same name, such as `reset`, `action` or `remove`.
const resetForm = (form) => HTMLFormElement.prototype.reset.call(form);

async function call(address, { headers, ...options }, patience) {
  const response = await fetch(address, {
    ...options,
    headers: { "X-Live": "1", ...headers },
    signal: AbortSignal.timeout(patience),
  });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const body = isJson ? await response.json() : { html: await response.text() };
  return { status: response.status, ...body };
}

function show(html, { frameOnly = false, afresh = false }) {
  const drawn = new DOMParser().parseFromString(html, "text/html");
  const part = frameOnly ? "frame" : "page";
  // A half-typed form goes on naming the revision and the values that its writer saw.
  const keep = (element) =>
    element.hasAttribute("data-scripted") ||
    (element.type === "hidden" && halfTyped.has(element.form) && !followsItsBox(element) && (!afresh || element.name.startsWith("seen_"))) ||
    (element.type === "checkbox" && halfTyped.has(element.form) && !afresh);
  const ticked = [...document.querySelectorAll("[name=tables]:checked")].map(({ form, value }) => [form, value]);
  page.dataset.edition = drawn.getElementById("page").dataset.edition;
  changeGently(() => morph(document.getElementById(part), drawn.getElementById(part), keep, holdsADraft));
  ticked.forEach(tickAgain);
  redrawn();
  document.dispatchEvent(new CustomEvent("redrawn", { detail: { frameOnly } }));
}

// A box that nobody has typed in goes on being updated, and so must the note of what it shows.
function followsItsBox({ form, name }) {
  const box = form.hasAttribute("data-draft") && name.startsWith("seen_") && form.elements[name.slice("seen_".length)];
  return box && !typedIn.has(box);
}

function holdsADraft(node) {
  const form = [...document.querySelectorAll("[data-draft]")].find((each) => halfTyped.has(each) && node.contains(each));
  if (form && !stranded.has(form)) {
    stranded.add(form);
    say(STRANDED, "bad");
  }
  return Boolean(form);
}

// A table that somebody else takes moves to another list. It stays ticked, so the hub says it has gone.
function tickAgain([form, name]) {
  const box = [...form.querySelectorAll("[name=tables]")].find(({ value }) => value === name);
  if (!box || box.checked || !(halfTyped.has(form) || box.closest("details"))) return;
  halfTyped.add(form);
  box.checked = true;
  box.closest("details")?.setAttribute("open", "");
}

function connected(isUp) {
  document.getElementById("offline").hidden = isUp;
  document.body.classList.toggle("cut-off", !isUp);
}

async function poll() {
  const frameOnly = !("live" in page.dataset);
  const address = frameOnly ? `/frame?tab=${document.getElementById("frame").dataset.tab}` : here();
  const sentBefore = formsSent;
  try {
    const headers = { "X-Edition": page.dataset.edition };
    const reply = await call(address, { headers }, POLL_PATIENCE_MS);
    connected(reply.status < 500);
    const overtaken = sentBefore !== formsSent || document.querySelector("[aria-busy]");
    if (overtaken || beingTouched()) return;
    if (reply.location) go(reply);
    else if (reply.html) show(reply.html, { frameOnly });
  } catch {
    connected(false);
  }
}

async function keepPolling() {
  if (!document.hidden) await poll();
  setTimeout(keepPolling, POLL_MS);
}

export function go({ location: address, message }) {
  sessionStorage.setItem("said", message);
  location.assign(address);
}

async function redraw() {
  const reply = await call(here(), {}, POLL_PATIENCE_MS).catch(() => ({}));
  if (reply.location) go(reply);
  else if (reply.html && page) show(reply.html, { afresh: true });
}

function refuse(form, reason) {
  say(reason, "bad");
  form.dispatchEvent(new Event("refused"));
  // A switch must not go on showing what did not happen.
  if (form.hasAttribute("data-instant")) resetForm(form);
}

function pointAt(form, name, reason) {
  const box = form.querySelector(`:is([name="${CSS.escape(name)}"], [name="${CSS.escape(name)}.a"]):not([type=hidden])`);
  const label = box?.closest("fieldset") ?? box?.closest("label");
  if (!label) return;
  say("");
  const words = Object.assign(document.createElement("small"), { className: "mistake", role: "alert", textContent: reason });
  label.append(words);
  box.setAttribute("aria-invalid", "true");
  box.focus({ preventScroll: true });
  label.scrollIntoView({ block: "center" });
}

async function send(form, body) {
  const address = form.getAttribute("action") ?? here();
  const reply = await call(address, { method: "POST", body }, "slow" in form.dataset ? SLOW_FORM_PATIENCE_MS : FORM_PATIENCE_MS);
  if (reply.question) {
    body.set("sure", "true");
    body.set("sure_of", reply.reason);
    return confirm(reply.reason) && send(form, body);
  }
  if (reply.reason) {
    refuse(form, reply.reason);
    // With no answer from the hub the form stays as it was, so a retry is the same command.
    if (reply.status === 409) await redraw();
    if (reply.field) pointAt(form, reply.field, reply.reason);
    return;
  }
  halfTyped.delete(form);
  form.dispatchEvent(new Event("accepted"));
  for (const box of form.querySelectorAll("[name=tables]:checked")) box.checked = false;
  if (reply.location && reply.location !== here()) return go(reply);
  if (reply.html) show(reply.html, { afresh: true });
  else await redraw();
  resetForm(form);
  say(reply.message ?? "");
}

addEventListener("input", ({ target }) => {
  if (!target.form) return;
  halfTyped.add(target.form);
  typedIn.add(target);
  // Buttons and a box for one number: the last one touched counts.
  for (const other of target.form.querySelectorAll(".sizes [name=size]")) {
    if (target.name !== "size" || other.type === target.type) continue;
    if (other.type === "radio") other.checked = false;
    else other.value = "";
  }
});

addEventListener("reset", ({ target }) => target.querySelectorAll("input").forEach((box) => typedIn.delete(box)));

addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm ?? form.getAttribute("data-confirm");
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) return;
  const body = new FormData(form);
  if (event.submitter?.name) body.append(event.submitter.name, event.submitter.value);
  formsSent += 1;
  say("");
  form.setAttribute("aria-busy", "true");
  await send(form, body).catch(() => refuse(form, NOT_SENT));
  form.removeAttribute("aria-busy");
  formsSent += 1;
});

// A switch or a menu that is a whole form by itself acts at once.
addEventListener("change", ({ target }) => {
  if (target.form?.hasAttribute("data-instant")) target.form.requestSubmit();
});

say(sessionStorage.getItem("said") || document.getElementById("toast").textContent);
sessionStorage.removeItem("said");
if (page) setTimeout(keepPolling, POLL_MS);
