function down(n: longint): longint;
begin if n = 0 then down := 0 else down := down(n - 1) + 1 end;
begin writeln(down(3000000) - 2999958) end.
