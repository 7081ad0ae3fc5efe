"""Estimates a view's depth with the chosen model, under the command's deadline, or falls back on the z-buffer."""

from ground3d.depth.sources import DepthSource, open_depth, zbuffer
from ground3d.errors import Ground3dError, MissingExtraError, ModelError, ModelTimeoutError
from ground3d.geometry.arrays import Floats
from ground3d.grounding.context import Context
from ground3d.rendering.render import View
from ground3d.settings import Settings
from ground3d.timing import ModelLock


class DepthEstimator:
    """Loads the depth source at its first use, and lets one command at a time use it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = ModelLock()
        self._source: DepthSource | Ground3dError | None = None

    def __call__(self, view: View, context: Context) -> Floats:
        try:
            return self._lock.take(context.watch.seconds_left, "The depth model", lambda: self._opened()(view))
        except ModelTimeoutError:
            raise  # no time is left for the VLM either
        except (ModelError, MissingExtraError) as error:
            context.fall_back(error, "Depth came from the z-buffer.")
            return zbuffer(view)

    def _opened(self) -> DepthSource:
        if self._source is None:
            try:
                self._source = open_depth(self._settings.depth, self._settings.depth_device)
            except (ModelError, MissingExtraError) as error:
                self._source = error  # kept, or each command would wait on the model hub again
        if isinstance(self._source, Ground3dError):
            raise self._source.with_traceback(None)
        return self._source
