// The player that every track shares. tracks/habitat/viewer.js states what a viewer gives it.
"use strict";

const Replay = (() => {
  const byId = (id) => document.getElementById(id);
  const count = (number) => number.toLocaleString("en");
  const viewers = new Map();
  let cases = [];
  let film = null;
  let step = 0;
  let timer = null;

  const maker = (namespace) => (tag, attributes = {}, ...children) => {
    const element = document.createElementNS(namespace, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    for (const child of children.flat(Infinity)) element.append(child);
    return element;
  };
  const html = maker("http://www.w3.org/1999/xhtml");
  const svg = maker("http://www.w3.org/2000/svg");

  function style(text) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  }

  // It cannot know whether the run passed, so it gives no `failure`, not even null.
  function plainViewer(receipt, stage) {
    for (const part of ["experiment", "result"]) {
      const text = JSON.stringify(receipt[part], null, 2);
      const shown = text.length > 200_000 ? `${text.slice(0, 200_000)}\n(cut short)` : text;
      stage.append(html("div", { class: "scene" }, html("h2", {}, `The ${part}`), html("pre", {}, shown)));
    }
    return { steps: 1, draw: () => "" };
  }

  function notify(...parts) {
    byId("notice").replaceChildren(...parts);
    byId("notice").hidden = !parts.length;
  }

  function close(...reason) {
    pause();
    [cases, film] = [[], null];
    byId("player").hidden = true;
    notify(...reason);
  }

  // A viewer trusts the receipt's shape, so anything that it throws is the file's fault.
  function guarded(action) {
    try {
      action();
    } catch {
      close("This cannot be played: its receipt does not describe a run of its track.");
    }
  }

  // Each case is a `receipt` with whichever of `passed`, `work`, `par` and `why` are known.
  function open(list, number) {
    cases = list;
    notify();
    byId("player").hidden = false;
    byId("cases").hidden = cases.length < 2;
    byId("cases").replaceChildren(...cases.map(({ passed }, n) => {
      const verdict = passed ? "passed" : "failed";
      const tab = html("button", { role: "tab", class: verdict, "aria-label": `Case ${n + 1}, ${verdict}` }, `Case ${n + 1}`);
      tab.addEventListener("click", () => choose(n));
      return tab;
    }));
    choose(cases[number - 1] ? number - 1 : Math.max(0, cases.findIndex((it) => !it.passed)));
  }

  function choose(chosen) {
    pause();
    [...byId("cases").children].forEach((tab, n) => {
      tab.setAttribute("aria-selected", n === chosen);
      tab.tabIndex = n === chosen ? 0 : -1;
    });
    guarded(() => {
      const { receipt } = cases[chosen];
      const viewer = viewers.get(receipt.schema.replace(/-receipt-v1$/, "")) ?? plainViewer;
      byId("stage").replaceChildren();
      film = viewer(receipt, byId("stage"));
      byId("controls").hidden = document.querySelector(".keys").hidden = film.steps < 2;
      byId("scrub").max = film.steps - 1;
      byId("mark").hidden = !film.failure;
      byId("mark").style.setProperty("--at", film.failure?.step / (film.steps - 1));
      judge(cases[chosen]);
      show(0);
      byId("player").dispatchEvent(new CustomEvent("case", { detail: chosen + 1 }));
    });
  }

  function judge({ passed, work, par, why }) {
    const { failure } = film;
    const verdict = byId("verdict");
    passed ??= failure === undefined ? undefined : !failure;
    verdict.hidden = passed === undefined;
    verdict.className = passed ? "passed" : "failed";
    if (passed) {
      const figures = [work !== undefined && ` Work ${count(work)}.`, par && ` Par ${count(par)}.`];
      verdict.replaceChildren(html("b", {}, "Passed."), ...figures.filter(Boolean));
    } else if (failure) {
      const jump = html("button", {}, "Go to the failure");
      jump.addEventListener("click", () => seek(failure.step));
      verdict.replaceChildren(html("b", {}, `Failed at ${film.draw(failure.step).toLowerCase()}: `), failure.text, jump);
    } else {
      verdict.replaceChildren(html("b", {}, why ? "Failed: " : "Failed."), why ?? "");
    }
  }

  function show(wanted) {
    step = Math.max(0, Math.min(film.steps - 1, wanted));
    const name = film.draw(step);
    byId("step").textContent = name;
    byId("scrub").value = step;
    byId("scrub").setAttribute("aria-valuetext", name);
  }

  function seek(wanted) {
    pause();
    guarded(() => show(wanted));
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  // Playing stops at the failure, and goes on from there when it is asked again.
  function play() {
    byId("play").textContent = "Pause";
    timer = setTimeout(guarded, 1000 / byId("speed").value, () => {
      show((step + 1) % film.steps);
      if (step === film.steps - 1 || step === film.failure?.step) pause();
      else play();
    });
  }

  const toggle = () => (timer ? pause() : play());

  function actionFor({ key, shiftKey, target }) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (way && target.matches("[role=tab]")) {
      const tabs = [...byId("cases").children];
      const next = tabs.at((tabs.indexOf(target) + way) % tabs.length);
      return () => [next.focus(), next.click()];
    }
    if (cases[key - 1]) return () => choose(key - 1);
    if (film.steps < 2) return null;
    if (way) return () => seek(step + way * (shiftKey ? 10 : 1));
    if (key === " " && !target.matches("button, summary")) return toggle;
    if (key === "Home" || key === "End") return () => seek(key === "End" ? Infinity : 0);
    if (key.toLowerCase() === "f" && film.failure) return () => seek(film.failure.step);
    return null;
  }

  addEventListener("keydown", (event) => {
    const taken = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, #file");
    const action = film && !taken && actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
  byId("play").addEventListener("click", toggle);
  byId("back").addEventListener("click", () => seek(step - 1));
  byId("forward").addEventListener("click", () => seek(step + 1));
  byId("scrub").addEventListener("input", (event) => seek(+event.target.value));

  return { html, svg, style, open, close, register: (name, viewer) => viewers.set(name, viewer) };
})();
