# The C side of arrays.py.
ctypedef double[::1] Doubles
ctypedef double[:, ::1] Doubles2
ctypedef double[:, :, ::1] Doubles3
ctypedef float[::1] Floats
ctypedef float[:, ::1] Floats2
ctypedef float[:, :, ::1] Floats3
ctypedef int[::1] Ints
ctypedef int[:, ::1] Ints2
ctypedef int[:, :, ::1] Ints3
ctypedef long long[::1] Longs
ctypedef long long[:, ::1] Longs2
ctypedef long long[:, :, ::1] Longs3
ctypedef short[::1] Shorts
ctypedef short[:, ::1] Shorts2
ctypedef short[:, :, ::1] Shorts3
ctypedef unsigned char[::1] Bytes
ctypedef unsigned char[:, ::1] Bytes2
ctypedef unsigned char[:, :, ::1] Bytes3
