// The net's evaluation with no dependencies, for apps that have their own search. It follows docs/weights.md.

/** Reads the bytes of a weights.safetensors, as a Uint8Array or an ArrayBuffer. */
export function readNet(file) {
  const bytes = new Uint8Array(file);
  const view = new DataView(bytes.buffer);
  const dataStart = 8 + Number(view.getBigUint64(0, true));
  if (dataStart > bytes.length) throw new Error("this is not a safetensors file");
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(8, dataStart)));
  const constants = JSON.parse(header.__metadata__?.loa ?? "{}");
  if (constants.format !== 1) throw new Error("this is not a loa net of format 1");

  const start = (name) => dataStart + header[name].data_offsets[0];
  const int16s = (name) => {
    const length = header[name].shape.reduce((product, size) => product * size);
    const first = start(name);
    return new Int16Array(length).map((_, index) => view.getInt16(first + 2 * index, true));
  };
  const [rows, bias, output] = ["rows", "bias", "output"].map(int16s);
  return { ...constants, rows, bias, output, outputBias: view.getInt32(start("output_bias"), true) };
}

/** The mover's score in the position that a FEN gives. */
export function evaluate(net, fen) {
  const [board, mover] = fen.split(" ");
  const ranks = board
    .replace(/\d/g, (count) => ".".repeat(count))
    .split("/")
    .reverse();
  const width = net.bias.length;
  const owners = mover === "w" ? ["L", "l"] : ["l", "L"];

  let total = net.outputBias;
  owners.forEach((own, view) => {
    const square = (file, rank) => (ranks[rank][file] === "." ? 0 : ranks[rank][file] === own ? 1 : 2);
    const sum = Int32Array.from(net.bias);
    for (let rank = 0; rank < 7; rank++) {
      for (let file = 0; file < 7; file++) {
        const state =
          square(file, rank) +
          3 * square(file + 1, rank) +
          9 * square(file, rank + 1) +
          27 * square(file + 1, rank + 1);
        if (state === 0) continue;
        const row = (81 * (7 * rank + file) + state) * width;
        for (let i = 0; i < width; i++) sum[i] += net.rows[row + i];
      }
    }
    for (let i = 0; i < width; i++) {
      const hidden = Math.min(Math.max(sum[i], 0), net.hidden_scale);
      total += net.output[view * width + i] * hidden * hidden;
    }
  });

  // `| 0` rounds towards zero.
  const score = ((total * net.score_per_logit) / (net.hidden_scale ** 2 * net.output_scale)) | 0;
  return Math.min(Math.max(score, -net.max_score), net.max_score);
}
