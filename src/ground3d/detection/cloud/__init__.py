"""Objects from a cloud alone: geometry finds them, and a 2D detector names them in rendered views."""

from ground3d.detection.cloud.detect import objects_in_cloud

__all__ = ["objects_in_cloud"]
