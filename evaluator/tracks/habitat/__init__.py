"""Platonik's habitat: rule programs that carry sparks to beacons."""
