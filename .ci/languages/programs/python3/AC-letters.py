# Räksmörgås
import locale
locale.setlocale(locale.LC_ALL, "")
print(locale.format_string("%.1f", int(open("/dev/stdin").read()) * 2 + len("åäö") - 3))
