begin writeln( end.
