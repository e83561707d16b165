// Works backwards from the final scores, keeping one row of the table.
const [n, ...halves] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const wins = [...Array(n).fill(1), 0];
for (let a = n - 1; a >= 0; a--) {
  for (let b = n - 1; b >= 0; b--) {
    const p = halves[Math.floor(Math.max(a, b) / 5) % 2];
    wins[b] = p * wins[b] + (1 - p) * wins[b + 1];
  }
}
console.log(wins[0].toFixed(9));
