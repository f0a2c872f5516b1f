"""One file for each variant. It defines `VARIANT`: a `Config`, or a baseline function."""
