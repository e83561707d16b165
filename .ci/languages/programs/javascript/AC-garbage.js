const kept = [];
for (let i = 0; i < 1000; i++) kept[i % 80] = new Array(1 << 17).fill(i);
console.log(42);
