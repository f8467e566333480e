"""Never run. It shows a freezer, such as Panda3D's `build_apps`, what only compiled kernels import."""

# ruff: noqa: F401

import swordplay.anim.clock_kernel
import swordplay.anim.dial_kernel
import swordplay.anim.fade_kernel
import swordplay.anim.playback_kernel
import swordplay.core._cython  # type: ignore[import-not-found, unused-ignore]
import swordplay.motion.avoidance_kernel
import swordplay.motion.route_kernel
import swordplay.motion.standing_kernel
import swordplay.motion.traffic_kernel
import swordplay.nav.dead_end_kernel
import swordplay.nav.funnel_kernel
import swordplay.nav.search_kernel
