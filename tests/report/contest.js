// A small contest with every kind of cell, whose names and outputs are markup.

export const MARKUP = `</script></pre><img src=x onerror=alert(1)>"'&amp;`;
export const HOSTILE = `<img src=x onerror=alert(2)> "'&amp; #?%41 (!)`;
export const LONG = "W".repeat(150);
export const ODD_PROBLEM = "<i>echo?#";

const double = "read n; echo $((2 * n))\n";
const echo = "read n; echo $n\n";

export const files = {
  "problems/double/problem.toml": `version = 1
title = "Double <b>it</b>"
input = "int n in 1..999999999"
subtasks = [{ name = "small", points = 30, where = "n <= 100" }, { name = "large", points = 70 }]
`,
  "problems/double/testdata/sample/1.in": "21\n",
  "problems/double/testdata/sample/1.ans": "42\n",
  "problems/double/testdata/secret/walrus.in": "314159265\n",
  "problems/double/testdata/secret/walrus.ans": "628318530\n",
  [`problems/${ODD_PROBLEM}/1.in`]: "7\n",
  [`problems/${ODD_PROBLEM}/1.ans`]: "7\n",

  "handins/Ångström/double.sh": double,
  [`handins/Ångström/${ODD_PROBLEM}.sh`]: echo,
  "handins/team 10/double.sh": "read n; [ $n -gt 100 ] && echo $n && echo $n >&2 || echo $((2 * n))\n",
  [`handins/team 9/${ODD_PROBLEM}.sh`]: echo,
  "handins/team 9/double.c": "#error <img src=x onerror=alert(3)>\n",
  [`handins/${HOSTILE}/double.sh`]: `cat <<'END' | tee /dev/stderr\n${MARKUP}\u001b[2J\n${LONG}\nEND\n`,
  [`handins/${HOSTILE}/<svg onload=alert(4)>.txt`]: "",
  "handins/__proto__/double.sh": double,
  "handins/__proto__/double.c": "int main(void) {}\n",
  [`handins/${LONG}/double.sh`]: "exit 3\n",
};

/** By rank. */
export const NAMES = ["Ångström", "team 9", "team 10", HOSTILE, "__proto__", LONG];
