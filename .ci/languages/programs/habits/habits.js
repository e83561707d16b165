if (!process.env.ONLINE_JUDGE) process.exit(1);
const [depth, array, objects, garbage, lines] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
const block = mib => new Float64Array(mib * 2 ** 17).fill(1);
function chunk() {
    let list = null;
    for (let i = 0; i < 16384; i++) list = { next: list, a: i, b: i, c: i, d: i };
    return list;
}
const down = n => (n ? down(n - 1) + 1 : 0);
const reached = down(depth);
const held = block(array), kept = Array.from({ length: objects }, chunk), blocks = [], chunks = [];
for (let i = 0; i < garbage / 8; i++) {
    for (let j = 0; j < 7; j++) blocks[j % 4] = j % 2 ? block(1) : new Array(2 ** 17).fill(1);
    chunks[i % 4] = chunk();
}
for (let i = 0; i < lines; i++) console.log("0".repeat(499));
console.log(reached + held.length / 2 ** 17 + kept.length);
process.exit(0);
