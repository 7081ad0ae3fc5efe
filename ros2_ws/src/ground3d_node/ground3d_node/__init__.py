"""Holds the ROS 2 nodes, which turn messages into calls to the ground3d library and its answers into messages."""
