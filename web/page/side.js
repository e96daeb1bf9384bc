// The character, and the map of the rooms that have been visited.
import { byId, having, isStale, make } from "./dom.js";

const CELL = { width: 84, height: 54 };
const ROOM = { width: 64, height: 32 };
const LABEL_COLUMNS = 11;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const made = having(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

/** Up and down leave by the corners, as the map's layout has them. @param {string} way */
function heading(way) {
  const toward = (/** @type {RegExp} */ more, /** @type {RegExp} */ less) => Number(more.test(way)) - Number(less.test(way));
  const slant = /up|down/.test(way) ? 0.5 : 1;
  return { x: slant * toward(/east|up/, /west|down/), y: toward(/south|down/, /north|up/) };
}

/** @param {Chart["rooms"][number]} room @param {boolean} isHere */
function drawRoom({ x, y, name, label, note, untried }, isHere) {
  const stubs = untried.map(heading).map((to) =>
    shape("line", { class: "untried", x2: to.x * (ROOM.width / 2 + 5), y2: to.y * (ROOM.height / 2 + 5) }),
  );
  const lines = (label.match(new RegExp(`\\S.{0,${LABEL_COLUMNS - 1}}(?= |$)|\\S{${LABEL_COLUMNS}}`, "g")) ?? []).slice(0, 2);
  return shape(
    "g",
    { class: isHere ? "here" : "", transform: `translate(${x * CELL.width} ${y * CELL.height})` },
    shape("title", {}, note ? `${name}: ${note}` : name),
    ...stubs,
    shape("rect", { ...ROOM, x: -ROOM.width / 2, y: -ROOM.height / 2, rx: 5, "stroke-width": note ? 3 : 1 }),
    ...lines.map((text, row) => shape("text", { y: (row - (lines.length - 1) / 2) * 11 }, text)),
  );
}

/** @param {Chart} chart */
function drawMap({ rooms, links, here }) {
  const [xs, ys] = [rooms.map((room) => room.x * CELL.width), rooms.map((room) => room.y * CELL.height)];
  const [left, top] = [Math.min(...xs) - CELL.width / 2, Math.min(...ys) - CELL.height / 2];
  const [width, height] = [Math.max(...xs) + CELL.width / 2 - left, Math.max(...ys) + CELL.height / 2 - top];
  const passages = links.map(({ from, to, way }) =>
    shape("line", { class: /up|down|other/.test(way) ? "stairs" : "", x1: xs[from], y1: ys[from], x2: xs[to], y2: ys[to] }),
  );
  const drawn = rooms.map((room, index) => drawRoom(room, index === here));
  const about = { role: "img", "aria-label": `Rooms visited: ${rooms.length}`, viewBox: `${left} ${top} ${width} ${height}` };
  const map = byId("map");
  map.replaceChildren(shape("svg", { ...about, width, height }, ...passages, ...drawn));
  map.scrollTo(xs[here] - left - map.clientWidth / 2, ys[here] - top - map.clientHeight / 2);
  const { name, note, untried } = rooms[here];
  const ways = untried.length > 0 && `Not yet tried: ${untried.join(", ").replaceAll("_", "-")}`;
  byId("whereabouts").textContent = [name.replace(/\.$/, ""), note, ways].filter(Boolean).join(". ");
}

/** @param {Frame["side"]} side */
export function drawSide(side) {
  if (!isStale(byId("side"), side)) return;
  const { character, map } = side ?? {};
  byId("side").hidden = !side;
  byId("sheet").hidden = !character;
  byId("chart").hidden = !map?.rooms.length;
  if (map?.rooms.length) drawMap(map);
  if (!character) return;
  Object.assign(byId("character"), { hidden: !character.name, textContent: character.name });
  byId("facts").replaceChildren(...character.facts.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]));
  Object.assign(byId("carried"), { hidden: character.carried.length === 0, textContent: character.carried.join(", ") });
}
