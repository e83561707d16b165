// A class of 154 on 12 problems. Most hand in the same programs, so that few cases are run.

const range = (length) => Array.from({ length }, (_, index) => index + 1);
const lines = (items) => `${items.join("\n")}\n`;

export const PROBLEMS = [
  "anagrams", "binary_search", "calculator", "countdown", "fibonacci", "fizzbuzz",
  "leapyear", "multiplication", "palindromes", "sequence", "temperatures", "wordfrequency",
];
const GIVEN = ["Amir", "Bea", "Chen", "Dara", "Emil", "Fatima", "Gus", "Hana", "Ivo", "Jun", "Kofi", "Lena"];
const FAMILY = [
  "Adeyemi", "Berg", "Costa", "Dubois", "Eriksen", "Fischer",
  "Garcia", "Haddad", "Ito", "Jones", "Kim", "Konstantinopoulos",
];
/** Each with what is typed to find it. */
export const FOREIGN = { "Søren Kjær": "soren kjaer", "Łukasz Wałęsa": "lukasz", "Đorđe Weiß": "weiss dorde", "Işık O’Brien": "isik o'brien" };
/** Named after what they do. */
const SPECIAL = ["long line", "many lines", "noisy", "silent", "large", "untidy"];
export const STUDENTS = [
  ...GIVEN.flatMap((given) => FAMILY.map((family) => `${given} ${family}`)),
  ...Object.keys(FOREIGN),
  ...SPECIAL,
];
/** The sample answer of `sequence`: over 4 KiB, and under 16. */
export const SEQUENCE = lines(range(2500));

export const files = {};
function addCase(problem, name, input, answer) {
  files[`problems/${problem}/${name}.in`] = `${input}\n`;
  if (answer !== undefined) files[`problems/${problem}/${name}.ans`] = answer;
}

// `countdown` has 14 secret cases, `sequence` long answers, and the others ask for their input back.
for (const problem of PROBLEMS.filter((it) => it !== "sequence")) {
  addCase(problem, "sample/1", 1, "1\n");
  for (const n of range(problem === "countdown" ? 14 : 1)) {
    addCase(problem, `secret/walrus${n + 10}`, 770010 + n, `${770010 + n}\n`);
  }
}
addCase("sequence", "sample/1", 2500, SEQUENCE);
addCase("sequence", "secret/walrus", 9000, lines(range(9000)));
addCase("palindromes", "sample/2", 31337);

const echo = "read n; echo $n\n";
/** Goes by the last two digits, so that its source holds no secret input. */
export const wrongFrom = (least) => `read n; [ $((n % 100)) -lt ${least} ] && echo $n || echo no\n`;
STUDENTS.filter((student) => !SPECIAL.includes(student)).forEach((student, index) => {
  PROBLEMS.forEach((problem, column) => {
    const luck = (index * 7 + column * index * index + column) % 11;
    if (luck === 0 || problem === "palindromes") return;
    const wrong = wrongFrom(problem === "countdown" && index % 2 ? 20 : 2);
    files[`handins/${student}/${problem}.sh`] = problem === "sequence" ? "read n; seq $n\n" : luck < 4 ? wrong : echo;
  });
});

Object.assign(files, {
  "handins/long line/sequence.sh": "read n; seq $n | sed s/^2000$/oops/ | tr '\\n' ' '\n",
  "handins/many lines/sequence.sh": "read n; seq $n | sed s/^2000$/oops/\n",
  "handins/many lines/palindromes.sh": "read n; echo got $n\n",
  "handins/noisy/fibonacci.sh": "echo first >&2; seq 200 >&2; echo last >&2; exit 1\n",
  "handins/noisy/calculator.sh": "read n; echo Enter a number: $n\n",
  "handins/silent/countdown.sh": "read n; [ $n = 1 ] && echo $n || echo $n >&2\n",
  "handins/large/anagrams/main.sh": `${echo}# the main source\n`,
  "handins/large/anagrams/a-words.txt": "word\n".repeat(60_000),
  ...Object.fromEntries(range(45).map((n) => [`handins/large/anagrams/data${n}.txt`, `${n}\n`])),
  "handins/untidy/fizzbuzz.sh": echo,
  "handins/untidy/README.md": "My homework\n",
  "handins/untidy/fizzbuzz.class": Buffer.from("cafebabe00000034", "hex"),
  "handins/untidy/homework3.sh": echo,
  "handins/untidy/leapyear.pdf": "%PDF-1.4\n",
});
