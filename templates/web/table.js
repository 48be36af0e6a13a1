// The table works without this script. It adds the preview of ticked cards, and shows changes without a reload.
"use strict";

const POLL = 1200, POLL_WHEN_HIDDEN = 10000, REFRESH = 15000, PATIENCE = 6000; // Milliseconds
const CARD = 300, SET = 750, BETWEEN_MOVES = 450, A_ROUND = 4;
const main = document.querySelector("main"), warning = document.getElementById("warning");
const one = (selector, within = main) => within.querySelector(selector);
const all = (selector, within = main) => [...within.querySelectorAll(selector)];
const pause = (length) => new Promise((resolve) => setTimeout(resolve, length));
const served = new Map([...main.children].map((part) => [part.id, part.outerHTML]));
const hand = () => all(".card input");
const unanswered = new Set(); // The forms that are on their way
let jobs = Promise.resolve(), changedHandsAt = 0;

// One page at a time, so that an older one never replaces a newer.
function inTurn(job) {
  return (jobs = jobs.then(job).catch(console.error));
}

// Null if no answer came in time, or if the trouble may pass.
async function ask(url, options) {
  const cancel = new AbortController(), timer = setTimeout(() => cancel.abort(), PATIENCE);
  try {
    const response = await fetch(url, Object.assign({ signal: cancel.signal }, options));
    const { ok, status, redirected } = response, text = await response.text();
    return status >= 500 || status === 408 || status === 429 ? null : { ok, status, redirected, text };
  } catch (error) {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

function add(parent, className, text) {
  return parent.appendChild(Object.assign(document.createElement("p"), { className, textContent: text }));
}

function speak(text) {
  add(document.getElementById("spoken"), "", text);
}

function warn(text) {
  if (warning.textContent !== text) warning.textContent = text;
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
  const known = Number(main.dataset.moves), number = (move) => Number(move.dataset.move);
  const moves = all("[data-move]", next).filter((move) => number(move) > known).sort((a, b) => number(a) - number(b));
  const followOn = next.dataset.game === main.dataset.game && moves.length && number(moves[0]) === known + 1;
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

function replacePart(part) {
  const old = one(`#${part.id}`), field = one("#text", old);
  // The field for talk stays, and with it what is typed and the phone's keyboard. A line stays its writer's too.
  if (field && one("#text", part)) {
    if (one("[name=as]", old).value === one("[name=as]", part).value) return one("span", old).replaceWith(one("span", part));
    if (field.value) return served.delete(part.id);
  }
  for (const each of all("details", part)) each.open = all("details[open]", old).some(({ id }) => id === each.id);
  old.replaceWith(part);
  if (part.id === "head") speak(one("h1", part).textContent);
  if (part.id === "notes" && part.children.length) {
    speak(part.textContent);
    part.scrollIntoView({ block: "nearest" });
  }
}

function replaceParts(next, focused) {
  const before = hand(), values = (cards) => cards.map((card) => card.value).join();
  const keepsTicks = !main.classList.contains("sent") && next.dataset.player === main.dataset.player;
  if (next.dataset.player !== main.dataset.player) changedHandsAt = Date.now();
  for (const part of [...next.children].filter((part) => served.get(part.id) !== part.outerHTML)) {
    served.set(part.id, part.outerHTML);
    replacePart(part);
  }
  if (keepsTicks && values(before) === values(hand())) hand().forEach((card, at) => (card.checked = before[at].checked));
  Object.assign(main.dataset, next.dataset);
  main.classList.remove("sent");
  preview();
  const wanted = document.activeElement === document.body && document.getElementById(focused === "play" ? "card1" : focused);
  if (wanted) wanted.focus({ preventScroll: true });
}

async function show(answer) {
  if (answer.status === 404) return location.replace(location.pathname);
  const page = new DOMParser().parseFromString(answer.text, "text/html"), next = one("main", page);
  if (!answer.ok || !next) {
    served.delete("notes");
    add(one("#notes"), "note", next ? one("p", next).textContent : warning.dataset.unanswered).scrollIntoView();
    return;
  }
  document.title = page.title;
  announceTalk(next);
  const focused = document.activeElement.id;
  await replayMoves(next).catch(console.error);
  replaceParts(next, focused);
}

async function look() {
  const pulses = await Promise.all(main.dataset.pulseUrls.split(" ").map((url) => ask(url)));
  let isReached = pulses.every(Boolean);
  const isStale = () => pulses.map(({ text }) => text).join() !== main.dataset.pulse;
  if (isReached && isStale()) {
    await inTurn(async () => {
      if (!isStale()) return; // A form's answer has brought it meanwhile.
      const answer = await ask(location.href);
      if ((isReached = Boolean(answer))) await show(answer);
    });
  }
  if (!unanswered.size) warn(isReached ? "" : warning.dataset.offline);
}

async function poll() {
  await look();
  setTimeout(poll, document.hidden ? POLL_WHEN_HIDDEN : POLL);
}

// Sending it again is safe: a form names the position or the question that it is meant for.
async function sendUntilAnswered(body) {
  for (let wait = POLL; ; wait = Math.min(2 * wait, PATIENCE)) {
    const answer = await ask(location.href, { method: "POST", body });
    const hasMove = [...unanswered].some((form) => form.dataset.part === "move");
    warn(answer ? "" : warning.dataset[hasMove ? "play" : "unanswered"]);
    if (answer) return answer;
    await pause(wait);
  }
}

// The cards that are on their way stay the ticked ones.
function setBusy(form, isBusy) {
  form.ariaBusy = isBusy ? "true" : null;
  for (const card of all(".card input", form)) card.disabled = isBusy;
}

async function submit(event) {
  event.preventDefault();
  const form = event.target, body = new URLSearchParams(new FormData(form));
  // On a shared tablet, a double tap must not answer for the next player too.
  if (form.ariaBusy || (form.dataset.part === "question" && Date.now() - changedHandsAt < 1000)) return;
  if (event.submitter && event.submitter.name) body.set(event.submitter.name, event.submitter.value);
  setBusy(form, true);
  unanswered.add(form);
  await inTurn(async () => {
    const answer = await sendUntilAnswered(body).finally(() => unanswered.delete(form));
    const field = one("#text"), said = body.get("text");
    if (answer.redirected) {
      main.classList.toggle("sent", body.get("do") === "play");
      if (said && field && field.value.startsWith(said)) field.value = field.value.slice(said.length).trimStart();
    }
    await show(answer);
  });
  setBusy(form, false);
}

// An older browser gets the plain forms. So that it can read this far, the script has no newer syntax than iOS 11's.
if ([].at && window.SubmitEvent && "submitter" in SubmitEvent.prototype) {
  main.addEventListener("submit", submit);
  main.addEventListener("change", preview);
  document.addEventListener("visibilitychange", () => document.hidden || look());
  document.body.classList.add("scripted");
  preview();
  setTimeout(poll, POLL);
} else if ("refreshes" in main.dataset) {
  setTimeout(() => location.replace(location.pathname), REFRESH);
}
