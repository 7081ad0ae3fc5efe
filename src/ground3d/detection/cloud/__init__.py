"""Finds objects in a point cloud alone, by geometry. `detect.objects_in_cloud` is the entry point."""
