// Steps through each game of the page. All the analysis is in the page's markup.

const PASS = "0000";
const FILES = [..."abcdefgh"];

const centre = (square) => [FILES.indexOf(square[0]) + 0.5, 8.5 - square[1]];

const SQUARES = FILES.flatMap((file, x) => [
  ...FILES.map((_, y) => `<rect x="${x}" y="${y}" width="1" height="1" class="${(x + y) % 2 ? "dark" : "light"}"/>`),
  `<text x="${x + 0.5}" y="8.33">${file}</text><text x="-0.22" y="${7.6 - x}">${x + 1}</text>`,
]).join("");

function arrow(move, kind) {
  if (!move || move === PASS) return "";
  const [[x1, y1], [x2, y2]] = [move.slice(0, 2), move.slice(2)].map(centre);
  const length = Math.hypot(x2 - x1, y2 - y1);
  const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const path = `M0 0H${length}m-.28 -.2l.28 .2l-.28 .2`;
  return `<path class="arrow ${kind}" d="${path}" transform="translate(${x1} ${y1}) rotate(${degrees})"/>`;
}

function piecesAfter(start, moves) {
  const colours = ["black", "white"];
  const pieces = new Map(colours.flatMap((colour) => start[colour].split(" ").map((square) => [square, colour])));
  for (const move of moves.filter((move) => move !== PASS)) {
    pieces.set(move.slice(2), pieces.get(move.slice(0, 2)));
    pieces.delete(move.slice(0, 2));
  }
  const circle = ([x, y], colour) => `<circle cx="${x}" cy="${y}" r="0.38" class="${colour}"/>`;
  return [...pieces].map(([square, colour]) => circle(centre(square), colour)).join("");
}

/** Brings one game to life, and gives its steps. */
function setUp(section) {
  const board = section.querySelector(".board");
  const verdict = section.querySelector(".verdict");
  const list = section.querySelector(".moves");
  const graph = section.querySelector(".graph svg");
  const played = [...list.querySelectorAll(".played")];
  const betterThan = (button) => [...(button?.nextElementSibling?.querySelectorAll("button") ?? [])];
  const curve = [...graph.querySelectorAll("polyline[stroke-width='2']")].flatMap((line) => [...line.points]);
  graph.insertAdjacentHTML("beforeend", '<circle class="cursor"/>');
  /** The buttons of the moves that lead to the position on the board. */
  let path = [];

  function show(buttons) {
    path.at(-1)?.removeAttribute("aria-current");
    path = buttons;
    const last = path.at(-1);
    const isAside = last && !played.includes(last);
    const better = betterThan(last).at(0);
    const moves = path.map((button) => button.dataset.move);
    const kind = isAside ? "better" : better ? "error" : "plain";
    const arrows = arrow(better?.dataset.move, "better") + arrow(moves.at(-1), kind);
    board.innerHTML = SQUARES + piecesAfter(section.dataset, moves) + arrows;
    verdict.textContent = isAside ? `In the better line: ${last.textContent}` : (last?.dataset.verdict ?? "The start.");
    last?.setAttribute("aria-current", "true");
    list.scrollTop = last ? last.offsetTop - list.clientHeight / 2 : 0;
    const { x = 0, y = 0 } = curve[pliesInGame() - 1] ?? {};
    Object.entries({ cx: x, cy: y, r: x && 6 }).forEach(([name, value]) => graph.lastChild.setAttribute(name, value));
  }

  const pliesInGame = () => path.filter((button, ply) => button === played[ply]).length;
  const showPlies = (plies) => show(played.slice(0, plies));

  function showButton(button) {
    if (played.includes(button)) return showPlies(played.indexOf(button) + 1);
    const replaced = button.parentElement.previousElementSibling;
    const line = betterThan(replaced);
    show([...played.slice(0, played.indexOf(replaced)), ...line.slice(0, line.indexOf(button) + 1)]);
  }

  const steps = {
    first: () => showPlies(0),
    back: () => show(path.slice(0, -1)),
    on() {
      const next = path.length === pliesInGame() ? played[path.length] : path.at(-1).nextElementSibling;
      if (next) showButton(next);
    },
    last: () => showPlies(played.length),
    error() {
      const isError = (button) => betterThan(button).length > 0;
      const next = played.slice(pliesInGame()).find(isError) ?? played.find(isError);
      if (next) showButton(next);
    },
  };

  section.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.step) steps[button.dataset.step]();
    else if (button) showButton(button);
  });
  graph.addEventListener("click", ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(graph.getScreenCTM().inverse());
    const distances = curve.map((point) => Math.abs(point.x - x));
    showPlies(distances.indexOf(Math.min(...distances)) + 1);
  });
  showPlies(0);
  return steps;
}

const games = [...document.querySelectorAll("section")].map((section) => ({ section, steps: setUp(section) }));

// The arrow keys step through the game that fills most of the window.
addEventListener("keydown", ({ key, altKey }) => {
  const step = { ArrowLeft: "back", ArrowRight: "on" }[key];
  const shown = games.find(({ section }) => section.getBoundingClientRect().bottom > innerHeight / 2) ?? games.at(-1);
  if (step && !altKey) shown?.steps[step]();
});
