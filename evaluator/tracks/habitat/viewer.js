// Draws a habitat receipt's frames. It simulates nothing.
//
// THE CONTRACT FOR A TRACK'S VIEWER. `Track.viewer` is one plain script that calls:
//
//   Replay.register("NAME", (receipt, stage) => ({
//     steps: 40,                            // how many steps the receipt has, at least 1
//     failure: { step: 12, text: "why" },   // or null if the run passed; steps count from 0
//     draw(step) { return "Tick 12"; },     // shows any step in `stage`, and returns its name
//   }));
//
// NAME is the track's name, `receipt` is a parsed sealed receipt (an integer too large for a
// number arrives as a string) and `stage` is an empty element. The player owns all the rest: case
// tabs, play, step, scrub, keys, the verdict, the failure line, and the message if this throws.
//
// A receipt may be anyone's file, so build with Replay.html(tag, attributes, ...children) and
// Replay.svg(...), in which a string is always text. The page forbids style attributes: add CSS
// with Replay.style(text). A child of `stage` of class "scene" is the picture, and one of class
// "panel" stands beside it; there are also "facts" (dl) and "legend" (ul). These colours follow
// the theme: --ink --soft --line --paper --card --sunk --accent --cool --good --bad.
// Scripts share one page, so keep your names inside a block.
"use strict";
{
  const { html, svg } = Replay;
  const TILE = 40;
  const ANGLES = { north: 0, east: 90, south: 180, west: 270 };
  const centre = ({ x, y }) => [(x + 0.5) * TILE, (y + 0.5) * TILE];
  const place = (point) => ({ transform: `translate(${centre(point)})` });
  const spot = ({ x, y }) => `(${x}, ${y})`;
  const spaced = (name) => name.replaceAll("_", " ");
  const count = (number) => number.toLocaleString("en");
  const withId = (list, id) => list.find((it) => it.id === id);
  const workOf = (frame) => Object.values(frame.costs).reduce((sum, it) => sum + it, 0);
  const path = (kind, d) => svg("path", { class: kind, d });
  const label = (text, x, y, kind = "") => svg("text", { x, y, class: kind }, text);

  // A bit shows in shape as well as in colour: 0 is a ring, and 1 is a solid diamond.
  const spark = (bit, x = 0, y = 0) =>
    bit
      ? path("one", `M${x} ${y - 6}l6 6-6 6-6-6z`)
      : svg("circle", { class: "zero", cx: x, cy: y, r: 4 });

  const GLYPHS = {
    source: () => path("station", "M-9-16H9L18 0 9 16H-9L-18 0z"),
    depot: () => path("station", "M-16-15V16H16V-15"),
    beacon: (share = 0.7) => [
      svg("circle", { class: "dial", r: 15 }),
      svg("circle", {
        class: "charge", r: 15, pathLength: 1, transform: "rotate(-90)",
        "stroke-dasharray": `${share} 1`,
      }),
    ],
    valve: (open = true) => path(open ? "valve" : "valve shut", "M-13-10V10L13-10V10z"),
    cell: (mobile = true) =>
      path("body", mobile ? "M0-15L12 11 0 6-12 11z" : "M0-14L10-7V10H-10V-7z"),
    cross: () => path("cross", "M-11-11L11 11M11-11L-11 11"),
  };

  const bitText = (bit) =>
    ({ constant: `${+bit.value}`, memory: `memory ${bit.slot}`, message: `port ${bit.port}` })[bit.kind];

  function conditionText(it) {
    if (it.kind === "memory") return `memory ${it.slot} = ${it.value}`;
    if (it.kind === "heading") return `heading ${it.direction}`;
    if (it.kind === "message_bit") return `port ${it.port} = ${+it.value}`;
    if (it.kind === "has_message") return `${it.value ? "" : "no "}message on port ${it.port}`;
    return `${it.value ? "" : "not "}${spaced(it.kind)} ${it.direction ?? ""}`.trim();
  }

  function actionText(it) {
    if (it.kind === "write_memory") return `set memory ${it.slot} to ${it.value}`;
    if (it.kind === "take_message") return `take port ${it.port} into memory ${it.slot}`;
    if (it.kind === "send") return `send ${bitText(it.bit)} on port ${it.port}`;
    if (it.kind === "route") return `route valve ${it.valve} by ${bitText(it.bit)}`;
    return `${it.kind} ${it.direction ?? ""}`.trim();
  }

  function eventText(it) {
    if (it.kind === "clear_memory") return `Cell ${it.cell} loses its memory.`;
    if (it.kind === "edge_blocked") {
      return `The way from ${spot(it.edge.a)} to ${spot(it.edge.b)} ${it.blocked ? "closes" : "opens"}.`;
    }
    return `${it.kind === "link_enabled" ? "Link" : "Valve"} ${it.id} goes ${it.enabled ? "on" : "off"}.`;
  }

  // The first thing that went wrong, in the order of a tick.
  function failureOf({ experiment, result }) {
    if (result.outcome.passed) return null;
    const quota = (it) => withId(experiment.beacons, it.id).required_deliveries;
    const had = (it) => `beacon ${it.id} had ${it.delivered} of ${quota(it)} sparks`;
    for (const [step, frame] of result.frames.entries()) {
      const stopped = frame.activations.find((it) => it.error === "activation_limit");
      const dead = frame.state.beacons.find((it) => it.exhausted);
      const text =
        (stopped && `cell ${stopped.cell} needed more than ${experiment.activation_fuel} work for one activation`) ||
        (dead && `${had(dead)} when its charge reached 0`) ||
        (!frame.complete && `all ${count(experiment.fuel)} units of fuel were spent`);
      if (text) return { step, text };
    }
    const short = result.final_state.beacons.find((it) => it.delivered < quota(it));
    return { step: result.frames.length - 1, text: `${had(short)} when time ran out` };
  }

  function ground({ width, height, walls }) {
    const floor = { id: "habitat-floor", width: TILE, height: TILE, patternUnits: "userSpaceOnUse" };
    return [
      svg("pattern", floor, path("grid", `M0 0H${TILE}V${TILE}H0z`)),
      svg("rect", { width: width * TILE, height: height * TILE, fill: "url(#habitat-floor)" }),
      path("wall", walls.map(({ x, y }) => `M${x * TILE} ${y * TILE}h${TILE}v${TILE}h-${TILE}z`).join("")),
    ];
  }

  function stations(world, state, peaks) {
    const isCovered = (it) => state.cells.some((cell) => spot(cell.position) === spot(it.position));
    const stock = (kind) => (it, n) => {
      const { sparks } = state[kind + "s"][n];
      const face = [sparks.length ? spark(sparks[0].bit, 0, -5) : [], label(sparks.length, 0, 12)];
      return svg("g", place(it.position), GLYPHS[kind](), isCovered(it) ? [] : face);
    };
    const beacon = (it, n) => {
      const { charge, exhausted } = state.beacons[n];
      const face = exhausted ? GLYPHS.cross() : [spark(it.accepts, 0, -4), label(it.id, 0, 10, "small")];
      return svg("g", place(it.position), GLYPHS.beacon(charge / peaks[n]), isCovered(it) && !exhausted ? [] : face);
    };
    const valve = (it, n) => {
      const { enabled } = state.valves[n];
      return svg("g", place(it.position), GLYPHS.valve(enabled), enabled ? [] : label("off", 0, 18, "small"));
    };
    const barrier = ({ a, b }) => {
      const middle = centre({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
      return path("barrier", `M${middle}${a.x === b.x ? "m-18 0h36" : "m0-18v36"}`);
    };
    return [
      world.sources.map(stock("source")), world.depots.map(stock("depot")),
      world.beacons.map(beacon), world.valves.map(valve), (state.closed_edges ?? []).map(barrier),
    ];
  }

  // A signal is drawn as far along its link as it is through its delay.
  function wiring(world, { state, signals }) {
    const ends = ({ from, to_cell }) =>
      [withId(from.kind === "depot" ? world.depots : state.cells, from.id), withId(state.cells, to_cell)]
        .map((it) => centre(it.position));
    const arrived = signals.filter((it) => it.outcome === "delivered").map((it) => it.signal);
    const marks = [...state.pending, ...arrived].map((it) => {
      const [[x, y], [toX, toY]] = ends(it);
      const share = 0.33 + (0.34 * (state.tick - it.sent_tick)) / (it.deliver_tick - it.sent_tick);
      const [asideX, asideY] = x === toX ? [14, 0] : [0, 14];
      const transform = `translate(${x + (toX - x) * share + asideX} ${y + (toY - y) * share + asideY})`;
      return svg("g", { transform }, signal(+it.bit));
    });
    const wires = world.links.map((it, n) => path(state.links[n].enabled ? "link" : "link off", `M${ends(it).join("L")}`));
    return { wires, marks };
  }

  const signal = (bit) => [
    svg("rect", { class: "signal", x: -6, y: -6, width: 12, height: 12, rx: 3 }),
    label(bit, 0, 3, "small inverse"),
  ];

  function cells(world, state, followed) {
    return state.cells.map((it, n) =>
      svg("g", { ...place(it.position), class: it.id === followed ? "followed" : "" },
        svg("g", { transform: `rotate(${ANGLES[it.heading]})` }, GLYPHS.cell(world.cells[n].mobile)),
        label(it.id, 0, 3.5, "small inverse"),
        it.cargo ? spark(it.cargo.bit, 13, -13) : []));
  }

  function gauge(plan, n, frames, peak) {
    const [reading, cursor] = [html("span"), path("cursor", "")];
    const points = frames.map((it, step) => `${step} ${30 - (28 * it.state.beacons[n].charge) / peak}`);
    const chart = svg("svg",
      { viewBox: `0 0 ${frames.length - 1 || 1} 31`, preserveAspectRatio: "none", "aria-hidden": true },
      path("history", `M0 30L${points.join("L")}V30z`), cursor);
    const title = html("b", {}, `Beacon ${plan.id}`);
    return {
      element: html("div", { class: "gauge" }, html("p", {}, title, reading), chart),
      draw(step) {
        const { charge, delivered, exhausted } = frames[step].state.beacons[n];
        const sparks = `${delivered} of ${plan.required_deliveries} sparks`;
        reading.textContent = `${exhausted ? "ran out · " : ""}charge ${charge} · ${sparks}`;
        cursor.setAttribute("d", `M${step} 0V31`);
      },
    };
  }

  function mind(cell, frame) {
    const { memory, cargo, heading } = withId(frame.state.cells, cell.id);
    const act = frame.activations.find((it) => it.cell === cell.id);
    const outcome = act?.error ? `, which failed: ${spaced(act.error)}` : "";
    const deed = act
      ? `${act.rule == null ? "No rule fired" : `Rule ${act.rule} fired`}: ${actionText(act.action)}${outcome}.`
      : "No rule has fired.";
    const rules = cell.program.rules.map((it, n) =>
      html("li", { "aria-current": n === act?.rule },
        html("span", {}, it.when.map(conditionText).join(", ") || "always", " → ",
          html("b", {}, actionText(it.action)),
          it.remember ? `, set memory ${it.remember.slot} to ${it.remember.value}` : "")));
    const holding = cargo ? `carrying a ${+cargo.bit}` : "carrying nothing";
    return [
      html("p", { class: "deed" }, deed),
      html("ol", { class: "rules" }, rules),
      html("p", { class: "soft" }, `Facing ${heading} · ${holding} · memory\u00a0${memory.join("\u00a0")}`),
    ];
  }

  function news(frame) {
    const delivered = frame.state.delivered.filter((it) => it.tick === frame.tick);
    return [
      ...frame.events.map(eventText),
      ...frame.signals.map(({ signal: it, outcome }) => `Signal ${+it.bit} for cell ${it.to_cell}: ${spaced(outcome)}.`),
      ...delivered.map((it) => `Beacon ${it.beacon} takes a spark.`),
    ].join(" ");
  }

  function legend(world) {
    const keys = [
      ["cell", GLYPHS.cell()], ["source", GLYPHS.source()], ["beacon", GLYPHS.beacon()],
      world.depots.length && ["depot", GLYPHS.depot()],
      world.valves.length && ["valve", GLYPHS.valve()],
      ["spark 0", svg("g", { transform: "scale(2)" }, spark(false))],
      ["spark 1", svg("g", { transform: "scale(2)" }, spark(true))],
      world.links.length && ["signal", svg("g", { transform: "scale(2)" }, signal(1))],
      ["wall", path("wall", "M-16-16h32v32h-32z")],
      world.events.some((it) => it.event.edge) && ["closed way", path("barrier", "M0-16v32")],
    ];
    return html("ul", { class: "legend" }, keys.filter(Boolean).map(([name, glyph]) =>
      html("li", {}, svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": true }, glyph), name)));
  }

  Replay.register("platonik", (receipt, stage) => {
    const { experiment: world, result: { frames } } = receipt;
    const peaks = world.beacons.map((_, n) => Math.max(1, ...frames.map((it) => it.state.beacons[n].charge)));
    const gauges = world.beacons.map((it, n) => gauge(it, n, frames, peaks[n]));
    const [actors, happenings, program, work] = [svg("g"), html("p", { class: "news" }), html("div"), html("b")];
    const scene = svg("svg",
      { class: "map", viewBox: `0 0 ${world.width * TILE} ${world.height * TILE}`, role: "img" },
      ground(world), actors);

    // Where there is a valve, the entrant's cell is the one beside it.
    const keepsValve = ({ position: { x, y } }) =>
      world.valves.some(({ position: it }) => Math.abs(it.x - x) + Math.abs(it.y - y) === 1);
    const first = world.cells.find(keepsValve) ?? world.cells[0];
    const choice = html("select", { "aria-label": "The cell to follow" },
      world.cells.map((it) => html("option", {}, `The rules of cell ${it.id}`)));
    choice.selectedIndex = world.cells.indexOf(first);
    let shown = 0;
    choice.addEventListener("change", () => draw(shown));

    stage.append(
      html("div", { class: "scene habitat" }, scene, legend(world), happenings),
      html("div", { class: "panel habitat" },
        html("div", { class: "gauge" }, html("p", {}, html("b", {}, "Work so far"), work)),
        gauges.map((it) => it.element),
        world.cells.length > 1 ? choice : [], program));

    function draw(step) {
      shown = step;
      const [frame, cell] = [frames[step], world.cells[choice.selectedIndex]];
      const walked = frames.slice(0, step + 1).map((it) => withId(it.state.cells, cell.id).position);
      const { wires, marks } = wiring(world, frame);
      actors.replaceChildren(svg("g", {},
        path("trail", `M${walked.map(centre).join("L")}`), wires,
        stations(world, frame.state, peaks), cells(world, frame.state, cell.id), marks));
      scene.setAttribute("aria-label", `The habitat, with cell ${cell.id} at ${spot(walked.at(-1))}`);
      happenings.textContent = news(frame);
      work.textContent = count(workOf(frame));
      program.replaceChildren(...mind(cell, frame));
      for (const it of gauges) it.draw(step);
      return `Tick ${frame.tick}`;
    }

    return { steps: frames.length, failure: failureOf(receipt), draw };
  });

  Replay.style(`
    .habitat .map { background: var(--card); border: 1px solid var(--line); }
    .habitat svg text { font: 700 10px var(--mono); fill: var(--ink); text-anchor: middle; }
    .habitat svg .small { font-size: 8px; }
    .habitat svg .inverse { fill: var(--card); }
    .habitat .grid { fill: none; stroke: var(--line); stroke-width: .6; }
    .habitat .wall { fill: color-mix(in srgb, var(--soft) 45%, var(--card)); }
    .habitat .station { fill: var(--sunk); stroke: var(--soft); stroke-width: 2; stroke-linejoin: round; }
    .habitat .dial { fill: var(--card); stroke: var(--line); stroke-width: 5; }
    .habitat .charge { fill: none; stroke: var(--good); stroke-width: 5; }
    .habitat .valve { fill: var(--soft); stroke: var(--soft); stroke-width: 2; stroke-linejoin: round; }
    .habitat .shut { fill: none; stroke-dasharray: 3 2; }
    .habitat .body { fill: var(--soft); stroke: var(--card); stroke-width: 1.5; stroke-linejoin: round; }
    .habitat .followed .body, .habitat .legend .body { fill: var(--ink); }
    .habitat .signal { fill: var(--cool); stroke: var(--card); }
    .habitat .one { fill: var(--accent); stroke: var(--card); }
    .habitat .zero { fill: var(--card); stroke: var(--cool); stroke-width: 2.5; }
    .habitat .cross, .habitat .barrier { stroke: var(--bad); stroke-width: 5; stroke-linecap: round; }
    .habitat .trail { fill: none; stroke: var(--accent); stroke-width: 5; opacity: .35; stroke-linejoin: round; stroke-linecap: round; }
    .habitat .link { stroke: var(--cool); stroke-width: 3; }
    .habitat .off { stroke: var(--bad); stroke-width: 1.5; stroke-dasharray: 2 2; }
    .habitat .news { min-height: 3em; margin: 0; font-size: .875rem; }
    .habitat .gauge p { display: flex; align-items: baseline; justify-content: space-between; gap: .5rem; margin: 0; }
    .habitat .gauge b { white-space: nowrap; }
    .habitat .gauge span { font-size: .8125rem; text-align: right; }
    .habitat .gauge svg { display: block; width: 100%; height: 2.2rem; }
    .habitat .history { fill: color-mix(in srgb, var(--good) 22%, transparent); stroke: var(--good); }
    .habitat .cursor { stroke: var(--ink); stroke-width: 2; }
    .habitat .gauge path { vector-effect: non-scaling-stroke; }
    .habitat .deed { min-height: 3em; margin: 0 0 .4rem; font-weight: 600; }
    .habitat .rules { margin: 0; padding: 0; list-style: none; counter-reset: rule -1; font-size: .8125rem; }
    .habitat .rules li { display: flex; gap: .6rem; padding: .25rem .5rem; color: var(--soft); border-radius: 4px; }
    .habitat .rules li::before { counter-increment: rule; content: counter(rule); flex: 0 0 2ch; font-family: var(--mono); }
    .habitat .rules [aria-current="true"] { background: var(--ink); color: var(--paper); }
  `);
}
