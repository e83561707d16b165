console.log(require("./double").twice(21));
