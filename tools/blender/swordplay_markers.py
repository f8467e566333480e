"""A Blender add-on: the glTF exporter writes each action's pose markers as `extras.markers`."""

import bpy

bl_info = {
    "name": "swordplay markers",
    "description": "Exports the pose markers of actions to glTF, for swordplay",
    "category": "Import-Export",
    "location": "File > Export > glTF 2.0",
    "version": (1, 0, 0),
    "blender": (4, 4, 0),
}

MODES_WITH_ACTIONS = ("ACTIONS", "ACTIVE_ACTIONS", "BROADCAST")
TOLERANCE = 1e-4  # seconds


class glTF2ExportUserExtension:  # noqa: N801, since the exporter looks for this name
    def __init__(self):
        self.written = []  # (action's name, its markers)

    def animation_action_hook(self, animation, blender_object, action_data, settings):
        action = action_data.action
        render = bpy.context.scene.render
        fps = render.fps * render.fps_base  # as the exporter has it, though Blender itself divides
        keys = [channel.sampler.input for channel in animation.channels]
        start, end = min(times.min[0] for times in keys), max(times.max[0] for times in keys)
        first_frame = slide_of(blender_object, action, settings)
        # The exporter notes a slide even where it does not make one, so go by the first key.
        zero = 0 if first_frame is None else first_frame - start * fps
        markers = []
        for marker in sorted(action.pose_markers, key=lambda marker: marker.frame):
            time = (marker.frame - zero) / fps
            if start - TOLERANCE <= time <= end + TOLERANCE:
                markers.append({"name": marker.name, "time": round(time, 6)})
            else:
                where = f"frame {marker.frame} is outside what is exported of {action.name!r}"
                warn(settings, f"the marker {marker.name!r} is left out: {where}")
        if markers:
            animation.extras = {**(animation.extras or {}), "markers": markers}
            self.written.append((action.name, markers))

    def gather_gltf_hook(self, _active_scene, _scenes, animations, settings):
        if not settings["gltf_animations"]:
            return
        marked = [action.name for action in bpy.data.actions if action.pose_markers]
        if marked and settings["gltf_animation_mode"] not in MODES_WITH_ACTIONS:
            warn(settings, "this Animation Mode cannot carry markers; export with the mode Actions")
        kept = [(animation.extras or {}).get("markers") for animation in animations]
        for name, markers in self.written:
            if markers not in kept:
                warn(settings, f"the markers of {name!r} were lost when it was merged with another action")
        if not marked and bpy.context.scene.timeline_markers:
            how = "select them in the Action Editor and use Marker > Make Markers Local"
            warn(settings, f"timeline markers belong to no action and are left out; {how}")


def slide_of(blender_object, action, settings):
    """The action's first frame, if the exporter means to move it to 0 s."""
    nodes = settings["vtree"].nodes
    for uuid, slides in settings["slide"].items():
        if uuid in nodes and nodes[uuid].blender_object == blender_object and action.name in slides:
            return slides[action.name]
    return None


def warn(settings, message):
    settings["log"].warning(f"swordplay: {message}", popup=True)


def register():
    """The exporter finds the class above in every enabled add-on, so there is nothing to register."""


def unregister():
    pass
