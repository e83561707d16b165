// Räksmörgås
const fs = require("fs");
const n = Number(fs.readFileSync("/dev/stdin", "utf8"));
fs.writeFileSync("/dev/null", "nothing");
fs.writeFileSync("/dev/stdout", (n * 2 + "åäö".length - 3).toLocaleString(undefined, { minimumFractionDigits: 1 }));
