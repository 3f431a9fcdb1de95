"""Lattice: write a factory simulator in WebAssembly; match the reference, then use less fuel."""
