"""Reading a gamepad. It is polled and not attached to the game, so a game may attach it too."""

from typing import Any, NamedTuple

import panda3d.core as p3d

from swordplay.kit.input.buttons import GAMEPAD

DEAD_ZONE = 0.2  # of a stick's travel, since a worn one does not rest at its centre
TRIGGER_PULL = 0.5  # of a trigger's travel, from which it counts as pressed

_Axis: Any = p3d.InputDevice.Axis  # Panda3D's stubs call the members of its enums integers
_DeviceClass: Any = p3d.InputDevice.DeviceClass
_TRIGGERS = {"ltrigger": _Axis.left_trigger, "rtrigger": _Axis.right_trigger}


class GamepadState(NamedTuple):
    pressed: frozenset[str] = frozenset()
    move: p3d.LVector2 = p3d.LVector2()  # right and forward, no longer than 1
    look: p3d.LVector2 = p3d.LVector2()  # right and up


def first_gamepad() -> p3d.InputDevice | None:
    devices = p3d.InputDeviceManager.get_global_ptr().get_devices(_DeviceClass.gamepad)
    return devices[0] if len(devices) else None


def read_gamepad(device: p3d.InputDevice | None) -> GamepadState:
    if device is None or not device.connected:
        return GamepadState()
    device.poll()
    axes = {state.axis: state.value for state in device.axes}
    pressed = [state.handle.name for state in device.buttons if state.pressed]
    pressed += [name for name, axis in _TRIGGERS.items() if axes.get(axis, 0) > TRIGGER_PULL]
    return GamepadState(
        frozenset(GAMEPAD + name for name in pressed),
        _stick(axes.get(_Axis.left_x, 0), axes.get(_Axis.left_y, 0)),
        _stick(axes.get(_Axis.right_x, 0), axes.get(_Axis.right_y, 0)),
    )


def _stick(x: float, y: float) -> p3d.LVector2:
    """Its tilt, rising from 0 at the edge of the dead zone."""
    tilt = p3d.LVector2(x, y)
    return tilt.normalized() * min(max(tilt.length() - DEAD_ZONE, 0) / (1 - DEAD_ZONE), 1)
