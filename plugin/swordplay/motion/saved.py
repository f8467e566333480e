"""A fighter's movement as later releases read it from a saved game. Fields may be added, never changed."""

from typing import Annotated

from pydantic import BaseModel, Field

from swordplay.core.bodies import Bodies
from swordplay.core.checks import MAX_COORDINATE, Place
from swordplay.motion import walker as row
from swordplay.motion.body import MAX_SPEED
from swordplay.motion.mover import Mover

_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Angle = Annotated[float, Field(ge=-360, le=360)]
_Speed = Annotated[float, Field(ge=-1e5, le=1e5)]


class SavedTrip(BaseModel):
    destination: Place = (0, 0, 0)
    tolerance: float = 0
    pace: float = 1
    quiet: bool = False


class SavedFlight(BaseModel):
    velocity: tuple[_Speed, _Speed, _Speed] = (0, 0, 0)  # without `SavedMovement.push`
    top: _Coordinate = 0


class SavedMovement(BaseModel):
    """A chase is left out, since it is the AI's and the AI orders it again."""

    position: Place = (0, 0, 0)
    heading: _Angle = 0
    pitch: _Angle = 0
    velocity: tuple[float, float, float] = (0, 0, 0)
    max_speed: float | None = Field(default=None, ge=0, le=MAX_SPEED)
    paces: dict[str, float] = {}
    can_fall: bool = False
    driven: bool = False
    off_mesh: bool = False
    input: tuple[float, float] = (0, 0)
    trip: SavedTrip | None = None
    push: tuple[_Speed, _Speed] = (0, 0)
    flight: SavedFlight | None = None


def describe(mover: Mover, bodies: Bodies) -> SavedMovement:
    walker, slot = mover.walker, mover.slot
    order, flight = walker.order, walker.flight
    saved = SavedMovement(
        position=mover.position,
        heading=bodies.heading.item(slot),
        pitch=bodies.pitch.item(slot),
        velocity=bodies.velocity[slot].tolist(),
        max_speed=mover.max_speed,
        paces=mover.paces,
        can_fall=mover.can_fall,
        driven=mover.driven,
        off_mesh=walker.mode in (row.OFF_MESH, row.FELL_OUT),
        input=(order.right, order.forward) if order.kind == row.MANUAL else (0, 0),
        push=(flight.push_x, flight.push_y),
    )
    if mover.travelling:
        saved.trip = SavedTrip(
            destination=mover.destination, tolerance=order.tolerance, pace=order.pace, quiet=mover.quiet
        )
    if walker.mode == row.BALLISTIC:
        saved.flight = SavedFlight(velocity=(flight.run_x, flight.run_y, flight.rise), top=flight.top)
    elif walker.mode == row.LINK and flight.arc > 0:
        saved.flight = SavedFlight(velocity=saved.velocity, top=flight.top)
    elif walker.mode == row.LINK:
        saved.position = flight.end_x, flight.end_y, flight.end_z
    return saved


def apply(saved: SavedMovement, mover: Mover, bodies: Bodies) -> None:
    """Onto a fighter that has just been spawned."""
    slot = mover.slot
    bodies.heading[slot], bodies.pitch[slot] = saved.heading, saved.pitch
    mover.max_speed = mover.max_speed if saved.max_speed is None else saved.max_speed
    mover.paces, mover.can_fall = saved.paces, saved.can_fall
    if saved.driven:
        mover.start_driving(saved.position, saved.heading)
    elif saved.flight:
        mover.throw_from(saved.position, saved.flight.velocity)
        mover.walker.flight.top = saved.flight.top
    elif saved.off_mesh:
        mover.stand_off_mesh(saved.position)
    else:
        mover.teleport(saved.position)
    if any(saved.push):
        mover.terrain.load_triangles()
        mover.walker.flight.push_x, mover.walker.flight.push_y = saved.push
    if trip := saved.trip:
        mover.go_to(trip.destination, trip.tolerance, trip.pace, quiet=trip.quiet)
    elif any(saved.input):
        mover.move(*saved.input)
    bodies.velocity[slot] = saved.velocity
