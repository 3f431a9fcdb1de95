// Plays the film in a Lattice receipt: the reference's state at each snapshot and in the last
// ticks. `replay.py` describes the film, and the habitat's viewer.js the player's contract.
"use strict";
{
  const { html, svg } = Replay;
  const TILE = 10;
  const TURNS = { E: 0, S: 90, W: 180, N: 270 };
  const SIDES = { assembler: 3, furnace: 2 };
  const count = (number) => BigInt(number).toLocaleString("en");
  const path = (kind, d) => svg("path", { class: kind, d });
  const itemIndex = (letter) => letter.charCodeAt(0) - "a".charCodeAt(0);
  const dot = (item, cx, cy, r = 1.3) => svg("circle", { class: `item item-${item}`, cx, cy, r });

  // Each faces east, around the centre of its tile.
  const GLYPHS = {
    belt: (tier) => [path(`belt ${tier}`, "M-5-4.4H5V4.4H-5z"), path("arrow", "M-.7-1L.7 0-.7 1")],
    inserter: () => path("inserter", "M-4.5-.6H1.5V-2.2L4.5 0 1.5 2.2V.6H-4.5z"),
    source: () => path("source", "M-4-4H1L5 0 1 4H-4z"),
    sink: () => path("sink", "M-4-4H4V4H-4z"),
  };

  function entities({ layout }) {
    return layout.split(" ").map((word) => {
      const [type, x, y, dir, detail] = word.split(",");
      const [side, isPair] = [SIDES[type] ?? 1, type.endsWith("splitter")];
      const width = TILE * (side + (isPair && "NS".includes(dir)));
      const height = TILE * (side + (isPair && "EW".includes(dir)));
      return { type, dir, detail, x: x * TILE, y: y * TILE, width, height };
    });
  }

  const facing = ({ x, y, dir }, ...children) =>
    svg("g", { transform: `translate(${x + TILE / 2} ${y + TILE / 2}) rotate(${TURNS[dir]})` }, ...children);
  const box = (kind, { x, y, width, height }) =>
    svg("rect", { class: kind, x: x + 0.5, y: y + 0.5, width: width - 1, height: height - 1, rx: 1.5 });

  function fixture(entity, items) {
    const { type, detail, x, y, width, height } = entity;
    const title = svg("title", {}, `${type} ${detail} at ${x / TILE}, ${y / TILE}`);
    if (type in GLYPHS) {
      return facing(entity, title, GLYPHS[type](detail), type === "source" ? dot(items.indexOf(detail), -0.5, 0, 2) : []);
    }
    const product = type in SIDES ? dot(items.indexOf(detail), x + width / 2, y + height / 2 - 2, 3.5) : [];
    return svg("g", {}, title, box(type, entity), product);
  }

  // A position counts down to the exit, in eighths of a tile.
  const lane = (text, across) =>
    (text.match(/../g) ?? []).map(([eighth, letter]) => dot(itemIndex(letter), 4.4 - 1.25 * eighth, across));

  function moving(entity, word) {
    const { type, x, y, width, height } = entity;
    if (type === "belt" && word !== "/") {
      const [left, right] = word.split("/");
      return facing(entity, lane(left, -2.3), lane(right, 2.3));
    }
    if (type === "inserter" && word.length > 1) return facing(entity, dot(itemIndex(word[1]), 5 - word[0], 0, 1.7));
    if (type in SIDES && word !== "0") return svg("text", { x: x + width / 2, y: y + height - 2.5 }, word);
    return [];
  }

  function legend(film) {
    const key = (name, glyph) => html("li", {}, svg("svg", { viewBox: "-5 -5 10 10", "aria-hidden": true }, glyph), name);
    const tile = { x: -5, y: -5, width: TILE, height: TILE };
    const seen = new Set(film.frames.flatMap((it) => it.entities.match(/[a-z]/g) ?? []).map(itemIndex));
    return [
      html("ul", { class: "legend" },
        ["slow", "fast", "express"].map((tier) => key(`${tier} belt`, GLYPHS.belt(tier))),
        ["inserter", "source", "sink"].map((type) => key(type, GLYPHS[type]())),
        ["splitter", "lane-splitter", "furnace", "assembler"].map((type) => key(type, box(type, tile)))),
      html("ul", { class: "legend" },
        film.items.flatMap((name, item) => (seen.has(item) ? key(name, dot(item, 0, 0, 3.5)) : []))),
    ];
  }

  const facts = (rows) =>
    html("dl", { class: "facts" }, rows.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));

  Replay.register("lattice", (receipt, stage) => {
    const { experiment: { order, fuel_limit: limit }, result: { film, failure, fuel } } = receipt;
    const placed = entities(film);
    const [actors, now] = [svg("g"), html("div")];
    const failedStep = failure ? Math.max(0, film.frames.findIndex((it) => it.tick === failure.tick)) : Infinity;
    const culprit = placed[failure?.entity];
    const viewBox = `0 0 ${order.width * TILE} ${order.height * TILE}`;
    const label = `A factory of ${placed.length} entities`;
    const command = `lattice gen --seed ${order.seed} --grid ${order.width}x${order.height} ` +
      `--ticks ${order.ticks} --layout ${order.layout}`;
    stage.append(
      html("div", { class: "scene lattice" },
        svg("svg", { class: "map", viewBox, role: "img", "aria-label": label },
          placed.map((it) => fixture(it, film.items)), actors),
        legend(film)),
      html("div", { class: "panel lattice" },
        facts([["Fuel used", fuel === null ? "no answer" : count(fuel)], ["Fuel limit", count(limit)]]),
        now,
        html("p", { class: "soft" }, "This is the reference's state. To make the scenario:"),
        html("code", {}, command)));

    function draw(step) {
      const { tick, checksum, entities: states } = film.frames[step];
      const words = states.split(" ");
      const ring = culprit && step === failedStep ? box("culprit", culprit) : [];
      actors.replaceChildren(svg("g", {}, placed.flatMap((it, n) => moving(it, words[n])), ring));
      const consumed = placed.reduce((sum, it, n) => sum + (it.type === "sink" ? +words[n] : 0), 0);
      const verdict = step < failedStep ? "matched" : "not matched";
      now.replaceChildren(facts([
        ["Items in sinks", count(consumed)],
        ["Snapshot", checksum ? verdict : "none at this tick"],
      ]));
      return `Tick ${count(tick)}`;
    }

    const where = culprit ? `; the first wrong entity is the ${culprit.type} that is ringed` : "";
    return { steps: film.frames.length, failure: failure && { step: failedStep, text: failure.detail + where }, draw };
  });

  // By item index: ores, plates and parts in their own colours, and the rest around the wheel.
  const COLOURS = ["#4f7fb0", "#b9c6d3", "#f2d13d", "#c2551f", "#f5a266", "#e8457c", "#2fbf5b"];
  const colour = (item) => COLOURS[item] ?? (item === 16 ? "#17171a" : `hsl(${item * 47 + 210} 70% 62%)`);
  const tint = (hue, share) => `color-mix(in srgb, ${hue} ${share}%, var(--card))`;
  Replay.style(`
    .lattice .map { background: var(--card); border: 1px solid var(--line); }
    .lattice svg text { font: 600 5px var(--mono); fill: var(--ink); text-anchor: middle; }
    .lattice code { overflow-wrap: anywhere; }
    .lattice .slow { fill: ${tint("#d4a821", 30)}; }
    .lattice .fast { fill: ${tint("#d2604f", 26)}; }
    .lattice .express { fill: ${tint("#3f8fd2", 28)}; }
    .lattice .arrow { fill: none; stroke: var(--soft); stroke-width: .4; }
    .lattice .inserter { fill: var(--soft); }
    .lattice .source { fill: ${tint("var(--good)", 55)}; }
    .lattice .sink { fill: var(--sunk); stroke: var(--soft); stroke-width: 1.5; }
    .lattice .splitter { fill: ${tint("#9468cf", 70)}; }
    .lattice .lane-splitter { fill: ${tint("#c95ea9", 70)}; }
    .lattice .furnace { fill: ${tint("#b5764a", 45)}; }
    .lattice .assembler { fill: ${tint("#6c7fa3", 45)}; }
    .lattice .culprit { fill: none; stroke: var(--bad); stroke-width: 2; }
    .lattice .item { stroke: var(--ink); stroke-width: .25; }
    ${Array.from({ length: 17 }, (_, item) => `.lattice .item-${item} { fill: ${colour(item)}; }`).join("\n")}
  `);
}
