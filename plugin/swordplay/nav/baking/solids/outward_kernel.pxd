from swordplay.core.arrays cimport Bytes, Doubles2, Ints, Ints2
