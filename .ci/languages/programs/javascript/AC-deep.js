const down = (n) => (n ? down(n - 1) + 1 : 0);
console.log(down(1000000) - 999958);
