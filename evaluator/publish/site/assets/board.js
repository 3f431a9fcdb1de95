// What a script adds to pages that can be read without one.
"use strict";

const FIRST_ROWS = 50;

function button(text, action) {
  const element = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  element.addEventListener("click", action);
  return element;
}

// Search, sorting, and only the first rows until more are asked for.
function enliven(section) {
  const table = section.querySelector("table");
  const search = section.querySelector("input");
  const ranked = [...table.tBodies[0].rows];
  const names = new Map(ranked.map((row) => [row, row.querySelector("th a")?.textContent]));
  const entrants = ranked.length - 1;
  let [rows, limit] = [ranked, FIRST_ROWS];
  const more = button("", () => {
    limit = Infinity;
    show();
    rows[FIRST_ROWS].querySelector("a")?.focus();
  });

  function show() {
    const wanted = search.value.trim().toLowerCase().replace(/^(@|github:)/, "");
    const matches = rows.filter((row) => names.get(row)?.includes(wanted));
    const shown = new Set(matches.slice(0, limit));
    table.tBodies[0].replaceChildren(...rows.filter((row) => shown.has(row) || !names.get(row)));
    more.hidden = shown.size === matches.length;
    more.textContent = `Show all ${matches.length.toLocaleString("en")}`;
    section.querySelector("[data-matches]").textContent =
      wanted && `Found ${matches.length.toLocaleString("en")} of ${entrants.toLocaleString("en")}.`;
  }

  // A first click puts the best first. `data-sort` is smaller for better, so a count is negative.
  function sortBy(header) {
    const column = header.cellIndex;
    const keyOf = (row, place) => [place, names.get(row) ?? "~"][column] ?? +(row.cells[column].dataset.sort ?? 0);
    const keys = new Map(ranked.map((row, place) => [row, keyOf(row, place)]));
    const [best, worst] = [...keys.values()].some((key) => key < 0) ? ["descending", "ascending"] : ["ascending", "descending"];
    const sign = header.getAttribute("aria-sort") === best ? -1 : 1;
    rows = [...ranked].sort((a, b) => sign * ((keys.get(a) > keys.get(b)) - (keys.get(a) < keys.get(b))));
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? best : worst);
    show();
  }

  const headers = table.querySelectorAll("thead th:not([data-unsorted])");
  for (const header of headers) header.replaceChildren(button(header.textContent, () => sortBy(header)));
  search.hidden = false;
  search.addEventListener("input", show);
  table.after(more);
  sortBy(headers[0]);
}

function offerEditor(form) {
  form.hidden = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const login = form.elements.login.value.trim().replace("@", "").toLowerCase();
    const filename = `${form.dataset.folder}/${login}-1.json`;
    if ("example" in form.dataset) {
      form.querySelector("[role=status]").textContent = `In a real season, this opens GitHub's editor on ${filename}.`;
    } else {
      location.assign(form.dataset.editor.replace("?", `?${new URLSearchParams({ filename })}&`));
    }
  });
}

function countDown(element) {
  const minutes = (Date.parse(element.dataset.until) - Date.now()) / 60_000;
  const [unit, size] = minutes >= 2880 ? ["day", 1440] : minutes >= 120 ? ["hour", 60] : ["minute", 1];
  element.textContent = minutes > 0 ? new Intl.RelativeTimeFormat("en").format(Math.floor(minutes / size), unit) : "has passed";
  setTimeout(countDown, 20_000, element);
}

function offerCopy(block) {
  const code = block.querySelector("code");
  const copy = button("Copy", () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent).then(() => (copy.textContent = "Copied"), () => {});
  });
  block.append(copy);
}

document.querySelectorAll(".standings").forEach(enliven);
document.querySelectorAll("form[data-editor]").forEach(offerEditor);
document.querySelectorAll("[data-until]").forEach(countDown);
document.querySelectorAll(".command").forEach(offerCopy);
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 3;
}
