var n: longint;
begin readln(n); writeln(n div (n - 21)) end.
