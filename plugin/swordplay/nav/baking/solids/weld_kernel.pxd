from swordplay.core.arrays cimport Doubles2, Ints, Longs
