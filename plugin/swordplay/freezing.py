"""Never run. It shows a freezer, such as Panda3D's `build_apps`, what only compiled kernels import."""

# ruff: noqa: F401

import swordplay.ai.events
import swordplay.ai.reaction_kernel
import swordplay.anim.ik.feet_kernel
import swordplay.anim.ik.hands_kernel
import swordplay.anim.ik.limb_kernel
import swordplay.anim.ik.look_kernel
import swordplay.anim.ik.planting_kernel
import swordplay.anim.pose.planner_kernel
import swordplay.anim.runtime.blend_space_kernel
import swordplay.anim.runtime.clock_kernel
import swordplay.anim.runtime.crossfade_kernel
import swordplay.anim.runtime.parameter_kernel
import swordplay.anim.runtime.playback_kernel
import swordplay.core._cython  # type: ignore[import-not-found, unused-ignore]
import swordplay.core.state_kernel
import swordplay.motion.modes.capsule_kernel
import swordplay.motion.modes.driven_kernel
import swordplay.motion.modes.flight_kernel
import swordplay.motion.modes.move_kernel
import swordplay.motion.modes.navmesh_kernel
import swordplay.motion.modes.off_mesh_kernel
import swordplay.motion.steering.avoidance_kernel
import swordplay.motion.steering.gathering_kernel
import swordplay.motion.steering.hold_position_kernel
import swordplay.motion.steering.lanes_kernel
import swordplay.motion.steering.orders_kernel
import swordplay.motion.steering.progress_kernel
import swordplay.motion.steering.route_kernel
import swordplay.motion.steering.scatter_kernel
import swordplay.motion.steering.velocity_kernel
import swordplay.nav.baking.heightfield.clearance_kernel
import swordplay.nav.baking.solids.weld_kernel
import swordplay.nav.search.astar_kernel
import swordplay.nav.search.exits_kernel
import swordplay.nav.search.funnel_kernel
import swordplay.nav.search.heap_kernel
import swordplay.nav.search.region_kernel
import swordplay.nav.search.version_1_kernel
