var kept: array of byte;
begin setlength(kept, 600000000); fillchar(kept[0], 600000000, 1) end.
