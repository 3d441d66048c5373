// A net's evaluation and policy with no dependencies, for apps that have their own search. It follows docs/weights.md.

const SQUARES = [...Array(64).keys()];
const fileOf = (square) => square % 8;
const rankOf = (square) => square >> 3;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The lines on which `key` takes each value from `first` to `last`. */
const lines = (key, first, last) =>
  Array.from({ length: last - first + 1 }, (_, index) => SQUARES.filter((square) => key(square) === first + index));

/** The squares of each region of each input set. */
const INPUT_SETS = {
  windows: SQUARES.filter((corner) => fileOf(corner) < 7 && rankOf(corner) < 7).map((corner) =>
    [0, 1, 8, 9].map((step) => corner + step),
  ),
  lines: [
    ...lines(rankOf, 0, 7),
    ...lines(fileOf, 0, 7),
    ...lines((square) => fileOf(square) - rankOf(square), -6, 6),
    ...lines((square) => fileOf(square) + rankOf(square), 1, 13),
  ],
};

/** For each of the eight symmetries, where each square goes. The first changes nothing. */
const SYMMETRIES = [0, 7, 56, 63].flatMap((mirror) => [
  SQUARES.map((square) => square ^ mirror),
  SQUARES.map((square) => (8 * fileOf(square) + rankOf(square)) ^ mirror),
]);

/** The regions of these input sets, each with its first row of `rows` and of `policy_votes`. */
function regionsOf(names) {
  const regions = [];
  let inputs = 0;
  let voteRows = 0;
  for (const set of names.split(",").map((name) => INPUT_SETS[name])) {
    const sizes = [...new Set(set.map((squares) => squares.length))];
    const patternsBelow = (limit) => sum(sizes.filter((size) => size < limit).map((size) => 3 ** size));
    for (const squares of set) {
      regions.push({ squares, firstInput: inputs, firstVoteRow: voteRows + patternsBelow(squares.length) });
      inputs += 3 ** squares.length;
    }
    voteRows += patternsBelow(Infinity);
  }
  return regions;
}

/** Reads the bytes of a weights.safetensors, as a Uint8Array or an ArrayBuffer. */
export function readNet(file) {
  const bytes = new Uint8Array(file);
  const view = new DataView(bytes.buffer);
  const dataStart = 8 + Number(view.getBigUint64(0, true));
  if (dataStart > bytes.length) throw new Error("this is not a safetensors file");
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(8, dataStart)));
  const constants = JSON.parse(header.__metadata__?.loa ?? "{}");
  if (![1, 2].includes(constants.format)) throw new Error("this is not a loa net of format 1 or 2");
  const { inputs, tied } = constants.architecture ?? { inputs: "windows", tied: false };

  const net = { ...constants, regions: regionsOf(inputs), symmetries: SYMMETRIES.slice(0, tied ? 8 : 1) };
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(header)) {
    if (!dtype) continue;
    const start = dataStart + data_offsets[0];
    const length = shape.reduce((product, size) => product * size);
    net[name] =
      dtype === "I32"
        ? view.getInt32(start, true)
        : new Int16Array(length).map((_, index) => view.getInt16(start + 2 * index, true));
  }
  return net;
}

/** Each square's digit as the mover sees it: 0 if it is empty, 1 for an own piece and 2 for an opposing one. */
function digitsOf(fen) {
  const [board, mover] = fen.split(" ");
  const ranks = board.replace(/\d/g, (count) => ".".repeat(count)).split("/");
  return [...ranks.reverse().join("")].map((letter) => (mover === "w" ? ".Ll" : ".lL").indexOf(letter));
}

const stateOf = (squares, digits) => squares.reduceRight((state, square) => 3 * state + digits[square], 0);

/** The clamped units of the board in one symmetry: those of the mover's view, then those of the other side's. */
function hiddenUnits(net, digits, symmetry) {
  const moved = [];
  digits.forEach((digit, square) => (moved[symmetry[square]] = digit));
  return [moved, moved.map((digit) => (3 - digit) % 3)].flatMap((view) => {
    const sums = Array.from(net.bias);
    for (const { squares, firstInput } of net.regions) {
      const row = (firstInput + stateOf(squares, view)) * sums.length;
      for (let unit = 0; unit < sums.length; unit++) sums[unit] += net.rows[row + unit];
    }
    return sums.map((value) => Math.min(Math.max(value, 0), net.hidden_scale));
  });
}

/** The mover's score in the position that a FEN gives. */
export function evaluate(net, fen) {
  const digits = digitsOf(fen);
  const terms = net.symmetries.flatMap((symmetry) =>
    hiddenUnits(net, digits, symmetry).map((value, index) => net.output[index] * value * value),
  );
  const total = net.output_bias + sum(terms);
  // `| 0` rounds towards zero.
  const score = ((total * net.score_per_logit) / (net.hidden_scale ** 2 * net.output_scale)) | 0;
  return Math.min(Math.max(score, -net.max_score), net.max_score);
}

/** The logit of each of `moves`, such as "b1b3", for a net that has a policy. The highest is its first choice. */
export function logits(net, fen, moves) {
  const digits = digitsOf(fen);
  const hidden = net.symmetries.map((symmetry) => hiddenUnits(net, digits, symmetry));
  const scoreOf = (square) => {
    const terms = net.symmetries.flatMap((symmetry, index) => {
      const row = (3 * symmetry[square] + digits[square]) * hidden[index].length;
      return hidden[index].map((value, unit) => net.policy_squares[row + unit] * value);
    });
    const votes = net.regions
      .filter(({ squares }) => squares.includes(square))
      .map(({ squares, firstVoteRow }) => {
        const row = firstVoteRow + stateOf(squares, digits);
        return net.policy_votes[8 * row + squares.indexOf(square)];
      });
    return Math.floor(sum(terms) / net.policy_scale) + sum(votes);
  };
  // A pass is written 0000, and counts as a move from a1 to a1.
  const squareOf = ([file, rank]) => (file === "0" ? 0 : "abcdefgh".indexOf(file) + 8 * (rank - 1));
  return moves.map((move) => {
    const [from, to] = [move.slice(0, 2), move.slice(2)].map(squareOf);
    return scoreOf(from) + scoreOf(to) + net.policy_moves[64 * from + to];
  });
}
