"""Lattice: a factory simulator in WebAssembly, scored by checksums and then fuel."""
