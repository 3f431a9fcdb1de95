// Finds what the player is to play: a parcel in the page or on the site, or a reader's file.
"use strict";
{
  const FILE_LIMIT = 32 * 2 ** 20;
  const CASE_LIMIT = 64;
  const { html } = Replay;
  const byId = (id) => document.getElementById(id);
  const link = (href, text) => html("a", { href }, text);
  const data = JSON.parse(byId("data").textContent);
  const query = new URLSearchParams(location.search);
  const [seasonId, entry] = [query.get("season"), query.get("entry")];
  const season = Object.hasOwn(data.seasons ?? {}, seasonId) ? data.seasons[seasonId] : null;
  let fromSite = false;

  function entitle(title, ...origin) {
    document.title = `Replay: ${title}`;
    byId("title").textContent = title;
    byId("origin").replaceChildren(...origin.filter(Boolean).flatMap((it) => [" · ", it]).slice(1));
  }

  // Seeds have 64 bits, and a number would round them.
  const exactly = (key, value, context) =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? (context?.source ?? value) : value;

  // The cases of a receipt, a ChallengeResult or a SeasonResult, and a title for them.
  function read(text) {
    const whole = JSON.parse(text, exactly);
    const result = whole.schema.endsWith("-season-result-v1") ? whole.result : whole;
    const cases = result.schema.endsWith("-challenge-result-v1")
      ? result.receipts.map((receipt, n) => ({ receipt, passed: result.cases[n].passed, work: result.cases[n].work }))
      : [{ receipt: result }];
    const playable = cases.every(({ receipt }) => receipt.schema.endsWith("-receipt-v1"));
    if (!playable || !cases.length || cases.length > CASE_LIMIT) throw new TypeError("no receipts");
    const title = whole.entrant ? `${whole.entrant.replace(/^github:/, "")}, entry ${whole.entry}` : result.challenge;
    return { cases, title: `${title ?? "A receipt"}`.slice(0, 100) };
  }

  async function unpack(parcel) {
    const bytes = Uint8Array.from(atob(parcel.gzip), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  }

  // A packed replay is a script that calls this, with the ledger's word on each case.
  Replay.receive = async (parcel) => {
    const file = await unpack(parcel);
    const { cases, title } = read(await file.text());
    const name = parcel.entrant.replace(/^github:/, "");
    entitle(title,
      link(`${seasonId}/index.html`, season.title + (season.example ? " (example)" : "")),
      link(`${seasonId}/${parcel.challenge}.html`, parcel.challenge),
      link(`${seasonId}/entrants/${name}.html`, "history"),
      html("a", { href: URL.createObjectURL(file), download: `${entry}.json` }, "save the result"),
      parcel.voided !== null && html("b", {}, `Voided: ${parcel.voided}`));
    fromSite = true;
    Replay.open(cases.map((it, n) => ({ ...it, ...parcel.cases[n] })), +query.get("case"));
  };

  function explainAbsence() {
    const path = `season/results/${seasonId}/${entry}.json`;
    entitle(entry, link(`${seasonId}/index.html`, season.title));
    Replay.close(
      "This site holds the replays of recent and leading entries. A new one arrives a few minutes after its verdict. ",
      "To play this one now, ", ...(season.files ? [link(season.files + path, "download its result")] : ["take ", html("code", {}, path)]),
      " and drop it here.");
  }

  function playFile(file) {
    if (!file) return;
    fromSite = false;
    entitle(file.name, "From your file, which is shown but not verified");
    if (file.size > FILE_LIMIT) return Replay.close("This file is larger than 32 MiB, so it is no result.");
    const reader = new FileReader();
    reader.addEventListener("loadend", () => {
      try {
        Replay.open(read(reader.result).cases, +query.get("case"));
      } catch (error) {
        Replay.close(error instanceof SyntaxError ? `This file is not JSON: ${error.message}` : "This file is not a result or a receipt.");
      }
    });
    reader.readAsText(file);
  }

  byId("file").addEventListener("change", ({ target }) => playFile(target.files[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    playFile(event.dataTransfer.files[0]);
  });
  byId("player").addEventListener("case", ({ detail }) => {
    if (!fromSite) return;
    query.set("case", detail);
    history.replaceState(null, "", `?${query}`);
  });

  if (data.parcel) {
    unpack(data.parcel).then(async (file) => {
      const { cases, title } = read(await file.text());
      entitle(title, "Replay");
      Replay.open(cases.map((it, n) => ({ ...it, why: data.parcel.why[n + 1] })), data.parcel.start);
    });
  } else if (season?.packed.includes(entry)) {
    const script = html("script", { src: `${seasonId}/replays/${entry}.js` });
    script.addEventListener("error", explainAbsence);
    document.head.append(script);
  } else if (season && /^[\w.-]{1,70}-[0-9]{1,9}$/.test(entry)) {
    explainAbsence();
  } else if (seasonId || entry) {
    Replay.close("This address names no entry of a season on this site.");
  }
}
