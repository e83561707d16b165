// Räksmörgås
using System;
using System.Linq;
class Lösning {
    static void Main() {
        var n = System.Numerics.BigInteger.Parse(Console.ReadLine());
        Console.WriteLine(((double)n * 2 + "åäö".Count() - 3).ToString("F1"));
    }
}
