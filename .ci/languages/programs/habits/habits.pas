{$mode objfpc}
{$ifndef ONLINE_JUDGE}{$error ONLINE_JUDGE is not defined}{$endif}
type
  PSmall = ^TSmall;
  TSmall = record next: PSmall; values: array[1..6] of int64 end;
  TBlock = array of int64;
var
  depth, size, objects, garbage, lines, reached, i, j: longint;
  held: TBlock;
  kept, one: PSmall;
  blocks: array[0..3] of TBlock;
  chunks: array[0..3] of PSmall;
function chunk(list: PSmall): PSmall;
var k: longint;
begin
  for k := 1 to 16384 do begin new(result); result^.next := list; list := result end
end;
function down(n: longint): longint;
begin if n = 0 then result := 0 else result := down(n - 1) + 1 end;
begin
  readln(depth, size, objects, garbage, lines);
  reached := down(depth);
  setlength(held, int64(size) shl 17);
  for i := 1 to objects do kept := chunk(kept);
  for i := 1 to garbage div 8 do begin
    for j := 0 to 6 do begin blocks[j mod 4] := nil; setlength(blocks[j mod 4], 1 shl 17) end;
    while chunks[i mod 4] <> nil do begin one := chunks[i mod 4]; chunks[i mod 4] := one^.next; dispose(one) end;
    chunks[i mod 4] := chunk(nil)
  end;
  for i := 1 to lines do writeln(stringofchar('0', 499));
  writeln(reached + length(held) shr 17 + objects);
  halt(0)
end.
