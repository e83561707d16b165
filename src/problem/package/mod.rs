//! Loads Kattis and Polygon packages.
