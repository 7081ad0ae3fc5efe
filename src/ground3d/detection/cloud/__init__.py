"""Finds objects in a point cloud alone, with a small network. `detect.search_cloud` is the entry point."""
