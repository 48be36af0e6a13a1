// The table works without this script. It adds the preview of ticked cards, and shows changes without a reload.
"use strict";

const POLL = 1200, POLL_WHEN_HIDDEN = 10000, CARD = 300, SET = 750, BETWEEN_MOVES = 450; // Milliseconds
const A_ROUND = 4;
const main = document.querySelector("main");
const one = (selector, within = main) => within.querySelector(selector);
const all = (selector, within = main) => [...within.querySelectorAll(selector)];
const pause = (length) => new Promise((resolve) => setTimeout(resolve, length));
const served = new Map([...main.children].map((part) => [part.id, part.outerHTML]));
const hand = () => all(".card input");
let jobs = Promise.resolve(), isOffline = false;

// One request at a time, so that an older page never replaces a newer one.
function inTurn(job) {
  return (jobs = jobs.then(job).catch((error) => {
    console.error(error);
    isOffline = true;
    warn(main.dataset.offline);
  }));
}

function add(parent, className, text) {
  return parent.appendChild(Object.assign(document.createElement("p"), { className, textContent: text }));
}

function speak(text) {
  add(document.getElementById("spoken"), "", text);
}

function warn(text) {
  if (one("#notes").textContent === text) return;
  one("#notes").replaceChildren();
  add(one("#notes"), "note", text);
  served.delete("notes");
  speak(text);
}

function preview() {
  const ticked = hand().filter((card) => card.checked).map((card) => card.value);
  for (const line of all("#effects li")) line.classList.toggle("chosen", line.dataset.cards === ticked.join(""));
  for (const row of all(".row")) {
    const count = ticked.filter((value) => value === row.dataset.value).length;
    all("i:not(.laid)", row).forEach((place, at) => place.classList.toggle("meant", at < count));
  }
  const play = one("[data-part=move] button");
  if (play) play.disabled = !ticked.length;
}

async function replay(move, pace) {
  const seat = all("#scores li")[move.dataset.seat];
  one("#head").className = "";
  one("h1").textContent = `${one(".name", seat).textContent} …`;
  for (const each of all("#scores li")) each.ariaCurrent = each === seat ? "true" : null;
  Object.assign(one("#caption"), { textContent: move.textContent, className: move.className });
  for (const value of move.dataset.cards) {
    const row = one(`.row[data-value="${value}"]`);
    one("i:not(.laid)", row).className = "laid landing";
    one("small", row).textContent = "";
    await pause(CARD * pace);
    if (one("i:not(.laid)", row)) continue;
    row.classList.add("collected");
    await pause(SET);
    row.classList.remove("collected");
    for (const place of all("i", row)) place.className = "";
  }
  const score = one("b", seat);
  score.textContent = Number(score.textContent) + Number(move.dataset.points);
  score.className = move.dataset.points > 0 ? "rising" : "";
}

async function replayMoves(next) {
  const moves = all("[data-move]", next).reverse().filter((move) => move.dataset.move > Number(main.dataset.moves));
  const followOn = next.dataset.game === main.dataset.game && moves[0]?.dataset.move - 1 === Number(main.dataset.moves);
  const pace = Math.min(1, A_ROUND / moves.length); // A long run of moves takes little longer than a round.
  for (const move of followOn ? moves : []) {
    speak(move.textContent);
    if (document.hidden) continue;
    for (const changed of ["head", "rows", "scores", "hand", "tools"]) served.delete(changed);
    one("#hand").inert = one("#tools").inert = true;
    await replay(move, pace);
    if (move !== moves.at(-1)) await pause(BETWEEN_MOVES * pace);
  }
}

// On a phone the talk lies below the cards, where a new line would go unnoticed.
function announceTalk(next) {
  const latest = one("#talk p:last-child:not(.me)", next);
  if (!latest || served.get("talk") === one("#talk", next).outerHTML) return;
  speak(latest.textContent);
  if (one("#talk").getBoundingClientRect().bottom + 40 < innerHeight) return;
  const bubble = add(document.body, "bubble", `${one("b", latest).textContent}: ${one("bdi", latest).textContent}`);
  bubble.ariaHidden = "true";
  setTimeout(() => bubble.remove(), 5000);
}

function replaceParts(next, focused) {
  const before = hand(), wasSent = main.classList.contains("sent");
  for (const part of [...next.children].filter((part) => served.get(part.id) !== part.outerHTML)) {
    served.set(part.id, part.outerHTML);
    one(`#${part.id}`).replaceWith(part);
    if (part.id === "head") speak(one("h1", part).textContent);
    if (part.id === "notes" && part.children.length) {
      speak(part.textContent);
      part.scrollIntoView({ block: "nearest" });
    }
  }
  const values = (cards) => cards.map((card) => card.value).join();
  if (!wasSent && values(before) === values(hand())) hand().forEach((card, at) => (card.checked = before[at].checked));
  Object.assign(main.dataset, next.dataset);
  main.classList.remove("sent");
  preview();
  const hasLostFocus = document.activeElement === document.body && focused;
  if (hasLostFocus) document.getElementById(focused === "play" ? "card1" : focused)?.focus({ preventScroll: true });
}

async function show(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html"), next = one("main", page);
  if (!response.ok) return warn(next ? one("p", next).textContent : main.dataset.offline);
  history.replaceState(null, "", response.url);
  document.title = page.title;
  isOffline = false;
  announceTalk(next);
  const focused = document.activeElement.id;
  await replayMoves(next);
  replaceParts(next, focused);
}

async function pulseAt(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

async function look() {
  const pulses = await Promise.all(main.dataset.pulseUrls.split(" ").map(pulseAt));
  if (isOffline || pulses.join() !== main.dataset.pulse) await show(await fetch(location.href));
}

async function poll() {
  await inTurn(look);
  setTimeout(poll, document.hidden ? POLL_WHEN_HIDDEN : POLL);
}

main.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target, body = new URLSearchParams(new FormData(form));
  if (form.ariaBusy) return;
  if (event.submitter?.name) body.set(event.submitter.name, event.submitter.value);
  form.ariaBusy = "true";
  main.classList.toggle("sent", body.get("do") === "play");
  await inTurn(async () => {
    const response = await fetch(location.href, { method: "POST", body });
    if (response.redirected && body.get("do") === "say") form.reset();
    await show(response);
  });
  form.ariaBusy = null;
  main.classList.remove("sent");
});
main.addEventListener("change", preview);
document.addEventListener("visibilitychange", () => document.hidden || inTurn(look));
document.body.classList.add("scripted");
preview();
setTimeout(poll, POLL);
