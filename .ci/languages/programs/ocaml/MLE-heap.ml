let () = print_int (List.length (List.init 1000 (fun i -> Array.make 1000000 i)))
