uses doubling;
begin writeln(twice(21)) end.
