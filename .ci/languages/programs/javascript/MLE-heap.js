const kept = [];
for (let i = 0; i < 600; i++) kept.push(new Array(1 << 17).fill(i));
