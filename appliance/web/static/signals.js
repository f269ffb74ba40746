// What a page does between redraws: toasts, grace countdowns, the chime and the alarm.

const TOAST_MS = 6000;
const TICK_MS = 1000;
const toast = document.getElementById("toast");
let toastTimer;

export function say(words, tone = "") {
  clearTimeout(toastTimer);
  Object.assign(toast, { textContent: words, className: tone, hidden: !words });
  // A refusal stays until it has been read and tapped, or something else is tried.
  if (!tone) toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
}
toast.addEventListener("click", () => say(""));

// A browser lets a page make a sound only once it has been touched.
let audio;
addEventListener("click", () => (audio ??= new AudioContext()).resume());

function sound(...hertz) {
  if (!audio) return;
  navigator.vibrate?.(200);
  hertz.forEach((frequency, index) => {
    const starts = audio.currentTime + index * 0.18;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, starts).exponentialRampToValueAtTime(0.001, starts + 0.4);
    note.connect(volume).connect(audio.destination);
    note.start(starts);
    note.stop(starts + 0.4);
  });
}

const frame = document.getElementById("frame");
const latestUrgent = () => Number(frame?.dataset.urgentAt ?? 0);
let chimedFor = latestUrgent();
let drawnAt = performance.now();

// Seconds are counted from the drawing, because a phone's own clock may be wrong.
function countDown() {
  const now = Number(frame?.dataset.now) + (performance.now() - drawnAt) / 1000;
  for (const clock of document.querySelectorAll("[data-until]")) {
    const left = Math.max(0, Math.round(clock.dataset.until - now));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  }
}

export function redrawn() {
  drawnAt = performance.now();
  countDown();
  if (latestUrgent() > chimedFor) sound(660, 880);
  chimedFor = Math.max(chimedFor, latestUrgent());
}

countDown();
setInterval(() => {
  countDown();
  if (document.getElementById("alarm")) sound(990, 740);
}, TICK_MS);
