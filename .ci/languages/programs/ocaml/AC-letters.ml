(* Räksmörgås *)
let () = Scanf.scanf " %d" (fun n -> print_int (2 * n + List.length (Str.split (Str.regexp " ") "å ä ö") - 3))
