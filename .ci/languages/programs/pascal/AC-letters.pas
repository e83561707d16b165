{ Räksmörgås }
uses math, sysutils;
var n: longint;
begin readln(n); writeln(n * 2.0 + max(0, length('åäö') - 6):0:1) end.
