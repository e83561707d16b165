class Start { static void Main() { System.Console.WriteLine(Twice.Of(21)); } }
