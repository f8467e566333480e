# The C side of block.py, which explains each field.
from swordplay.core.arrays cimport Doubles2, Doubles3

cdef enum:
    LANES = 8
    AT_TARGET = -1
    AT_POINT = -2

cdef enum:
    X, Y, Z, W

cdef enum:
    TOP, MIDDLE, END, LINKS

ctypedef (double, double) Pair
ctypedef (double, double, double) Vector
ctypedef (double, double, double, double) Rotation
ctypedef double[LANES] Numbers
ctypedef Numbers[2] Pairs
ctypedef Numbers[3] Vectors
ctypedef Numbers[4] Rotations
ctypedef Numbers *Components

cdef struct Leg:
    double length, planted, clear, ankle_height, toes_height, tightest, centre_x, centre_y, bend_x, bend_y
    int group, toes

cdef struct Finger:
    int node, hand, stances

cdef struct Body "Body":
    Numbers time
    Vectors place
    Pairs heading
    Numbers feet, walking, grip, hips, crouch
    Pairs mismatch
    Numbers yaw, pitch, seconds
    Pairs step
    Numbers moved
    Pairs turn
    Numbers height
    Vectors gaze
    Numbers standing, stance
    Pairs warp
    Numbers support, busiest, shortfall

cdef struct Foot "Foot":
    Pairs clip_ankle, clip_toes
    Numbers clip_lift
    Vectors shift, toes
    Numbers lift, stepping, ground
    Pairs slope
    Vectors new_toes
    Numbers pace, held
    Pairs roll, heel_spot, toes_spot
    Vectors heel_surface, toes_surface

cdef struct Chain "Chain":
    Vectors[3] joints
    Rotations[3] turns
    Numbers active
    Vectors goal
    Numbers upper, lower, reach

cdef struct Grip "Grip":
    Vectors origin, axis, point, palm_axis, palm_point

cdef extern from * nogil:
    """
    typedef struct Body *__restrict BodyRef;
    typedef struct Foot *__restrict FootRef;
    typedef struct Chain *__restrict ChainRef;
    typedef struct Grip *__restrict GripRef;
    #define BODY_NUMBERS (offsetof(struct Body, seconds) / sizeof(((BodyRef)0)->time))
    #define FOOT_NUMBERS (offsetof(struct Foot, new_toes) / sizeof(((BodyRef)0)->time))
    """
    const Py_ssize_t BODY_NUMBERS, FOOT_NUMBERS  # as in memory.py
    ctypedef Body *BodyRef
    ctypedef Foot *FootRef
    ctypedef Chain *ChainRef
    ctypedef Grip *GripRef

cdef inline Body *body_at(Doubles3 array, Py_ssize_t index) noexcept nogil:
    return <Body *>&array[index, 0, 0]

cdef inline Foot *foot_at(Doubles3 array, Py_ssize_t index) noexcept nogil:
    return <Foot *>&array[index, 0, 0]

cdef inline Chain *chain_at(Doubles3 array, Py_ssize_t index) noexcept nogil:
    return <Chain *>&array[index, 0, 0]

cdef inline Grip *grip_at(Doubles3 array, Py_ssize_t index) noexcept nogil:
    return <Grip *>&array[index, 0, 0]

cdef inline double *numbers_at(Doubles2 memory, Py_ssize_t row, Py_ssize_t first) noexcept nogil:
    return &memory[row, first]

cdef inline void load_lane(Doubles3 array, Py_ssize_t index, Py_ssize_t lane, double *numbers, int count) noexcept nogil:
    cdef int column
    cdef double *columns = &array[index, 0, lane]
    for column in range(count):
        columns[column * LANES] = numbers[column]

cdef inline void save_lane(Doubles3 array, Py_ssize_t index, Py_ssize_t lane, double *numbers, int count) noexcept nogil:
    cdef int column
    cdef double *columns = &array[index, 0, lane]
    for column in range(count):
        numbers[column] = columns[column * LANES]

cdef inline double clamp(double value, double least, double most) noexcept nogil:
    return min(max(value, least), most)

cdef inline double towards(double value, double goal, double most) noexcept nogil:
    return clamp(goal, value - most, value + most)

cdef inline Pair turned(Pair pair, Pair turn) noexcept nogil:
    return pair[0] * turn[0] - pair[1] * turn[1], pair[0] * turn[1] + pair[1] * turn[0]

cdef inline Pair turned_back(Pair pair, Pair turn) noexcept nogil:
    return turned(pair, (turn[0], -turn[1]))

cdef inline Pair pair_at(Components pairs, Py_ssize_t lane) noexcept nogil:
    return pairs[X][lane], pairs[Y][lane]

cdef inline void set_pair(Components pairs, Py_ssize_t lane, Pair pair) noexcept nogil:
    pairs[X][lane], pairs[Y][lane] = pair

cdef inline Vector vector_at(Components vectors, Py_ssize_t lane) noexcept nogil:
    return vectors[X][lane], vectors[Y][lane], vectors[Z][lane]

cdef inline void set_vector(Components vectors, Py_ssize_t lane, Vector vector) noexcept nogil:
    vectors[X][lane], vectors[Y][lane], vectors[Z][lane] = vector

cdef inline void set_rotation(Components rotations, Py_ssize_t lane, Rotation rotation) noexcept nogil:
    rotations[X][lane], rotations[Y][lane], rotations[Z][lane], rotations[W][lane] = rotation
