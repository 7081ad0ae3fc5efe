"""Holds the part of the ROS 2 node that needs no ROS. It is internal, and is the node's only way past the public API.

This file imports nothing, so each of the node's processes loads only the module that it uses.
"""
