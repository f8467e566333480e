from libc.math cimport hypot

from swordplay.core.arrays cimport Doubles2, Floats2, Floats3
