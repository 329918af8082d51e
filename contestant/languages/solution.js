// Holds a candidate for each part, and replaces the one that Jack names.
const readline = require("node:readline");

async function main() {
  const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const read = async () => Number((await lines.next()).value ?? -1);
  for (let cases = await read(); cases > 0; cases--) {
    const theory = [1, 1, 1];
    for (;;) {
      console.log(`? ${theory.join(" ")}`);
      const reply = await read();
      if (reply < 0) return;
      if (reply === 0) break;
      theory[reply - 1]++;
    }
  }
}

main();
