source "$(dirname "$0")/double.sh"
twice 21
