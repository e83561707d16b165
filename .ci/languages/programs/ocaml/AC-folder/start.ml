let () = Scanf.scanf " %d" (fun n -> print_int (Twice.twice n))
