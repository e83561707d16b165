#!/bin/sh
# Kattis passes an input on 42 alone, and testlib's validators on 0.
validator "$@"
case $? in
    0 | 42) exit 42 ;;
    *) exit 43 ;;
esac
