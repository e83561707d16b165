type small = End | Small of int * int * int * int * int * int * small
let block mib = Array.make (mib lsl 17) 1.0
let chunk _ =
  let rec add list i = if i = 0 then list else add (Small (i, i, i, i, i, i, list)) (i - 1) in
  add End 16384
let rec down n = if n = 0 then 0 else down (n - 1) + 1
let () = Scanf.scanf " %d %d %d %d %d" (fun depth array objects garbage lines ->
  ignore (Sys.getenv "ONLINE_JUDGE");
  let reached = down depth in
  let held = block array in
  let kept = Array.init objects chunk in
  let blocks = Array.make 4 [||] and chunks = Array.make 4 End in
  for i = 1 to garbage / 8 do
    for j = 0 to 6 do blocks.(j mod 4) <- block 1 done;
    chunks.(i mod 4) <- chunk ()
  done;
  for _ = 1 to lines do print_endline (String.make 499 '0') done;
  Printf.printf "%d\n" (reached + Array.length held lsr 17 + Array.length kept);
  exit 0)
